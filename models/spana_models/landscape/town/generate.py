"""Lays out a town in the west and woods in the east, with a lake, a stream, a railway and a power line."""

from collections.abc import Iterator

import numpy as np
import shapely
from scipy.sparse import csgraph

from spana_models.arrays import Floats
from spana_models.errors import InputError
from spana_models.landscape.model import PATH_KINDS, Feature, Landscape, Ways
from spana_models.landscape.town.districts import LAYOUTS, buildings, divide
from spana_models.landscape.town.drawing import Pen, Stroke, long_parts
from spana_models.landscape.town.joining import join

STYLES = ("grid", "old_town", "suburb")
_SIZES_M = (1000, 20_000)


def generate_town(seed: int, *, size_m: float = 5000, style: str | None = None) -> Landscape:
    """A square landscape centred on the origin, which lies in the town near its eastern edge.

    `style` is `grid`, `old_town` or `suburb`. By default an old centre has grids around it and suburbs beyond.
    """
    if style not in (None, *STYLES):
        raise InputError(f"{style!r} is not a style of town. Choose one of {', '.join(STYLES)}.")
    if not _SIZES_M[0] <= size_m <= _SIZES_M[1]:
        raise InputError(f"A generated town is {_SIZES_M[0]} to {_SIZES_M[1]} m across, not {size_m:g}.")
    pen = Pen(np.random.default_rng(seed))
    square = shapely.box(*np.array([-0.5, -0.5, 0.5, 0.5]) * size_m)
    town = pen.blob((-0.16 * size_m, 0), np.array([0.245, 0.35]) * size_m, 0.11, 160)
    lake = pen.blob(pen.rng.uniform((0.27, -0.15), (0.31, 0.2)) * size_m, np.array([0.055, 0.085]) * size_m, 0.23, 120)
    lake = max(shapely.get_parts(lake - town.buffer(80)), key=shapely.area)
    lines = list(_stream_railway_and_power(pen, lake, square))
    to_bridge = shapely.union_all([line.shape for line in lines if line.layer != "power"])

    borders = _borders(pen, town)
    districts = _styled(pen, shapely.get_parts(shapely.polygonize(borders)), town, style)
    strokes = [pen.street(border, "secondary" if town.contains(border) else "tertiary", "Road") for border in borders]
    strokes += [stroke for district, its_style in districts for stroke in LAYOUTS[its_style](pen, district)]
    strokes += _country_ways(pen, town, lake, square)
    ways = join(pen, strokes, to_bridge)

    built = shapely.union_all([district for district, _ in districts])
    features = [*_countryside(pen, square - built - lake, size_m), Feature("water", "water", pen.name("Mere"), lake)]
    return Landscape(ways, [*features, *lines, *_town_features(pen, districts, ways, to_bridge)])


def _stream_railway_and_power(pen: Pen, lake: shapely.Polygon, square: shapely.Polygon) -> Iterator[Feature]:
    size_m, lake_m = 2 * square.bounds[2], np.array(lake.centroid.coords[0])

    def somewhere(low: tuple[float, float], high: tuple[float, float]) -> Floats:
        return np.asarray(pen.rng.uniform(low, high) * size_m)

    brook = pen.name("Brook")
    for end_m in (somewhere((0.15, 0.5), (0.45, 0.5)), somewhere((-0.3, -0.5), (0.05, -0.5))):
        course = pen.meander(lake_m, end_m, 0.055, waves=30).intersection(square) - lake
        yield from (Feature("waterway", "stream", brook, part) for part in long_parts(course, 1))
    track = pen.meander(somewhere((-0.45, -0.5), (-0.3, -0.5)), somewhere((-0.35, 0.5), (-0.1, 0.5)), 0.03, waves=3)
    yield Feature("railway", "rail", pen.name("Line"), track)
    pylons_m = [
        somewhere((0.1, 0.5), (0.2, 0.5)),
        somewhere((0.15, -0.1), (0.17, 0)),
        somewhere((0.3, -0.5), (0.5, -0.5)),
    ]
    yield Feature("power", "line", "", shapely.LineString(pylons_m))


def _borders(pen: Pen, town: shapely.Polygon) -> list[shapely.LineString]:
    """The main roads: round the town, and between its districts."""
    cells = shapely.voronoi_polygons(shapely.multipoints(pen.scatter(town, 700)), extend_to=town, only_edges=True)
    straight = shapely.get_parts(cells.intersection(town.buffer(0.5)))
    curved = [pen.meander(line.coords[0], line.coords[-1], 0.03) for line in straight if not line.is_empty]
    noded = shapely.union_all([town.exterior, *curved], grid_size=0.125)
    return long_parts(noded, 0)


def _styled(
    pen: Pen, districts: list[shapely.Polygon], town: shapely.Polygon, style: str | None
) -> list[tuple[shapely.Polygon, str]]:
    outward = sorted(
        (each for each in districts if each.area > 500), key=lambda each: each.centroid.distance(town.centroid)
    )
    rank = np.arange(len(outward)) / len(outward) * pen.rng.uniform(0.75, 1.25, len(outward))
    styles = [style or ("old_town" if share < 0.15 else "grid" if share < 0.42 else "suburb") for share in rank]
    if len(outward) > 6:
        styles[pen.rng.integers(3, len(outward) // 2 + 1)] = "park"
    return list(zip(outward, styles, strict=True))


def _country_ways(pen: Pen, town: shapely.Polygon, lake: shapely.Polygon, square: shapely.Polygon) -> Iterator[Stroke]:
    """Roads out of town, a path round the lake, and trails that join the two and the woods between."""
    size_m, centre_m = 2 * square.bounds[2], np.array(town.centroid.coords[0])
    outside, shore = square - town.buffer(-1), lake.buffer(35).simplify(2)
    for exit_m in pen.rng.uniform(-0.1, 0.1, (4, 2)) + np.array([(-0.2, 0.7), (-0.1, -0.7), (-0.7, 0), (0.7, -0.55)]):
        road = pen.meander(centre_m, exit_m * size_m, 0.025, waves=8).intersection(outside) - shore.buffer(-1)
        yield from (pen.street(part, "primary", "Turnpike") for part in long_parts(road, 50))
    yield pen.street(shapely.LineString(shore.exterior), "path", "Walk")

    stops_m = pen.scatter(
        square.intersection(shapely.box(-0.05 * size_m, *square.bounds[1:])) - lake, min(430, size_m / 5)
    )
    links = shapely.get_coordinates(shapely.delaunay_triangles(shapely.multipoints(stops_m), only_edges=True))
    pairs = np.unique(links @ (1, 1j), return_inverse=True)[1].reshape(-1, 2)
    length_m = np.hypot(*(links[::2] - links[1::2]).T)
    weights = np.zeros((len(stops_m), len(stops_m)))
    weights[*pairs.T] = length_m
    needed = csgraph.minimum_spanning_tree(weights).toarray()[*pairs.T] > 0
    woods, beside_town = outside - shore.buffer(-1), town.buffer(130)
    for start_m, end_m in links.reshape(-1, 2, 2)[needed | ((length_m < 650) & (pen.rng.random(len(pairs)) < 0.3))]:
        for part in long_parts(pen.meander(start_m, end_m, 0.07, waves=6).intersection(woods), 40):
            if not beside_town.contains(part):
                yield pen.street(part, "track", "Ride") if pen.rng.random() < 0.3 else pen.street(part, "path", "Trail")


def _countryside(pen: Pen, land: shapely.Geometry, size_m: float) -> Iterator[Feature]:
    """Fields to the west; forest to the east, with clearings, scrub, marsh and crags."""
    edge = pen.meander((-0.12 * size_m, -size_m), (-0.12 * size_m, size_m), 0.04, waves=40)
    east = shapely.Polygon([*edge.coords, (size_m, size_m), (size_m, -size_m)])
    forest = land.intersection(east)
    for farm in long_parts(land - east, 100):
        for field in divide(pen, farm, 160_000, 0.004)[1]:
            kind = str(pen.rng.choice(["farmland", "meadow", "orchard"], p=[0.65, 0.3, 0.05]))
            yield from (Feature("open", kind, "", part) for part in long_parts(field.buffer(-4).simplify(1), 100))
    for centre_m in pen.scatter(forest, min(750, size_m / 4)):
        patch = pen.blob(centre_m, pen.rng.uniform(60, 190, 2), 0.2, corners=40)
        kind = str(pen.rng.choice(["scrub", "meadow", "wetland", "bare_rock"], p=[0.35, 0.3, 0.2, 0.15]))
        if forest.contains(patch):
            forest -= patch
            yield Feature("forest" if kind == "scrub" else "open", kind, "", patch)
    yield Feature("forest", "forest", pen.name("Wood"), forest)


def _town_features(
    pen: Pen, districts: list[tuple[shapely.Polygon, str]], ways: Ways, obstacles: shapely.Geometry
) -> Iterator[Feature]:
    roads = ways.lines[[tags["highway"] not in PATH_KINDS for tags in ways.tags]]
    in_the_way = np.append(ways.lines, obstacles.buffer(10))
    for district, style in districts:
        if style == "park":
            yield Feature("open", "park", pen.name("Park"), district)
        else:
            yield Feature("built_up", "residential", pen.name("End", "Green", "Hill"), district)
            yield from buildings(pen, style, district, roads, in_the_way)
