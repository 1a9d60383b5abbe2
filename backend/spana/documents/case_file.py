"""An incident as it stands, gathered once for whatever is printed or exported."""

import time
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self
from zoneinfo import ZoneInfo

import shapely
from sqlalchemy import select
from sqlalchemy.orm import Session

from spana.clues.schemas import ClueRead
from spana.clues.service import describe_clue
from spana.handover.schemas import Progress
from spana.handover.service import describe_progress
from spana.log.entries import Clue, LastKnownPoint, Sector, Task
from spana.log.schemas import EntryRead
from spana.log.service import describe_entry
from spana.log.state import IncidentState
from spana.server.errors import ConflictError
from spana.server.tables import Incident, Snapshot
from spana.situation.schemas import SectorOdds, Situation
from spana.situation.stored import stored_situation
from spana.tasks.schemas import TaskRead
from spana.tasks.service import describe_task

MAP_WAIT_S = 20.0
_POLL_S = 0.1


@dataclass(frozen=True)
class SectorStanding:
    name: str
    outline: shapely.Geometry
    """As drawn, in degrees."""
    area_km2: float
    odds: SectorOdds | None
    """None until the map has caught up with a new sector."""


@dataclass(frozen=True)
class CaseFile:
    db: Session
    incident: Incident
    state: IncidentState

    @classmethod
    def open(cls, db: Session, incident: Incident) -> Self:
        return cls(db, incident, IncidentState.load(db, incident.id))

    @cached_property
    def situation(self) -> Situation:
        """Waits for the map to take in the latest entry, since a report is often printed right after one."""
        mapped = select(Snapshot.revision).filter_by(incident_id=self.incident.id)
        give_up_at = time.monotonic() + MAP_WAIT_S
        while (self.db.scalar(mapped) or 0) < self.state.revision and time.monotonic() < give_up_at:
            time.sleep(_POLL_S)
        return stored_situation(self.db, self.incident.id)

    @property
    def map_is_behind(self) -> bool:
        return self.situation.revision < self.state.revision or self.situation.error is not None

    def check_map_is_current(self) -> None:
        """For files that have no place to say that their figures are old."""
        if self.map_is_behind:
            why = self.situation.error or "Try again in a moment."
            raise ConflictError(f"The probability map has not caught up with the log. {why}")

    @cached_property
    def last_known_point(self) -> LastKnownPoint | None:
        record = self.state.latest(LastKnownPoint)
        return record.body if record else None

    @cached_property
    def progress(self) -> Progress:
        return describe_progress(self.db, self.state)

    @cached_property
    def sectors(self) -> list[SectorStanding]:
        odds = {row.sector_id: row for row in self.situation.odds.sectors} if self.situation.odds else {}
        return [
            SectorStanding(s.body.name, s.body.geometry.shape(), self.state.ground_m[s.id].area / 1e6, odds.get(s.id))
            for s in self.state.all(Sector)
        ]

    @cached_property
    def tasks(self) -> list[TaskRead]:
        return [describe_task(self.db, self.state, task) for task in self.state.all(Task)]

    @cached_property
    def clues(self) -> list[ClueRead]:
        """Retracted ones too, so that every number is accounted for."""
        return [describe_clue(self.db, self.state, clue) for clue in self.state.ever(Clue)]

    @property
    def standing_clues(self) -> list[ClueRead]:
        return [clue for clue in self.clues if not clue.retracted]

    @cached_property
    def log(self) -> list[EntryRead]:
        return [describe_entry(self.state, record) for record in self.state.history.values()]

    @property
    def title(self) -> str:
        return f"EXERCISE: {self.incident.name}" if self.incident.is_exercise else self.incident.name

    def file_name(self, name: str) -> str:
        """It never holds the incident's name, which is often the person's."""
        return f"exercise-{name}" if self.incident.is_exercise else name

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(ZoneInfo(self.incident.time_zone))

    def when(self, moment: datetime) -> str:
        return f"{self.local(moment):%a %d %b %H:%M}"

    def when_in_full(self, moment: datetime) -> str:
        return f"{self.local(moment):%a %d %b %Y %H:%M %Z}"
