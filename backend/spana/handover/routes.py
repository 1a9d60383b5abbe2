"""Periods, closing, handing over and erasing."""

from fastapi import APIRouter, Response

from spana.api.access import Coordinator, CoordinatorWriter, CurrentAccount, Db, ViewedState
from spana.api.uploads import IncidentUpload, download
from spana.handover import erasure
from spana.handover.package import pack_incident, unpack_incident
from spana.handover.schemas import ClosureCreate, Confirmation, PeriodCreate, Progress
from spana.handover.service import describe_progress
from spana.incidents.members import set_role
from spana.incidents.schemas import IncidentListed
from spana.incidents.service import list_entry
from spana.log.entries import Closure, Period
from spana.log.notes import keep_note
from spana.server.errors import ConflictError
from spana.server.tables import Member

router = APIRouter(prefix="/incidents", tags=["Hand-over"])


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
