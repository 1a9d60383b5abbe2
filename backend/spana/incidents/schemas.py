"""Incidents and the missing person, as the API takes and gives them."""

from datetime import datetime
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from pydantic import AfterValidator, Field

from spana.incidents.members import Role
from spana.log.entries import MapFile, Subject
from spana.server.fields import Key, Model, Name, Note, Place, Time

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
