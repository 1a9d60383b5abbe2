"""How far along its route a drone has got."""

import math

from spana_models.arrays import Floats
from spana_models.jit import kernel

REACHED_M = 25.0


@kernel
def next_waypoint(route_m: Floats, track_m: Floats) -> int:
    """The index of the first waypoint not yet reached, or the number of waypoints when the route is flown.

    The first is where the drone starts, and it is never sent back there.
    A pilot may cut one corner: reaching the waypoint after the next also counts, if that one is not the last, which
    is usually the launch point.
    """
    ahead = 1
    for fix in range(len(track_m)):
        from_m, to_m = track_m[max(fix - 1, 0)], track_m[fix]
        while ahead < len(route_m):
            if _passes(from_m, to_m, route_m[ahead]):
                ahead += 1
            elif ahead + 2 < len(route_m) and _passes(from_m, to_m, route_m[ahead + 1]):
                ahead += 2
            else:
                break
    return ahead


@kernel
def _passes(from_m: Floats, to_m: Floats, point_m: Floats) -> bool:
    east_m, north_m = to_m[0] - from_m[0], to_m[1] - from_m[1]
    x_m, y_m = point_m[0] - from_m[0], point_m[1] - from_m[1]
    share = min(max((x_m * east_m + y_m * north_m) / (east_m**2 + north_m**2 + 1e-9), 0.0), 1.0)
    return math.hypot(x_m - share * east_m, y_m - share * north_m) <= REACHED_M
