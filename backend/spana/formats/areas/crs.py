"""Shapes in a file's own coordinate system, brought to WGS84."""

from functools import lru_cache

import numpy as np
import shapely
from pyproj import Transformer
from pyproj.exceptions import ProjError
from shapely import Geometry

from spana_models.errors import InputError


def to_degrees(shape: Geometry, crs: str, source: str) -> Geometry:
    """Reproject from `crs`, an EPSG code or WKT. Files hold east before north, whatever their CRS's own order."""
    transformer = _transformer(crs, source)
    return shapely.transform(shape, lambda xy: np.column_stack(transformer.transform(*xy.T.tolist())))


@lru_cache(maxsize=8)
def _transformer(crs: str, source: str) -> Transformer:
    try:
        return Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    except ProjError:
        raise InputError(f"The coordinate system of {source} is unknown ({crs[:60]}). Export it as WGS84.") from None
