"""Lines and areas from OSM ways and multipolygons, as far as a clipped extract allows."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from spana.formats.osm.scan import Relation, Scan
from spana.formats.osm.tags import LINE_LAYERS, classify
from spana.geo.frame import Frame
from spana_models.arrays import Floats, Ints
from spana_models.landscape.model import Feature, Layer, Shapes, Tags, polylines, run_of_each

_COAST_REACH_M = 500.0
"""A coastline that ends this close to the edge of the extract is taken on to the edge."""


Label = tuple[Layer, str, str]
"""Layer, kind and name."""


class Pieces(NamedTuple):
    """The unbroken runs of nodes. Piece i is `offsets[i]:offsets[i + 1]` of `refs` and `points_m`, in way `way[i]`."""

    way: Ints
    offsets: Ints
    refs: Ints
    points_m: Floats
    lines: Shapes


def cut_at_gaps(found: Scan, frame: Frame) -> Pieces:
    """Project the ways, and cut them where the file lacks nodes: a straight line across would invent a street."""
    way_of = run_of_each(np.array(found.offsets))
    new_way, known = np.diff(way_of, prepend=-1) != 0, np.isfinite(found.lon_lat[:, 0])
    piece_of = np.cumsum(new_way | ~known)
    keep = known & (new_way | (found.refs != np.roll(found.refs, 1)))
    keep &= np.bincount(piece_of, keep)[piece_of] >= 2
    starts = np.flatnonzero(np.diff(piece_of[keep], prepend=-1))
    offsets, points_m = np.append(starts, keep.sum()), frame.to_metres(found.lon_lat[keep])
    return Pieces(way_of[keep][starts], offsets, found.refs[keep], points_m, polylines(points_m, offsets))


def read_features(found: Scan, pieces: Pieces, reach_m: float) -> list[Feature]:
    """Everything but the streets, within `reach_m` of the origin."""
    features = list(_way_features(found, pieces))
    lines_of = defaultdict(list)
    for way, line in zip(pieces.way.tolist(), pieces.lines, strict=True):
        lines_of[found.ids[way]].append(line)
    for relation in found.relations:
        features += _relation_features(relation, lines_of)
    coast = [feature.shape for feature in features if feature.kind == "coastline"]
    if coast:
        streets = pieces.lines[[("highway" in found.tags[way]) for way in pieces.way.tolist()]]
        features += [Feature("water", "sea", "", sea) for sea in _seas(coast, streets)]
    distance_m = shapely.distance([feature.shape for feature in features], shapely.Point(0, 0))
    return [feature for feature, near in zip(features, distance_m <= reach_m, strict=True) if near]


def _way_features(found: Scan, pieces: Pieces) -> Iterator[Feature]:
    labels = [_label(tags) for tags in found.tags]
    closed = shapely.is_closed(pieces.lines) & (np.diff(pieces.offsets) >= 4)
    areas: dict[int, Label] = {}
    clipped = defaultdict(list)
    for piece, way in enumerate(pieces.way.tolist()):
        if (label := labels[way]) is None:
            continue
        if label[0] in LINE_LAYERS:
            layer, kind, name = label
            yield Feature(layer, kind, name, pieces.lines[piece])
        elif closed[piece]:
            areas[piece] = label
        else:
            clipped[way, label].append(pieces.lines[piece])
    points_m, ring_of = shapely.get_coordinates(pieces.lines[list(areas)], return_index=True)
    polygons = _repaired(shapely.polygons(shapely.linearrings(points_m, indices=ring_of)))
    for (layer, kind, name), shape in zip(areas.values(), polygons, strict=True):
        if not shape.is_empty:
            yield Feature(layer, kind, name, shape)
    for (_, (layer, kind, name)), lines in clipped.items():
        yield from _clipped_area(layer, kind, name, lines)


def _label(tags: Tags) -> Label | None:
    its_class = classify(tags)
    return its_class and (*its_class, tags.get("name", ""))


def _repaired(polygons: Shapes) -> Shapes:
    broken = ~shapely.is_valid(polygons)
    polygons[broken] = shapely.make_valid(polygons[broken], method="structure", keep_collapsed=False)
    return polygons


def _clipped_area(layer: Layer, kind: str, name: str, lines: list[shapely.LineString]) -> Iterator[Feature]:
    """What is left of an outline that runs out of the extract.

    Land cover is closed with straight lines. Water keeps only its shore, as a guess could flood dry ground.
    """
    points_m = shapely.get_coordinates(lines)
    if layer == "water":
        yield from (Feature("waterway", "shoreline", name, line) for line in lines)
    elif len(points_m) >= 3 and not (shape := _repaired(shapely.polygons([points_m]))[0]).is_empty:
        yield Feature(layer, kind, name, shape)


def _relation_features(relation: Relation, lines_of: dict[int, list[shapely.LineString]]) -> Iterator[Feature]:
    label = _label(relation.tags)
    if relation.tags["type"] != "multipolygon" or label is None or label[0] in LINE_LAYERS:
        return
    areas: dict[bool, list[shapely.Geometry]] = {False: [], True: []}
    for inner, its_areas in areas.items():
        refs = dict.fromkeys(ref for kind, ref, role in relation.members if kind == "w" and (role == "inner") == inner)
        lines = [line for ref in refs for line in lines_of.get(ref, [])]
        rings, *loose = shapely.polygonize_full(lines)
        its_areas += [shapely.Polygon(face.exterior) for face in rings.geoms]
        if not inner:
            for outline in shapely.get_parts(shapely.line_merge(shapely.multilinestrings(shapely.get_parts(loose)))):
                yield from _clipped_area(*label, [outline])
    # An island in a hole is an outer ring again, so a hole is cut only from the rings that are larger than it.
    for outer in areas[False]:
        holes = [hole for hole in areas[True] if hole.area < outer.area and hole.intersects(outer)]
        if not (shape := outer.difference(shapely.union_all(holes)) if holes else outer).is_empty:
            yield Feature(*label, shape)


def _seas(coast: list[shapely.LineString], streets: Shapes) -> Iterator[shapely.Polygon]:
    """The parts of the extract that lie to the right of the coastline, which is how OSM marks the sea."""
    box = shapely.box(*shapely.total_bounds([*coast, *streets]))
    if not box.area:
        return
    shores = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(coast), directed=True))
    ends = [shapely.get_point(shore, end) for shore in shores if not shore.is_closed for end in (0, -1)]
    # The links overshoot into a wider box, so that rounding cannot leave a gap.
    rim = box.buffer(1, join_style="mitre").exterior
    links = [link for link in shapely.shortest_line(ends, rim) if link.length < _COAST_REACH_M]
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union_all([box.exterior, *shores, *links]))))
    steps = [(line[:-1], np.diff(line, axis=0)) for line in map(shapely.get_coordinates, shores)]
    start_m, step_m = (np.concatenate(column) for column in zip(*steps, strict=True))
    middle_m, right_m = start_m + step_m / 2, step_m[:, ::-1] * (1e-3, -1e-3)
    for face in faces:
        wet, dry = (shapely.contains_xy(face, middle_m + side * right_m).sum() for side in (1, -1))
        if wet > 20 * dry:
            yield face
