"""Resources, and where to send them next."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from spana.api.access import CoordinatorWriter, CurrentAccount, Db, ViewedState
from spana.log.entries import Flight, Resource, ResourceType, Speed, SweepWidth
from spana.log.service import Writer
from spana.log.state import IncidentState, Record
from spana.server.errors import ConflictError
from spana.server.fields import Model, Name, Serial
from spana.situation.stored import stored_situation
from spana.tasks.allocation import WhatNext, what_next
from spana.tasks.resources import DEFAULTS, ResourceDefaults

router = APIRouter(tags=["Tasks"])

Overrides = Annotated[
    list[Annotated[str, Field(pattern=r"^[0-9]{1,10}:[0-9]{1,10}$")]] | None,
    Query(max_length=200, description="`RESOURCE_ID:SECTOR_ID` sends that resource there. Sector 0 keeps it back."),
]


class ResourceCreate(Model):
    """What is left out takes the default of its type."""

    name: Name
    type: ResourceType = "foot"
    searchers: Annotated[int, Field(ge=1, le=200)] | None = None
    speed_m_s: Speed | None = None
    sweep_width_m: SweepWidth | None = None
    flight_id: Serial | None = None
    """A drone's ground station. A debrief then replaces its live coverage and does not add to it."""


class ResourceRead(Resource):
    id: int
    revision: int
    """Retract this log entry to remove the resource."""
    on_task: int | None
    """The number of its open task."""


def _describe(state: IncidentState, resource: Record[Resource]) -> ResourceRead:
    on_task = next((task.body.number for task in state.open_tasks if task.body.resource_id == resource.id), None)
    return ResourceRead(**dict(resource.body), id=resource.id, revision=resource.revision, on_task=on_task)


def _record(log: Writer, new: ResourceCreate, replaces: int | None = None) -> ResourceRead:
    others = [other.body for other in log.state.all(Resource) if other.revision != replaces]
    if any(other.name.casefold() == new.name.casefold() for other in others):
        raise ConflictError(f"There is already a resource called {new.name}.")
    if new.flight_id:
        log.state.find(Flight, new.flight_id)
    resource = Resource(**DEFAULTS[new.type].model_dump() | new.model_dump(exclude_none=True))
    revision = log.append(resource, replaces=replaces)
    return _describe(log.state, log.state.find(Resource, log.state.history[revision].id))


@router.get("/resource-defaults")
def list_resource_defaults(account: CurrentAccount) -> dict[ResourceType, ResourceDefaults]:
    return DEFAULTS


@router.get("/incidents/{incident_id}/resources")
def list_resources(state: ViewedState) -> list[ResourceRead]:
    return [_describe(state, resource) for resource in state.all(Resource)]


@router.post("/incidents/{incident_id}/resources", status_code=201)
def add_resource(log: CoordinatorWriter, new: ResourceCreate) -> ResourceRead:
    return _record(log, new)


@router.put("/incidents/{incident_id}/resources/{revision}")
def change_resource(log: CoordinatorWriter, revision: Serial, change: ResourceCreate) -> ResourceRead:
    """Tasks that it has already been given keep the old figures."""
    return _record(log, change, log.state.find(Resource, log.unchanged_since(revision).id).revision)


@router.get("/incidents/{incident_id}/what-next")
def read_what_next(
    db: Db, state: ViewedState, hours: Annotated[float, Query(ge=0.1, le=24)] = 3.0, override: Overrides = None
) -> WhatNext:
    """Sectors by success per hour, and the best use of the free resources for so many hours of searching."""
    odds = stored_situation(db, state.incident_id).odds
    pairs = (pair.partition(":") for pair in override or ())
    overrides = {int(resource): int(sector) for resource, _, sector in pairs}
    return what_next(state, odds, hours, overrides) if odds else WhatNext(sectors=[], proposals=[], pos=0, best_pos=0)
