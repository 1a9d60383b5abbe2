"""Tracks as a team's GPS would record them."""

import time
from datetime import UTC, datetime

import numpy as np
import shapely


def fixes(frame, *legs):
    """(time, lon, lat) every five seconds along legs of (speed, corners), ending about now."""
    points_m = []
    for speed_m_s, corners_m in legs:
        line = shapely.LineString(corners_m)
        points_m += list(shapely.line_interpolate_point(line, np.arange(0, line.length, 5 * speed_m_s)))
    lon_lat = frame.to_degrees(shapely.get_coordinates(points_m))
    start_s = time.time() - 5 * len(lon_lat)
    return [
        (datetime.fromtimestamp(start_s + 5 * i, UTC).isoformat(), *point) for i, point in enumerate(lon_lat.tolist())
    ]


def gpx(points, timed=lambda index: True):
    rows = (
        f'<trkpt lat="{lat}" lon="{lon}">{f"<time>{when}</time>" * timed(index)}</trkpt>'
        for index, (when, lon, lat) in enumerate(points)
    )
    return f'<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>{"".join(rows)}</trkseg></trk></gpx>'
