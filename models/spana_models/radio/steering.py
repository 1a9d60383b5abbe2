"""Advice for the pilot: keep to the route, home in, go back for a lost signal, or come home."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import shapely

from spana_models.air.paths import length_m, split
from spana_models.arrays import Floats
from spana_models.errors import InputError
from spana_models.homing import live
from spana_models.radio.contacts import Contact
from spana_models.radio.drone import Drone
from spana_models.radio.fix import Fix
from spana_models.radio.information import most_informative
from spana_models.radio.methods import Method, choose
from spana_models.radio.readings import Readings

__all__ = ["POLICIES", "Advice", "Drone", "Mode", "steer"]

Policy = Callable[[Fix, Readings, Drone], Floats]

POLICIES: dict[str, Method[Policy]] = {
    "information": Method("Most information", "Flies where readings should narrow the region most.", most_informative),
    **live.POLICIES,
}

LOST_AFTER_S = (45.0, 200.0)
"""Contact is lost after six of its usual gaps between packets, within these limits."""

GIVE_UP_AFTER_S = 400.0
"""Of silence. A phone at rest with its screen off scans every 180 s, so this gives it two chances."""

BACK_WITHIN_M = 50.0
TOO_FAR_M = 3000.0
"""A drone this far from a contact keeps to its route."""

TURN_HOME_S = 10.0
"""The drone turns home when it has this little flying time to spare."""

_COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")


class Mode(StrEnum):
    FOLLOW_ROUTE = "follow_route"
    HOME_IN = "home_in"
    REACQUIRE = "reacquire"
    RESUME_ROUTE = "resume_route"
    RETURN_HOME = "return_home"
    HOLD = "hold"


@dataclass(frozen=True, eq=False)
class Advice:
    """`goto_m` can be flown to in a straight line."""

    mode: Mode
    goto_m: Floats
    message: str


def steer(fix: Fix | None, readings: Readings, drone: Drone, *, policy: str = "information") -> Advice:
    """Advise one drone at the time of the last reading. The same arguments give the same advice."""
    chosen = choose(POLICIES, policy, "policy")
    try:
        advice = _best_advice(fix, readings, drone, chosen)
    except InputError as no_way:
        return Advice(Mode.HOLD, drone.xy_m, f"Hold here and call the coordinator. {no_way}")
    # Advice keeps to the air that is connected with home, which the drone itself may have left.
    leg = shapely.LineString([drone.xy_m, advice.goto_m])
    if drone.no_fly and drone.no_fly.intersects(leg) and not shapely.intersects_xy(drone.no_fly, *drone.xy_m):
        return Advice(Mode.HOLD, drone.xy_m, "A no-fly zone lies between you and home. Land, or call the coordinator.")
    return advice


def _best_advice(fix: Fix | None, readings: Readings, drone: Drone, policy: Policy) -> Advice:
    mode, target_m, situation = _intention(fix, readings, drone, policy)
    if drone.home_m is not None and _must_turn_home(drone):
        mode, target_m, situation = Mode.RETURN_HOME, drone.home_m, "The battery is low. Return home."
    goto_m = drone.way_to(target_m)[0]
    if mode not in (Mode.HOME_IN, Mode.REACQUIRE):
        return Advice(mode, goto_m, situation)
    if drone.spare_m(goto_m[None]) < 0:
        # Each metre flown adds at most a metre to the way home.
        leg_m = np.array([drone.xy_m, goto_m])
        goto_m = split(leg_m, min(drone.spare_m(leg_m[:1]) / 2, length_m(leg_m)))[0][-1]
    return Advice(mode, goto_m, f"{situation} {_directions(goto_m - drone.xy_m)}")


def _must_turn_home(drone: Drone) -> bool:
    """Once on its way home it keeps going, even if the battery's estimate recovers a little."""
    return drone.spare_m(drone.xy_m[None]) / drone.speed_m_s <= TURN_HOME_S * (6 if drone.returning else 1)


def _intention(fix: Fix | None, readings: Readings, drone: Drone, policy: Policy) -> tuple[Mode, Floats, str]:
    """What to do and where, before no-fly zones and the battery have their say."""
    if fix is None:
        route_m = drone.xy_m if drone.route_goto_m is None else drone.route_goto_m
        return Mode.FOLLOW_ROUTE, route_m, "Nothing heard. Follow the route."
    contact, now_s = fix.contact, readings.time_s[-1]
    silent_s = now_s - contact.last_time_s
    if silent_s > GIVE_UP_AFTER_S:
        if drone.route_goto_m is not None:
            return Mode.RESUME_ROUTE, drone.route_goto_m, "The phone has not been heard again. Resume the route."
    elif drone.route_goto_m is not None and math.dist(drone.xy_m, fix.xy_m) > TOO_FAR_M:
        return Mode.FOLLOW_ROUTE, drone.route_goto_m, "The phone was heard far from here. Follow the route."

    lost_s = contact.last_time_s + _patience_s(contact)
    if now_s <= lost_s:
        found = f"The phone is pinned down to about {fix.radius_m:.0f} m." if fix.pinned_down else "Phone heard."
        return Mode.HOME_IN, policy(fix, readings, drone), found
    heard_m = drone.airspace.nearest(contact.loudest_xy_m[None])[0]
    since_m = readings.xy_m[np.searchsorted(readings.time_s, lost_s) :]
    if np.hypot(*(since_m - heard_m).T).min() > BACK_WITHIN_M:
        return Mode.REACQUIRE, heard_m, f"Nothing heard for {silent_s:.0f} s. Go back to where it was loudest."
    return Mode.REACQUIRE, policy(fix, readings, drone), f"Nothing heard for {silent_s:.0f} s. Search nearby."


def _patience_s(contact: Contact) -> float:
    if contact.bursts < 3:
        return 2 * LOST_AFTER_S[0]
    return float(np.clip(6 * (contact.last_time_s - contact.first_time_s) / (contact.bursts - 1), *LOST_AFTER_S))


def _directions(leg_m: Floats) -> str:
    distance_m = round(math.hypot(*leg_m), -1)
    if not distance_m:
        return "Stay here."
    return f"Fly {distance_m:.0f} m {_COMPASS[round(math.degrees(math.atan2(*leg_m)) / 45) % 8]}."
