"""A prediction's rings, contours and hazards as shapes for other maps."""

from collections.abc import Sequence
from typing import Any

import shapely

from spana.formats.areas.writer import Drawn, Folder, MapFormat
from spana.geo.drawing import map_degrees
from spana.geo.frame import Frame
from spana_models.grid import Raster
from spana_models.lost_person import RING_SHARES, Hazard, Rings, contours
from spana_models.lost_person.found import CONTOUR_SHARES

SHAPE_FORMATS: dict[str, MapFormat] = {".geojson": "geojson", ".kml": "kml", ".gpx": "gpx"}


def prediction_folders(frame: Frame, rings: Rings, probability: Raster, hazards: Sequence[Hazard]) -> list[Folder]:
    """The last known point is the frame's origin."""

    def drawn(name: str, shape_m: shapely.Geometry, **properties: Any) -> Drawn:
        return Drawn(name, shapely.transform(shape_m, lambda xy_m: map_degrees(frame, xy_m)), properties=properties)

    circles = [
        drawn(f"{share:.0%} ring", shapely.Point(0, 0).buffer(radius_m, quad_segs=32).boundary, share=share)
        for share, radius_m in zip(RING_SHARES, rings.quantiles_m, strict=True)
    ]
    outlines = [
        drawn(f"{share:.0%} contour", shape_m, share=share)
        for share, shape_m in zip(CONTOUR_SHARES, contours(probability), strict=True)
        if not shape_m.is_empty
    ]
    places = [drawn(each.label, shapely.Point(each.nearest_m), distance_m=round(each.distance_m)) for each in hazards]
    return [
        Folder("Rings", "0072b2", circles),
        Folder("Contours", "8e44ad", outlines),
        Folder("Check first", "cc0000", places),
    ]
