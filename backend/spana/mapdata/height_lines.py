"""Lines of equal height, so that a map of the mountains shows ridges and valleys."""

from typing import Any

import contourpy
import numpy as np
import shapely
from scipy import ndimage

from spana.geo.drawing import map_geometry
from spana.geo.frame import Frame
from spana_models.grid import Raster

RADIUS_M = 10_000.0
_INTERVALS_M = (10, 20, 50, 100)
_SPACING_M = 100.0
"""The interval is the smallest that leaves the lines this far apart on ground of average slope."""
_STEP_M = 30.0
_SHORTEST_M = 300.0
"""Shorter rings are mostly the noise of trees and roofs."""


def height_lines(elevation: Raster, frame: Frame) -> dict[str, Any]:
    """A feature for each `height_m` round the frame's origin. Every fifth is in the layer `bold_height`."""
    x_m, y_m = elevation.grid.axes_m()
    stride = max(1, round(_STEP_M / elevation.grid.cell_m))
    cols, rows = (np.flatnonzero(np.abs(axis_m) < RADIUS_M)[::stride] for axis_m in (x_m, y_m))
    height_m = np.ma.masked_invalid(ndimage.gaussian_filter(elevation.values[np.ix_(rows, cols)], 0.7))
    slope = np.ma.hypot(*np.gradient(height_m, stride * elevation.grid.cell_m))
    features = []
    if slope.count():
        interval_m = next((each for each in _INTERVALS_M if each >= slope.mean() * _SPACING_M), _INTERVALS_M[-1])
        tracer = contourpy.contour_generator(x_m[cols], y_m[rows], height_m, line_type="Separate")
        # Heights beyond those on Earth are a file's unmarked gaps, and would give lines without end.
        for step in range(*(np.clip([height_m.min(), height_m.max()], -500, 9000) // interval_m + 1).astype(int)):
            lines = [
                line for line in map(shapely.LineString, tracer.lines(step * interval_m)) if line.length > _SHORTEST_M
            ]
            shape_m = shapely.MultiLineString(lines).simplify(_STEP_M / 8, preserve_topology=False)
            properties = {
                "layer": "height" if step % 5 else "bold_height",
                "name": f"{step * interval_m} m",
                "height_m": step * interval_m,
            }
            if lines:
                features.append(
                    {"type": "Feature", "properties": properties, "geometry": map_geometry(frame, shape_m, 5)}
                )
    return {"type": "FeatureCollection", "features": features}
