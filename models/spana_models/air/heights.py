"""Heights that follow the ground, and the height at which a drone can come straight home.

Elevations are metres above sea level. The ground is taken to be bilinear between the centres of the raster's cells.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike

from spana_models.arrays import Floats, Ints
from spana_models.errors import InputError
from spana_models.grid import Raster
from spana_models.jit import kernel

CEILING_M = 120.0
BAND_M = 10.0
TOLERANCE_M = 0.1
"""The most by which the ground strays from the straight lines between the points at which it is sampled."""

_LEVELS = 5
_LEVEL_FEE = 1e-4
"""A waypoint costs 1, and this much more per level, so that ties go to the height that was asked for."""
_SHORT_LEG_M = 5.0


@dataclass(frozen=True)
class LostLink:
    """What a level, straight flight home meets, from anywhere on a route."""

    height_m: float
    """The return height above the launch point that clears all the ground on the way."""
    highest_above_ground_m: float
    over_ceiling: bool
    crosses_no_fly: bool
    terrain_known: bool


def ground_m(elevation: Raster, xy_m: ArrayLike) -> Floats:
    """The elevation under points of shape (..., 2); NaN off the raster and beside its voids."""
    grid, points_m = elevation.grid, np.asarray(xy_m, dtype=np.float64)
    col = np.clip((points_m[..., 0] - grid.west_m) / grid.cell_m - 0.5, 0, grid.cols - 1)
    row = np.clip((points_m[..., 1] - grid.south_m) / grid.cell_m - 0.5, 0, grid.rows - 1)
    west, east, south, north = (edge(axis).astype(np.int64) for axis in (col, row) for edge in (np.floor, np.ceil))
    values, eastward, northward = elevation.values, col - west, row - south
    lower, upper = (values[side, west] * (1 - eastward) + values[side, east] * eastward for side in (south, north))
    return np.where(grid.index(points_m) >= 0, lower + (upper - lower) * northward, np.nan)


def follow_terrain(
    path_m: ArrayLike,
    elevation: Raster,
    height_m: float,
    ceiling_m: float = CEILING_M,
    band_m: float = BAND_M,
    first_elevation_m: float | None = None,
) -> Floats:
    """Give a path elevations, adding the fewest waypoints that hold its height above the ground all the way.

    The drone stays between `height_m` and `height_m + band_m` above the ground, to within `TOLERANCE_M`, and never
    passes the ceiling. Close under the ceiling the band narrows to half its width, and then moves down. A path
    that branches from a waypoint of another passes that waypoint's elevation as `first_elevation_m`.

    Returns
    -------
    waypoints_m
        East, north and elevation, shape (n, 3). Every corner of the path is among them.
    """
    if not 0 < height_m <= ceiling_m:
        raise InputError(
            f"A height of {height_m:g} m is not between the ground and the ceiling of {ceiling_m:g} m. "
            "Change the height, or raise the ceiling if you are permitted to."
        )
    top_m = min(height_m + band_m, ceiling_m - 2 * TOLERANCE_M)
    bottom_m = min(height_m, max(top_m - band_m / 2, top_m / 2))

    corners_m = np.asarray(path_m, dtype=np.float64)[:, :2]
    corners_m = corners_m[np.r_[True, np.diff(corners_m, axis=0).any(axis=1)]]
    legs_along, samples_m, under_m = _samples(corners_m, elevation)
    along_m = np.r_[0.0, np.hypot(*np.diff(samples_m, axis=0).T).cumsum()]
    _require_known(under_m, samples_m, along_m, elevation)

    next_corner = np.searchsorted(legs_along, np.floor(legs_along) + 1)
    levels_m = np.linspace(bottom_m, top_m, _LEVELS)
    cost, before = np.full((len(along_m), _LEVELS), np.inf), np.full((len(along_m), _LEVELS), -1)
    if first_elevation_m is None:
        cost[0] = _LEVEL_FEE * np.arange(_LEVELS)
    else:
        cost[0, np.abs(under_m[0] + levels_m - first_elevation_m).argmin()] = 0
    _find_chains(along_m, under_m, levels_m, next_corner, cost, before)
    chain = [(len(along_m) - 1) * _LEVELS + int(cost[-1].argmin())]
    while (node := before.item(chain[-1])) >= 0:
        chain.append(node)
    sample, level = np.divmod(chain[::-1], _LEVELS)
    return np.column_stack([samples_m[sample], under_m[sample] + levels_m[level]])


def lost_link(
    paths_m: Sequence[Floats],
    home_m: ArrayLike,
    elevation: Raster | None,
    height_m: float,
    ceiling_m: float = CEILING_M,
    no_fly: shapely.Geometry | None = None,
) -> LostLink:
    """Find the return height that keeps `height_m` above the ground on a straight line home from any point."""
    home = np.asarray(home_m, dtype=np.float64)
    lines = [np.vstack([path[:1, :2], path[:, :2]]) for path in paths_m]
    legs_m = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])
    swept = shapely.convex_hull(shapely.multipoints(np.insert(legs_m, 0, home, axis=1)))
    crosses = no_fly is not None and bool(shapely.intersects(no_fly, swept).any())
    if elevation is None:
        return LostLink(height_m, height_m, height_m > ceiling_m, crosses, terrain_known=False)

    home_ground_m = ground_m(elevation, home[None])
    _require_known(home_ground_m, home[None], np.zeros(1), elevation)
    under_m = np.r_[home_ground_m, ground_m(elevation, _rays_home(lines, home, elevation.grid.cell_m / 2))]
    return_m = float(np.ceil(np.nanmax(under_m) + height_m - home_ground_m[0] - 1e-6))
    # A drone that is above its return height stays up there.
    top_m = max([return_m + home_ground_m[0], *(path[:, 2].max() for path in paths_m if path.shape[1] == 3)])
    highest_m = float(top_m - np.nanmin(under_m))
    return LostLink(return_m, highest_m, highest_m > ceiling_m + TOLERANCE_M, crosses, not np.isnan(under_m).any())


def _rays_home(lines_m: Sequence[Floats], home_m: Floats, step_m: float) -> Floats:
    """Points about `step_m` apart over all the ground between the lines and home."""
    dense = shapely.segmentize([shapely.LineString(line) for line in lines_m], step_m)
    offsets_m = shapely.get_coordinates(dense) - home_m
    reach_m = np.linalg.norm(offsets_m, axis=1)
    # Of the points on one bearing, only the farthest has ground of its own to cross.
    farthest_first = np.argsort(-reach_m)
    bearing = np.round(np.arctan2(offsets_m[:, 0], offsets_m[:, 1]) * reach_m.max() / step_m)
    ends = farthest_first[np.unique(bearing[farthest_first], return_index=True)[1]]
    rays_m = [np.linspace(home_m, home_m + offsets_m[end], int(reach_m[end] / step_m) + 2) for end in ends]
    return np.asarray(np.concatenate(rays_m), dtype=np.float64)


def _samples(corners_m: Floats, elevation: Raster) -> tuple[Floats, Floats, Floats]:
    """Points along a path between which the ground is straight to within the tolerance.

    Returns how many legs along each lies (whole numbers are corners), its position, and the ground under it.
    """
    grid, legs = elevation.grid, np.arange(len(corners_m), dtype=np.float64)

    def at(legs_along: Floats) -> Floats:
        return np.column_stack([np.interp(legs_along, legs, axis_m) for axis_m in corners_m.T])

    # The surface has its creases on the lines through cell centres, and is a parabola between them.
    stops = [legs]
    for cells in ((corners_m - (grid.west_m, grid.south_m)) / grid.cell_m - 0.5).T:
        counts = np.abs(np.diff(np.floor(cells))).astype(np.int64)
        leg = np.repeat(np.arange(len(counts)), counts)
        line = np.floor(np.minimum(cells[leg], cells[leg + 1])) + np.arange(len(leg)) - (counts.cumsum() - counts)[leg]
        stops.append((leg + (line + 1 - cells[leg]) / (cells[leg + 1] - cells[leg])).round(9))
    legs_along = np.unique(np.concatenate(stops))
    while True:
        points_m, middles = at(legs_along), (legs_along[:-1] + legs_along[1:]) / 2
        under_m = ground_m(elevation, points_m)
        sag_m = ground_m(elevation, (points_m[:-1] + points_m[1:]) / 2) - (under_m[:-1] + under_m[1:]) / 2
        # A void that only a middle touches has to be sampled too, so that it is reported.
        bent = ~(np.abs(sag_m) <= TOLERANCE_M)
        if not bent.any() or np.isnan(under_m).any():
            return legs_along, points_m, under_m
        legs_along = np.union1d(legs_along, middles[bent])


def _require_known(under_m: Floats, samples_m: Floats, along_m: Floats, elevation: Raster) -> None:
    unknown = np.flatnonzero(np.isnan(under_m))
    if not len(unknown):
        return
    east_m, north_m = samples_m[unknown[0]] - samples_m[0]
    place = (
        f"the route {np.hypot(east_m, north_m) / 1000:.1f} km from its start, on a bearing of "
        f"{np.degrees(np.arctan2(east_m, north_m)) % 360:.0f}°"
        if along_m[unknown[0]]
        else "the launch point"
    )
    fault = "does not reach" if elevation.grid.index(samples_m[unknown[0]]) < 0 else "has no data under"
    raise InputError(
        f"The elevation raster {fault} {place}. Add a file that covers that ground, such as the next tile or a "
        "void-filled one, or keep the route away from it."
    )


@kernel
def _find_chains(
    along_m: Floats, under_m: Floats, levels_m: Floats, next_corner: Ints, cost: Floats, before: Ints
) -> None:
    """Fill in the cheapest chain of legs to each (sample, level) that stays between the lowest and highest level."""
    count, levels = len(along_m), len(levels_m)
    for here in range(count - 1):
        corner = next_corner[here]
        dearest = 0.0
        for level in range(levels):
            dearest = max(dearest, cost[corner, level])
        for level in range(levels):
            if cost[here, level] + 1 >= dearest:
                continue
            elevation_m = under_m[here] + levels_m[level]
            least_slope, most_slope = -np.inf, np.inf
            for there in range(here + 1, corner + 1):
                run_m = max(along_m[there] - along_m[here], 1e-9)
                rise_m = under_m[there] - elevation_m
                least_slope = max(least_slope, (rise_m + levels_m[0]) / run_m - 1e-9)
                most_slope = min(most_slope, (rise_m + levels_m[-1]) / run_m + 1e-9)
                if least_slope > most_slope:
                    break
                # Autopilots merge or refuse waypoints that nearly coincide.
                so_far = cost[here, level] + (10 if run_m < _SHORT_LEG_M else 1)
                for to in range(levels):
                    slope = (rise_m + levels_m[to]) / run_m
                    if so_far + _LEVEL_FEE * to < cost[there, to] and least_slope <= slope <= most_slope:
                        cost[there, to] = so_far + _LEVEL_FEE * to
                        before[there, to] = here * levels + level
