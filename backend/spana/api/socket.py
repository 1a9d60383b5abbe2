"""The WebSocket on which browsers watch an incident."""

import asyncio
import json
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from spana.accounts.service import signed_in_account
from spana.accounts.tokens import token_hash
from spana.api.access import COOKIE
from spana.incidents.members import membership
from spana.server.runtime import Runtime
from spana.server.tables import Incident, Member, SignIn, Snapshot, Topic
from spana.situation.schemas import Changed, Heartbeat, Situation
from spana_models.errors import InputError

POLL_S = 0.05
HEARTBEAT_S = 5.0
NOT_ALLOWED = 4403

router = APIRouter()
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Picture:
    """The newest of everything that an incident's watchers are told."""

    versions: dict[str, int]
    parts: dict[str, str]
    """The situation's parts, each already in JSON."""
    revision: int
    clock_ahead_s: float
    allowed: frozenset[str]
    """Hashes of the sign-ins that may watch."""


@dataclass(eq=False)
class Watcher:
    """One socket. It is sent the newest picture when it is ready for it, so a slow one holds nobody up."""

    incident_id: str
    sign_in_hash: str
    picture: Picture | None = None
    news: asyncio.Event = field(default_factory=asyncio.Event)


class Hub:
    """Watches the database for all the sockets of one API process."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.watchers: set[Watcher] = set()
        self._pictures: dict[str, Picture] = {}

    def watched(self) -> set[str]:
        return {watcher.incident_id for watcher in self.watchers}

    def _look(self, incident_ids: set[str], afresh: bool) -> dict[str, Picture]:
        versions: dict[str, dict[str, int]] = {incident_id: {} for incident_id in incident_ids}
        pictures = {}
        with self.runtime.transaction() as db:
            topics = select(Topic.incident_id, Topic.name, Topic.version).where(Topic.incident_id.in_(incident_ids))
            for incident_id, name, version in db.execute(topics):
                versions[incident_id][name] = version
            for incident_id, now in versions.items():
                before = self._pictures.get(incident_id)
                if before and before.versions == now and not afresh:
                    pictures[incident_id] = before
                    continue
                if before and before.versions.get("situation") == now.get("situation"):
                    parts = before.parts
                else:
                    stored = db.scalar(select(Snapshot.situation).filter_by(incident_id=incident_id))
                    situation = stored or Situation().model_dump(mode="json")
                    parts = {name: json.dumps(part, separators=(",", ":")) for name, part in situation.items()}
                members = select(Member.account_id).filter_by(incident_id=incident_id)
                valid = select(SignIn.token_hash).where(SignIn.account_id.in_(members), SignIn.expires_at > time.time())
                incident = db.get(Incident, incident_id) or Incident(revision=0, clock_ahead_s=0.0)
                allowed = frozenset(db.scalars(valid))
                pictures[incident_id] = Picture(now, parts, incident.revision, incident.clock_ahead_s, allowed)
        return pictures

    async def run(self) -> None:
        checked_at = 0.0
        while True:
            await asyncio.sleep(POLL_S)
            watchers = list(self.watchers)
            # Signing out changes no topic, so who may watch is also checked once a second.
            afresh = time.monotonic() > checked_at + 1 or any(watcher.picture is None for watcher in watchers)
            checked_at = time.monotonic() if afresh else checked_at
            try:
                self._pictures = await asyncio.to_thread(self._look, self.watched(), afresh) if watchers else {}
            except SQLAlchemyError as error:
                logger.warning("Live updates wait for the database (%s).", type(error).__name__)
                await asyncio.sleep(1)
                continue
            for watcher in watchers:
                if watcher.picture is not self._pictures[watcher.incident_id]:
                    watcher.picture = self._pictures[watcher.incident_id]
                    watcher.news.set()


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
    hub.watchers.add(watcher)
    tasks = [asyncio.create_task(_keep_informed(socket, watcher)), asyncio.create_task(_until_closed(socket))]
    try:
        with suppress(WebSocketDisconnect):
            await next(asyncio.as_completed(tasks))
    finally:
        hub.watchers.discard(watcher)
        for task in tasks:
            task.cancel()
