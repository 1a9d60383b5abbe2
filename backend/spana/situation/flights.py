"""Flights' readings, fetched from the log batch by batch as they arrive."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from spana.geo.frame import Frame
from spana.log.batches import ROW, Rows, lon_lat, unpack
from spana.log.entries import Flight
from spana.log.state import IncidentState, Record
from spana.server.tables import Entry
from spana.situation.memo import Memo
from spana_models.arrays import Floats, Ints
from spana_models.radio.readings import Readings


@dataclass(frozen=True, eq=False)
class Flown:
    """One flight's rows, in order of time and without repeats or impossible jumps."""

    flight: Record[Flight]
    path: Readings
    """Every position."""
    listened: Readings
    """The rows at which a receiver was running."""
    range_left_m: float

    @cached_property
    def each_second(self) -> Readings:
        """Enough of `listened` to say where the receiver was, and for how long."""
        return self.listened[np.diff(self.listened.time_s // 1, append=np.inf) > 0]


@dataclass(frozen=True, eq=False)
class _Received:
    rows: Rows
    xy_m: Floats
    revisions: Ints


def _cleaned(flight: Record[Flight], received: _Received, count: int) -> Flown:
    rows = received.rows[:count]
    raw = Readings.of(rows["time_s"], received.xy_m[:count], rows["height_m"], rows["rss_dbm"], flight.id)
    path = raw.cleaned()
    listened = path if rows["listening"].all() else raw[rows["listening"]].cleaned()
    reported, range_left_m = rows[~np.isnan(rows["range_left_m"])], np.inf
    if len(reported) and len(path):
        latest_s = reported["time_s"].max()
        flown_since_m = np.hypot(*np.diff(path.xy_m[path.time_s >= latest_s], axis=0).T).sum()
        range_left_m = max(float(reported["range_left_m"][reported["time_s"] == latest_s].min() - flown_since_m), 0.0)
    return Flown(flight, path, listened, range_left_m)


def merged(flights: list[Readings]) -> Readings:
    readings = Readings.joined(flights)
    return readings[np.argsort(readings.time_s, kind="stable")] if len(flights) > 1 else readings


def all_listened(flights: list[Flown]) -> Readings:
    return merged([flown.listened if flown.listened.heard.any() else flown.each_second for flown in flights])


class FlightLog:
    """The batches of one incident, projected in one frame."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._revision = 0
        self._received: dict[int, _Received] = {}
        self._memo = Memo()

    def catch_up(self, db: Session, state: IncidentState) -> None:
        new = select(Entry.revision, Entry.body["flight_id"].as_integer(), Entry.rows).where(
            Entry.incident_id == state.incident_id,
            Entry.kind == "batch",
            Entry.revision.between(self._revision + 1, state.revision),
        )
        by_flight: dict[int, list[tuple[int, bytes]]] = defaultdict(list)
        for revision, flight_id, packed in db.execute(new.order_by(Entry.revision)):
            by_flight[flight_id].append((revision, packed or b""))
        for flight_id, batches in by_flight.items():
            revisions, packs = zip(*batches, strict=True)
            rows = unpack(b"".join(packs))
            columns = (
                rows,
                self._frame.to_metres(lon_lat(rows)),
                np.repeat(revisions, [len(p) // ROW.itemsize for p in packs]),
            )
            if old := self._received.get(flight_id):
                columns = (
                    np.append(old.rows, rows),
                    np.vstack([old.xy_m, columns[1]]),
                    np.append(old.revisions, columns[2]),
                )
            self._received[flight_id] = _Received(*columns)
        self._revision = max(self._revision, state.revision)

    def flown(self, state: IncidentState, revision: int) -> list[Flown]:
        """The flights that stand in `state`, with the rows that had arrived by `revision`."""
        flights = []
        for flight in state.all(Flight):
            received = self._received.get(flight.id)
            count = int(np.searchsorted(received.revisions, revision, "right")) if received else 0
            if received and count:
                name, key = (flight.id, revision == state.revision), (flight.revision, count)
                flights.append(self._memo.get(name, key, partial(_cleaned, flight, received, count)))
        return [flown for flown in flights if len(flown.path)]
