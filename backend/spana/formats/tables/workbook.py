"""Excel workbooks, turned into the CSV that the rest of the reader understands."""

import csv
import io
import warnings
import zipfile

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell

from spana.formats.archive import unpack
from spana_models.errors import InputError

MAX_CELLS = 1_000_000


def sheet_as_csv(data: bytes, name: str) -> str:
    """Return the sheet that was open when the workbook was saved, with the values that its formulas last had."""
    checked = io.BytesIO()
    with zipfile.ZipFile(checked, "w") as archive:
        for path, content in unpack(data, name, (".xml", ".rels")).items():
            archive.writestr(str(path), content)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    cells = 0
    try:
        with warnings.catch_warnings(action="ignore"):
            sheet = openpyxl.load_workbook(checked, read_only=True, data_only=True, keep_links=False).active
            # Some writers declare a size that leaves rows out.
            sheet.reset_dimensions()
            for row in sheet.iter_rows():
                cells += len(row) or 1
                if cells > MAX_CELLS:
                    break
                writer.writerow(map(_shown, row))
    except Exception:  # openpyxl has no error type of its own for a file that it cannot make sense of
        raise InputError(f"{name} is not an .xlsx workbook that can be read. Save the sheet as 'CSV UTF-8'.") from None
    if cells > MAX_CELLS:
        raise InputError(f"{name} has more than {MAX_CELLS:,} cells. Save the sheet as 'CSV UTF-8'.")
    return text.getvalue()


def _shown(cell: ReadOnlyCell) -> object:
    # A cell typed as 15% holds 0.15.
    if isinstance(cell.value, int | float) and "%" in cell.number_format:
        return f"{cell.value * 100:.10g}%"
    return cell.value
