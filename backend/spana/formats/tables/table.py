"""A table's columns as text, numbers and times."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, tzinfo
from math import inf

import numpy as np

from spana.formats.tables.numbers import CellError, read_numbers
from spana.formats.tables.times import are_times_of_day, read_times, with_dates
from spana.formats.text import NOT_UTF8, UNDECODED, quote, tidy
from spana_models.arrays import Floats
from spana_models.errors import InputError

Columns = Mapping[str, Sequence[str]]
"""Each column's name, and other headings that mean the same, best first. Case and punctuation do not count."""

LAT_LON: Columns = {
    "lat": ("latitude", "latitud", "lat_deg", "latitude_deg", "latitude_degrees", "gps_lat"),
    "lon": ("longitude", "longitud", "lng", "long", "lon_deg", "longitude_deg", "longitude_degrees", "gps_lon"),
}
TIME: Columns = {"time": ("timestamp", "datetime", "time_utc", "datetime_utc", "timestamp_utc", "utc", "time_s", "tid")}
DATE: Columns = {"date": ("date_utc", "datum")}
"""An optional column, which gives times of day their date."""


@dataclass(frozen=True)
class Table:
    """Cells by column, with each row's line in the file so that messages can point at it."""

    name: str
    lines: Sequence[int]
    cells: Mapping[str, Sequence[str]]
    others: tuple[str, ...] = ()
    decimal_comma: bool = False
    fault: str | None = None

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, column: object) -> bool:
        return column in self.cells

    def texts(self, column: str) -> list[str]:
        with self._reading(column) as cells:
            if undecoded := [row for row, cell in enumerate(cells) if UNDECODED in cell]:
                raise CellError(undecoded[0], NOT_UTF8)
            return [tidy(cell) for cell in cells]

    def numbers(
        self, column: str, *, low: float = -inf, high: float = inf, unit: str = "", blank_ok: bool = False
    ) -> Floats:
        """Return finite numbers from `low` to `high`, which may have `unit` typed after them; NaN where blank."""
        with self._reading(column) as cells:
            values = read_numbers(cells, limit=max(-low, high), unit=unit, decimal_comma=self.decimal_comma)
            if (outside := (values < low) | (values > high)).any():
                raise CellError(int(outside.argmax()), f"is outside the range {low:g} to {high:g}")
            return values if blank_ok else _without_blanks(values, "a number")

    def times(
        self, column: str = "time", *, zone: tzinfo = UTC, month_first: bool = False, blank_ok: bool = False
    ) -> Floats:
        """Return seconds since 1970 UTC; NaN where blank. Times that name no zone are in `zone`.

        Small plain numbers, and times of day in a table with no `DATE`, count from zero, so that only their
        differences have meaning.
        """
        table = self
        if "date" in self and are_times_of_day(self.cells[column]):
            table = replace(self, cells={column: with_dates(self.cells["date"], self.cells[column])})
        with table._reading(column) as cells:
            values = read_times(cells, zone, month_first=month_first)
            return values if blank_ok else _without_blanks(values, "a time")

    def lon_lat(self, *, blank_ok: bool = False) -> Floats:
        """Return the `LAT_LON` columns as (lon, lat) pairs of shape (rows, 2)."""
        lat = self.numbers("lat", low=-90, high=90, unit="°", blank_ok=blank_ok)
        lon = self.numbers("lon", low=-180, high=180, unit="°", blank_ok=blank_ok)
        return np.column_stack([lon, lat])

    def error(self, row: int, column: str, problem: str) -> InputError:
        """Return an error that names a cell's line and value. `problem` continues the sentence: "is too low"."""
        value = self.cells[column][row].strip()
        subject = quote(value) if value else "the empty cell"
        return InputError(f"{self.name}, line {self.lines[row]}, column {column}: {subject} {problem}.")

    @contextmanager
    def _reading(self, column: str) -> Iterator[Sequence[str]]:
        if self.fault:
            raise InputError(self.fault)
        try:
            yield self.cells[column]
        except CellError as error:
            raise self.error(error.row, column, error.problem) from None


def _without_blanks(values: Floats, needed: str) -> Floats:
    if (blank := np.isnan(values)).any():
        raise CellError(int(blank.argmax()), f"must be {needed}")
    return values
