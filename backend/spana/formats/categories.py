"""The table of lost-person distances as a spreadsheet, so that a team can put in its own figures."""

from pathlib import Path

import numpy as np

from spana.formats.tables import read_table, write_csv
from spana_models.errors import InputError
from spana_models.lost_person.categories import FARTHEST_M, Category, CategoryTable, Quantiles, default_table, slug

_DISTANCES = {f"q{share}_km": (f"{share}% km", f"{share}%", f"q{share}") for share in (25, 50, 75, 95)}
_REQUIRED = {"category": (), "terrain": (), **_DISTANCES}
_OPTIONAL = {"behaviour": ("behavior",), "credit": ("source",)}
_USUAL_BEHAVIOUR = "adult"


def load_categories(path: Path | None) -> CategoryTable:
    """The table in a file, or the built-in one."""
    return read_categories(path.read_bytes(), path.name) if path else default_table()


def read_categories(data: bytes, name: str) -> CategoryTable:
    """Read one row for each category and terrain. A category's behaviour need only be given once."""
    table = read_table(data, name, _REQUIRED, _OPTIONAL)
    if not len(table):
        raise InputError(f"{name} has no categories. `spana categories -o table.csv` writes a table to start from.")
    distances_km = np.column_stack([table.numbers(km, low=0, high=FARTHEST_M / 1000, unit="km") for km in _DISTANCES])
    categories, terrains = ([slug(text) for text in table.texts(column)] for column in ("category", "terrain"))
    habits, credits = (table.texts(column) if column in table else [""] * len(table) for column in _OPTIONAL)
    quantiles_m: dict[str, dict[str, Quantiles]] = {}
    behaviours: dict[str, str] = {}
    for row, (category, terrain, behaviour) in enumerate(zip(categories, terrains, map(slug, habits), strict=True)):
        if not category or not terrain:
            raise table.error(row, "terrain" if category else "category", "needs a name")
        if terrain in quantiles_m.setdefault(category, {}):
            raise table.error(row, "terrain", f"is given twice for {category}")
        if behaviour and behaviours.setdefault(category, behaviour) != behaviour:
            raise table.error(row, "behaviour", f"differs from an earlier row of {category}")
        quantiles_m[category][terrain] = tuple((1000 * distances_km[row]).round(3).tolist())
    rows = (Category(each, behaviours.get(each, _USUAL_BEHAVIOUR), figures) for each, figures in quantiles_m.items())
    return CategoryTable(tuple(rows), "; ".join(dict.fromkeys(filter(None, credits))) or name)


def write_categories(table: CategoryTable) -> bytes:
    rows = [
        [row.name, terrain, *(distance_m / 1000 for distance_m in quantiles_m), row.behaviour, table.credit]
        for row in table.rows
        for terrain, quantiles_m in row.quantiles_m.items()
    ]
    return write_csv([*_REQUIRED, *_OPTIONAL], rows)
