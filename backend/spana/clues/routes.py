"""Reporting and correcting clues and sightings."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy.orm import Session

from spana.api.access import CoordinatorWriter, Db, StateAsOf
from spana.incidents.service import check_past
from spana.log.entries import Clue, Letter, LetteredArea, Sector
from spana.log.notes import keep_note, read_note
from spana.log.rules import check_rules
from spana.log.service import Writer
from spana.log.state import IncidentState, Record
from spana.sectors.service import stored_ground
from spana.server.fields import Note, Place, Serial, Time
from spana_models.errors import InputError

router = APIRouter(prefix="/incidents/{incident_id}/clues", tags=["Clues"])


class ClueCreate(Place):
    type: Literal["sighting", "clue"] = "sighting"
    seen_at: Time | None = None
    """When the person was there. Left out, it is now."""
    uncertainty_m: Annotated[float, Field(ge=1, le=20_000)] = 100.0
    credibility: Annotated[float, Field(ge=0, le=1)] = 0.5
    """The chance that it is really about the missing person."""
    description: Note = ""
    letters: Annotated[dict[Serial, Letter], Field(max_length=1000)] | None = None
    """By sector id, from A (the clue points here) to I (it points away). Given, they replace the place's effect."""
    row_letter: Letter = "E"


class ClueRead(ClueCreate):
    id: int
    revision: int
    """Retract this log entry to withdraw the clue or, if it is retracted, to bring it back."""
    number: int
    seen_at: datetime
    author: str
    retracted: bool


def describe_clue(db: Session, state: IncidentState, clue: Record[Clue]) -> ClueRead:
    body, head = clue.body, state.heads[clue.id]
    return ClueRead(
        **body.model_dump(exclude={"lettered"}),
        id=clue.id,
        revision=head.revision,
        seen_at=clue.observed_at,
        description=read_note(db, body.note_id),
        letters={area.sector_id: area.letter for area in body.lettered} if body.lettered else None,
        author=clue.author,
        retracted=head.revision != clue.revision,
    )


def _lettered(state: IncidentState, letters: dict[int, Letter]) -> list[LetteredArea]:
    sectors = [sector for sector in state.all(Sector) if not state.ground_m[sector.id].is_empty]
    if missing := [sector.body.name for sector in sectors if sector.id not in letters]:
        raise InputError(f"Give every sector a letter. These have none: {', '.join(missing)}.")
    return [LetteredArea(sector_id=s.id, geometry=stored_ground(state, s.id), letter=letters[s.id]) for s in sectors]


def _record(log: Writer, new: ClueCreate, number: int, replaces: int | None = None) -> ClueRead:
    time_s = new.seen_at.timestamp() if new.seen_at else log.incident.now
    check_past(log.incident, time_s, f"The time of the {new.type}")
    lettered = _lettered(log.state, new.letters) if new.letters else None
    clue = Clue(**new.model_dump(), number=number, note_id=keep_note(log, new.description), lettered=lettered)
    revision = log.append(clue, replaces=replaces, observed_at=time_s)
    check_rules(log.state)
    return describe_clue(log.db, log.state, log.state.find(Clue, log.state.history[revision].id))


@router.get("")
def list_clues(db: Db, state: StateAsOf) -> list[ClueRead]:
    """Retracted ones too, so that every number is accounted for."""
    return [describe_clue(db, state, clue) for clue in state.ever(Clue)]


@router.post("", status_code=201)
def report_clue(log: CoordinatorWriter, new: ClueCreate) -> ClueRead:
    return _record(log, new, log.state.next_number(Clue))


@router.put("/{revision}")
def correct_clue(log: CoordinatorWriter, revision: Serial, correction: ClueCreate) -> ClueRead:
    return _record(log, correction, log.state.find(Clue, log.unchanged_since(revision).id).body.number, revision)
