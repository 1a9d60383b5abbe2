"""Reporting and correcting clues and sightings."""

from fastapi import APIRouter

from spana.api.access import CoordinatorWriter, Db, StateAsOf
from spana.clues.schemas import ClueCreate, ClueRead
from spana.clues.service import describe_clue, record_clue
from spana.log.entries import Clue
from spana.server.fields import Serial

router = APIRouter(prefix="/incidents/{incident_id}/clues", tags=["Clues"])


@router.get("")
def list_clues(db: Db, state: StateAsOf) -> list[ClueRead]:
    """Retracted ones too, so that every number is accounted for."""
    return [describe_clue(db, state, clue) for clue in state.ever(Clue)]


@router.post("", status_code=201)
def report_clue(log: CoordinatorWriter, new: ClueCreate) -> ClueRead:
    return record_clue(log, new, log.state.next_number(Clue))


@router.put("/{revision}")
def correct_clue(log: CoordinatorWriter, revision: Serial, correction: ClueCreate) -> ClueRead:
    return record_clue(log, correction, log.state.find(Clue, log.unchanged_since(revision).id).body.number, revision)
