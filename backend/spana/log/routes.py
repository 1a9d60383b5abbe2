"""Reading the log, and retracting from it."""

from datetime import datetime
from typing import Literal

from fastapi import APIRouter

from spana.api.access import CoordinatorWriter, ViewedState
from spana.log.entries import Body, Credited, Erasure, Retraction
from spana.log.rules import check_rules
from spana.log.state import IncidentState, Record
from spana.server.errors import ConflictError
from spana.server.fields import Model, Serial

router = APIRouter(prefix="/incidents/{incident_id}/log", tags=["Log"])

Standing = Literal["stands", "corrected", "retracted", "superseded"]


class EntryRead(Model):
    revision: int
    fact_id: int
    """The revision that first stated this fact."""
    kind: str
    summary: str
    author: str
    observed_at: datetime
    received_at: datetime
    replaces: bool
    standing: Standing
    """`superseded`: a later report of the same search counts instead."""


def _standing(state: IncidentState, record: Record[Body]) -> Standing:
    head = state.heads[record.id]
    if head is not record:
        return "retracted" if isinstance(head.body, Retraction) else "corrected"
    if isinstance(record.body, Credited) and all(report is not record for report in state.reports):
        return "superseded"
    return "stands"


def describe_entry(state: IncidentState, record: Record[Body]) -> EntryRead:
    summary = record.body.summary()
    if isinstance(record.body, Retraction):
        summary += f": {state.last_wording(record.id).body.summary()}"
    return EntryRead(
        revision=record.revision,
        fact_id=record.id,
        kind=record.body.kind,
        summary=summary,
        author=record.author,
        observed_at=record.observed_at,
        received_at=record.received_at,
        replaces=record.id != record.revision,
        standing=_standing(state, record),
    )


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
