"""What each type of resource is assumed to do until the coordinator says otherwise."""

from spana.log.entries import Resource, ResourceType
from spana.server.fields import Model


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


def team_sweep_width_m(resource: Resource) -> float:
    return min(resource.searchers * resource.sweep_width_m, 2000.0)


def top_search_speed_m_s(resource: Resource) -> float:
    return min(max(TRAVELLING_M_S[resource.type], 1.5 * resource.speed_m_s), 100.0)
