"""How positions and readings are packed into an entry."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

ROW = np.dtype(
    [
        ("time_s", "<f8"),
        ("lon", "<f8"),
        ("lat", "<f8"),
        ("height_m", "<f4"),
        ("rss_dbm", "<f4"),  # NaN: nothing was heard
        ("range_left_m", "<f4"),  # NaN: not reported
        ("listening", "?"),
    ]
)
Rows = NDArray[Any]


def blank_rows(count: int) -> Rows:
    rows = np.zeros(count, ROW)
    rows["rss_dbm"] = rows["range_left_m"] = np.nan
    return rows


def unpack(packed: bytes) -> Rows:
    return np.frombuffer(packed, ROW)


def lon_lat(rows: Rows) -> NDArray[np.float64]:
    return np.column_stack([rows["lon"], rows["lat"]])
