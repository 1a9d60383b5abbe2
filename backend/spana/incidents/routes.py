"""Incidents, the last known point and the missing person."""

from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import select

from spana.api.access import CoordinatorWriter, CurrentAccount, Db, StateAsOf, Viewer
from spana.incidents import service
from spana.incidents.members import set_role
from spana.incidents.schemas import (
    IncidentChange,
    IncidentCreate,
    IncidentListed,
    IncidentRead,
    IncidentUpdate,
    MapFileRead,
    Person,
    PointPlace,
)
from spana.log.entries import LastKnownPoint, MapFile, Subject
from spana.server.errors import ConflictError
from spana.server.tables import Incident, Member
from spana.server.topics import announce

router = APIRouter(prefix="/incidents", tags=["Incidents"])

SeenRevision = Annotated[
    int | None, Query(ge=0, description="The incident's revision when editing began. A change since then gives 409.")
]


@router.get("")
def list_incidents(db: Db, account: CurrentAccount) -> list[IncidentListed]:
    mine = select(Member).where(Member.account_id == account.id).join(Incident).order_by(Incident.opened_at.desc())
    return [service.list_entry(member) for member in db.scalars(mine)]


@router.post("", status_code=201)
def open_incident(db: Db, account: CurrentAccount, new: IncidentCreate) -> IncidentListed:
    incident = service.open_incident(db, **new.model_dump())
    set_role(db, incident.id, account.id, "coordinator")
    return service.list_entry(db.get_one(Member, (incident.id, account.id)))


@router.get("/{incident_id}")
def read_incident(db: Db, member: Viewer, state: StateAsOf) -> IncidentRead:
    point = state.latest(LastKnownPoint)
    return IncidentRead(
        **service.list_entry(member).model_dump(),
        revision=state.revision,
        now=member.incident.now,
        last_known_point=point and PointPlace.model_validate(point.body),
        person=service.describe_person(db, state),
        map_files=[MapFileRead(**file.body.model_dump(), revision=file.revision) for file in state.all(MapFile)],
    )


@router.put("/{incident_id}", status_code=204)
def update_incident(log: CoordinatorWriter, change: IncidentChange) -> None:
    if change.seen and change.seen != IncidentUpdate.model_validate(log.incident):
        raise ConflictError("Someone changed the name or time zone a moment ago. Look, and try again.")
    log.incident.name, log.incident.time_zone = change.name, change.time_zone
    announce(log.db, log.incident.id, "incident")


@router.put("/{incident_id}/last-known-point", status_code=204)
def place_last_known_point(log: CoordinatorWriter, point: PointPlace, seen_revision: SeenRevision = None) -> None:
    service.place_last_known_point(log, LastKnownPoint(**point.model_dump()), seen_revision)


@router.put("/{incident_id}/person", status_code=204)
def set_person(log: CoordinatorWriter, person: Person, seen_revision: SeenRevision = None) -> None:
    service.describe_subject(
        log,
        Subject.model_validate(person),
        name=person.name,
        description=person.description,
        seen_revision=seen_revision,
    )
