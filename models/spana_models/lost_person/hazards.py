"""The water and railways to check first."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from spana_models.grid import Grid, Raster
from spana_models.landscape import Landscape

_BANK_M = 30.0


class Hazard(NamedTuple):
    """`shape` is the part within the radius; `probability` is that of the cells within 30 m of it."""

    layer: str
    kind: str
    name: str
    shape: shapely.Geometry
    nearest_m: tuple[float, float]
    distance_m: float
    probability: float

    @property
    def label(self) -> str:
        what = "railway" if self.layer == "railway" else self.kind.replace("_", " ")
        return f"{self.name} ({what})" if self.name else what


def hazards_near(
    landscape: Landscape,
    start_m: ArrayLike,
    *,
    radius_m: float = 2000.0,
    probability: Raster | None = None,
    limit: int = 12,
) -> list[Hazard]:
    """Lakes, pools, streams and railways near the start: the likeliest first or, with no probabilities, the nearest."""
    start = shapely.Point(start_m)
    disc = start.buffer(radius_m)
    groups: dict[tuple[str, str, str], list[shapely.Geometry]] = defaultdict(list)
    for layer, kind, name, shape in landscape.features:
        if layer in ("water", "waterway", "railway") and kind != "coastline" and disc.intersects(shape):
            groups[layer, kind, name].append(shape.intersection(disc))
    hazards = []
    for label, shapes in groups.items():
        # Parallel tracks, and a stream that a culvert cuts, are one thing to check.
        for zone in shapely.get_parts(shapely.union_all(shapely.buffer(shapes, _BANK_M, quad_segs=2))):
            shape = shapely.union_all(np.array(shapes)[shapely.intersects(zone, shapes)]).intersection(zone)
            way = shapely.shortest_line(start, shape)
            share = _share_in(zone, probability) if probability else 0.0
            hazards.append(Hazard(*label, shape, way.coords[1], way.length, share))
    return sorted(hazards, key=lambda hazard: (-hazard.probability, hazard.distance_m))[:limit]


def _share_in(zone: shapely.Polygon, probability: Raster) -> float:
    fine = Grid.covering(zone.bounds, _BANK_M / 2)
    points_m = fine.centres_m()
    inside_m = points_m[shapely.contains_xy(zone, points_m)]
    return float(probability.at(inside_m).sum() * fine.cell_area_m2 / probability.grid.cell_area_m2)
