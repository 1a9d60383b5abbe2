"""How far an incident has come."""

from sqlalchemy.orm import Session

from spana.handover.schemas import ClosureRead, PeriodRead, Progress
from spana.log.entries import Closure, Erasure, Period
from spana.log.notes import read_note
from spana.log.state import IncidentState
from spana.server.tables import Incident


def describe_progress(db: Session, state: IncidentState) -> Progress:
    periods = [PeriodRead(number=1, began_at=db.get_one(Incident, state.incident_id).opened_at)] + [
        PeriodRead(number=period.body.number, began_at=period.observed_at, note=read_note(db, period.body.note_id))
        for period in state.all(Period)
    ]
    closed = state.latest(Closure)
    closure = closed and ClosureRead(
        **dict(closed.body),
        note=read_note(db, closed.body.note_id),
        revision=closed.revision,
        closed_at=closed.observed_at,
    )
    return Progress(periods=periods, closure=closure, erased=bool(state.all(Erasure)))
