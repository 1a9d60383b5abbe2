"""The local projection in which one search is computed."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import ArrayLike
from pyproj import Proj

from spana_models.arrays import Floats

_projection = lru_cache(maxsize=64)(Proj)


@dataclass(frozen=True)
class Frame:
    """Metres east and north of an origin (azimuthal equidistant), true to 0.01% within 150 km of it."""

    lat: float
    lon: float

    @property
    def crs(self) -> str:
        return f"+proj=aeqd +lat_0={self.lat} +lon_0={self.lon} +datum=WGS84 +units=m"

    def _project(self, points: ArrayLike, *, inverse: bool) -> Floats:
        pairs = np.asarray(points, dtype=np.float64)
        rows = pairs.reshape(-1, 2)
        # pyproj takes an array of one element for a scalar, which numpy deprecates.
        first, second = rows[0] if len(rows) == 1 else rows.T
        return np.column_stack(_projection(self.crs)(first, second, inverse=inverse)).reshape(pairs.shape)

    def to_metres(self, lon_lat: ArrayLike) -> Floats:
        """Project (lon, lat) pairs of shape (..., 2)."""
        return self._project(lon_lat, inverse=False)

    def to_degrees(self, xy_m: ArrayLike) -> Floats:
        """Return (lon, lat) pairs of shape (..., 2)."""
        return self._project(xy_m, inverse=True)

    def shape_to_metres(self, shape: shapely.Geometry) -> shapely.Geometry:
        return shapely.transform(shape, self.to_metres)

    def shape_to_degrees(self, shape_m: shapely.Geometry) -> shapely.Geometry:
        return shapely.transform(shape_m, self.to_degrees)
