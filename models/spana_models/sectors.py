"""Sector geometry, in metres: who holds which ground, what is drawn wrong, and cutting and joining."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
import shapely.ops
from shapely import Geometry, LineString, MultiPolygon, Point, Polygon

from spana_models.errors import InputError

SLIVER_WIDTH_M = 1.0
"""Overlaps and gaps narrower than this come from snapping and rounding, not from anyone's intent."""
_HAIR_M = 0.005


@dataclass(frozen=True)
class Overlap:
    """Ground drawn into two sectors, given by their indices. It counts for `first`, the earlier one."""

    first: int
    second: int
    shape: Geometry
    area_m2: float


@dataclass(frozen=True)
class Crossing:
    """A place where a sector's outline crosses itself."""

    sector: int
    place: Point


@dataclass(frozen=True)
class Faults:
    overlaps: list[Overlap]
    crossings: list[Crossing]

    def __bool__(self) -> bool:
        return bool(self.overlaps or self.crossings)


def mend(shape: Geometry) -> Geometry:
    """Return all the ground that an outline encloses, such as both halves of a bow tie, as a valid area."""
    area = shape if isinstance(shape, Polygon | MultiPolygon) else _area(_polygons(shape))
    if area.is_valid:
        return area
    return _area(_polygons(shapely.make_valid(area, method="structure", keep_collapsed=False)))


def fit_to_store(ground: Geometry) -> Geometry:
    """Drop the hairline spikes that cutting leaves, which would cross themselves once rounded."""
    opened = ground.buffer(-_HAIR_M, join_style="mitre").buffer(_HAIR_M, join_style="mitre", mitre_limit=1000)
    return mend(shapely.set_precision(opened, _HAIR_M / 10))


def exclusive_ground(shapes: Sequence[Geometry]) -> list[Geometry]:
    """Return each sector's own ground, valid and disjoint. The earlier sector keeps ground that two share.

    A sector that lies wholly within earlier ones gets an empty polygon. This is also how overlaps are mended.
    """
    mended = [mend(shape) for shape in shapes]
    ground = list(mended)
    for first, second in _meeting_pairs(mended):
        ground[second] = ground[second].difference(mended[first])
    lost_m2 = shapely.area(mended) - shapely.area(ground)
    return [_trimmed(own) if lost > 1e-6 else whole for own, whole, lost in zip(ground, mended, lost_m2, strict=True)]


def find_faults(shapes: Sequence[Geometry]) -> Faults:
    mended = [mend(shape) for shape in shapes]
    overlaps = []
    for first, second in _meeting_pairs(mended):
        shared = _trimmed(mended[first].intersection(mended[second]))
        if not shared.is_empty:
            overlaps.append(Overlap(first, second, shared, shared.area))
    crossings = [Crossing(index, place) for index, shape in enumerate(shapes) for place in _crossings(shape)]
    return Faults(overlaps, crossings)


def split(shape: Geometry, line: LineString) -> list[Geometry]:
    """Cut a sector along a line into two or more parts, largest first, that together are the whole sector."""
    blade = _lengthened(line)
    parts: list[Geometry] = []
    scraps: list[Geometry] = []
    for polygon in _polygons(mend(shape)):
        pieces = _polygons(shapely.ops.split(polygon, blade))
        was_cut = sum(not _is_sliver(piece) for piece in pieces) > 1
        for piece in pieces:
            (parts if was_cut and not _is_sliver(piece) else scraps).append(piece)
    if not parts:
        raise InputError("The line does not cut the sector in two. Draw it right across, from edge to edge.")
    for scrap in scraps:
        nearest = int(shapely.distance(parts, scrap).argmin())
        parts[nearest] = parts[nearest].union(scrap)
    return sorted(parts, key=lambda part: -part.area)


def merge(shapes: Sequence[Geometry]) -> Geometry:
    """Join sectors into one, closing the hairline gaps between them. Sectors that lie apart stay separate parts."""
    if len(shapes) < 2:
        raise InputError("Choose at least two sectors to merge.")
    joined = shapely.union_all([mend(shape) for shape in shapes])
    if isinstance(joined, Polygon) and not joined.interiors:
        return joined
    reach_m = SLIVER_WIDTH_M / 2
    closed = joined.buffer(reach_m, join_style="mitre").buffer(-reach_m, join_style="mitre")
    return mend(joined.union(closed).simplify(1e-6))


def _meeting_pairs(shapes: Sequence[Geometry]) -> list[tuple[int, int]]:
    """Return the indices of shapes that meet, the earlier first."""
    geometries = np.array(shapes, dtype=object)
    pairs = shapely.STRtree(geometries).query(geometries, predicate="intersects")
    return sorted((first, second) for first, second in pairs.T.tolist() if first < second)


def _polygons(shape: Geometry) -> list[Polygon]:
    parts = [shape] if isinstance(shape, Polygon) else shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if isinstance(part, Polygon) and not part.is_empty]


def _area(polygons: list[Polygon]) -> Geometry:
    return MultiPolygon(polygons) if len(polygons) > 1 else next(iter(polygons), Polygon())


def _is_sliver(polygon: Polygon) -> bool:
    # No shape has more area than its outline's length times the radius of the largest circle in it.
    radius_m = SLIVER_WIDTH_M / 2
    return bool(polygon.area < radius_m * polygon.length and polygon.buffer(-radius_m).is_empty)


def _trimmed(shape: Geometry) -> Geometry:
    return _area([polygon for polygon in _polygons(shape) if not _is_sliver(polygon)])


def _crossings(shape: Geometry) -> list[Point]:
    """Return where more than two stretches of one polygon's outline meet."""
    places = []
    # Part by part, since the halves of a sector cut at the antimeridian share an edge once they are in metres.
    for polygon in _polygons(shape):
        if not polygon.is_valid:
            stretches = shapely.get_parts(shapely.node(polygon.boundary))
            ends = shapely.get_coordinates([shapely.get_point(stretches, end) for end in (0, -1)])
            corners, counts = np.unique(ends, axis=0, return_counts=True)
            crossed = corners[counts > 2]
            places += [Point(xy) for xy in (crossed if len(crossed) else shapely.get_coordinates(polygon)[:1])]
    return places


def _lengthened(line: LineString) -> LineString:
    """Push both ends out a little, as an end that was snapped to an edge may stop just short of it."""
    xy_m = shapely.get_coordinates(shapely.remove_repeated_points(line))
    if line.length == 0:
        raise InputError("The line has no length. Draw it right across the sector, from edge to edge.")
    outward = xy_m[[0, -1]] - xy_m[[1, -2]]
    ends = xy_m[[0, -1]] + outward / np.linalg.norm(outward, axis=1, keepdims=True) * SLIVER_WIDTH_M
    return LineString([ends[0], *xy_m[1:-1], ends[1]])
