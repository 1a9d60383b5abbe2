"""Logs of signal strength: CSV with `time,lat,lon,height_m,rss_dbm`, and perhaps `receiver`."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from spana.formats.tables import DATE, LAT_LON, TIME, Columns, Table, read_table, stream_table
from spana.formats.tables.times import DAY_S, are_times_of_day
from spana.geo.frame import Frame
from spana_models.arrays import Floats
from spana_models.errors import InputError
from spana_models.radio.readings import MOST_RECEIVERS, Readings, row_fault

SIGNAL: Columns = {"rss_dbm": ("rss", "rssi", "rssi_dbm", "signal", "signal_dbm", "rss_db")}
_REQUIRED: Columns = {
    **TIME,
    **LAT_LON,
    "height_m": ("height", "height_agl_m", "agl_m", "agl", "relative_alt"),
    **SIGNAL,
}
_OPTIONAL: Columns = {"receiver": ("drone",)}


@dataclass(frozen=True, eq=False)
class SignalLog:
    """The usable rows, in the file's order. `rss_dbm` is NaN where nothing was heard.

    `refused` has a sentence for each row that is wrong in itself.
    """

    time_s: Floats
    lon_lat: Floats
    height_m: Floats
    rss_dbm: Floats
    receivers: list[str]
    refused: list[str]

    def __len__(self) -> int:
        return len(self.time_s)

    def frame(self) -> Frame:
        """A frame at the row of middle latitude, which neither a glitch nor the antimeridian can drag away."""
        lon, lat = self.lon_lat[np.lexsort(self.lon_lat.T)[len(self) // 2]].tolist()
        return Frame(lat, lon)

    def readings(self, frame: Frame, receiver_numbers: dict[str, int] | None = None) -> Readings:
        """The rows in metres, not yet cleaned. New receivers are added to `receiver_numbers`, if it is given."""
        numbers = {} if receiver_numbers is None else receiver_numbers
        new = sorted(set(self.receivers) - numbers.keys())
        if len(numbers) + len(new) > MOST_RECEIVERS:
            raise InputError(f"The receiver column holds more than {MOST_RECEIVERS} names. Give each drone one name.")
        numbers.update({name: number for number, name in enumerate(new, len(numbers))})
        receiver = [numbers[name] for name in self.receivers]
        return Readings.of(self.time_s, frame.to_metres(self.lon_lat), self.height_m, self.rss_dbm, receiver)


def read_signal_log(data: bytes, name: str) -> SignalLog:
    """Read a whole log, which must have a usable row."""
    log = _usable_rows(read_table(data, name, _REQUIRED, {**_OPTIONAL, **DATE}))
    if not len(log):
        raise InputError(f"No row can be used. {log.refused[0]}")
    return log


def stream_signal_log(lines: Iterable[str], name: str) -> Iterator[SignalLog]:
    """Yield a log of one row as each line arrives. It is empty, with the reason, if the row cannot be used.

    Times of day run on past midnight. A column of dates is not read, since only differences in time steer a drone.
    """
    last_s = None
    for table in stream_table(lines, name, _REQUIRED, _OPTIONAL):
        try:
            row = _usable_rows(table)
        except InputError as error:
            row = SignalLog(np.empty(0), np.empty((0, 2)), np.empty(0), np.empty(0), [], [str(error)])
        if len(row) and are_times_of_day(table.cells["time"]):
            if last_s is not None:
                row = replace(row, time_s=row.time_s + DAY_S * np.round((last_s - row.time_s) / DAY_S))
            last_s = row.time_s[0]
        yield row


def _usable_rows(table: Table) -> SignalLog:
    # These limits only tell a decimal comma from one between thousands. A row out of range is refused alone.
    lat, lon, rss_dbm = (
        table.numbers(column, low=-999, high=999, unit=unit, blank_ok=True)
        for column, unit in (("lat", "°"), ("lon", "°"), ("rss_dbm", "dBm"))
    )
    time_s, height_m = table.times(blank_ok=True), table.numbers("height_m", unit="m", blank_ok=True)
    rows = np.column_stack([time_s, lat, lon, height_m, rss_dbm]).tolist()
    faults = [_fault(*row) for row in rows]
    usable = np.array([fault is None for fault in faults])
    receivers = table.texts("receiver") if "receiver" in table else [""] * len(table)
    return SignalLog(
        time_s[usable],
        np.column_stack([lon, lat])[usable],
        height_m[usable],
        rss_dbm[usable],
        [name for name, fault in zip(receivers, faults, strict=True) if fault is None],
        [f"{table.name}, line {line}: {fault}." for line, fault in zip(table.lines, faults, strict=True) if fault],
    )


def _fault(time_s: float, lat: float, lon: float, height_m: float, rss_dbm: float) -> str | None:
    if math.isnan(time_s + lat + lon + height_m):
        return f"it has no {'time' if math.isnan(time_s) else 'position' if math.isnan(lat + lon) else 'height'}"
    return row_fault(lat, lon, height_m, None if math.isnan(rss_dbm) else rss_dbm)
