"""Recording clues and sightings, and describing them."""

from sqlalchemy.orm import Session

from spana.clues.schemas import ClueCreate, ClueRead
from spana.incidents.service import check_past
from spana.log.entries import Clue, Letter, LetteredArea, Sector
from spana.log.notes import keep_note, read_note
from spana.log.rules import check_rules
from spana.log.service import Writer
from spana.log.state import IncidentState, Record
from spana.sectors.service import stored_ground
from spana_models.errors import InputError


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


def record_clue(log: Writer, new: ClueCreate, number: int, replaces: int | None = None) -> ClueRead:
    time_s = new.seen_at.timestamp() if new.seen_at else log.incident.now
    check_past(log.incident, time_s, f"The time of the {new.type}")
    lettered = _lettered(log.state, new.letters) if new.letters else None
    clue = Clue(**new.model_dump(), number=number, note_id=keep_note(log, new.description), lettered=lettered)
    revision = log.append(clue, replaces=replaces, observed_at=time_s)
    check_rules(log.state)
    return describe_clue(log.db, log.state, log.state.find(Clue, log.state.history[revision].id))
