"""Finds a table's header and separator, and tells its rows from what spreadsheets put around them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from spana.formats.archive import ZIP_START
from spana.formats.tables.packed import pack
from spana.formats.tables.table import Columns, Table
from spana.formats.text import NOT_UTF8, UNDECODED, check_size, tidy
from spana_models.errors import InputError

MAX_TABLE_MB = 100
MAX_LINES = 2_000_000
MAX_TITLE_LINES = 50
PACK_FROM_BYTES = 30_000

_MAX_HEADER_LENGTH = 16_000
_MAX_PADDED_CELLS = 50_000_000
_SEPARATORS = ",;\t|"
_ENDS_IN_QUOTE = re.compile(rf'(?:^|[{_SEPARATORS}]) *"(?:[^"]|"")*$')
_TOTALS = ("total", "totals", "totalt", "sum", "summa", "average", "mean", "medel")
_NOT_DATA = {form + end for word in _TOTALS for form in (word, word.title(), word.upper()) for end in ("", ":")}
_UNITS = {"", "m", "s", "ms", "deg", "degrees", "dbm", "db", "utc", "iso8601", "wgs84", "unit", "units", "points"}


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    cells: list[str]
    places: dict[str, int]


def read_table(
    data: bytes, name: str, required: Columns, optional: Columns | None = None, *, keep_others: bool = False
) -> Table:
    """Read a whole CSV file or .xlsx workbook, which must have at least one row.

    `name` is what messages call the file. With `keep_others`, columns that were not asked for are kept under their
    own headings, and listed in `Table.others`.
    """
    check_size(len(data), name, MAX_TABLE_MB)
    if any(end in data and data.count(end) > MAX_LINES for end in (b"\n", b"\r")):
        raise InputError(f"{name} has more than {MAX_LINES:,} lines. Export a smaller part.")
    if data.startswith(ZIP_START):
        from spana.formats.tables.workbook import sheet_as_csv

        data = sheet_as_csv(data, name).encode()
    # Loggers leave stray bytes in columns that nobody reads, so only a cell that is read is refused for them.
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace")
    header = _find_header(lines, name, required, optional or {})
    others = _other_columns(header, name) if keep_others else {}
    table = _packed(data, name, header, others) or _collect(lines, name, header, header.line, others)
    if table.fault:
        raise InputError(table.fault)
    if not len(table):
        raise InputError(f"{name} has a header but no rows.")
    return table


def stream_table(
    stream: Iterable[str],
    name: str,
    required: Columns,
    optional: Columns | None = None,
    *,
    on_header: Callable[[Container[str]], None] | None = None,
) -> Iterator[Table]:
    """Yield each row as a table of its own as soon as its line arrives.

    A bad row raises only when its values are asked for, so the caller can report it and carry on. `on_header` is
    given the columns that were found, without waiting for a row.
    """
    lines = iter(stream)
    header = _find_header(lines, name, required, optional or {})
    if on_header:
        on_header(header.places)
    for lines_before, line in enumerate(lines, header.line):
        table = _collect([line], name, header, lines_before, {})
        if len(table) or table.fault:
            yield table


def heading_key(heading: str) -> str:
    """Reduce a heading to what matters in it, so that "Height (m)" is `height_m`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


def _find_header(lines: Iterator[str], name: str, required: Columns, optional: Columns) -> _Header:
    """Consume lines up to the first that names every required column, under any separator."""
    wanted = {column: [*map(heading_key, (column, *aliases))] for column, aliases in {**required, **optional}.items()}
    candidates = []
    for number, line in _possible_headers(lines):
        if "\x00" in line:
            raise InputError(f"{name} {NOT_UTF8}.")
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            cells = _split_header(line, separator)
            keys = [*map(heading_key, cells)]
            places = {
                column: keys.index(key) for column, names in wanted.items() for key in reversed(names) if key in keys
            }
            header = _Header(number, separator, cells, places)
            if places.keys() >= required.keys():
                if twice := [cells[place] for place in places.values() if keys.count(keys[place]) > 1]:
                    raise InputError(f"{name}, line {number}: two columns are called {twice[0]!r}. Remove one.")
                return header
            candidates.append(header)
    if not candidates:
        raise InputError(f"{name} is empty. It needs a header with the columns {', '.join(required)}.")
    nearest = max(candidates, key=lambda header: (len(header.places), len(header.cells)))
    if UNDECODED in "".join(nearest.cells):
        raise InputError(f"{name} {NOT_UTF8}.")
    missing = " or ".join(repr(column) for column in required if column not in nearest.places)
    found = ", ".join(nearest.cells)[:200]
    raise InputError(
        f"{name} has no {missing} column. Its header needs {', '.join(required)}; line {nearest.line} has: {found}"
    )


def _possible_headers(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Yield the opening rows, each with the number of its last line. A quoted heading may hold line breaks."""
    number, row = 0, ""
    for number, whole_line in enumerate(islice(lines, MAX_TITLE_LINES), 1):
        line = whole_line[:_MAX_HEADER_LENGTH].lstrip("\ufeff").replace("\r", "").rstrip("\n")
        continues = bool(row)
        row = f"{row} {line}"[:_MAX_HEADER_LENGTH] if continues else line
        if not (row.count('"') % 2 and _ENDS_IN_QUOTE.search(row)):
            if row.strip():
                yield number, row
            row = ""
        # The open quote may be a stray one in a title, which must not hide the header.
        if continues and line.strip() and line.count('"') % 2 == 0:
            yield number, line
    if row:
        yield number, row


def _split_header(line: str, separator: str) -> list[str]:
    return [tidy(cell) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _other_columns(header: _Header, name: str) -> dict[str, int]:
    others: dict[str, int] = {}
    for place, cell in enumerate(header.cells):
        if UNDECODED in cell:
            raise InputError(f"{name}, line {header.line}: {cell!r} {NOT_UTF8}.")
        if cell in others:
            raise InputError(f"{name}, line {header.line}: two columns are called {cell!r}. Rename one.")
        if place not in header.places.values():
            others[cell or f"column {place + 1}"] = place
    return others


def _packed(data: bytes, name: str, header: _Header, others: dict[str, int]) -> Table | None:
    if len(data) < PACK_FROM_BYTES:
        return None
    *above, body = (data.replace(b"\r\n", b"\n") if b"\r" in data else data).split(b"\n", header.line)
    if len(above) < header.line or b"\r" in b"".join(above):
        return None
    if not (columns := pack(body, header.separator, len(header.cells), others | header.places)):
        return None
    first, rows = header.line + 1, len(next(iter(columns.values())))
    return Table(name, range(first, first + rows), columns, tuple(others), decimal_comma=header.separator == ";")


def _collect(lines: Iterable[str], name: str, header: _Header, lines_before: int, others: dict[str, int]) -> Table:
    places = others | header.places
    width, kept = len(header.cells), max(places.values()) + 1
    # One flat list, as a list for each of half a million rows would keep the garbage collector busy.
    cells: list[str] = []
    numbers: list[int] = []
    fault = None
    # Strict, or a quote that is never closed would swallow the rows after it.
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    suspect_starts = _NOT_DATA | {"", header.cells[0]}
    try:
        for row in reader:
            if len(row) != width or row[0] in suspect_starts or not numbers:
                if not _is_data(row, header) or (not numbers and _is_units(row)):
                    continue
                if "".join(row[width:]).strip():
                    fault = (
                        f"there are {len(row)} values under {width} headings. Put quotes around any value with "
                        f"{header.separator!r} in it, such as a number with a decimal comma."
                    )
                    break
                if len(cells) > _MAX_PADDED_CELLS:
                    raise InputError(f"{name} has more than {_MAX_PADDED_CELLS:,} cells. Remove unused columns.")
                row += [""] * (width - len(row))
            cells += row[:kept]
            numbers.append(lines_before + reader.line_num)
    except csv.Error as error:
        fault = f"a quote on or before this line is misplaced or never closed ({error})."
    fault = fault and f"{name}, line {lines_before + reader.line_num}: {fault}"
    columns = {column: cells[place::kept] for column, place in places.items()}
    return Table(name, numbers, columns, tuple(others), decimal_comma=header.separator == ";", fault=fault)


def _is_data(row: list[str], header: _Header) -> bool:
    """Tell data from empty rows, totals, comments, code fences and the header of a joined log."""
    cells = [cell.strip() for cell in row]
    filled = [cell for cell in cells if cell]
    if not filled or filled[0] in _NOT_DATA or cells == header.cells:
        return False
    return len(filled) > 1 or not filled[0].startswith(("#", "```"))


def _is_units(row: list[str]) -> bool:
    return all(heading_key(cell) in _UNITS for cell in row)
