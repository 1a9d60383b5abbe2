"""Periods, closing, handing over and erasing."""

from datetime import datetime
from typing import Literal

from fastapi import APIRouter, Response
from sqlalchemy.orm import Session

from spana.api.access import Coordinator, CoordinatorWriter, CurrentAccount, Db, ViewedState
from spana.api.uploads import IncidentUpload, download
from spana.handover import erasure
from spana.handover.package import pack_incident, unpack_incident
from spana.incidents.members import set_role
from spana.incidents.routes import IncidentListed, list_entry
from spana.log.entries import Closure, Erasure, Period
from spana.log.notes import keep_note, read_note
from spana.log.state import IncidentState
from spana.server.errors import ConflictError
from spana.server.fields import Model, Name, Note, Place
from spana.server.tables import Incident, Member

router = APIRouter(prefix="/incidents", tags=["Hand-over"])


class PeriodCreate(Model):
    note: Note = ""
    """What the next shift should know."""


class PeriodRead(PeriodCreate):
    number: int
    began_at: datetime


class ClosureCreate(Model):
    outcome: Literal["found", "suspended"]
    place: Place | None = None
    note: Note = ""


class ClosureRead(ClosureCreate):
    revision: int
    """Retract this log entry to reopen the incident."""
    closed_at: datetime


class Progress(Model):
    periods: list[PeriodRead]
    closure: ClosureRead | None
    erased: bool


class Confirmation(Model):
    name: Name
    """The incident's name."""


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


@router.post("/import", status_code=201)
def import_incident(upload: IncidentUpload, db: Db, account: CurrentAccount) -> IncidentListed:
    """Open an exported incident as a new one, with the caller as its coordinator."""
    incident = unpack_incident(db, upload.name, upload.content)
    set_role(db, incident.id, account.id, "coordinator")
    return list_entry(db.get_one(Member, (incident.id, account.id)))


@router.get("/{incident_id}/progress")
def read_progress(db: Db, state: ViewedState) -> Progress:
    return describe_progress(db, state)


@router.post("/{incident_id}/periods", status_code=204)
def begin_period(log: CoordinatorWriter, new: PeriodCreate) -> None:
    log.append(Period(number=max(log.state.next_number(Period), 2), note_id=keep_note(log, new.note)))


@router.post("/{incident_id}/closure", status_code=204)
def close_incident(log: CoordinatorWriter, new: ClosureCreate) -> None:
    if closed := log.state.latest(Closure):
        raise ConflictError(f"{closed.author} has already closed the incident.")
    log.append(Closure(outcome=new.outcome, place=new.place, note_id=keep_note(log, new.note)))


@router.get("/{incident_id}/package")
def export_incident(db: Db, member: Coordinator) -> Response:
    """The whole incident as one file, personal details included."""
    return download(f"incident-{member.incident_id[:8]}.spana", "application/zip", pack_incident(db, member.incident))


@router.post("/{incident_id}/erase", status_code=204)
def erase_personal_data(log: CoordinatorWriter, confirmation: Confirmation) -> None:
    """Erase the incident's name, the person's details and every note, for good. Places and numbers stay."""
    erasure.erase_personal_data(log, confirmation.name)


@router.post("/{incident_id}/delete", status_code=204)
def delete_incident(log: CoordinatorWriter, confirmation: Confirmation) -> None:
    """Erase the whole incident for good, places and log included."""
    erasure.delete_incident(log, confirmation.name)
