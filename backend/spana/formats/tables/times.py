"""Times as loggers and spreadsheets write them."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, tzinfo
from math import nan

import numpy as np

from spana.formats.tables.numbers import BLANKS, CellError, read_numbers
from spana.formats.tables.packed import PackedColumn
from spana_models.arrays import Floats

DAY_S = 86_400

_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d*)?(?:e[-+]?\d+)?", re.IGNORECASE)
_DATE = re.compile(r"(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})(?:[T, ]+|$)", re.IGNORECASE)
_CLOCK = re.compile(
    r"(\d{1,2})[:.](\d\d)(?:[:.](\d\d(?:[.,]\d+)?))?\s*(am|pm)?\s*(z|utc|gmt)?\s*([-+]\d\d(?::?\d\d)?)?", re.IGNORECASE
)
_HOW_TO_WRITE = "Write it like 2025-03-14 15:09:26"
_YEAR_2100_S = 4_102_444_800
_SPREADSHEET_DAYS = (36_526, 73_050)  # the years 2000 to 2099, counted from 1899-12-30
_SPREADSHEET_1970 = 25_569


def are_times_of_day(cells: Sequence[str]) -> bool:
    first = _first_filled(cells)
    return bool(_CLOCK.fullmatch(first)) and not _NUMBER.fullmatch(first)


def with_dates(dates: Sequence[str], times_of_day: Sequence[str]) -> list[str]:
    """Join two columns into one. A workbook's dates come with a midnight of their own, which is dropped."""
    return [
        "" if time.strip().lower() in BLANKS else f"{date.strip().removesuffix(' 00:00:00')} {time.strip()}"
        for date, time in zip(dates, times_of_day, strict=True)
    ]


def read_times(cells: Sequence[str], zone: tzinfo = UTC, *, month_first: bool = False) -> Floats:
    """Return seconds since 1970 UTC, NaN where blank. Times that name no zone are in `zone`.

    `month_first` settles dates such as 01/02/2025, where no other cell does.
    """
    if isinstance(cells, PackedColumn) and (seconds := cells.utc_seconds()) is not None:
        return seconds
    first = _first_filled(cells)
    if _NUMBER.fullmatch(first):
        return _counted_seconds(read_numbers(cells, decimal_comma=True), zone)
    try:
        return np.array([_seconds(datetime.fromisoformat(cell), zone) if cell else nan for cell in cells])
    except ValueError:
        pass
    texts = [cell.strip() for cell in cells]
    dated = not _CLOCK.fullmatch(first)
    day_first = _day_first(texts, month_first) if dated else True
    seconds = np.full(len(texts), nan)
    for row, text in enumerate(texts):
        if text.lower() not in BLANKS:
            try:
                moment = _moment(text, day_first) if dated else _moment(f"1970-01-01 {text}", day_first)
            except ValueError:
                raise CellError(row, f"is not a date and time. {_HOW_TO_WRITE}") from None
            seconds[row] = _seconds(moment, zone if dated else UTC)
    if not dated:
        known = ~np.isnan(seconds)
        seconds[known] = np.unwrap(seconds[known], period=DAY_S)
    return seconds


def _first_filled(cells: Sequence[str]) -> str:
    return next((text for cell in cells if (text := cell.strip()).lower() not in BLANKS), "")


def _seconds(moment: datetime, zone: tzinfo) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()


def _counted_seconds(counts: Floats, zone: tzinfo) -> Floats:
    """Read seconds, or the units that the size of the counts gives away."""
    known = counts[~np.isnan(counts)]
    low, high = known.min(), known.max()
    # Read as seconds, a spreadsheet's day numbers would be rows less than a few milliseconds apart.
    if _SPREADSHEET_DAYS[0] < low < high < _SPREADSHEET_DAYS[1] and high - low < 0.002 * len(known):
        wall_s = (counts - _SPREADSHEET_1970) * DAY_S
        start_s = float(np.nanmin(wall_s))
        return wall_s + datetime.fromtimestamp(start_s, UTC).replace(tzinfo=zone).timestamp() - start_s
    per_second = next((scale for scale in (1e9, 1e6, 1e3) if high > 1e8 * scale), 1.0)
    if high / per_second > _YEAR_2100_S:
        raise CellError(int(np.nanargmax(counts)), f"is not a count of seconds since 1970. {_HOW_TO_WRITE}")
    return counts / per_second


def _day_first(texts: Sequence[str], month_first: bool) -> bool:
    """Settle whether 01/02/2025 is in February from the column's other dates, or refuse it."""
    doubtful = None
    for row, text in enumerate(texts):
        if (date := _DATE.match(text)) and len(date[1]) <= 2:
            first, second = int(date[1]), int(date[3])
            if len(date[4]) != 4:
                raise CellError(row, f"has no four-digit year, so its order is unclear. {_HOW_TO_WRITE}")
            if date[2] == "." or first > 12 or second > 12:
                return second <= 12
            if first != second and doubtful is None:
                doubtful = row
    if doubtful is not None and not month_first:
        raise CellError(doubtful, f"could have the day or the month first. {_HOW_TO_WRITE}")
    return not month_first


def _moment(text: str, day_first: bool) -> datetime:
    date = _DATE.match(text)
    clock = _CLOCK.fullmatch(text, date.end()) if date else None
    if not date or not clock:
        raise ValueError(text)
    year, month, day = date[1], date[3], date[4]
    if len(year) <= 2:
        year, month, day = (day, month, year) if day_first else (day, year, month)
    hour = int(clock[1])
    if clock[4]:
        hour = hour % 12 + 12 * (clock[4].lower() == "pm")
    offset = clock[6] or ("Z" if clock[5] else "")
    return datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{hour:02}:{clock[2]}:{clock[3] or '00'}{offset}")
