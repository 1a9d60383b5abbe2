"""Numbers as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Sequence
from math import inf, nan

import numpy as np

from spana.formats.tables.packed import PackedColumn
from spana_models.arrays import Floats

BLANKS = {"", "-", "nan", "n/a", "na", "null", "none"}

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([ ,.'])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_ONE_MARK_THREE_DIGITS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class CellError(ValueError):
    """A cell that cannot be read. The table adds its line and value."""

    def __init__(self, row: int, problem: str) -> None:
        super().__init__(problem)
        self.row = row
        self.problem = problem


def read_numbers(cells: Sequence[str], *, limit: float = inf, unit: str = "", decimal_comma: bool = False) -> Floats:
    """Return a column's numbers, NaN where blank.

    Whether 1,234 is about one or over a thousand is settled by `limit` (the largest size that makes sense), by the
    column's other cells, or by `decimal_comma` (the file's separator leaves the comma free). Otherwise it is refused.
    """
    if isinstance(cells, PackedColumn):
        if (values := cells.numbers(comma_is_decimal=decimal_comma or limit < 1000)) is not None:
            return values
        cells = list(cells)
    try:
        values = np.array([float(cell) if cell else nan for cell in cells])
    except ValueError:
        values = _read_typed(cells, limit, unit, decimal_comma)
    if (infinite := np.isinf(values)).any():
        raise CellError(int(infinite.argmax()), "is not a finite number")
    return values


def _read_typed(cells: Sequence[str], limit: float, unit: str, decimal_comma: bool) -> Floats:
    if limit < 1000:
        try:
            return np.array([float(cell.replace(",", ".")) if cell else nan for cell in cells])
        except ValueError:
            pass
    plain = {cell: _plain(cell, unit) for cell in dict.fromkeys(cells)}
    marks = {_decimal_mark(text) for text in plain.values()} - {""} or {"," if decimal_comma else "."}
    values = {}
    for cell, text in plain.items():
        try:
            values[cell] = _number(text, marks, limit)
        except ValueError as error:
            raise CellError(cells.index(cell), str(error)) from None
    return np.array([values[cell] for cell in cells])


def _plain(cell: str, unit: str) -> str:
    text = unicodedata.normalize("NFKC", cell).casefold().replace("−", "-").replace("–", "-").strip()
    text = text.removesuffix(unit.casefold()).strip()
    # The two ways in which accounting formats show a negative number.
    if text.startswith("(") and text.endswith(")"):
        return "-" + text[1:-1]
    return "-" + text[:-1] if text.endswith("-") else text


def _decimal_mark(text: str) -> str:
    """Return the mark that this number certainly uses for decimals, if any."""
    mark = "," if text.rfind(",") > text.rfind(".") else "."
    return mark if text.count(mark) == 1 and not _ONE_MARK_THREE_DIGITS.fullmatch(text) else ""


def _number(text: str, decimal_marks: set[str], limit: float) -> float:
    if text in BLANKS:
        return nan
    if _ONE_MARK_THREE_DIGITS.fullmatch(text):
        thousands = text[:-4] + text[-3:]
        if decimal_marks != {text[-4]} and abs(float(thousands)) <= limit:
            raise ValueError(f"could be {thousands} or a number with three decimals. Write it with no thousands mark")
    elif grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise ValueError("is not a number") from None
