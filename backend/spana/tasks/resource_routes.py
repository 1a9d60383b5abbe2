"""Resources, and where to send them next."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from spana.api.access import CoordinatorWriter, CurrentAccount, Db, ViewedState
from spana.log.entries import Resource, ResourceType
from spana.log.state import IncidentState, Record
from spana.server.fields import Serial
from spana.situation.stored import stored_situation
from spana.tasks.allocation import WhatNext, what_next
from spana.tasks.resources import DEFAULTS, ResourceCreate, ResourceDefaults, record_resource

router = APIRouter(tags=["Tasks"])

Overrides = Annotated[
    list[Annotated[str, Field(pattern=r"^[0-9]{1,10}:[0-9]{1,10}$")]] | None,
    Query(max_length=200, description="`RESOURCE_ID:SECTOR_ID` sends that resource there. Sector 0 keeps it back."),
]


class ResourceRead(Resource):
    id: int
    revision: int
    """Retract this log entry to remove the resource."""
    on_task: int | None
    """The number of its open task."""


def _describe(state: IncidentState, resource: Record[Resource]) -> ResourceRead:
    on_task = next((task.body.number for task in state.open_tasks if task.body.resource_id == resource.id), None)
    return ResourceRead(**dict(resource.body), id=resource.id, revision=resource.revision, on_task=on_task)


@router.get("/resource-defaults")
def list_resource_defaults(account: CurrentAccount) -> dict[ResourceType, ResourceDefaults]:
    return DEFAULTS


@router.get("/incidents/{incident_id}/resources")
def list_resources(state: ViewedState) -> list[ResourceRead]:
    return [_describe(state, resource) for resource in state.all(Resource)]


@router.post("/incidents/{incident_id}/resources", status_code=201)
def add_resource(log: CoordinatorWriter, new: ResourceCreate) -> ResourceRead:
    resource_id = record_resource(log, new)
    return _describe(log.state, log.state.find(Resource, resource_id))


@router.put("/incidents/{incident_id}/resources/{revision}")
def change_resource(log: CoordinatorWriter, revision: Serial, change: ResourceCreate) -> ResourceRead:
    """Tasks that it has already been given keep the old figures."""
    resource_id = record_resource(log, change, log.state.find(Resource, log.unchanged_since(revision).id).revision)
    return _describe(log.state, log.state.find(Resource, resource_id))


@router.get("/incidents/{incident_id}/what-next")
def read_what_next(
    db: Db, state: ViewedState, hours: Annotated[float, Query(ge=0.1, le=24)] = 3.0, override: Overrides = None
) -> WhatNext:
    """Sectors by success per hour, and the best use of the free resources for so many hours of searching."""
    odds = stored_situation(db, state.incident_id).odds
    pairs = (pair.partition(":") for pair in override or ())
    overrides = {int(resource): int(sector) for resource, _, sector in pairs}
    return what_next(state, odds, hours, overrides) if odds else WhatNext(sectors=[], proposals=[], pos=0, best_pos=0)
