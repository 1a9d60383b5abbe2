"""The probability map, and the ways in which evidence changes it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from scipy import ndimage

from spana_models.arrays import Floats, Ints
from spana_models.grid import Raster
from spana_models.probability.hypotheses import Hypotheses
from spana_models.walkers import Walkers

TRANSMITTING, SILENT = 0, 1
"""The states of the phone. A silent one is off, flat, or not with the person."""

DROPPED = 0.1
"""The chance, in the silent state, that the phone is in fact transmitting from somewhere that the person is not."""
WALKER_SHARE = 0.7
"""The rest stays on resting cells: the time last seen may be wrong, and the person may have been given a lift."""
WALKER_BLUR_CELLS = 1.5
LEAST_SHARE = 1e-30


@dataclass(frozen=True)
class AreaOdds:
    """For each area and then ROW: its POA now, its cumulative POD, and its share of the cumulative POS."""

    poa: Floats
    pod: Floats
    pos: Floats


@dataclass(frozen=True, eq=False)
class ProbabilityMap:
    """Weights of shape (2, hypotheses), one row for each state of the phone.

    A weight is the chance that the hypothesis is true *and* that no search has found the person, so the weights sum
    to 1 less the cumulative POS. `missed`, of the same shape, is the chance that every search missed someone there.
    `found` is the POS earned in each place. `flown` and `heard` are the factors that live flights have contributed.
    """

    hypotheses: Hypotheses
    weights: Floats
    missed: Floats
    found: Floats
    flown: Floats
    heard: Floats

    @classmethod
    def before_evidence(cls, hypotheses: Hypotheses, prior: Floats, phone_transmits: float) -> Self:
        """`prior` is the probability of resting in each cell. What it lacks of 1 lies off the map."""
        grid, cells = hypotheses.grid, np.maximum(prior.ravel().astype(np.float64), LEAST_SHARE)
        spots = cells[grid.index(hypotheses.spots_m)] * hypotheses.spot_areas_m2 / grid.cell_area_m2
        weights = np.concatenate([cells, spots, [max(1 - cells.sum(), 1e-4)]])
        weights /= weights.sum()
        if walkers := hypotheses.walkers:
            weights = np.append(weights * (1 - WALKER_SHARE), np.full(walkers.count, WALKER_SHARE / walkers.count))
        by_state = np.outer([phone_transmits, 1 - phone_transmits], weights)
        ones = np.ones_like(by_state)
        return cls(hypotheses, by_state, ones, np.zeros(hypotheses.places), ones, ones)

    def after_search(self, miss: Floats, time_s: float) -> Self:
        """Nobody was found by a search that would miss each hypothesis with the chance `miss`."""
        weights = np.maximum(self.weights * miss, LEAST_SHARE)
        earned = (self.weights - weights).sum(axis=0)
        found = self.found + np.bincount(self.hypotheses.place_at(time_s), earned, self.hypotheses.places)
        return replace(self, weights=weights, missed=np.maximum(self.missed * miss, LEAST_SHARE), found=found)

    def after_observation(self, likelihood: Floats) -> Self:
        """Something was seen or heard. That moves probability, and earns no POS."""
        weights = self.weights * likelihood
        weights *= self._total / weights.sum()
        return replace(self, weights=np.maximum(weights, LEAST_SHARE, out=weights))

    def after_flights(self, miss: Floats, odds: Floats | None, time_s: float) -> Self:
        """Swap what flights had shown before for what they show now, since readings do not factor over batches.

        `odds` is how much likelier the packets heard are to come from each hypothesis's phone than to be strays.
        """
        if self._unflown:
            unheard = self.after_search(miss, time_s)
        else:
            unheard = self.after_observation(1 / self.heard).after_search(miss / self.flown, time_s)
        heard = np.ones_like(self.heard)
        if odds is None:
            return replace(unheard, flown=miss, heard=heard)
        transmitting = unheard.weights[TRANSMITTING]
        heard[TRANSMITTING] += odds
        heard[SILENT] += DROPPED * (transmitting @ odds) / transmitting.sum()
        return replace(unheard.after_observation(heard), flown=miss, heard=heard)

    def before_flights(self) -> Self:
        return self if self._unflown else self.after_observation(1 / (self.flown * self.heard))

    @cached_property
    def _unflown(self) -> bool:
        """Whether no flight is in the weights yet, which is usual and saves half the work."""
        return bool((self.flown == 1).all() and (self.heard == 1).all())

    @cached_property
    def _total(self) -> float:
        return float(self.weights.sum())

    def chance_of_contact(self, odds: Floats) -> float:
        """The probability that one contact, with these odds, is the phone and that the person is with it."""
        return float((self.probabilities(TRANSMITTING) / self.heard[TRANSMITTING]) @ odds)

    def after_consensus(
        self,
        grounds_m: Sequence[shapely.Geometry],
        poa: Sequence[float],
        time_s: float,
        kept_m: shapely.Geometry | None = None,
    ) -> Self:
        """Give each area, and last ROW, its POA, and keep the shape of the map inside it.

        Ground in `kept_m` keeps its probability, and `poa` then shares out the rest.
        """
        area_of_place = self.hypotheses.area_of_place(grounds_m)
        if kept_m is not None:
            area_of_place[self.hypotheses.places_in(kept_m)] = len(poa)
        area = area_of_place[self.hypotheses.place_at(time_s)]
        held = np.bincount(area, self.probabilities(), len(poa) + 1)
        wanted = np.append(np.multiply(poa, held[:-1].sum()), held[-1])
        return self.after_observation(wanted[area] / held[area])

    def with_walkers(self, walkers: Walkers, parents: Ints) -> Self:
        """The same map on fresh walkers, drawn from the old ones in proportion to their weights."""
        places = self.hypotheses.places
        kept = np.concatenate([np.arange(places), places + parents])
        weights = self.weights.take(kept, axis=1)
        weights[:, places:] *= self.weights[:, places:].sum() / len(parents) / weights[:, places:].sum(axis=0)
        hypotheses = replace(self.hypotheses, walkers=walkers)
        missed, flown, heard = (factor.take(kept, axis=1) for factor in (self.missed, self.flown, self.heard))
        return type(self)(hypotheses, weights, missed, self.found, flown, heard)

    @property
    def cumulative_pos(self) -> float:
        return float(np.clip(self.found.sum(), 0, 1))

    def probabilities(self, phone: int | None = None) -> Floats:
        """The probability of each hypothesis, or of it together with one state of the phone."""
        return np.asarray((self.weights.sum(axis=0) if phone is None else self.weights[phone]) / self._total)

    def odds(self, area_of_place: Ints, areas: int, time_s: float) -> AreaOdds:
        area = area_of_place[self.hypotheses.place_at(time_s)]
        held = np.bincount(area, self.weights.sum(axis=0), areas + 1)
        unsearched = np.bincount(area, (self.weights / self.missed).sum(axis=0), areas + 1)
        pod = 1 - np.divide(held, unsearched, out=np.ones(areas + 1), where=unsearched > 0)
        return AreaOdds(held / held.sum(), pod.clip(0, 1), np.bincount(area_of_place, self.found, areas + 1).clip(0, 1))

    def raster(self, time_s: float, phone: int | None = None) -> Raster:
        """The probability in each cell at a time. What it lacks of 1 is off the map, or the phone's other state."""
        hypotheses, grid, chance = self.hypotheses, self.hypotheses.grid, self.probabilities(phone)
        values = chance[: grid.size].reshape(grid.shape)
        if len(hypotheses.spots_m):
            values = values + grid.histogram(hypotheses.spots_m, chance[grid.size : hypotheses.off_map])
        if hypotheses.walkers:
            walking = grid.histogram(hypotheses.walkers_m(time_s), chance[hypotheses.places :])
            values = values + ndimage.gaussian_filter(walking, WALKER_BLUR_CELLS)
        return Raster(grid, values)

    def draw(self, rng: np.random.Generator, time_s: float, phone: int | None = None) -> Walkers:
        """One person, at rest or walking, drawn from those who are on the map at a time."""
        hypotheses = self.hypotheses
        chance = self.probabilities(phone) * (hypotheses.place_at(time_s) != hypotheses.off_map)
        index = int(rng.choice(len(chance), p=chance / chance.sum()))
        if hypotheses.walkers and index >= hypotheses.places:
            return Walkers(hypotheses.walkers.time_s, hypotheses.walkers.xy_m[:, [index - hypotheses.places]])
        within_cell_m = rng.uniform(-0.5, 0.5, 2) * hypotheses.grid.cell_m * (index < hypotheses.grid.size)
        return Walkers(np.array([time_s]), (hypotheses.resting_m[index] + within_cell_m)[None, None])
