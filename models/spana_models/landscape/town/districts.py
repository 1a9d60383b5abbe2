"""The streets inside one district, in each style, and the buildings along them."""

from collections.abc import Callable, Iterator

import numpy as np
import shapely
from shapely import ops

from spana_models.arrays import Floats
from spana_models.landscape.model import Feature, Shapes
from spana_models.landscape.town.drawing import Pen, Stroke, heading, left_of, long_parts

_OVERSHOOT_M = 0.5
"""Streets run this far past the one they meet, so that the two are sure to cross."""


def _long_side_m(block: shapely.Polygon) -> Floats:
    sides_m = np.diff(shapely.get_coordinates(shapely.oriented_envelope(block))[:3], axis=0)
    return np.asarray(max(sides_m, key=lambda side_m: np.hypot(*side_m)))


def divide(
    pen: Pen, area: shapely.Polygon, block_m2: float, sway: float
) -> tuple[list[shapely.LineString], list[shapely.Polygon]]:
    """Cut the area across its length, again and again. Returns the cuts, the longest first, and the blocks."""
    cuts, blocks, waiting = [], [], [area]
    for block in waiting:
        if block.area < block_m2 * pen.rng.uniform(0.7, 1.6):
            blocks.append(block)
            continue
        side_m = _long_side_m(block)
        middle_m = np.array(block.point_on_surface().coords[0]) + side_m * pen.rng.uniform(-0.1, 0.1)
        across_m = left_of(side_m) + side_m * pen.rng.normal(0, 0.12)
        knife = pen.meander(middle_m - across_m, middle_m + across_m, sway, waves=6)
        parts = ops.split(block, knife).geoms
        if len(parts) > 1:
            cuts += long_parts(knife.intersection(block.buffer(_OVERSHOOT_M)), 25)
        (waiting if len(parts) > 1 else blocks).extend(parts)
    return cuts, blocks


def _grid(pen: Pen, district: shapely.Polygon) -> Iterator[Stroke]:
    along = _long_side_m(district)
    reach_m, middle_m = 1.2 * np.hypot(*along), np.array(district.centroid.coords[0])
    along, inside = along / np.hypot(*along), district.buffer(_OVERSHOOT_M)
    for direction, spacing_m, ending in (
        (along, pen.rng.uniform(70, 95), "Street"),
        (left_of(along), pen.rng.uniform(90, 170), "Avenue"),
    ):
        for offset_m in np.arange(-reach_m, reach_m, spacing_m):
            line = shapely.LineString(middle_m + offset_m * left_of(direction) + np.outer([-1, 1], reach_m * direction))
            for part in long_parts(line.intersection(inside), 60):
                if district.exterior.distance(part.centroid) > 30:
                    yield pen.street(part, "residential", ending)


def _old_town(pen: Pen, district: shapely.Polygon) -> Iterator[Stroke]:
    for cut in divide(pen, district, pen.rng.uniform(7000, 11_000), 0.03)[0]:
        if cut.length < 80:
            yield pen.street(cut, str(pen.rng.choice(["footway", "pedestrian", "steps"], p=[0.5, 0.4, 0.1])), "Alley")
        else:
            oneway = "yes" if cut.length < 200 and pen.rng.random() < 0.3 else "no"
            yield pen.street(cut, "residential", "Lane", "Row", "Gate", oneway=oneway)


def _suburb(pen: Pen, district: shapely.Polygon) -> Iterator[Stroke]:
    cuts, blocks = divide(pen, district, pen.rng.uniform(70_000, 110_000), 0.05)
    yield from (pen.street(cut, "residential", "Drive", "Crescent") for cut in cuts)
    for block in blocks:
        room, edge = block.buffer(-40), shapely.orient_polygons(block).exterior
        for along_m in pen.rng.permutation(np.arange(0, edge.length - 5, 40)):
            mouth_m, ahead_m = shapely.get_coordinates(edge.interpolate([along_m, along_m + 5]))
            inward = left_of(ahead_m - mouth_m) / np.hypot(*(ahead_m - mouth_m))
            close = pen.meander(mouth_m - inward, mouth_m + inward * pen.rng.uniform(70, 190), 0.06, waves=2)
            if room.contains(ops.substring(close, 50, close.length)):
                room -= close.buffer(62)
                yield pen.street(close, "residential", "Close", "Court", "Grove")
                cut_through = shapely.LineString([close.coords[-1], close.coords[-1] + 110 * inward])
                if pen.rng.random() < 0.4 and cut_through.intersects(edge):
                    for part in long_parts(cut_through.intersection(block.buffer(_OVERSHOOT_M)), 10)[:1]:
                        yield pen.street(part, "footway")


def _park(pen: Pen, district: shapely.Polygon) -> Iterator[Stroke]:
    return (pen.street(cut, "footway") for cut in divide(pen, district, 45_000, 0.06)[0])


LAYOUTS: dict[str, Callable[[Pen, shapely.Polygon], Iterator[Stroke]]] = {
    "grid": _grid,
    "old_town": _old_town,
    "suburb": _suburb,
    "park": _park,
}
# Kind, frontage, depth and the gap to the next, in metres.
_BUILDINGS = {"grid": ("apartments", 26, 13, 12), "old_town": ("terrace", 17, 14, 6), "suburb": ("house", 13, 9, 19)}


def buildings(pen: Pen, style: str, district: shapely.Polygon, roads: Shapes, in_the_way: Shapes) -> list[Feature]:
    """Rectangles that face the roads of a district, clear of each other and of the lines `in_the_way`."""
    kind, frontage_m, depth_m, gap_m = _BUILDINGS[style]
    roads = roads[shapely.dwithin(roads, district, 5)]
    plots = (shapely.length(roads) // (frontage_m + gap_m)).astype(int)
    share = np.concatenate([[], *((np.arange(count) + 0.5) / count for count in plots)])
    here_m, ahead_m = (
        shapely.get_coordinates(shapely.line_interpolate_point(np.repeat(roads, plots), at, normalized=True)).repeat(
            2, 0
        )
        for at in (share, share + 1e-4)
    )
    along = heading(np.arctan2(*(ahead_m - here_m).T[::-1]) + np.pi * (np.arange(len(here_m)) % 2))
    half_m = pen.rng.uniform(0.38, 0.6, here_m.shape) * (frontage_m, depth_m)
    centre_m = here_m + left_of(along) * (half_m[:, 1:] + pen.rng.uniform(6, 6 + gap_m / 3, (len(along), 1)))
    corner_m = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half_m[:, None]
    outlines = shapely.polygons(
        centre_m[:, None] + corner_m[..., :1] * along[:, None] + corner_m[..., 1:] * left_of(along)[:, None]
    )
    fits = shapely.contains_xy(district, centre_m)
    fits[shapely.STRtree(outlines).query(in_the_way, "dwithin", 4)[1]] = False
    for first, second in shapely.STRtree(outlines).query(outlines, "intersects").T.tolist():
        fits[second] &= first >= second or not fits[first]
    return [Feature("building", kind, "", outline) for outline in outlines[fits]]
