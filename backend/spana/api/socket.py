"""The WebSocket on which browsers watch an incident."""

import asyncio
import time
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from spana.accounts.service import signed_in_account
from spana.accounts.tokens import token_hash
from spana.api.access import COOKIE
from spana.api.hub import Hub, Picture, Watcher
from spana.incidents.members import membership
from spana.server.runtime import Runtime
from spana.situation.schemas import Changed, Heartbeat
from spana_models.errors import InputError

HEARTBEAT_S = 5.0
NOT_ALLOWED = 4403

router = APIRouter()


def _changes(sent: Picture | None, picture: Picture) -> list[str]:
    """The messages that bring a browser from one picture to another."""
    parts = [f'"{name}":{part}' for name, part in picture.parts.items() if not sent or sent.parts.get(name) != part]
    messages = ['{"type":"situation","situation":{' + ",".join(parts) + "}}"] if parts else []
    # A new socket is told that everything changed, which closes the gap since the browser last fetched.
    topics = [name for name, version in picture.versions.items() if not sent or sent.versions.get(name) != version]
    return messages + [Changed(topic=name).model_dump_json() for name in topics if name != "situation"]


async def _keep_informed(socket: WebSocket, watcher: Watcher) -> None:
    sent, beat_at = None, 0.0
    while True:
        await watcher.news.wait()
        watcher.news.clear()
        picture = watcher.picture
        if picture is None or watcher.sign_in_hash not in picture.allowed:
            return await socket.close(NOT_ALLOWED)
        messages = _changes(sent, picture)
        if not sent or sent.clock_ahead_s != picture.clock_ahead_s or time.monotonic() > beat_at + HEARTBEAT_S:
            beat_at = time.monotonic()
            beat = Heartbeat(now=time.time() + picture.clock_ahead_s, revision=picture.revision)
            messages.insert(0, beat.model_dump_json())
        for message in messages:
            await socket.send_text(message)
        sent = picture


async def _until_closed(socket: WebSocket) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass


def _may_watch(runtime: Runtime, socket: WebSocket, incident_id: str) -> bool:
    # Browsers send cookies on a socket opened by any site, and name that site in Origin.
    ours = {socket.headers.get("host"), urlsplit(runtime.settings.public_url or "").netloc or None}
    if "origin" in socket.headers and socket.headers["origin"].partition("://")[2] not in ours:
        return False
    try:
        with runtime.transaction() as db:
            membership(db, incident_id, signed_in_account(db, socket.cookies.get(COOKIE)).id)
    except InputError:
        return False
    return True


@router.websocket("/incidents/{incident_id}/socket")
async def watch_incident(socket: WebSocket, incident_id: str) -> None:
    hub: Hub = socket.app.state.hub
    if not incident_id.isalnum() or not await asyncio.to_thread(_may_watch, hub.runtime, socket, incident_id):
        return await socket.close(NOT_ALLOWED)
    await socket.accept()
    watcher = Watcher(incident_id, token_hash(socket.cookies[COOKIE]))
    hub.add(watcher)
    tasks = [asyncio.create_task(_keep_informed(socket, watcher)), asyncio.create_task(_until_closed(socket))]
    try:
        with suppress(WebSocketDisconnect):
            await next(asyncio.as_completed(tasks))
    finally:
        hub.watchers.discard(watcher)
        for task in tasks:
            task.cancel()
