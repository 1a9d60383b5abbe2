"""Turns a landscape into the ground that the walkers see."""

from collections import defaultdict
from math import ceil

import numpy as np
import shapely
from scipy import ndimage

from spana_models.arrays import Floats, Ints
from spana_models.errors import InputError
from spana_models.grid import Grid, Raster
from spana_models.jit import kernel
from spana_models.landscape import PROFILES, Feature, Landscape, street_network
from spana_models.landscape.model import PATH_KINDS, Shapes, densified, is_tunnel, run_of_each
from spana_models.lost_person import ground as codes
from spana_models.lost_person.ground import Ground, Lattice, Routes

SURVEY_RADIUS_M = 12_000.0
"""Farther than this from the start, the ground counts as unmapped."""
_MOST_CELLS_ACROSS = 2400
_FINEST_CELL_M = 5.0
_NODE_SPACING_M = 25.0
_LONGEST_TUNNEL_M = 300.0
_OFF_MAP_M = 1000.0
_SHALLOW_CELLS = 2

_COVER_OF_LAYER = {
    "forest": codes.WOODS,
    "open": codes.FIELD,
    "water": codes.WATER,
    "building": codes.STRUCTURE,
    "waterway": codes.DRAINAGE,
    "railway": codes.LINEAR,
    "power": codes.LINEAR,
}
_COVER_OF_KIND = {
    **dict.fromkeys(("scrub", "heath", "wetland"), codes.BRUSH),
    **dict.fromkeys(("bare_rock", "scree", "quarry", "glacier"), codes.ROCK),
    **dict.fromkeys(("river", "canal", "shoreline", "coastline"), codes.WATER),
}
_AREAS_BOTTOM_UP = (codes.WOODS, codes.BRUSH, codes.ROCK, codes.WATER, codes.STRUCTURE)
_APPEAL_OF_KIND = {"service": 0.4, "steps": 0.5, "platform": 0.3}


def survey(landscape: Landscape | None, start_m: Floats, elevation: Raster | None = None) -> Ground:
    """The ground round the start. With no landscape all of it is unmapped, and with no elevation it is level."""
    heights = elevation or Raster(Grid(0, 0, 1, 0, 0), np.zeros((0, 0)))
    height = np.array(heights.values, np.float32, order="C"), _lattice(heights.grid)
    if landscape is None:
        nowhere = Grid(0, 0, _NODE_SPACING_M, 1, 1)
        routes = _routes(np.zeros(0, object), np.zeros((0, 2), np.int64), np.zeros((0, 3)), nowhere, start_m)
        return Ground(np.full((1, 1), codes.UNMAPPED, np.uint8), _lattice(nowhere), *height, routes)
    grid = _grid_for(landscape, start_m)
    shapes: dict[tuple[int, int], list[shapely.Geometry]] = defaultdict(list)
    for feature in landscape.features:
        if feature.layer != "built_up":
            shapes[_cover_of(feature), 1 if feature.layer in ("waterway", "railway", "power") else 2].append(
                feature.shape
            )
    return Ground(
        _cover(landscape, shapes, grid), _lattice(grid), *height, _all_routes(landscape, shapes, grid, start_m)
    )


def _lattice(grid: Grid) -> Lattice:
    return Lattice(float(grid.west_m), float(grid.south_m), float(grid.cell_m))


def _grid_for(landscape: Landscape, start_m: Floats) -> Grid:
    off_map_m = shapely.box(*landscape.bounds_m).distance(shapely.Point(start_m))
    if off_map_m > _OFF_MAP_M:
        raise InputError(
            f"The last known point is {off_map_m / 1000:,.1f} km outside the map. "
            "Check that it gives latitude first, and that the map covers it."
        )
    west, south = np.maximum(landscape.bounds_m[:2], start_m - SURVEY_RADIUS_M)
    east, north = np.minimum(landscape.bounds_m[2:], start_m + SURVEY_RADIUS_M)
    cell_m = max(_FINEST_CELL_M, ceil(max(east - west, north - south) / _MOST_CELLS_ACROSS))
    # The cells stop short of the bounds, so that a sea that reaches them fills the outermost cells.
    return Grid(west, south, cell_m, max(1, int((north - south) / cell_m)), max(1, int((east - west) / cell_m)))


def _cover_of(feature: Feature) -> int:
    by_layer = _COVER_OF_LAYER[feature.layer]
    return by_layer if feature.layer == "building" else _COVER_OF_KIND.get(feature.kind, by_layer)


def _place_of(highway: str) -> int:
    return codes.LINEAR if highway in PATH_KINDS else codes.ROAD


def _cover(landscape: Landscape, shapes: dict[tuple[int, int], list[shapely.Geometry]], grid: Grid) -> Ints:
    """`shapes` are keyed by their cover and their dimension."""
    cover = np.full(grid.shape, codes.FIELD, np.uint8)

    def mark(points: Shapes, code: int) -> None:
        index = grid.index(shapely.get_coordinates(points))
        cover.ravel()[index[index >= 0]] = code

    # A river is drawn wide enough that no step slips through it diagonally.
    rivers = shapely.buffer(shapes[codes.WATER, 1], grid.cell_m, quad_segs=1)
    for code in _AREAS_BOTTOM_UP:
        areas = shapely.get_parts([*shapes[code, 2], *(rivers if code == codes.WATER else [])])
        rings, area_of_ring = shapely.get_rings(areas, return_index=True)
        points_m, ring_of = shapely.get_coordinates(rings, return_index=True)
        points = (points_m - grid.bounds_m[:2]) / grid.cell_m - 0.5
        _fill(cover, points, ring_of, np.searchsorted(area_of_ring[ring_of], np.arange(len(areas) + 1)), code)
        # A shed or a pool may hold no cell's centre.
        mark(shapely.point_on_surface(areas[shapely.area(areas) < 4 * grid.cell_area_m2]), code)

    ways = landscape.ways
    places = np.array([-1 if is_tunnel(tags) else _place_of(tags["highway"]) for tags in ways.tags], dtype=np.int64)
    on_grid = shapely.intersects(ways.lines, shapely.box(*grid.bounds_m))
    for code in (codes.DRAINAGE, codes.LINEAR, codes.ROAD):
        lines = shapely.clip_by_rect([*shapes[code, 1], *ways.lines[on_grid & (places == code)]], *grid.bounds_m)
        before = cover.copy()
        mark(densified(lines, grid.cell_m / 2), code)
        # A stream is mapped on through a lake, and a bridge is crossed by its route alone.
        np.copyto(cover, before, where=before == codes.WATER)
    cover[ndimage.minimum_filter(cover == codes.WATER, 2 * _SHALLOW_CELLS + 1, mode="nearest")] = codes.OPEN_WATER
    for rim in (cover[0], cover[-1], cover[:, 0], cover[:, -1]):
        rim[rim != codes.OPEN_WATER] = codes.UNMAPPED
    return cover


@kernel
def _fill(cover: Ints, points: Floats, ring_of: Ints, offsets: Ints, code: int) -> None:
    """Fill polygons by the even-odd rule. Points are in cells, whose centres are whole numbers."""
    rows, cols = cover.shape
    flips = np.zeros((rows, cols + 1), np.bool_)
    for area in range(len(offsets) - 1):
        south, north, west, east = rows, 0, cols, 0
        for point in range(offsets[area], offsets[area + 1] - 1):
            if ring_of[point] != ring_of[point + 1]:
                continue
            x0, y0, x1, y1 = points[point, 0], points[point, 1], points[point + 1, 0], points[point + 1, 1]
            for row in range(max(ceil(min(y0, y1)), 0), min(ceil(max(y0, y1)), rows)):
                col = min(max(ceil(x0 + (row - y0) * (x1 - x0) / (y1 - y0)), 0), cols)
                flips[row, col] = not flips[row, col]
                south, north, west, east = min(south, row), max(north, row), min(west, col), max(east, col)
        for row in range(south, north + 1):
            inside = False
            for col in range(west, east + 1):
                inside ^= flips[row, col]
                flips[row, col] = False
                if inside:
                    cover[row, col] = code


def _all_routes(
    landscape: Landscape, shapes: dict[tuple[int, int], list[shapely.Geometry]], grid: Grid, start_m: Floats
) -> Routes:
    """The streets open to walkers, and each stream, railway and power line as a route of its own."""
    lines, ends, traits = [], [], []
    if any(PROFILES["foot"].may_use(tags) for tags in landscape.ways.tags):
        network = street_network(landscape, "foot")
        keep = ~network.tunnel | (network.length_m < _LONGEST_TUNNEL_M)
        lines, ends = list(network.lines[keep]), network.ends[keep].tolist()
        traits = [
            (_place_of(kind), enclosed, _APPEAL_OF_KIND.get(kind, 1.0))
            for kind, enclosed in zip(network.kinds[keep], (network.tunnel | network.bridge)[keep], strict=True)
        ]
    lakes = shapely.STRtree(shapes[codes.WATER, 2])
    for code in (codes.DRAINAGE, codes.LINEAR):
        for line in shapely.get_parts(shapely.line_merge(shapely.MultiLineString(shapes[code, 1]))):
            dry = line.difference(shapely.union_all(lakes.geometries[lakes.query(line, "intersects")]))
            for part in shapely.get_parts(dry) if dry.length else []:
                ends.append([-2 * len(lines) - 1, -2 * len(lines) - 2])
                lines.append(part)
                traits.append((code, False, 1.0))
    near = shapely.intersects(lines, shapely.box(*grid.bounds_m))
    arrays = np.array(lines, object), np.array(ends, np.int64).reshape(-1, 2), np.array(traits, float).reshape(-1, 3)
    return _routes(arrays[0][near], arrays[1][near], arrays[2][near], grid, start_m)


def _routes(lines: Shapes, ends: Ints, traits: Floats, grid: Grid, start_m: Floats) -> Routes:
    """`ends` names the junctions of each line; `traits` holds its place, whether it is enclosed, and its appeal."""
    # Far from the start walkers are few and their steps can be longer.
    coarseness = np.clip(shapely.distance(lines, shapely.Point(start_m)) / 1500, 1, 4)
    lines = densified(shapely.simplify(lines, 1.5 * coarseness), _NODE_SPACING_M * coarseness)
    points_m = shapely.get_coordinates(lines)
    offsets = np.concatenate([[0], np.cumsum(shapely.get_num_points(lines))])
    line_of = run_of_each(offsets)
    names = np.arange(len(points_m)) + ends.max(initial=0) + 1
    names[offsets[:-1]], names[offsets[1:] - 1] = ends.T
    # Nodes are numbered along their lines, so that a walker's next node is already in the cache.
    _, example, name_of = np.unique(names, return_index=True, return_inverse=True)
    node_of, example = np.argsort(np.argsort(example))[name_of], np.sort(example)

    behind = np.flatnonzero((np.diff(line_of) == 0) & (np.diff(node_of) != 0))
    tail, head = np.concatenate([behind, behind + 1]), np.concatenate([behind + 1, behind])
    order = np.argsort(node_of[tail], kind="stable")
    tail, head = tail[order], head[order]
    step_m = points_m[head] - points_m[tail]
    length_m = np.maximum(np.hypot(*step_m.T), 0.01)
    # A bridge that ends in nothing has been cut off by the edge of the extract, and can be left there.
    enclosed = (np.bincount(node_of, traits[line_of, 1] == 0) == 0) & (
        np.bincount(node_of[tail], None, len(example)) > 1
    )

    xy_m, entry_grid = points_m[example], Grid.covering(grid.bounds_m, _NODE_SPACING_M)
    open_links = ~enclosed[node_of[tail]]
    entry = _entries(entry_grid, node_of[tail][open_links], points_m[tail][open_links], step_m[open_links])
    return Routes(
        xy_m=xy_m,
        place=traits[line_of[example], 0].astype(np.uint8),
        enclosed=enclosed,
        first_link=np.searchsorted(node_of[tail], np.arange(len(xy_m) + 1)).astype(np.int32),
        link_to=node_of[head].astype(np.int32),
        link=np.column_stack([step_m / length_m[:, None], length_m, np.log(traits[line_of[tail], 2])]).astype(
            np.float32
        ),
        entry=entry,
        entry_lattice=_lattice(entry_grid),
    )


def _entries(grid: Grid, nodes: Ints, xy_m: Floats, step_m: Floats) -> Ints:
    """For each cell that a link crosses, the node at its nearer end."""
    entry = np.full(grid.size + 1, -1, np.int32)
    for share in (0.45, 0.3, 0.15, 0):
        entry[grid.index(xy_m + share * step_m)] = nodes
    return entry[:-1].reshape(grid.shape)
