"""kombu's SQLAlchemy transport, made quick to answer and cheap to leave idle."""

from functools import cached_property
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy as transport
from sqlalchemy import Engine, event

_WAITING = "SELECT 1 FROM kombu_message m JOIN kombu_queue q ON q.id = m.queue_id WHERE m.visible AND q.name = ?"


class _PeekingChannel(transport.Channel):
    def _engine_from_config(self) -> Engine:
        engine: Engine = super()._engine_from_config()  # type: ignore[no-untyped-call]
        # The sweep sends again whatever a power cut loses, so a message need not wait for the disk.
        event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=NORMAL"))
        return engine

    @cached_property
    def _connection_for_peeks(self) -> Any:
        return self._open()[0].raw_connection()  # type: ignore[no-untyped-call]

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """kombu's own look takes the write lock and a millisecond, even at an empty queue."""
        if not self._connection_for_peeks.execute(_WAITING, [queue]).fetchall():
            raise Empty
        return super()._get(queue)  # type: ignore[no-untyped-call]


def tune_transport() -> None:
    transport.Transport.Channel = _PeekingChannel
    # Passed as a transport option this would reach SQLAlchemy, which refuses it.
    transport.Transport.polling_interval = 0.01
