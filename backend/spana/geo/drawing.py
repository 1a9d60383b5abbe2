"""Shapes in metres, as the GeoJSON that a browser's map draws."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from spana.geo.frame import Frame
from spana.geo.longitudes import wrapped_lon
from spana_models.arrays import Floats


def map_degrees(frame: Frame, xy_m: ArrayLike, decimals: int = 6) -> Floats:
    """(lon, lat) pairs whose longitudes count on past 180, so that nothing is torn at the antimeridian."""
    lon_lat = frame.to_degrees(xy_m)
    lon_lat[..., 0] -= 360 * np.round((lon_lat[..., 0] - frame.lon) / 360)
    return lon_lat.round(decimals)


def map_place(frame: Frame, xy_m: ArrayLike) -> dict[str, float]:
    lon, lat = frame.to_degrees(xy_m).round(7).tolist()
    return {"lat": lat, "lon": lon}


def map_geometry(frame: Frame, shape_m: shapely.Geometry, decimals: int = 6) -> dict[str, Any]:
    return dict(shapely.transform(shape_m, lambda xy_m: map_degrees(frame, xy_m, decimals)).__geo_interface__)


def wrapped(lon_lat: ArrayLike) -> Floats:
    """A map's (lon, lat) pairs with longitudes from -180 to 180 again, as files and aircraft need them."""
    pairs = np.array(lon_lat, dtype=np.float64)
    pairs[..., 0] = wrapped_lon(pairs[..., 0])
    return pairs
