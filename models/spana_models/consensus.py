"""Assessors' ratings turned into each sector's probability of area (POA).

Every sheet becomes probabilities that sum to 1 with the rest of the world (ROW), and the consensus is their plain
mean, so an assessor who uses high numbers counts no more than one who uses low ones.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import inf

import numpy as np

from spana_models.arrays import Floats
from spana_models.errors import InputError

ROW = "ROW"
LETTERS = tuple("ABCDEFGHI")
DISPUTED_RATIO = 3.0
# Lets through sheets such as 33.3, 33.3, 33.3.
_POINTS_TOLERANCE = 0.5


class Method(StrEnum):
    SWEDISH = "swedish"
    OCONNOR = "oconnor"
    POINTS = "points"
    PROPORTIONAL = "proportional"

    @property
    def rule(self) -> str:
        """The method in a sentence, to show beside its result."""
        return {
            Method.SWEDISH: "Ratings from 1 to 9 (9 is most likely); each sheet scaled to 100%, then averaged.",
            Method.OCONNOR: "O'Connor letters from A (most likely) to I, with ROW as a percentage; sheets averaged.",
            Method.POINTS: "Mattson's 100 points shared between the sectors and ROW; sheets averaged.",
            Method.PROPORTIONAL: "Free scores (double is twice as likely); each sheet scaled to 100%, then averaged.",
        }[self]


@dataclass(frozen=True)
class Sheet:
    """One assessor's rating of every sector, by name, and of ROW.

    `row` is on the sectors' scale, or from 0 to 100 if `row_is_percent`. O'Connor's method and the 100 points always
    take it as a percentage.
    """

    assessor: str
    ratings: Mapping[str, float | str]
    row: float
    row_is_percent: bool = False


class RatingError(InputError):
    """A fault in one rating. `sector` is its sector's name, or `ROW`."""

    def __init__(self, message: str, sector: str) -> None:
        super().__init__(message)
        self.sector = sector


@dataclass(frozen=True)
class Consensus:
    """`shares` has a row for each assessor and a column for each sector, with ROW last. Each row sums to 1."""

    method: Method
    sectors: tuple[str, ...]
    assessors: tuple[str, ...]
    shares: Floats

    @property
    def poa(self) -> dict[str, float]:
        """POA by sector, and under `ROW`."""
        return self._named(self.shares.mean(axis=0))

    @property
    def by_assessor(self) -> dict[str, dict[str, float]]:
        return {assessor: self._named(row) for assessor, row in zip(self.assessors, self.shares, strict=True)}

    @property
    def rank(self) -> dict[str, int]:
        """Each sector's place by POA, from 1. Equal sectors share a place."""
        poa = self.shares.mean(axis=0)[:-1]
        return {sector: 1 + int((poa > own + 1e-12).sum()) for sector, own in zip(self.sectors, poa, strict=True)}

    @property
    def spread(self) -> dict[str, float]:
        """The gap between the highest and the lowest POA that any assessor gave."""
        return self._named(np.ptp(self.shares, axis=0))

    @property
    def disputed(self) -> list[str]:
        """What to talk over, widest gap first.

        One assessor gave these at least three times the POA that another did, and the gap is large enough to change
        a plan: at least half of an even share.
        """
        low, high = self.shares.min(axis=0), self.shares.max(axis=0)
        split = (high >= DISPUTED_RATIO * low - 1e-12) & (high - low >= 0.5 / len(low))
        names = (*self.sectors, ROW)
        return [names[index] for index in np.argsort(low - high, kind="stable") if split[index]]

    @property
    def agreement(self) -> float:
        """The share of probability that two assessors put in the same places, averaged over all pairs."""
        first, second = np.triu_indices(len(self.assessors), 1)
        return float(np.minimum(self.shares[first], self.shares[second]).sum(axis=1).mean()) if len(first) else 1.0

    def _named(self, values: Floats) -> dict[str, float]:
        return dict(zip((*self.sectors, ROW), values.tolist(), strict=True))


def take_consensus(sheets: Sequence[Sheet], sectors: Sequence[str], method: Method = Method.SWEDISH) -> Consensus:
    if not sheets:
        raise InputError("A consensus needs at least one assessor's sheet.")
    assessors = tuple(sheet.assessor for sheet in sheets)
    _check_distinct(assessors, "sheets")
    return Consensus(method, tuple(sectors), assessors, np.array([sheet_poa(s, sectors, method) for s in sheets]))


def check_sheet(sheet: Sheet, sectors: Sequence[str], method: Method = Method.SWEDISH) -> None:
    """Raise InputError unless the sheet rates exactly these sectors, and ROW, as the method asks."""
    sheet_poa(sheet, sectors, method)


def sheet_poa(sheet: Sheet, sectors: Sequence[str], method: Method = Method.SWEDISH) -> Floats:
    """Return one assessor's POA for each sector, with ROW last."""
    _check_sectors(sheet, sectors)
    weights = np.array([_weight(sheet, sector, sheet.ratings[sector], method) for sector in sectors])
    if method is Method.OCONNOR:
        # The scale starts at the least likely letter that this assessor used.
        weights -= weights.min() - 1
    if method is Method.POINTS:
        weights = np.append(weights, _weight(sheet, ROW, sheet.row, method))
        if abs(weights.sum() - 100) > _POINTS_TOLERANCE:
            raise InputError(f"{sheet.assessor} gave {weights.sum():g} points. With ROW, they must add up to 100.")
    elif sheet.row_is_percent or method is Method.OCONNOR:
        if not 0 < sheet.row < 100:
            raise RatingError(f"{sheet.assessor} gave ROW {sheet.row:g}%. Give more than 0 and less than 100.", ROW)
        weights = np.append(weights / weights.sum() * (100 - sheet.row), sheet.row)
    else:
        weights = np.append(weights, _weight(sheet, ROW, sheet.row, method))
    poa: Floats = weights / weights.sum()
    return poa


def _check_distinct(names: Sequence[str], things: str) -> None:
    if len(set(names)) < len(names):
        raise InputError(f"Two {things} have the name {max(names, key=names.count)!r}. Give each its own.")


def _check_sectors(sheet: Sheet, sectors: Sequence[str]) -> None:
    if not sectors:
        raise InputError("There are no sectors to rate.")
    if ROW in sectors:
        raise InputError("A sector cannot be called ROW, which stands for the rest of the world. Rename it.")
    _check_distinct(sectors, "sectors")
    if missing := [sector for sector in sectors if sector not in sheet.ratings]:
        raise RatingError(f"{sheet.assessor} has not rated {', '.join(missing)}. Rate every sector.", missing[0])
    if unknown := sorted(sheet.ratings.keys() - set(sectors)):
        raise RatingError(f"{sheet.assessor} rated {', '.join(unknown)}, but there is no such sector.", unknown[0])


def _weight(sheet: Sheet, sector: str, rating: float | str, method: Method) -> float:
    """Return a rating as a number that grows with likelihood."""
    number = -inf if isinstance(rating, str) else rating
    if method is Method.OCONNOR:
        letter = str(rating).strip().upper()
        if letter in LETTERS:
            return float(len(LETTERS) - LETTERS.index(letter))
        allowed = "a letter from A (most likely) to I"
    elif method is Method.SWEDISH:
        if 1 <= number <= 9:
            return float(number)
        allowed = "a number from 1 to 9" + (", or a percentage such as 15%" if sector == ROW else "")
    else:
        if 0 < number <= 1e9:
            return float(number)
        allowed = "a number above zero, as no place can be ruled out, and below a billion"
    shown = repr(rating) if isinstance(rating, str) else f"{rating:g}"
    raise RatingError(f"{sheet.assessor} rated {sector} {shown}. Give {allowed}.", sector)
