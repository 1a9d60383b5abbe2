"""Where drones may fly, and the shortest ways round the rest."""

import threading
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import shapely

from spana_models.air.problem import AirProblem, Point
from spana_models.arrays import Bools, Floats
from spana_models.errors import InputError
from spana_models.grid import Bounds, Raster
from spana_models.sectors import mend

MAX_CORNERS = 3000
_CLEARANCE_M = 0.25
"""Waypoints stand this far inside the open air, so that rounding cannot put a leg across its edge."""
_ONE_THREAD = threading.Lock()
"""A prepared geometry builds its index when first used, and GEOS crashes if two threads use it at once."""


class Airspace:
    """The open air that can be reached from one point. Detours follow the visibility graph of its corners."""

    def __init__(self, open_air: shapely.Polygon | None) -> None:
        self.open_air = open_air
        shapely.prepare(open_air)

    @cached_property
    def _inner(self) -> shapely.Geometry:
        inner = shapely.orient_polygons(shapely.buffer(self.open_air, -_CLEARANCE_M, join_style="mitre"))
        shapely.prepare(inner)
        return inner

    def edges_m(self) -> Floats:
        """The boundary that no leg may cross, as rows of x0, y0, x1, y1."""
        rings = map(shapely.get_coordinates, shapely.get_rings(self.open_air))
        return np.vstack([np.empty((0, 4)), *(np.hstack([ring[:-1], ring[1:]]) for ring in rings)])

    def _clear(self, from_m: Floats, to_m: Floats) -> Bools:
        legs = shapely.linestrings(np.stack(np.broadcast_arrays(from_m, to_m), axis=1))
        return np.asarray(shapely.covers(self.open_air, legs))

    @cached_property
    def _graph(self) -> tuple[Floats, Floats, np.ndarray]:
        """The corners that jut into the open air, the distances between them, and each way's last corner but one."""
        from scipy.sparse.csgraph import shortest_path

        rings = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(shapely.get_parts(self._inner))]
        corners = np.vstack(rings)
        back, ahead = (np.vstack([np.roll(ring, step, axis=0) - ring for ring in rings]) for step in (1, -1))
        jutting = _cross(back, ahead) > 0
        corners, back, ahead = corners[jutting], back[jutting], ahead[jutting]
        if len(corners) > MAX_CORNERS:
            raise InputError(
                f"The no-fly zones and terrain voids near the search have over {MAX_CORNERS} corners. "
                "Simplify the zones, or add a void-filled elevation file."
            )
        # A shortest way only grazes the corners that it turns at, which rules out most pairs unseen.
        line = corners[None] - corners[:, None]
        grazes = _cross(line, back[:, None]) * _cross(line, ahead[:, None]) >= -1e-6
        first, second = np.nonzero(np.triu(grazes & grazes.T, 1))
        lengths_m = np.zeros(grazes.shape)
        lengths_m[first, second] = np.hypot(*line[first, second].T) * self._clear(corners[first], corners[second])
        apart_m, previous = shortest_path(lengths_m, "D", directed=False, return_predecessors=True)
        return corners, apart_m, previous

    def _detour(self, from_m: Floats, to_m: Floats) -> Floats:
        """The corners on the shortest way between two points that cannot see each other."""
        corners, between_m, previous = self._graph
        first, last = (np.flatnonzero(self._clear(end, corners)) for end in (from_m, to_m))
        total_m = between_m[np.ix_(first, last)] + np.hypot(*(corners[last] - to_m).T)
        total_m += np.hypot(*(corners[first] - from_m).T)[:, None]
        if not np.isfinite(total_m).any():
            raise InputError("The no-fly zones leave a gap too narrow to fly through. Close it or widen it.")
        row, col = np.unravel_index(total_m.argmin(), total_m.shape)
        way = [last[col]]
        while way[-1] != first[row]:
            way.append(previous[first[row], way[-1]])
        return corners[way[::-1]]

    def nearest(self, points_m: Floats) -> Floats:
        """The nearest point in the open air to each point of shape (n, 2)."""
        moved_m = np.array(points_m, dtype=np.float64)
        if self.open_air is not None:
            with _ONE_THREAD:
                outside = ~shapely.contains_xy(self.open_air, *moved_m.T)
                ways_in = shapely.shortest_line(self._inner, shapely.points(moved_m[outside]))
            moved_m[outside] = shapely.get_coordinates(ways_in)[::2]
        return moved_m

    def thread(self, path_m: Floats) -> Floats:
        """Move waypoints out of no-fly zones, and lead legs round them."""
        if self.open_air is None or len(path_m) < 2:
            return path_m
        path_m = self.nearest(path_m)
        with _ONE_THREAD:
            blocked = np.flatnonzero(~self._clear(path_m[:-1], path_m[1:]))
            detours = [self._detour(path_m[leg], path_m[leg + 1]) for leg in blocked]
        parts = np.split(path_m, blocked + 1)
        return np.vstack([*(part for pair in zip(parts, detours, strict=False) for part in pair), parts[-1]])


def _cross(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def no_fly_area(zones: Sequence[shapely.Geometry]) -> shapely.Geometry:
    return shapely.union_all([mend(zone) for zone in zones])


def airspaces_at(
    places: Mapping[str, Point],
    zones: Sequence[shapely.Geometry],
    margin_m: float,
    work_m: Bounds,
    limit: shapely.Geometry | None = None,
) -> dict[str, Airspace]:
    """The airspace round each named place, to at least 5 km beyond the places and the bounds of the work.

    Places that can reach each other share one airspace. No airspace reaches beyond `limit`.
    """
    points = shapely.points(list(places.values()))
    scene = shapely.envelope(shapely.union_all([shapely.box(*work_m), *points]))
    scene = shapely.buffer(scene, max(5000, scene.length / 4), join_style="mitre")
    scene = scene if limit is None else scene & limit
    near = no_fly_area(zones) & scene.buffer(2 * margin_m)
    if not zones and limit is None:
        return dict.fromkeys(places, Airspace(None))
    keep_out = shapely.buffer(near, 1.5 * margin_m, join_style="mitre", mitre_limit=2).simplify(0.5 * margin_m)
    for name, point in zip(places, points, strict=True):
        gap_m = near.distance(point)
        if gap_m < 1:
            raise InputError(f"{name} is inside a no-fly zone. Move it, or change the zone.")
        if keep_out.distance(point) < 1:
            # The margin gives way round a drone that already stands within it.
            keep_out -= point.buffer(4 * margin_m, quad_segs=2) - near.buffer(gap_m / 2, quad_segs=2)
    spaces = [Airspace(part) for part in shapely.get_parts(scene - keep_out)]
    return {name: next(s for s in spaces if shapely.contains_xy(s.open_air, *xy)) for name, xy in places.items()}


def drone_airspaces(problem: AirProblem) -> list[Airspace]:
    drones = dict(enumerate(problem.drones, 1))
    places = {f"The launch point of drone {number}": drone.launch_m for number, drone in drones.items()}
    places |= {f"Drone {number}": drone.airborne.position_m for number, drone in drones.items() if drone.airborne}
    limit = None if problem.elevation is None else _known_ground(problem.elevation, places)
    spaces = airspaces_at(places, problem.no_fly, problem.no_fly_margin_m, problem.probability.grid.bounds_m, limit)
    at_launch = list(spaces.values())[: len(drones)]
    for number, space in zip(drones, at_launch, strict=True):
        if spaces.get(f"Drone {number}", space) is not space:
            raise InputError(f"No-fly zones or voids in the terrain cut drone {number} off from its launch point.")
    return at_launch


def _known_ground(elevation: Raster, places: Mapping[str, Point]) -> shapely.Geometry:
    """The ground that has an elevation, so that routes go round the raster's voids and stay within its edges."""
    grid = elevation.grid
    row, col = np.nonzero(np.diff(np.isnan(elevation.values), prepend=False, append=False))
    x_m, y_m = grid.west_m + col * grid.cell_m, grid.south_m + row[::2] * grid.cell_m
    voids = shapely.union_all(shapely.box(x_m[::2], y_m, x_m[1::2], y_m + 1.01 * grid.cell_m))
    # The ground is interpolated from four cells, and a slanting edge is a staircase of them.
    voids = voids.buffer(2.5 * grid.cell_m, join_style="mitre").simplify(1.5 * grid.cell_m)
    known = shapely.box(*grid.bounds_m).buffer(-0.01 * grid.cell_m) - voids
    for name, place_m in places.items():
        if not shapely.contains_xy(known, *place_m):
            raise InputError(
                f"{name} is off the elevation raster, on its very edge, or in a void of it. Add a file that covers it."
            )
    return known


def in_sight(probability: Raster, views: list[tuple[Airspace, float]]) -> Raster:
    """The probability that some drone can look at, given each one's airspace and sensor radius in metres."""
    if views[0][0].open_air is None:
        return probability
    # Ground at the very limit of the radius would take endless touches of the boundary to see.
    seen = shapely.union_all([shapely.buffer(space.open_air, 0.7 * radius_m) for space, radius_m in set(views)])
    x_m, y_m = probability.grid.axes_m()
    return Raster(probability.grid, probability.values * shapely.contains_xy(seen, x_m[None], y_m[:, None]))
