"""Ratings tables: a `sector` column, a column for each assessor, and a `ROW` row."""

import re
from dataclasses import dataclass
from functools import lru_cache

from spana.formats.tables import Table, read_table
from spana.formats.tables.numbers import BLANKS, CellError, read_numbers
from spana.formats.tables.reader import heading_key
from spana.formats.text import check_size
from spana_models.consensus import LETTERS, ROW, Method, RatingError, Sheet, check_sheet
from spana_models.errors import InputError

MAX_RATINGS_MB = 2
MAX_SECTORS = 2000
MAX_ASSESSORS = 100

_SECTOR = {"sector": ("sectors", "sector_name", "sektor", "segment", "område")}
_UNNAMED = re.compile(r"column \d+")
_WORD = re.compile(r"[^\W_]+")
_ROW_NAMES = {"row", "restoftheworld", "restofworld", "rowrestoftheworld", "restoftheworldrow", "restenavvärlden"}
# Columns that people keep beside the ratings. Read as assessors, the numeric ones would shift the result unseen.
_OTHER_FIRST_WORDS = {
    *("total", "totalt", "sum", "summa", "average", "avg", "mean", "medel", "poa", "rank", "consensus"),
    *("priority", "prio", "area", "areal", "yta", "note", "notes", "comment", "comments", "description"),
}
# These count only as a whole heading, since "No 1" and "Name 2" may well be assessors.
_OTHER_HEADINGS = {"", "id", "no", "nr", "name", "areakm2", "areaha"}


@dataclass(frozen=True)
class Ratings:
    """Valid sheets, and the headings of the columns that were left out as holding no ratings."""

    method: Method
    sectors: list[str]
    sheets: list[Sheet]
    ignored: list[str]


def read_ratings(data: bytes, name: str, method: Method | None = None, *, row_is_percent: bool = False) -> Ratings:
    """Read a ratings table. Without `method`, the ratings themselves say which one they follow.

    ROW is a percentage where its cell or its label has a % sign, or everywhere with `row_is_percent`.
    """
    check_size(len(data), name, MAX_RATINGS_MB)
    table = read_table(data, name, _SECTOR, keep_others=True)
    if len(table) > MAX_SECTORS + 1 or len(table.others) > MAX_ASSESSORS:
        raise InputError(f"{name} is too large: the limits are {MAX_SECTORS} sectors and {MAX_ASSESSORS} assessors.")
    rows = _sector_rows(table)
    sectors = [sector for sector in rows if sector != ROW]
    assessors = [column for column in table.others if _holds_ratings(table, column)]
    if not assessors:
        raise InputError(f"{name} has no ratings. Add a column for each assessor, with their name at the top.")
    row_is_percent |= "%" in table.cells["sector"][rows[ROW]]
    sheets = [_sheet(table, assessor, rows, row_is_percent) for assessor in assessors]
    method = method or _evident_method(sheets)
    for sheet in sheets:
        try:
            check_sheet(sheet, sectors, method)
        except RatingError as error:
            raise InputError(f"{name}, line {table.lines[rows[error.sector]]}: {error}") from None
        bare_percent = row_is_percent or method is Method.OCONNOR
        if bare_percent and sheet.row < 1 and "%" not in table.cells[sheet.assessor][rows[ROW]]:
            problem = f"could be {sheet.row:g}% or {100 * sheet.row:g}%. Write it with a % sign"
            raise table.error(rows[ROW], sheet.assessor, problem)
    unused = [column for column in table.others if column not in assessors]
    ignored = [column for column in unused if not _UNNAMED.fullmatch(column) or any(table.texts(column))]
    return Ratings(method, sectors, sheets, ignored)


def _sector_rows(table: Table) -> dict[str, int]:
    rows: dict[str, int] = {}
    for row, label in enumerate(table.texts("sector")):
        sector = ROW if heading_key(label) in _ROW_NAMES else label
        if not sector:
            raise table.error(row, "sector", "must name a sector")
        if sector in rows:
            raise table.error(row, "sector", f"is on line {table.lines[rows[sector]]} too. Give each sector one row")
        rows[sector] = row
    if ROW not in rows:
        raise InputError(f"{table.name} has no ROW row. Add one that rates the rest of the world, outside all sectors.")
    return rows


def _holds_ratings(table: Table, column: str) -> bool:
    """Tell an assessor's column, even one with mistakes in it, from an empty one or one of remarks."""
    words = _WORD.findall(column.casefold())
    if heading_key(column) in _OTHER_HEADINGS or _OTHER_FIRST_WORDS & {*words[:1]} or _UNNAMED.fullmatch(column):
        return False
    filled = [cell for cell in table.texts(column) if cell.lower() not in BLANKS]
    return any(cell.upper() in LETTERS or isinstance(_rating(cell), float) for cell in filled)


def _sheet(table: Table, assessor: str, rows: dict[str, int], row_is_percent: bool) -> Sheet:
    cells = table.texts(assessor)
    ratings = {sector: _rating(cells[row]) for sector, row in rows.items() if cells[row].lower() not in BLANKS}
    row_rating = ratings.pop(ROW, "")
    if isinstance(row_rating, str):
        raise table.error(rows[ROW], assessor, "must rate ROW with a number, or a percentage such as 15%")
    return Sheet(assessor, ratings, row_rating, row_is_percent or "%" in cells[rows[ROW]])


@lru_cache(maxsize=256)
def _rating(cell: str) -> float | str:
    try:
        return float(read_numbers([cell], unit="%")[0])
    except CellError:
        return cell


def _evident_method(sheets: list[Sheet]) -> Method:
    """Letters are O'Connor's, and sheets of 100 that go past 9 are points. The rest is the Swedish 1 to 9."""
    ratings = [rating for sheet in sheets for rating in sheet.ratings.values()]
    numbers = [rating for rating in ratings if isinstance(rating, float)]
    if len(numbers) < len(ratings) / 2:
        return Method.OCONNOR
    totals = [sheet.row + sum(r for r in sheet.ratings.values() if isinstance(r, float)) for sheet in sheets]
    return Method.POINTS if max(numbers, default=0) > 9 and 100 in map(round, totals) else Method.SWEDISH
