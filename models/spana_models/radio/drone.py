"""The aircraft that is being advised."""

import math
from dataclasses import dataclass

import shapely

from spana_models.arrays import Floats


@dataclass(frozen=True, eq=False)
class Drone:
    """Where the drone is and what limits it. `range_left_m` must also take it home.

    `previous_goto_m` is the last advice that it got, and `route_goto_m` the next waypoint of its assigned route.
    """

    xy_m: Floats
    height_m: float = 30.0
    speed_m_s: float = 10.0
    home_m: Floats | None = None
    range_left_m: float = math.inf
    no_fly: shapely.Geometry | None = None
    previous_goto_m: Floats | None = None
    route_goto_m: Floats | None = None
