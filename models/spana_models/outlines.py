"""The ground where a surface reaches a level."""

import contourpy
import numpy as np
import shapely

from spana_models.arrays import Floats


def at_least(x_m: Floats, y_m: Floats, values: Floats, level: float) -> shapely.MultiPolygon:
    """`values` has a row for each of `y_m`, and is taken to be linear between its nodes."""
    generator = contourpy.contour_generator(x_m, y_m, values, fill_type="OuterOffset")
    outlines = [np.split(points, cuts[1:-1]) for points, cuts in zip(*generator.filled(level, np.inf), strict=True)]
    return shapely.MultiPolygon([(rings[0], rings[1:]) for rings in outlines])
