"""Tracks in CSV: DJI flight records as the usual converters write them, or plain time, lat and lon."""

from datetime import UTC, tzinfo
from pathlib import PurePath

import numpy as np

from spana.formats.tables import DATE, LAT_LON, TIME, Columns, read_table
from spana.formats.text import tidy
from spana.formats.tracks.track import Track

_FOOT_M = 0.3048
_POSITION: Columns = {"lat": ("OSD.latitude", *LAT_LON["lat"]), "lon": ("OSD.longitude", *LAT_LON["lon"])}
_OPTIONAL: Columns = {
    **TIME,
    "date": ("CUSTOM.date [local]", *DATE["date"]),
    "dji_local_time": ("CUSTOM.updateTime [local]",),
    "time_utc": ("CUSTOM.updateTime", "datetime_utc", "timestamp_utc", "utc"),
    "height_m": ("OSD.height [m]", "height_above_takeoff(meters)", "height"),
    "height_ft": ("OSD.height [ft]", "height_above_takeoff(feet)"),
}


def flight_log_track(data: bytes, name: str, zone: tzinfo) -> Track:
    table = read_table(data, name, _POSITION, _OPTIONAL)
    time_s = height_m = np.full(len(table), np.nan)
    if "time_utc" in table:
        time_s = table.times("time_utc", zone=UTC, blank_ok=True)
    elif "dji_local_time" in table:
        time_s = table.times("dji_local_time", zone=zone, month_first=True, blank_ok=True)
    elif "time" in table:
        time_s = table.times("time", zone=zone, blank_ok=True)
    if "height_m" in table:
        height_m = table.numbers("height_m", unit="m", blank_ok=True)
    elif "height_ft" in table:
        height_m = table.numbers("height_ft", unit="ft", blank_ok=True) * _FOOT_M
    lon_lat = table.lon_lat(blank_ok=True)
    # Some loggers and sorted sheets put the newest row first.
    steps_s = np.diff(time_s[~np.isnan(time_s)])
    order = slice(None, None, -1 if (steps_s < 0).sum() > (steps_s > 0).sum() else 1)
    segment = np.zeros(len(table), dtype=np.int64)
    return Track(tidy(PurePath(name).stem), lon_lat[order], time_s[order], height_m[order], segment).with_fix()
