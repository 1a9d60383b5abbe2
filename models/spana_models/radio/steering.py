"""Advice for the pilot: keep to the route, home in, go back for a lost signal, or come home."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from spana_models.arrays import Floats
from spana_models.radio.drone import Drone
from spana_models.radio.fix import Fix
from spana_models.radio.methods import Method, choose
from spana_models.radio.readings import Readings

__all__ = ["POLICIES", "Advice", "Drone", "Mode", "steer"]

POLICIES: dict[str, Method[Callable[[Fix, Readings, Drone], Floats]]] = {
    "information": Method(
        "Most information", "Flies where readings should narrow the region most.", lambda fix, readings, drone: fix.xy_m
    ),
}


class Mode(StrEnum):
    FOLLOW_ROUTE = "follow_route"
    HOME_IN = "home_in"
    REACQUIRE = "reacquire"
    RESUME_ROUTE = "resume_route"
    RETURN_HOME = "return_home"


@dataclass(frozen=True, eq=False)
class Advice:
    mode: Mode
    goto_m: Floats
    message: str


def steer(fix: Fix | None, readings: Readings, drone: Drone, *, policy: str = "information") -> Advice:
    """Advise one drone at the time of the last reading. The same arguments give the same advice."""
    next_waypoint = choose(POLICIES, policy, "policy")
    if fix is None:
        return Advice(
            Mode.FOLLOW_ROUTE,
            drone.xy_m if drone.route_goto_m is None else drone.route_goto_m,
            "Nothing heard. Follow the route.",
        )
    return Advice(Mode.HOME_IN, next_waypoint(fix, readings, drone), "Phone heard. Leave the route and home in.")
