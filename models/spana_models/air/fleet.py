"""Turns a problem into sorties to fill, and refuses what cannot be flown."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from spana_models.air.airspace import drone_airspaces, in_sight
from spana_models.air.flight import Slot
from spana_models.air.heights import BAND_M, TOLERANCE_M
from spana_models.air.problem import FULL_COVERAGE, MAX_SORTIES, AirProblem, NothingToSearchError
from spana_models.errors import InputError
from spana_models.grid import Raster

LOWEST_STACKED_M = 20.0
MAX_SEARCH_M = 10_000_000
MAX_TRANSIT_M = 150_000


@dataclass(frozen=True, eq=False)
class Fleet:
    """The sorties of all drones, first sorties first, and the part of the map that they can look at.

    `hidden` is the share of the problem's probability that lies where they may not fly.
    """

    problem: AirProblem
    slots: list[Slot]
    probability: Raster
    hidden: float

    @property
    def poa(self) -> float:
        return float(self.probability.values.sum())

    @cached_property
    def layers(self) -> list[tuple[Raster, list[Slot]]]:
        """The probability in parts that add up to it, each with the sorties that can find it."""
        if self.problem.silent is None:
            return [(self.probability, self.slots)]
        grid, values = self.probability.grid, self.probability.values
        silent = np.minimum(self.problem.silent.at(grid.centres_m()).reshape(grid.shape), values)
        looking = [slot for slot in self.slots if not slot.drone.listens]
        layers = (Raster(grid, values - silent), self.slots), (Raster(grid, silent), looking)
        return [(part, slots) for part, slots in layers if slots and part.values.any()]

    @property
    def unlimited(self) -> bool:
        return any(not drone.limited for drone in self.problem.drones)

    @property
    def open_ended(self) -> bool:
        """Whether the drones are to fly as many sorties as the search needs."""
        return self.problem.sorties is None and self.problem.return_to_launch and not self.unlimited

    @property
    def turns(self) -> int:
        """The most sorties that one drone has."""
        return self.slots[-1].turn + 1

    @property
    def radius_m(self) -> float:
        return min(slot.sensor.radius_m for slot in self.slots)

    @property
    def swath_area_m2(self) -> float:
        """The most ground that all sorties together could pass over."""
        return sum(slot.reach_m * slot.sensor.swath_m for slot in self.slots)


def first_slots(problem: AirProblem) -> list[Slot]:
    """Each drone's first sortie, with its height and its airspace."""
    heights_m, band_m = stack_heights(problem)
    spaces = drone_airspaces(problem)
    return [Slot(problem, index, 0, heights_m[index], band_m, space) for index, space in enumerate(spaces)]


def muster(problem: AirProblem, first: list[Slot] | None = None) -> Fleet:
    """Drones that are part of a larger fleet come with their `first` sorties, which keep their heights."""
    first = first or first_slots(problem)
    visible = in_sight(_cropped(problem.probability), [(slot.airspace, slot.sensor.radius_m) for slot in first])
    if not visible.values.any():
        raise NothingToSearchError(f"All of the probability is {hidden_by(problem)}, out of the sensors' sight.")
    hidden = float(1 - visible.values.sum() / problem.probability.values.sum(dtype=np.float64))
    visible = _cropped(_in_range(visible, first))
    later = [replace(slot, turn=1) for slot in first if slot.drone.limited]
    turns = problem.sorties or (_sorties_needed(visible, later, FULL_COVERAGE) if len(later) == len(first) else 1)
    fleet = Fleet(
        problem, first + [replace(slot, turn=turn) for turn in range(1, turns) for slot in later], visible, hidden
    )
    _require_bounded(fleet)
    return fleet


def sequel(fleet: Fleet, missed: Raster) -> Fleet:
    """Further sorties for an open-ended fleet that has landed, enough to bring its coverage up to the promise."""
    drones = tuple(replace(drone, airborne=None) for drone in fleet.problem.drones)
    landed = replace(fleet.problem, drones=drones)
    first = [replace(slot, problem=landed) for slot in fleet.slots[: len(drones)]]
    share = 1 - (1 - FULL_COVERAGE) * fleet.poa / float(missed.values.sum())
    turns = min(_sorties_needed(missed, first, share), MAX_SORTIES - fleet.turns)
    return Fleet(landed, [replace(slot, turn=turn) for turn in range(turns) for slot in first], _cropped(missed), 0.0)


def hidden_by(problem: AirProblem) -> str:
    causes = ("in or behind no-fly zones", problem.no_fly), ("on ground with no elevation data", problem.elevation)
    return " or ".join(cause for cause, present in causes if present)


def stack_heights(problem: AirProblem) -> tuple[list[float], float]:
    """Give each drone its own height, as near the asked one as may be, and the band in which it follows terrain."""
    asked_m = np.array([drone.height_m for drone in problem.drones], dtype=np.float64)
    if len(asked_m) == 1:
        return asked_m.tolist(), BAND_M
    band_m = problem.separation_m / 2
    top_m = problem.ceiling_m - (0 if problem.elevation is None else band_m + 2 * TOLERANCE_M)
    order, steps_m = np.argsort(asked_m, kind="stable"), problem.separation_m * np.arange(len(asked_m))
    heights_m = np.empty_like(asked_m)
    heights_m[order] = np.minimum(np.maximum.accumulate(asked_m[order] - steps_m), top_m - steps_m[-1]) + steps_m
    if heights_m.min() < min(LOWEST_STACKED_M, asked_m.min()):
        raise InputError(
            f"{len(asked_m)} drones, {problem.separation_m:g} m apart in height, do not fit under the ceiling of "
            f"{problem.ceiling_m:g} m. Use fewer drones or less separation."
        )
    return heights_m.tolist(), band_m


def _cropped(raster: Raster) -> Raster:
    part = raster.cropped(raster.values != 0)
    return Raster(part.grid, part.values.astype(np.float64))


def _in_range(probability: Raster, slots: list[Slot]) -> Raster:
    """The probability that some drone could get to on a full battery, flying straight."""
    x_m, y_m = probability.grid.axes_m()
    near, shortfalls = np.zeros(probability.grid.shape, bool), []
    for slot in slots:
        away_m = np.minimum(
            *(np.hypot(x_m[None] - x, y_m[:, None] - y) for x, y in (slot.start_m, slot.drone.launch_m))
        )
        out_m = replace(slot, turn=1).reach_m / (2 if slot.problem.return_to_launch else 1)
        out_m, nearest_m = min(out_m, MAX_TRANSIT_M), away_m[probability.values > 0].min()
        near |= away_m <= out_m + slot.sensor.radius_m + probability.grid.cell_m
        shortfalls.append((nearest_m - out_m, nearest_m, out_m))
    if not probability.values[near].any():
        _, nearest_m, out_m = min(shortfalls)
        raise NothingToSearchError(
            f"The search area is out of range: it begins {nearest_m / 1000:,.1f} km from the start, and a drone can "
            f"go {out_m / 1000:,.1f} km out. Launch closer, and check that latitude comes before longitude."
        )
    return Raster(probability.grid, probability.values * near)


def area_to_cover_m2(probability: Raster, share: float) -> float:
    """The least ground that holds a share of the probability."""
    best_first = np.sort(probability.values, axis=None)[::-1].cumsum()
    return float(np.searchsorted(best_first, share * best_first[-1]) + 1) * probability.grid.cell_area_m2


def _passes_needed(slot: Slot, share: float) -> float:
    pod = slot.sensor.pass_pod
    return 1.0 if pod == 1 else max(1.0, math.log(1 - share) / math.log(1 - pod))


def _sorties_needed(probability: Raster, slots: list[Slot], share: float) -> int:
    """Enough rounds of sorties to find a share of the map, allowing for the flight out and back and for overlap."""
    if not slots[0].problem.return_to_launch:
        return 1
    x_m, y_m = probability.grid.axes_m()
    round_m2 = 1.0
    for slot in slots:
        away_m = np.hypot(x_m[None] - slot.start_m[0], y_m[:, None] - slot.start_m[1])
        transit_m = np.average(away_m, weights=probability.values)
        searching_m = 0.75 * max(slot.reach_m - transit_m, slot.reach_m / 4)
        round_m2 += searching_m * slot.sensor.swath_m / _passes_needed(slot, share)
    return min(MAX_SORTIES, math.ceil(area_to_cover_m2(probability, share) / round_m2))


def _require_bounded(fleet: Fleet) -> None:
    per_metre_m2 = max(slot.sensor.swath_m / _passes_needed(slot, FULL_COVERAGE) for slot in fleet.slots)
    length_m = area_to_cover_m2(fleet.probability, FULL_COVERAGE) / per_metre_m2
    if min(length_m, sum(slot.reach_m for slot in fleet.slots)) > MAX_SEARCH_M:
        raise InputError(
            f"This search would take over {MAX_SEARCH_M // 1000:,} km of flight. "
            "Give the drones an endurance or a shorter range, or choose a smaller area."
        )
