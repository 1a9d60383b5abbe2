"""Ratings tables: a `sector` column, a column for each assessor, and a `ROW` row."""

from dataclasses import dataclass

from spana.formats.tables import Table, read_table
from spana.formats.tables.numbers import BLANKS, CellError, read_numbers
from spana.formats.tables.reader import heading_key
from spana.formats.text import check_size
from spana_models.consensus import ROW, Method, RatingError, Sheet, check_sheet
from spana_models.errors import InputError

MAX_RATINGS_MB = 2
MAX_SECTORS = 2000
MAX_ASSESSORS = 100

_SECTOR = {"sector": ("sectors", "sector_name", "sektor", "segment", "region", "area", "område", "name")}
_ROW_NAMES = {"row", "restoftheworld", "restofworld", "rowrestoftheworld", "restoftheworldrow", "restenavvärlden"}
# Columns that people keep beside the ratings. Read as assessors, the numeric ones would shift the result unseen.
_NOT_ASSESSORS = {
    *("total", "totalt", "sum", "summa", "average", "avg", "mean", "medel", "poa", "rank", "consensus"),
    *("id", "no", "nr", "name", "area", "areakm2", "areaha", "note", "notes", "comment", "comments", "description"),
}


@dataclass(frozen=True)
class Ratings:
    """Valid sheets, and the headings of the columns that were left out as holding no ratings."""

    method: Method
    sectors: list[str]
    sheets: list[Sheet]
    ignored: list[str]


def read_ratings(data: bytes, name: str, method: Method | None = None, *, row_is_percent: bool = False) -> Ratings:
    """Read a ratings table. Without `method`, letters mean O'Connor's method and numbers the Swedish 1 to 9.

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
    cells = {assessor: table.texts(assessor) for assessor in assessors}
    if method is None:
        lettered = all(cells[assessors[0]][rows[sector]].isalpha() for sector in sectors)
        method = Method.OCONNOR if lettered else Method.SWEDISH
    row_is_percent |= "%" in table.cells["sector"][rows[ROW]]
    sheets = []
    for assessor in assessors:
        sheet = _sheet(table, assessor, cells[assessor], rows, row_is_percent)
        try:
            check_sheet(sheet, sectors, method)
        except RatingError as error:
            raise InputError(f"{name}, line {table.lines[rows[error.sector]]}: {error}{_hint(sheet, method)}") from None
        sheets.append(sheet)
    ignored = [column for column in table.others if column not in assessors and any(table.texts(column))]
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
    filled = [cell for cell in table.texts(column) if cell.lower() not in BLANKS]
    ratings = sum(
        len(cell) == 1 or not any(map(str.isalpha, cell.replace("e", "").replace("E", ""))) for cell in filled
    )
    return heading_key(column) not in _NOT_ASSESSORS and ratings > 0


def _sheet(table: Table, assessor: str, cells: list[str], rows: dict[str, int], row_is_percent: bool) -> Sheet:
    ratings = {sector: _rating(cells[row]) for sector, row in rows.items() if cells[row].lower() not in BLANKS}
    row_rating = ratings.pop(ROW, "")
    if isinstance(row_rating, str):
        raise table.error(rows[ROW], assessor, "must rate ROW with a number, or a percentage such as 15%")
    return Sheet(assessor, ratings, row_rating, row_is_percent or "%" in cells[rows[ROW]])


def _rating(cell: str) -> float | str:
    try:
        return float(read_numbers([cell], unit="%")[0])
    except CellError:
        return cell


def _hint(sheet: Sheet, method: Method) -> str:
    numbers = [rating for rating in (*sheet.ratings.values(), sheet.row) if not isinstance(rating, str)]
    if method is Method.SWEDISH and round(sum(numbers)) == 100:
        return " This sheet adds up to 100: if these are points, choose the points method."
    return ""
