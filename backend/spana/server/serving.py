"""Starts one installation: the schema, the workers and the API."""

import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from sqlalchemy.exc import OperationalError

from spana.server.broker import Queue
from spana.server.database import upgrade_schema
from spana.server.runtime import Runtime
from spana.server.settings import Settings
from spana.server.workers import supervised_workers
from spana_models.errors import InputError

LIVE_QUEUES: tuple[Queue, ...] = ("filter", "view", "plan", "exercise")


def prepare(settings: Settings) -> Runtime:
    runtime = Runtime(settings)
    try:
        upgrade_schema(runtime.engine)
    except OperationalError as error:
        raise InputError(f"The database cannot be opened: {error.orig}") from error
    runtime.broker.prepare()
    return runtime


def _listen(settings: Settings) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=1024)
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {settings.port}: {error.strerror}. Try another with --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(settings: Settings, *, demo: bool, workers: bool, tell: Callable[[str], None]) -> None:
    # The server raises a signal again once it has shut down. As an exit, it lets the workers be stopped too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    listener = _listen(settings)
    settings.port = listener.getsockname()[1]
    runtime = prepare(settings)
    with suppress(KeyboardInterrupt), supervised_workers(settings, LIVE_QUEUES if workers else ()):
        # Imported while the workers start, which takes them about as long.
        from spana.accounts.service import first_account_token
        from spana.api.app import create_app
        from spana.exercises.demo import ensure_demo

        with runtime.transaction() as db:
            if demo:
                ensure_demo(db)
            token = first_account_token(db)
        app, url = create_app(settings), (settings.public_url or settings.local_url).rstrip("/")
        tell(f"Spana is running at {url}")
        if token:
            tell(f"Make the first account with this one-time link: {url}/join#{token}")
        # Idle connections are kept longer than clients keep them, so that none is closed just as it is used again.
        config = uvicorn.Config(
            app, log_level="warning", timeout_keep_alive=130, timeout_graceful_shutdown=2, ws_max_size=4096
        )
        uvicorn.Server(config).run([listener])
