"""Incidents, the last known point and the missing person."""

from datetime import datetime
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from fastapi import APIRouter, Query
from pydantic import AfterValidator, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from spana.api.access import CoordinatorWriter, CurrentAccount, Db, StateAsOf, Viewer
from spana.incidents import service
from spana.incidents.members import Role, set_role
from spana.log.entries import LastKnownPoint, MapFile, Subject
from spana.log.state import IncidentState
from spana.server.errors import ConflictError
from spana.server.fields import Key, Model, Name, Note, Place, Time
from spana.server.tables import Incident, Member, PersonalDetails
from spana.server.topics import announce

router = APIRouter(prefix="/incidents", tags=["Incidents"])

SeenRevision = Annotated[
    int | None, Query(ge=0, description="The incident's revision when editing began. A change since then gives 409.")
]

_zones = cache(available_timezones)


def _known_zone(name: str) -> str:
    if name not in _zones():
        raise ValueError(f"{name!r} is not a time zone such as Europe/Stockholm")
    return name


class IncidentUpdate(Model):
    name: Name
    time_zone: Annotated[Name, AfterValidator(_known_zone)] = "UTC"


class IncidentChange(IncidentUpdate):
    seen: IncidentUpdate | None = None
    """What the caller saw when editing began. A change since then gives 409."""


class IncidentCreate(IncidentUpdate):
    is_exercise: bool = False
    """Fixed for good, so that simulated evidence can never enter a real search."""


class IncidentListed(Model):
    id: Key
    name: str
    is_exercise: bool
    time_zone: str
    opened_at: datetime
    role: Role


class PointPlace(Place):
    seen_at: Time | None = None


class Person(Model):
    name: Annotated[Note, Field(max_length=120)] = ""
    description: Note = ""
    category: Name = Subject().category
    terrain: Name = Subject().terrain
    phone_transmits: Annotated[float, Field(ge=0.01, le=0.99)] = Subject().phone_transmits
    """The chance that the phone is switched on and with the person."""


class MapFileRead(MapFile):
    revision: int


class IncidentRead(IncidentListed):
    revision: int
    now: datetime
    """The incident's clock. In an exercise it gains on the wall clock during simulated flights."""
    last_known_point: PointPlace | None
    person: Person
    map_files: list[MapFileRead]


def list_entry(member: Member) -> IncidentListed:
    columns = {name: getattr(member.incident, name) for name in IncidentListed.model_fields if name != "role"}
    return IncidentListed(**columns, role=member.role)


def describe_person(db: Session, state: IncidentState) -> Person:
    person = Person.model_validate(state.subject)
    if details := state.subject.details_id and db.get(PersonalDetails, state.subject.details_id):
        person.name, person.description = details.name, details.description
    return person


@router.get("")
def list_incidents(db: Db, account: CurrentAccount) -> list[IncidentListed]:
    mine = select(Member).where(Member.account_id == account.id).join(Incident).order_by(Incident.opened_at.desc())
    return [list_entry(member) for member in db.scalars(mine)]


@router.post("", status_code=201)
def open_incident(db: Db, account: CurrentAccount, new: IncidentCreate) -> IncidentListed:
    incident = service.open_incident(db, **new.model_dump())
    set_role(db, incident.id, account.id, "coordinator")
    return list_entry(db.get_one(Member, (incident.id, account.id)))


@router.get("/{incident_id}")
def read_incident(db: Db, member: Viewer, state: StateAsOf) -> IncidentRead:
    point = state.latest(LastKnownPoint)
    return IncidentRead(
        **list_entry(member).model_dump(),
        revision=state.revision,
        now=member.incident.now,
        last_known_point=point and PointPlace.model_validate(point.body),
        person=describe_person(db, state),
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
