"""A short cut for long logs that a program wrote: columns stay in arrays, with no Python object for each cell.

Each step gives None for anything but the plainest input, and the general reader then decides. So this changes how fast
a table is read, never what is read or refused.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, overload

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from spana_models.arrays import Bools, Floats, Ints

_WIDEST_CELL = 40
# Up to here, digits and their power of ten are exact as floats, so their quotient is what `float` would give.
_EXACT_DIGITS = 15
# The bounds of each character of a date and time.
_EARLIEST = np.frombuffer(b"1000-00-00 00:00:00", dtype=np.uint8)
_LATEST = np.frombuffer(b"2999-19-39T29:59:59", dtype=np.uint8)


class PackedColumn(Sequence[str]):
    """ASCII cells as rows of bytes, padded with zeros."""

    def __init__(self, buffer: NDArray[np.uint8], starts: Ints, lengths: Ints) -> None:
        width = max(int(lengths.max()), 1)
        self._lengths = lengths.astype(np.uint8)
        self._bytes = sliding_window_view(buffer, width)[starts]
        self._bytes *= np.arange(width, dtype=np.uint8) < self._lengths[:, None]
        self._cells = self._bytes.view(f"S{width}")[:, 0]

    def __len__(self) -> int:
        return len(self._cells)

    def __iter__(self) -> Iterator[str]:
        return map(bytes.decode, self._cells.tolist())

    @overload
    def __getitem__(self, rows: int) -> str: ...
    @overload
    def __getitem__(self, rows: slice) -> list[str]: ...
    def __getitem__(self, rows: int | slice) -> Any:
        return self._cells[rows].astype(str).tolist()

    def numbers(self, *, comma_is_decimal: bool) -> Floats | None:
        """Return cells such as -71.5 as numbers, NaN where empty."""
        places = np.ascontiguousarray(self._bytes.T)
        mark = ord("," if comma_is_decimal and (places == ord(",")).any() else ".")
        mantissa = np.zeros(len(self))
        digits, decimals, marks = np.zeros((3, len(self)), dtype=np.uint8)
        for place in places:
            is_digit = _is_digit(place)
            mantissa *= 1 + 9 * is_digit.view(np.uint8)
            mantissa += (place - ord("0")) * is_digit
            digits += is_digit
            decimals += is_digit * marks
            marks += place == mark
        negative, empty = places[0] == ord("-"), self._lengths == 0
        plain = (digits + marks + negative == self._lengths) & (marks <= 1) & (digits > 0) & (digits <= _EXACT_DIGITS)
        if not (plain | empty).all():
            return None
        values = mantissa / (10.0 ** np.arange(_EXACT_DIGITS + 1))[decimals]
        return np.where(empty, np.nan, np.where(negative, -values, values))

    def utc_seconds(self) -> Floats | None:
        """Return cells such as 2025-03-14T15:09:26.5Z as seconds since 1970."""
        if self._lengths.min() <= len(_EARLIEST):
            return None
        bare, last = self._bytes.copy(), (np.arange(len(self)), self._lengths - 1)
        start = bare[:, : len(_EARLIEST)]
        if (bare[last] != ord("Z")).any() or ((start < _EARLIEST) | (start > _LATEST)).any():
            return None
        bare[last] = 0
        bare[bare[:, 19] == ord(","), 19] = ord(".")
        fraction = bare[:, 20:]
        if not np.isin(bare[:, 19], (0, ord("."))).all() or not (_is_digit(fraction) | (fraction == 0)).all():
            return None
        if ((bare[:, 19] == ord(".")) & ~fraction.any(axis=1)).any():
            return None
        try:
            moments = bare.view(self._cells.dtype)[:, 0].astype("datetime64[us]")
        except ValueError:
            return None
        return moments.astype(np.int64) / 1e6


def pack(body: bytes, separator: str, width: int, places: Mapping[str, int]) -> dict[str, PackedColumn] | None:
    """Split lines that each begin with a number and have `width` unquoted cells."""
    if not body.isascii() or any(odd in body for odd in (b'"', b"\r", b"\x00")):
        return None
    buffer = np.frombuffer(b"".join([b"\n", body.rstrip(b"\n"), b"\n", bytes(_WIDEST_CELL)]), dtype=np.uint8)
    is_line_end = buffer == ord("\n")
    ends = np.flatnonzero(is_line_end | (buffer == ord(separator)))
    line_ends = ends[::width]
    if len(line_ends) < 2 or len(line_ends) != np.count_nonzero(is_line_end) or not is_line_end[line_ends].all():
        return None
    first = line_ends[:-1] + 1
    if not _is_digit(buffer[first + (buffer[first] == ord("-"))]).all():
        return None
    columns = {}
    for column, place in places.items():
        starts = ends[place:-1:width] + 1
        lengths = ends[place + 1 :: width] - starts
        if lengths.max() > _WIDEST_CELL:
            return None
        columns[column] = PackedColumn(buffer, starts, lengths)
    return columns


def _is_digit(characters: NDArray[np.uint8]) -> Bools:
    # Bytes below "0" wrap around to large numbers.
    return characters - ord("0") < 10
