"""Reading the log, and retracting from it."""

from fastapi import APIRouter

from spana.api.access import CoordinatorWriter, ViewedState
from spana.log.entries import Erasure
from spana.log.rules import check_rules
from spana.log.schemas import EntryRead
from spana.log.service import describe_entry
from spana.server.errors import ConflictError
from spana.server.fields import Serial

router = APIRouter(prefix="/incidents/{incident_id}/log", tags=["Log"])


@router.get("")
def list_entries(state: ViewedState) -> list[EntryRead]:
    """Newest first. A flight's entry stands for all its batches of readings."""
    return [describe_entry(state, record) for record in reversed(state.history.values())]


@router.post("/{revision}/retract", status_code=204)
def retract_entry(log: CoordinatorWriter, revision: Serial) -> None:
    """Withdraw an entry: this deletes a sector, a zone or a search. Retracting a retraction undoes it."""
    if isinstance(log.unchanged_since(revision).body, Erasure):
        raise ConflictError("Erasure is for good, and cannot be retracted.")
    log.retract(revision)
    check_rules(log.state)
