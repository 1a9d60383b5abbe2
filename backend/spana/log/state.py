"""What the log says at one revision, once corrections and retractions are applied."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import cast

import shapely
from sqlalchemy import select
from sqlalchemy.orm import Session, defer

from spana.geo.frame import Frame
from spana.log.entries import (
    BODY,
    STATED_KINDS,
    Body,
    Clue,
    Consensus,
    Credited,
    LastKnownPoint,
    Locator,
    Period,
    Retraction,
    Search,
    Sector,
    Subject,
    Task,
    Track,
)
from spana.server.errors import ConflictError, NotFoundError
from spana.server.fields import Area, LineString
from spana.server.tables import Entry, Incident
from spana_models.arrays import Floats
from spana_models.sectors import exclusive_ground


@dataclass(frozen=True)
class Record[B]:
    """A fact in its latest wording."""

    id: int
    """The revision that first stated it. Corrections keep this."""
    revision: int
    body: B
    author: str
    observed_at: float
    received_at: float


type History = dict[int, Record[Body]]
"""Every entry but the batches, by revision."""

HAS_APPENDED = "has appended"
"""The key in a session's `info` that says that it sees entries which may yet be rolled back."""


def _of_kind[B](records: Iterable[Record[Body]], kind: type[B]) -> list[Record[B]]:
    return cast(list[Record[B]], [record for record in records if isinstance(record.body, kind)])


@dataclass(frozen=True)
class _Layout:
    """The sectors in their frame. Cutting them takes long, so states with equal layouts share one."""

    frame: Frame | None
    sectors: list[Record[Sector]]

    @cached_property
    def ground_m(self) -> dict[int, shapely.Geometry]:
        if not (self.frame and self.sectors):
            return {}
        shapes_m = [self.frame.shape_to_metres(sector.body.geometry.shape()) for sector in self.sectors]
        return dict(zip((sector.id for sector in self.sectors), exclusive_ground(shapes_m), strict=True))


class IncidentState:
    """States are shared between requests, and are never changed."""

    def __init__(self, incident_id: str, revision: int, history: History, like: IncidentState | None = None) -> None:
        self.incident_id = incident_id
        self.revision = revision
        self.history = history
        self.heads = {record.id: record for record in history.values()}
        """The latest entry about each fact, which may be its retraction."""
        layout = _Layout(self.frame_if_placed, self.all(Sector))
        self._layout: _Layout = like._layout if like and like._layout == layout else layout

    @staticmethod
    def load(db: Session, incident_id: str, revision: int | None = None) -> IncidentState:
        if revision is None:
            revision = db.execute(select(Incident.revision).where(Incident.id == incident_id)).scalar_one()
        return _reader_of(incident_id).state(db, revision)

    def all[B](self, kind: type[B]) -> list[Record[B]]:
        """The facts of one kind that stand, oldest first."""
        return _of_kind(self.heads.values(), kind)

    def wordings[B](self, kind: type[B]) -> list[Record[B]]:
        """Every entry of one kind, whether it stands or not, oldest first."""
        return _of_kind(self.history.values(), kind)

    def ever[B](self, kind: type[B]) -> list[Record[B]]:
        """The facts of one kind as they last stood, retracted ones included."""
        return list({record.id: record for record in self.wordings(kind)}.values())

    def latest[B](self, kind: type[B]) -> Record[B] | None:
        return max(self.all(kind), key=lambda record: record.revision, default=None)

    def find[B](self, kind: type[B], fact_id: int) -> Record[B]:
        for record in self.all(kind):
            if record.id == fact_id:
                return record
        raise NotFoundError(f"There is no such {kind.__name__.lower()} in this incident. It may have been deleted.")

    @cached_property
    def subject(self) -> Subject:
        record = self.latest(Subject)
        return record.body if record else Subject()

    @cached_property
    def locator(self) -> Locator:
        record = self.latest(Locator)
        return record.body if record else Locator()

    @cached_property
    def frame_if_placed(self) -> Frame | None:
        """The incident's projection, about the last known point or else the first sector."""
        if point := self.latest(LastKnownPoint):
            return Frame(point.body.lat, point.body.lon)
        for sector in self.all(Sector):
            lon, lat = shapely.get_coordinates(sector.body.geometry.shape())[0].tolist()
            return Frame(lat, lon)
        return None

    @property
    def frame(self) -> Frame:
        if self.frame_if_placed is None:
            raise ConflictError("The incident has no place yet. Set the last known point first.")
        return self.frame_if_placed

    def metres(self, area: Area | LineString) -> shapely.Geometry:
        return self.frame.shape_to_metres(area.shape())

    @property
    def ground_m(self) -> dict[int, shapely.Geometry]:
        """Each sector's own ground. Where two overlap, the earlier keeps it, so nothing counts twice."""
        return self._layout.ground_m

    def sector_at(self, xy_m: Floats) -> Record[Sector] | None:
        """The sector whose own ground holds a point. None stands for ROW."""
        return next((s for s in self.all(Sector) if shapely.contains_xy(self.ground_m[s.id], *xy_m)), None)

    @cached_property
    def reports(self) -> list[Record[Search | Track]]:
        """The searches that count: one report for each task."""
        reports: list[Record[Search | Track]] = [*self.all(Search), *self.all(Track)]
        by_task = {r.body.task_id or r.id: r for r in sorted(reports, key=lambda report: report.revision)}
        return sorted(by_task.values(), key=lambda report: report.id)

    @cached_property
    def open_tasks(self) -> list[Record[Task]]:
        """Those that the team has not come back from. Withdrawing a debrief takes its credit, and sends nobody out."""
        debriefed = {report.body.task_id for report in self.wordings(Credited)}
        return [task for task in self.all(Task) if task.id not in debriefed]

    def next_number(self, kind: type[Task | Clue | Period]) -> int:
        """Numbers are never used again, not even those of retracted entries."""
        return 1 + max((record.body.number for record in self.wordings(kind)), default=0)

    def last_wording(self, fact_id: int) -> Record[Body]:
        """A fact as it last stood, even if it has been retracted since."""
        stated = (r for r in reversed(self.history.values()) if r.id == fact_id and not isinstance(r.body, Retraction))
        return next(stated)

    def is_stale(self, consensus: Consensus) -> bool:
        """Whether evidence that the assessors saw has since been corrected or retracted."""
        changed = (head for head in self.heads.values() if head.id <= consensus.seen_revision < head.revision)
        return any(
            isinstance(self.history[head.id].body, Credited | Clue | LastKnownPoint)
            or (isinstance(head.body, Retraction) and self.history[head.id].body.kind == "flight")
            for head in changed
        )


class _Reader:
    """Reads one incident's log. Entries never change, so it asks only for those that it has not seen."""

    def __init__(self, incident_id: str) -> None:
        self._latest = IncidentState(incident_id, 0, {})

    def state(self, db: Session, revision: int) -> IncidentState:
        latest = self._caught_up(db, self._latest)
        if revision < next(reversed(latest.history), 0):
            history = {key: record for key, record in latest.history.items() if key <= revision}
            asked = IncidentState(latest.incident_id, revision, history, latest)
        else:
            asked = latest = copy(latest)
            asked.revision = revision
        if not db.info.get(HAS_APPENDED):
            self._latest = latest
        return asked

    @staticmethod
    def _caught_up(db: Session, known: IncidentState) -> IncidentState:
        # The `+ 0` keeps the database on its index of kinds, and so away from the many batches.
        unseen = Entry.revision + 0 > next(reversed(known.history), 0)
        query = select(Entry).where(Entry.incident_id == known.incident_id, Entry.kind.in_(STATED_KINDS), unseen)
        entries = sorted(db.scalars(query.options(defer(Entry.rows))), key=lambda entry: entry.revision)
        if not entries:
            return known
        history = dict(known.history)
        for entry in entries:
            fact_id = history[entry.replaces].id if entry.replaces else entry.revision
            body, times_s = BODY.validate_python(entry.body), (entry.observed_at, entry.received_at)
            history[entry.revision] = Record(fact_id, entry.revision, body, entry.author, *times_s)
        return IncidentState(known.incident_id, entries[-1].revision, history, known)


_reader_of = lru_cache(maxsize=32)(_Reader)
