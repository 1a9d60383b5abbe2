"""How far each category of missing person is found from where they were last seen."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from itertools import pairwise

import numpy as np

from spana_models.errors import InputError
from spana_models.lost_person.behaviours import BEHAVIOURS

Quantiles = tuple[float, ...]
"""The distances within which 25, 50, 75 and 95% are found."""

GENERIC_CATEGORY = "unknown"
USUAL_TERRAIN = "temperate-flat"
FARTHEST_M = 150_000.0

_CREDIT = (
    "Robert J. Koester, Lost Person Behavior (2008), ISRID figures, as transcribed in IGT4SAR and converted from "
    "miles; not checked against the book"
)
_TERRAINS = ("urban", USUAL_TERRAIN, "temperate-mountain", "dry-flat", "dry-mountain")
# Kilometres for each of the terrains above. A dash has no figure, and the last entry of a short row repeats.
_PUBLISHED_KM = {
    "dementia": ("dementia", ".3 1.1 3.2 12.6 | .3 1 2.4 12.7 | .3 .8 1.9 8.2 | .5 1.6 3.5 11.7 | 1 1.9 3.1 6.1"),
    "child-1-3": ("toddler", ".2 .5 .8 1.1 | .2 .3 1 3.2 | .2 .3 1 3.2 | .6 1.3 3.9 9"),
    "child-4-6": ("child", ".1 .5 1 3.4 | .2 .6 1.4 6.6 | .2 .8 1.4 3.7 | .6 1.9 3.2 8.2"),
    "child-7-9": ("child", ".2 .5 1.4 5.1 | .2 .8 2.1 8 | .8 1.6 3.2 11.3 | .5 1.3 3.2 7.2"),
    "child-10-12": ("child", ".3 1.4 2.9 5.8 | .5 1.6 4.8 10 | .8 1.6 3.2 9 | .8 2.1 7.2 16.1"),
    "child-13-15": ("adult", "- | .6 1.3 3.2 10 | .8 2.1 4.8 21.4 | 2.4 3.2 4.8 11.9"),
    "hiker": ("hiker", "- | .6 1.8 3.2 9.8 | 1.1 3.1 5.8 18.2 | 1.3 2.1 6.6 13 | 1.6 3.2 6.4 19.2"),
    "despondent": ("despondent", ".1 .5 1.4 13 | .3 .8 2.3 17.2 | .3 1.1 3.2 21.4 | .5 1.9 3.7 20.6 | .8 1.6 3.4 17.9"),
    "autistic": ("adult", ".3 1 3.9 8 | .6 1.6 3.7 15.3"),
    "gatherer": ("hiker", "- | 1.4 3.2 6.4 12.9 | 1.4 3.2 6.4 12.9 | 1.6 2.6 5.8 11.1"),
    "hunter": ("hiker", "- | .6 1.6 3.1 13.7 | 1 2.1 4.8 17.2 | 1.6 3.1 6.4 11.3 | 2.1 4.8 8 22.2"),
    "mental-illness": ("adult", ".3 .6 1.4 12.4 | .8 1 2.3 8 | .6 2.3 8.2 14.5 | -"),
    "intellectual-disability": ("adult", ".3 .8 3.7 9.9 | .3 1 2.1 11.7 | .6 1.6 3.2 11.3 | 1.1 4 8.7 62.6"),
    "substance-use": ("adult", ".5 1.1 4.2 9.7"),
    "runner": ("runner", "1.4 2.6 3.4 5.8"),
}


def slug(name: str) -> str:
    """A name as the table spells it: "Child 4–6" is `child-4-6`."""
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")


@dataclass(frozen=True)
class Category:
    """`behaviour` names how its walkers move; `quantiles_m` holds its distances for each terrain that has any."""

    name: str
    behaviour: str
    quantiles_m: Mapping[str, Quantiles]

    def __post_init__(self) -> None:
        if self.behaviour not in BEHAVIOURS:
            raise InputError(f"{self.name}: the behaviour {self.behaviour!r} is not one of {', '.join(BEHAVIOURS)}.")
        for terrain, quantiles_m in self.quantiles_m.items():
            if len(quantiles_m) != 4 or not all(a < b for a, b in pairwise((10, *quantiles_m, FARTHEST_M))):
                raise InputError(
                    f"{self.name}, {terrain}: give four rising distances (25, 50, 75 and 95%), "
                    f"between 0.01 and {FARTHEST_M / 1000:g} km."
                )


@dataclass(frozen=True)
class CategoryTable:
    rows: tuple[Category, ...]
    credit: str

    @property
    def categories(self) -> list[str]:
        return list(dict.fromkeys([*(row.name for row in self.rows), GENERIC_CATEGORY]))

    @property
    def terrains(self) -> list[str]:
        return list(dict.fromkeys(terrain for row in self.rows for terrain in row.quantiles_m))

    def category(self, name: str) -> Category:
        """The named row. Unless the table has its own, `unknown` is the median of all the categories."""
        known = _one_of(self.categories, name, "category")
        return next((row for row in self.rows if row.name == known), None) or self._generic()

    def terrain(self, name: str) -> str:
        return _one_of(self.terrains, name, "terrain")

    def _generic(self) -> Category:
        def median_m(terrain: str) -> Quantiles:
            figures = [row.quantiles_m[terrain] for row in self.rows if terrain in row.quantiles_m]
            return tuple(np.median(figures, axis=0).tolist())

        return Category(GENERIC_CATEGORY, "adult", {terrain: median_m(terrain) for terrain in self.terrains})


def _one_of(names: list[str], typed: str, what: str) -> str:
    if slug(typed) in names:
        return slug(typed)
    guess = "".join(f" Did you mean {name}?" for name in get_close_matches(slug(typed), names, n=1))
    raise InputError(f"{typed!r} is not a {what}.{guess} The choices are {', '.join(names)}.")


@cache
def default_table() -> CategoryTable:
    rows = []
    for name, (behaviour, row) in _PUBLISHED_KM.items():
        cells = row.split(" | ")
        cells += cells[-1:] * (len(_TERRAINS) - len(cells))
        quantiles_m = {
            terrain: tuple(float(round(1000 * float(km))) for km in cell.split())
            for terrain, cell in zip(_TERRAINS, cells, strict=True)
            if cell != "-"
        }
        rows.append(Category(name, behaviour, quantiles_m))
    return CategoryTable(tuple(rows), _CREDIT)
