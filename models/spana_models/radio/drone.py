"""The aircraft that is being advised, and the ways that are open to it."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import shapely

from spana_models.air.airspace import Airspace, airspaces_at
from spana_models.air.paths import length_m
from spana_models.air.problem import NO_FLY_MARGIN_M
from spana_models.arrays import Floats
from spana_models.grid import Bounds, Grid

ARRIVED_M = 4.0
"""A turn this near counts as made. It is well inside the margin, so cutting the corner is safe."""

RESERVE_S = 60.0
"""Flying time kept for landing, on top of the way home."""

_TILE_M = 5000.0


@dataclass(frozen=True, eq=False)
class Drone:
    """Where the drone is and what limits it. `range_left_m` must allow for wind, and also take the drone home.

    `previous_goto_m` is the last advice that it got, and it is `returning` if that was to go home. `route_goto_m`
    is the next waypoint of its assigned route, and `others_goto_m` is where other drones are heading.
    """

    xy_m: Floats
    height_m: float = 30.0
    speed_m_s: float = 10.0
    home_m: Floats | None = None
    range_left_m: float = math.inf
    no_fly: shapely.Geometry | None = None
    previous_goto_m: Floats | None = None
    returning: bool = False
    route_goto_m: Floats | None = None
    others_goto_m: tuple[Floats, ...] = ()

    @cached_property
    def airspace(self) -> Airspace:
        """The open air that is connected with home, or failing that with the nearest point outside the zones."""
        if self.no_fly is None or self.no_fly.is_empty:
            return Airspace(None)
        anchor_m = self.xy_m if self.home_m is None else self.home_m
        places_m = np.array([self.xy_m, self.xy_m if self.route_goto_m is None else self.route_goto_m])
        # Whole tiles keep the arguments the same from one second to the next, so the airspace is built once.
        work_m = Grid.covering((*places_m.min(axis=0), *places_m.max(axis=0)), _TILE_M).bounds_m
        return _airspace(self.no_fly, (float(anchor_m[0]), float(anchor_m[1])), work_m)

    def way_to(self, target_m: Floats) -> Floats:
        """The turns ahead on the shortest legal way, shape (n, 2). From inside a zone, it first leads out."""
        way_m = self.airspace.thread(np.array([self.xy_m, target_m]))
        ahead = np.append(np.hypot(*(way_m[:-1] - self.xy_m).T) > ARRIVED_M, True)
        return way_m[np.argmax(ahead) :]

    def spare_m(self, way_m: Floats) -> float:
        """The range that would be left beyond the reserve, after flying through some turns and then home."""
        if self.home_m is None or self.range_left_m == math.inf:
            return math.inf
        out_m = np.vstack([self.xy_m, way_m])
        trip_m = np.vstack([out_m, self.airspace.thread(np.array([out_m[-1], self.home_m]))])
        return self.range_left_m - RESERVE_S * self.speed_m_s - length_m(trip_m)


@lru_cache(maxsize=16)
def _airspace(no_fly: shapely.Geometry, anchor_m: tuple[float, float], work_m: Bounds) -> Airspace:
    anchor = shapely.Point(anchor_m)
    if no_fly.distance(anchor) < ARRIVED_M:
        anchor_m = shapely.shortest_line(no_fly.buffer(2 * ARRIVED_M).boundary, anchor).coords[0]
    return airspaces_at({"Home": anchor_m}, [no_fly], NO_FLY_MARGIN_M, work_m)["Home"]
