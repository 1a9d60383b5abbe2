"""Stores what stations post. Batches that arrive together share a transaction, and so one wait for the disk."""

import asyncio
import time
from dataclasses import dataclass

from spana.log.service import Writer
from spana.log.state import IncidentState
from spana.server.runtime import Runtime
from spana.server.tables import Station
from spana.stations.schemas import ReadingBatch, Receipt
from spana.stations.service import latest_advice, screen

LONGEST_PAUSE_S = 0.05


@dataclass(frozen=True, eq=False)
class _Post:
    station: Station
    batch: ReadingBatch
    receipt: asyncio.Future[Receipt]


class Intake:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._waiting: dict[str, list[_Post]] = {}
        self._writers: dict[str, asyncio.Task[None]] = {}

    async def take(self, station: Station, batch: ReadingBatch) -> Receipt:
        """Answers once the batch is committed."""
        post, incident_id = _Post(station, batch, asyncio.Future()), station.incident_id
        self._waiting.setdefault(incident_id, []).append(post)
        if incident_id not in self._writers:
            self._writers[incident_id] = asyncio.create_task(self._write(incident_id))
        return await asyncio.shield(post.receipt)

    async def _write(self, incident_id: str) -> None:
        while posts := self._waiting.pop(incident_id, None):
            began = time.monotonic()
            try:
                for post, receipt in zip(posts, await asyncio.to_thread(self._store, posts), strict=True):
                    post.receipt.set_result(receipt)
            except Exception as error:
                for post in posts:
                    post.receipt.set_exception(error)
            # SQLite's lock has no queue: with no pause, the filter and the coordinator would seldom get it.
            await asyncio.sleep(min(2 * (time.monotonic() - began), LONGEST_PAUSE_S))
        del self._writers[incident_id]

    def _store(self, posts: list[_Post]) -> list[Receipt]:
        incident = posts[-1].station.incident
        with self._runtime.transaction() as db:
            frame, advice = IncidentState.load(db, incident.id).frame, latest_advice(db, incident.id)
            screened = [(post.station, *screen(post.batch.readings, frame, incident.now)) for post in posts]
            log = Writer(db, incident.id, "")
            log.append_batches([(station.name, station.flight_id, rows) for station, rows, _ in screened])
        return [
            Receipt(accepted=len(rows), refused=refused, advice=advice.get(str(station.flight_id)))
            for station, rows, refused in screened
        ]
