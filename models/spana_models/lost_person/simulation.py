"""Monte Carlo walkers from a last known point."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from spana_models.arrays import Floats, Ints
from spana_models.errors import InputError
from spana_models.grid import Raster
from spana_models.landscape import Landscape, generate_town
from spana_models.lost_person.behaviours import BEHAVIOURS, PLACES
from spana_models.lost_person.categories import FARTHEST_M, GENERIC_CATEGORY, CategoryTable, default_table
from spana_models.lost_person.distances import Rings, rings
from spana_models.lost_person.fitted import Fit, balance, fit_name, shipped_fits
from spana_models.lost_person.ground import Ground
from spana_models.lost_person.steps import Record
from spana_models.lost_person.survey import survey
from spana_models.lost_person.walk import Draws, Ends, Person, walk
from spana_models.progress import Progress, unwatched
from spana_models.sampling import systematic
from spana_models.walkers import Walkers

MAX_WALKERS = 1_000_000
MAX_HOURS = 24 * 30
MAX_POSITIONS = 16_000_000
"""Tracks are recorded each minute, or as often as this many positions (128 MB) allow."""
_BATCH = 4096
_PILOT_WALKERS = 3000
_LOCAL_FACTOR = 6.0
"""How far the fitted pull of a kind of place may be adapted to the map at hand."""
_IN_TOWN = (1, 0.3, 0.3, 1, 1)
"""Fences, which are seldom mapped, make holding a direction and wandering rarer in town."""


@dataclass(frozen=True, eq=False)
class Simulation:
    """`walkers` are the tracks, in seconds since the person was last seen. All are equally likely."""

    walkers: Walkers
    ends: Ends
    rings: Rings
    ground: Ground
    person: Person
    draws: Draws

    @classmethod
    def run(
        cls,
        ground: Ground,
        its_rings: Rings,
        person: Person,
        draws: Draws,
        time_s: Floats,
        progress: Progress = unwatched,
    ) -> Self:
        count = len(draws.seeds[0])
        record = Record(time_s, np.empty((len(time_s), count, 2), np.float32))
        at_hand = np.zeros((count, len(PLACES)), np.float32)
        ends = Ends(np.empty((count, 2)), np.empty(count), np.empty(count, np.uint8), at_hand)

        def walk_batch(first: int) -> float:
            last = min(first + _BATCH, count)
            walk(first, last, ground, person, draws, record, ends)
            return last / count

        with ThreadPoolExecutor(os.process_cpu_count()) as threads:
            for share_done in threads.map(walk_batch, range(0, count, _BATCH)):
                progress(share_done, "Simulating where the person walked")
        return cls(Walkers(*record), ends, its_rings, ground, person, draws)

    @property
    def end_m(self) -> Floats:
        """Where each walker stops for good, however long that takes."""
        return self.ends.xy_m

    @property
    def stop_s(self) -> Floats:
        return self.ends.time_s

    def place_shares(self) -> dict[str, float]:
        """The share of the walkers who stop on the map that stop in each kind of place."""
        counts = np.bincount(self.ends.place, minlength=len(PLACES))[: len(PLACES)]
        return dict(zip(PLACES, (counts / max(int(counts.sum()), 1)).tolist(), strict=True))

    def replay(self, time_s: ArrayLike) -> Walkers:
        """The same walkers at other rising times, such as every 15 seconds of one search."""
        times_s = np.array(time_s, dtype=np.float64, ndmin=1)
        if len(times_s) * self.walkers.count > 4 * MAX_POSITIONS:
            raise InputError(f"{self.walkers.count:,} walkers at {len(times_s):,} times are too many. Ask for fewer.")
        return self.run(self.ground, self.rings, self.person, self.draws, times_s).walkers


def simulate(
    landscape: Landscape | None,
    start_m: ArrayLike,
    category: str,
    terrain: str,
    *,
    hours: float,
    count: int = 20_000,
    seed: int = 0,
    elevation: Raster | None = None,
    heading_deg: float | None = None,
    table: CategoryTable | None = None,
    progress: Progress = unwatched,
) -> Simulation:
    """Walk `count` people from the start until they stop, recording their first `hours`.

    `heading_deg` is the compass bearing on which the person was seen to leave, if anyone saw.
    """
    time_s = _recording_times_s(hours, count)
    start = np.array(start_m, dtype=np.float64)
    its_rings, draws = rings(category, terrain, table), first_draws(count, seed)
    ground = survey(landscape, start, elevation)
    person = local_person(ground, start, category, terrain, table or default_table())
    if heading_deg is not None:
        person = person._replace(heading=float(np.radians(90 - heading_deg)))
    return Simulation.run(ground, its_rings, person, draws, time_s, progress)


def local_person(ground: Ground, start_m: Floats, category: str, terrain: str, table: CategoryTable) -> Person:
    """The fitted person, with the pull of each kind of place adapted to this map by a small trial run."""
    its_rings, terrain = rings(category, terrain, table), table.terrain(terrain)
    behaviour = table.category(category).behaviour
    person = person_for(start_m, behaviour, terrain, its_rings, shipped_fits()[fit_name(behaviour, terrain)])
    pilot = Simulation.run(ground, its_rings, person, first_draws(_PILOT_WALKERS, 0), np.zeros(0))
    percentages = BEHAVIOURS[behaviour].places_in(terrain)
    return person._replace(place_weights=balance(pilot.ends.at_hand, percentages, person.place_weights, _LOCAL_FACTOR))


def branch(
    simulation: Simulation, weights: Floats, time_s: float, *, count: int, seed: int, hours: float | None = None
) -> tuple[Simulation, Ints]:
    """Draw `count` equally likely walkers from weighted ones, and return them with the parent of each.

    A child has its parent's track up to `time_s` and one of its own from then on, so `weights` should rest on
    evidence up to that time only. `hours` lengthens the record.
    """
    if not np.sum(weights) > 0:
        raise InputError("No walker fits the evidence. Simulate again from the latest place where the person was seen.")
    times_s = _recording_times_s(simulation.walkers.time_s[-1] / 3600 if hours is None else hours, count)
    old = simulation.draws
    earlier = np.flatnonzero(old.from_s <= max(time_s, 0))
    # The generation is part of the seed, so that branching twice with one seed does not repeat the first draws.
    rng = np.random.default_rng([seed, len(earlier)])
    parents = systematic(weights, count, rng.random())
    new = _draws(rng, count, time_s)
    draws = Draws(
        np.append(old.from_s[earlier], new.from_s),
        np.vstack([old.seeds[np.ix_(earlier, parents)], new.seeds]),
        np.vstack([old.luck[np.ix_(earlier, parents)], new.luck]),
    )
    return Simulation.run(simulation.ground, simulation.rings, simulation.person, draws, times_s), parents


def warm_up() -> None:
    """Compile the kernels, which takes some seconds the first time on a machine."""
    simulate(generate_town(0, size_m=1000), (0, 0), GENERIC_CATEGORY, "urban", hours=0, count=1)


def person_for(start_m: Floats, behaviour: str, terrain: str, its_rings: Rings, fit: Fit) -> Person:
    habits = BEHAVIOURS[behaviour]
    strategies = np.multiply(habits.strategies, _IN_TOWN if terrain == "urban" else 1)
    reach_m = np.minimum(its_rings.quantile(np.linspace(0, 0.9999, 2049)), FARTHEST_M)
    reach_m = np.sort(reach_m * np.interp(reach_m, its_rings.quantiles_m, fit.stretch))
    weights = np.array(fit.place_weights, dtype=np.float64)
    return Person(start_m, np.nan, float(habits.speed_mps), float(habits.offset_m), strategies, weights, reach_m)


def first_draws(count: int, seed: int) -> Draws:
    if seed < 0:
        raise InputError(f"The seed is a whole number from 0 up, not {seed}.")
    return _draws(np.random.default_rng(seed), count, 0.0)


def _draws(rng: np.random.Generator, count: int, from_s: float) -> Draws:
    # One walker falls in each equal slice of the distances, which takes the noise out of the rings' shares.
    luck = (rng.permutation(count) + rng.random(count)) / count
    return Draws(
        np.array([from_s], dtype=np.float64), rng.integers(2**64, size=(1, count), dtype=np.uint64), luck[None]
    )


def _recording_times_s(hours: float, count: int) -> Floats:
    if not 0 <= hours <= MAX_HOURS:
        raise InputError(f"The time since the person was last seen must be 0 to {MAX_HOURS} hours, not {hours:g}.")
    if not 1 <= count <= MAX_WALKERS:
        raise InputError(f"The number of walkers must be 1 to {MAX_WALKERS:,}, not {count:,}.")
    minutes, samples = int(np.ceil(hours * 60)), MAX_POSITIONS // count
    return np.linspace(0, hours * 3600, min(minutes + 1, samples))
