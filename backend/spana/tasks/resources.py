"""Resources, and what each type is assumed to do until the coordinator says otherwise."""

from typing import Annotated

from pydantic import Field

from spana.log.entries import Flight, Resource, ResourceType, Speed, SweepWidth
from spana.log.service import Writer
from spana.server.errors import ConflictError
from spana.server.fields import Model, Name, Serial


class ResourceCreate(Model):
    """What is left out takes the default of its type."""

    name: Name
    type: ResourceType = "foot"
    searchers: Annotated[int, Field(ge=1, le=200)] | None = None
    speed_m_s: Speed | None = None
    sweep_width_m: SweepWidth | None = None
    flight_id: Serial | None = None
    """A drone's ground station. A debrief then replaces its live coverage and does not add to it."""


class ResourceDefaults(Model):
    searchers: int
    speed_m_s: float
    sweep_width_m: float
    basis: str


DEFAULTS: dict[ResourceType, ResourceDefaults] = {
    "foot": ResourceDefaults(
        searchers=4,
        speed_m_s=0.55,
        sweep_width_m=22,
        basis="Measured per searcher in temperate forest: 22 m at night, 64 m by day. The speed is an assumption.",
    ),
    "dog": ResourceDefaults(
        searchers=1,
        speed_m_s=0.85,
        sweep_width_m=95,
        basis="Measured on four air-scent teams: 95 m (44 to 145 m). The speed is an assumption.",
    ),
    "vehicle": ResourceDefaults(searchers=1, speed_m_s=5.5, sweep_width_m=20, basis="Assumptions, not measurements."),
    "robot": ResourceDefaults(searchers=1, speed_m_s=1.5, sweep_width_m=20, basis="Assumptions, not measurements."),
    "drone": ResourceDefaults(searchers=1, speed_m_s=8, sweep_width_m=30, basis="Assumptions, not measurements."),
}

TRAVELLING_M_S: dict[ResourceType, float] = {"foot": 3.0, "dog": 3.0, "vehicle": 12.0, "robot": 5.0, "drone": 40.0}
"""Faster than this, a resource is on its way somewhere and is not searching."""


def record_resource(log: Writer, new: ResourceCreate, replaces: int | None = None) -> int:
    """Add or correct a resource, and return its id."""
    others = [other.body for other in log.state.all(Resource) if other.revision != replaces]
    if any(other.name.casefold() == new.name.casefold() for other in others):
        raise ConflictError(f"There is already a resource called {new.name}.")
    if new.flight_id:
        log.state.find(Flight, new.flight_id)
    resource = Resource(**DEFAULTS[new.type].model_dump() | new.model_dump(exclude_none=True))
    revision = log.append(resource, replaces=replaces)
    return log.state.history[revision].id


def team_sweep_width_m(resource: Resource) -> float:
    return min(resource.searchers * resource.sweep_width_m, 2000.0)


def top_search_speed_m_s(resource: Resource) -> float:
    return min(max(TRAVELLING_M_S[resource.type], 1.5 * resource.speed_m_s), 100.0)
