"""From a planner's result to a flight plan, while the terrain and the no-fly zones are at hand."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from spana.formats.missions.flights import Break, Fence, FlightPlan, FlightSortie, LonLat, Safety, Waypoint
from spana.geo.frame import Frame
from spana_models.air.airspace import no_fly_area
from spana_models.air.fleet import muster
from spana_models.air.flight import Slot
from spana_models.air.heights import follow_terrain, ground_m, lost_link
from spana_models.air.plan import AirPlan, Sortie
from spana_models.air.problem import AirProblem
from spana_models.arrays import Floats
from spana_models.errors import InputError

FENCE_MARGIN_M = 100.0
SHORTEST_LEG_M = 1.0
_BREAKS_PER_SORTIE = 64
_BREAKS_PER_PLAN = 1000


def flight_plan(plan: AirPlan, problem: AirProblem, frame: Frame) -> FlightPlan:
    slots, zones = muster(problem).slots, no_fly_area(problem.no_fly)
    break_count = int(np.clip(_BREAKS_PER_PLAN // len(plan.sorties), 12, _BREAKS_PER_SORTIE))
    sorties: list[FlightSortie] = []
    for sortie in plan.sorties:
        turn = sum(earlier.drone == sortie.drone + 1 for earlier in sorties)
        sorties.append(_sortie(sortie, replace(slots[sortie.drone], turn=turn), zones, frame, break_count))
    return FlightPlan(plan.planner, tuple(sorties), plan.pos, problem.ceiling_m, problem.return_to_launch)


def _sortie(sortie: Sortie, slot: Slot, zones: shapely.Geometry, frame: Frame, break_count: int) -> FlightSortie:
    problem, drone = slot.problem, slot.drone
    launch_m = 0.0 if problem.elevation is None else float(ground_m(problem.elevation, drone.launch_m))
    route_m, times_s = np.column_stack([sortie.waypoints_m, sortie.heights_m + launch_m]), sortie.times_s
    safety = None
    if drone.endurance_s is not None and problem.return_to_launch:
        apart = _well_apart(route_m)
        route_m, times_s = route_m[apart], times_s[apart]
        ways = dict(_ways_home(route_m, slot, break_count))
        paths_m = [route_m, *ways.values()]
        # A straight way home crosses no ground that the route's own straight returns do not.
        bent_m = [way for way in ways.values() if not _is_straight(way)]
        safety = Safety(
            usable_s=slot.budget_s,
            lost_link=lost_link(
                [route_m, *bent_m], drone.launch_m, problem.elevation, slot.height_m, problem.ceiling_m, zones
            ),
            fence=_fence(paths_m, zones, problem.no_fly_margin_m, frame),
            breaks=tuple(
                Break(index, _waypoints(way[1:], launch_m, frame), *_transit_times_s(way, slot))
                for index, way in ways.items()
            ),
        )
    return FlightSortie(
        number=sortie.number,
        drone=sortie.drone + 1,
        drone_name=drone.name or f"Drone {sortie.drone + 1}",
        home=_lon_lats(np.array([drone.launch_m]), frame)[0],
        home_elevation_m=None if problem.elevation is None else round(launch_m, 2),
        airborne=slot.in_flight,
        waypoints=_waypoints(route_m, launch_m, frame),
        times_s=tuple((times_s - sortie.takeoff_s).round(2).tolist()),
        height_above_ground_m=sortie.height_above_ground_m,
        speed_m_s=drone.speed_m_s,
        camera=sortie.sensor.sweep_width_m is not None,
        takeoff_s=sortie.takeoff_s,
        flight_time_s=sortie.flight_time_s,
        length_m=sortie.length_m,
        pos=sortie.pos,
        safety=safety,
    )


def _well_apart(route_m: Floats) -> list[int]:
    """The ends of a route, and the waypoints that do not crowd their neighbours, which autopilots refuse."""
    kept, last = [0], len(route_m) - 1
    for index in range(1, last):
        neighbours = [kept[-1], last] if index == last - 1 else [kept[-1]]
        if np.linalg.norm(route_m[neighbours] - route_m[index], axis=1).min() >= SHORTEST_LEG_M:
            kept.append(index)
    return [*kept, last]


def _ways_home(route_m: Floats, slot: Slot, count: int) -> Iterator[tuple[int, Floats]]:
    """The shortest safe way home from waypoints spread evenly along the route."""
    problem, home_m = slot.problem, np.array(slot.drone.launch_m)
    for index in np.unique(np.linspace(0, len(route_m) - 1, count + 2).round().astype(int))[1:-1].tolist():
        if np.linalg.norm(route_m[index, :2] - home_m) < SHORTEST_LEG_M:
            continue
        path_m = slot.airspace.thread(np.array([route_m[index, :2], home_m]))
        if problem.elevation is None:
            yield index, np.column_stack([path_m, np.full(len(path_m), slot.height_m)])
            continue
        try:
            way_m = follow_terrain(
                path_m, problem.elevation, slot.height_m, problem.ceiling_m, slot.band_m, route_m[index, 2]
            )
        except InputError:
            # The ground on this way is unknown, so the sortie is cut elsewhere.
            continue
        yield index, way_m[_well_apart(way_m)]


def _is_straight(way_m: Floats) -> bool:
    return bool(shapely.LineString(way_m[:, :2]).length < np.linalg.norm(way_m[0, :2] - way_m[-1, :2]) + 0.001)


def _transit_times_s(way_m: Floats, slot: Slot) -> tuple[float, float]:
    """Seconds from take-off to the far end of a way, and from there to landing, each with a turn at that end."""
    grounded = replace(slot, turn=1)
    out, back = grounded.fly(way_m[::-1, :2]), grounded.fly(way_m[:, :2])
    turn_s = slot.drone.turn_s
    return round(float(out.times_s[-1]) + turn_s, 2), round(back.duration_s - float(back.times_s[0]) + turn_s, 2)


def _fence(paths_m: list[Floats], zones: shapely.Geometry, margin_m: float, frame: Frame) -> Fence:
    flown = shapely.MultiLineString([path_m[:, :2] for path_m in paths_m])
    inside = shapely.multipoints(shapely.get_coordinates(flown)).convex_hull.buffer(1.5 * FENCE_MARGIN_M)
    inside = inside.simplify(0.5 * FENCE_MARGIN_M)
    home = shapely.Point(paths_m[0][-1, :2])
    keep_out = []
    for zone in shapely.get_parts(zones & inside.buffer(1000).envelope):
        if not zone.area:
            continue
        outline = shapely.Polygon(zone.exterior)
        if outline.contains(home):
            # A fence has no holes. Flying in a zone's hole is the same as staying inside that hole.
            inside = next(part for part in shapely.get_parts(inside - zone) if part.intersects(home))
            continue
        # Autopilots store few fence corners, so an outline may grow a little to shed some.
        plainer = shapely.Polygon(outline.buffer(margin_m / 4, join_style="mitre").exterior).simplify(margin_m / 4)
        sheds = len(plainer.exterior.coords) < len(outline.exterior.coords) and plainer.disjoint(flown)
        keep_out.append(plainer if sheds else outline)

    def ring(polygon: shapely.Polygon) -> tuple[LonLat, ...]:
        return _lon_lats(
            shapely.get_coordinates(shapely.orient_polygons(polygon, exterior_cw=True).exterior)[:-1], frame
        )

    return Fence(ring(inside), tuple(map(ring, keep_out)))


def _lon_lats(xy_m: Floats, frame: Frame) -> tuple[LonLat, ...]:
    return tuple((lon, lat) for lon, lat in frame.to_degrees(xy_m).round(7).tolist())


def _waypoints(route_m: Floats, launch_m: float, frame: Frame) -> tuple[Waypoint, ...]:
    heights_m = (route_m[:, 2] - launch_m).round(2).tolist()
    return tuple(
        (*place, height_m) for place, height_m in zip(_lon_lats(route_m[:, :2], frame), heights_m, strict=True)
    )
