"""Proposes search sectors whose borders a team can see on the ground.

The area is halved again and again. Each cut is the cheapest path across it, where a metre of road or shore costs
little and a metre across country costs much, within a band that leaves both sides a whole number of sectors.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from scipy import sparse
from scipy.sparse import csgraph

from spana_models.arrays import Floats
from spana_models.errors import InputError
from spana_models.landscape.model import Landscape, densified, is_tunnel
from spana_models.progress import Progress, unwatched

MAX_SECTORS = 300
SIZE_TOLERANCE = 0.2
_ACROSS_COUNTRY = 6.0
_COST_OF_KIND = {
    **dict.fromkeys(("residential", "living_street", "unclassified", "track", "stream", "line"), 1.25),
    **dict.fromkeys(("path", "cycleway", "bridleway", "pedestrian", "minor_line"), 1.6),
    **dict.fromkeys(("service", "footway", "steps", "ditch", "drain", "platform", "corridor"), 2.2),
}
"""Main roads, railways, rivers and shores cost 1."""
_SPACING_M = 40.0
_CLEARANCE_M = 20.0
"""Lines this close to a border, such as its pavement, would only cut off slivers."""
_DIRECTIONS = 8
_SLICES = 64


type Sides = tuple[shapely.Polygon, shapely.Polygon]


class _Web(NamedTuple):
    """Points on the lines that can be borders, and the cost of going between neighbours."""

    xy_m: Floats
    cost: sparse.csr_array


class _Cut(NamedTuple):
    """`behind_m` outlines all that lies on one side of the cut."""

    cost: float
    behind_m: Floats


def propose_sectors(
    landscape: Landscape | None, area: shapely.Geometry, size_m2: float = 1_250_000.0, progress: Progress = unwatched
) -> list[shapely.Polygon]:
    """Tile the area with sectors within 20% of `size_m2`, as far as its own size allows, from north-west to south-east.

    With no landscape the borders are straight.
    """
    parts = [part for part in shapely.get_parts(shapely.make_valid(area, method="structure")) if part.area > 0]
    if not parts:
        raise InputError("The area to divide has no extent. Draw it as a polygon.")
    total_m2 = sum(part.area for part in parts)
    if not total_m2 / MAX_SECTORS <= size_m2 < np.inf:
        raise InputError(
            f"{total_m2 / 1e6:,.1f} km² in sectors of {size_m2 / 1e6:g} km² would be more than {MAX_SECTORS} sectors. "
            "Choose larger sectors or a smaller area."
        )
    web = _web(landscape, shapely.union_all(parts))
    sectors: list[shapely.Polygon] = []
    for part in parts:
        for sector in _divide(web, part, max(1, round(part.area / size_m2)), size_m2):
            sectors.append(sector)
            progress(min(len(sectors) * size_m2 / total_m2, 1), "Following roads, paths and water")
    return sorted(sectors, key=lambda each: (-round(each.centroid.y / np.sqrt(size_m2)), each.centroid.x))


def _web(landscape: Landscape | None, area: shapely.Geometry) -> _Web:
    kinds_and_lines = []
    if landscape:
        ways = zip(landscape.ways.tags, landscape.ways.lines, strict=True)
        kinds_and_lines = [(tags["highway"], line) for tags, line in ways if not is_tunnel(tags)]
        for layer, kind, _, shape in landscape.features:
            if layer in ("railway", "waterway", "power", "water"):
                kinds_and_lines.append((kind, shape.boundary if layer == "water" else shape))
    clipped = shapely.clip_by_rect([line for _, line in kinds_and_lines], *area.bounds)
    lines, source = shapely.get_parts(clipped, return_index=True)
    points_m, line_of = shapely.get_coordinates(densified(shapely.simplify(lines, 2), _SPACING_M), return_index=True)
    places, node_of = np.unique(points_m @ (1, 1j), return_inverse=True)
    xy_m = np.column_stack([places.real, places.imag])

    along = np.flatnonzero(np.diff(line_of) == 0)
    rates = np.array([_COST_OF_KIND.get(kind, 1.0) for kind, _ in kinds_and_lines])[source[line_of[along]]]
    shortcuts_m = shapely.get_coordinates(shapely.delaunay_triangles(shapely.MultiPoint(xy_m), only_edges=True))
    shortcuts = np.searchsorted(places, shortcuts_m @ (1, 1j)).reshape(-1, 2)
    links = np.sort(np.concatenate([node_of[np.column_stack([along, along + 1])], shortcuts]), axis=1)
    rates = np.concatenate([rates, np.full(len(shortcuts), _ACROSS_COUNTRY)])
    # A link that is both a line and a shortcut costs as the line, which comes first.
    links, first = np.unique(links, axis=0, return_index=True)
    cost = rates[first] * np.abs(places[links[:, 0]] - places[links[:, 1]])
    return _Web(xy_m, sparse.csr_array((cost, links.T), shape=(len(xy_m), len(xy_m))))


def _divide(web: _Web, region: shapely.Polygon, count: int, size_m2: float) -> Iterator[shapely.Polygon]:
    if count == 1:
        yield region
        return
    inside = np.flatnonzero(shapely.contains_xy(region.buffer(-_CLEARANCE_M), web.xy_m))
    web = _Web(web.xy_m[inside], web.cost[inside][:, inside])
    few, many = count // 2, count - count // 2
    mean_m2 = region.area / count
    least_m2 = min((1 - SIZE_TOLERANCE) * size_m2, 0.99 * mean_m2)
    most_m2 = max((1 + SIZE_TOLERANCE) * size_m2, 1.01 * mean_m2)
    limits_m2 = np.array(
        [max(few * least_m2, region.area - many * most_m2), min(few * most_m2, region.area - many * least_m2)]
    )
    if count > 2:
        # Later cuts need some of the slack.
        limits_m2 = few * mean_m2 + (limits_m2 - few * mean_m2) * 0.5
    angles = np.linspace(0, np.pi if few == many else 2 * np.pi, _DIRECTIONS, endpoint=False)
    cuts = [cut for angle in angles for cut in _cuts(web, region, angle, limits_m2)]
    first, second = _best_sides(region, cuts, limits_m2)
    yield from _divide(web, first, few, size_m2)
    yield from _divide(web, second, many, size_m2)


def _best_sides(region: shapely.Polygon, cuts: list[_Cut], limits_m2: Floats) -> Sides:
    """The sides of the cheapest cut that keeps to the limits, or else of the one that comes nearest."""
    tried = []
    for cut in sorted(cuts, key=lambda cut: cut.cost):
        if sides := _two_sides(region, shapely.make_valid(shapely.Polygon(cut.behind_m), method="structure")):
            off_m2 = abs(sides[0].area - np.clip(sides[0].area, *limits_m2))
            if off_m2 == 0:
                return sides
            tried.append((off_m2, sides))
    return min(tried, key=lambda each: each[0])[1]


def _cuts(web: _Web, region: shapely.Polygon, angle: float, limits_m2: Floats) -> Iterator[_Cut]:
    """Cuts with about `limits_m2` behind them, seen along `angle`. They are found in turned axes, running up y."""
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    rings = [shapely.get_coordinates(ring) @ turn for ring in shapely.get_rings(shapely.orient_polygons(region))]
    (west, south), (east, north), xy_m = rings[0].min(axis=0), rings[0].max(axis=0), web.xy_m @ turn
    edges_m = np.linspace(west, east, _SLICES + 1)
    slices_m = (edges_m[:-1] + edges_m[1:]) / 2
    across_m, bottom_m, top_m = _chords(rings, slices_m)
    behind_m2 = np.concatenate([[0], np.cumsum(across_m)]) * region.area / across_m.sum()
    middle_m, half_m = (
        np.interp(limits_m2.mean(), behind_m2, edges_m),
        np.ptp(np.interp(limits_m2, behind_m2, edges_m)) / 2,
    )
    low_m, high_m = np.interp(xy_m[:, 0], slices_m, bottom_m), np.interp(xy_m[:, 0], slices_m, top_m)

    paths = [(_ACROSS_COUNTRY * float(np.interp(middle_m, slices_m, across_m)), np.array([[middle_m, south]]))]
    # A path that strays from the narrow band to both sides may still leave the right area behind it.
    for width_m in (half_m, 2 * half_m + 50, 3 * half_m + 200):
        band = np.flatnonzero(np.abs(xy_m[:, 0] - middle_m) < width_m)
        if len(band):
            leads_m = np.abs(xy_m[band, 1] - np.stack([low_m[band], high_m[band]])) + 1
            cost, nodes = _cheapest(web.cost[band][:, band], *(_ACROSS_COUNTRY * leads_m))
            paths.append((cost, xy_m[band[nodes]]))
    for cost, path_m in paths:
        top, bottom = (path_m[-1, 0], north + 10), (path_m[0, 0], south - 10)
        yield _Cut(cost, np.array([bottom, *path_m, top, (west - 10, north + 10), (west - 10, south - 10)]) @ turn.T)


def _chords(rings: list[Floats], at_x_m: Floats) -> tuple[Floats, Floats, Floats]:
    """Along the line at each x: the length inside an anticlockwise outline with holes, and its least and most y."""
    x_m, y_m = np.concatenate([ring[:-1] for ring in rings]).T
    to_x_m, to_y_m = np.concatenate([ring[1:] for ring in rings]).T
    line, edge = np.nonzero((x_m <= at_x_m[:, None]) != (to_x_m <= at_x_m[:, None]))
    run_m = (to_x_m - x_m)[edge]
    crossing_m = y_m[edge] + (at_x_m[line] - x_m[edge]) / run_m * (to_y_m - y_m)[edge]
    firsts = np.searchsorted(line, np.arange(len(at_x_m)))
    return (
        np.add.reduceat(-np.sign(run_m) * crossing_m, firsts),
        np.minimum.reduceat(crossing_m, firsts),
        np.maximum.reduceat(crossing_m, firsts),
    )


def _cheapest(cost: sparse.csr_array, cost_in: Floats, cost_out: Floats) -> tuple[float, list[int]]:
    """The cheapest path that may begin and end at any node, at the given costs."""
    start = len(cost_in)
    graph = sparse.vstack([cost, sparse.csr_array(cost_in[None])], format="csr")
    graph.resize(start + 1, start + 1)
    total, previous = csgraph.dijkstra(graph, directed=False, indices=start, return_predecessors=True)
    nodes = [int(np.argmin(total[:start] + cost_out))]
    while previous[nodes[-1]] != start:
        nodes.append(previous[nodes[-1]])
    return float(total[nodes[0]] + cost_out[nodes[0]]), nodes[::-1]


def _two_sides(region: shapely.Polygon, behind: shapely.Geometry) -> Sides | None:
    """Each side in one piece: what the cut strands goes to the other side."""

    def largest(shape: shapely.Geometry) -> shapely.Polygon:
        return max(shapely.get_parts(shape), key=shapely.area, default=shapely.Polygon())

    second = largest(region - largest(region.intersection(behind)))
    first = largest(region - second)
    whole = first.area > 0 and second.area > 0 and region.area - first.area - second.area < 1
    return (first, second) if whole else None
