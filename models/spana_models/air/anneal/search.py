"""The annealer's schedule: a race between several starts, then a second cooling and a polish of the winner."""

import dataclasses
from collections.abc import Iterable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import astuple, dataclass, replace
from itertools import cycle, islice, repeat
from operator import itemgetter

import numpy as np

from spana_models.air import paths, patterns
from spana_models.air.anneal.rounds import Annealer, Candidate, Heat
from spana_models.air.anneal.starts import families
from spana_models.air.assembly import Searches
from spana_models.air.fleet import Fleet
from spana_models.air.leaderboard import POS_FIRST, Leaderboard, search_time_s
from spana_models.arrays import Bools
from spana_models.progress import Progress

THREADS = 2
"""Fixed, so that the plan does not depend on the machine."""

_WORK = 7e7
"""Tiles visited at effort 1, by all threads together, on a search of up to `_ORDINARY_RADII` sensor radii."""

_ORDINARY_RADII = 600
_RACER_WORK_PER_RADIUS = 22_000
_COVER_ALL = 2.7
"""The horizon at which a search with no limit just about reaches the promised coverage."""


_MIN_ROUND_WORK = 250_000


@dataclass(frozen=True)
class _Schedule:
    """The race runs from `hot` to `cool`, the second cooling from `warm` to `cool`, and the polish on to `cold`."""

    hot: Heat
    warm: Heat
    cool: Heat
    cold: Heat

    @classmethod
    def choose(cls, *, loose: bool, horizon: float, last_horizon: float) -> "_Schedule":
        """A `loose` schedule begins with a near horizon, so that a route's start settles first and its end last."""
        fee = 0.015 if loose else 0.04
        return cls(
            hot=Heat(0.4 if loose else 0.15, 0.04, 0.3 if loose else horizon, slack_radii=30, tile_radii=2.25),
            warm=Heat(0.12 if loose else 0.08, 0.04, 1.0 if loose else horizon, slack_radii=20, tile_radii=2.0),
            cool=Heat(0.005 if loose else 0.012, fee, horizon, slack_radii=8, tile_radii=1.75),
            cold=Heat(0.001 if loose else 0.002, fee, last_horizon, slack_radii=3, tile_radii=1.0),
        )


def search(board: Leaderboard, effort: float, seed: int, progress: Progress) -> None:
    fleet, rng = board.fleet, np.random.default_rng(seed)
    progress(0.0, "Laying out patterns")
    _, first = board.submit(patterns.share_out(fleet, patterns.lawn_mower_path(fleet, 0.0)))
    annealer = Annealer(fleet)
    if board.best is None:
        _, first = board.submit(annealer.grown(rng, np.minimum([slot.reach_m for slot in fleet.slots], 1e5)))
    if board.best is None:
        return
    annealer.learn_scale(board.best.mean_time_to_detection_s, search_time_s(board.best))
    radii = 1 + sum(paths.length_m(each) / slot.sensor.radius_m for slot, each in zip(fleet.slots, first, strict=True))
    work = effort * _WORK * float(np.clip(radii / 150, 0.1, 1) * np.clip(radii / _ORDINARY_RADII, 1, 20) ** 0.35)
    racers = work / 2 / (_RACER_WORK_PER_RADIUS * radii)

    # When all can be covered, only the order matters; but finding a new order takes work that large searches lack.
    ample = fleet.unlimited or board.best.pos > 0.97 * fleet.poa
    loose = ample and racers > 2 and all(slot.sensor.pass_pod == 1 for slot in fleet.slots)
    schedule = _Schedule.choose(
        loose=loose,
        horizon=_COVER_ALL if ample else POS_FIRST,
        last_horizon=_COVER_ALL if fleet.unlimited else POS_FIRST,
    )
    ranked = [_ranked(annealer, family, schedule.cool.horizon, rng) for family in families(annealer, first, rng)]
    for family in ranked:
        board.submit(family[0].searches)
    field = _field(fleet, ranked, THREADS * int(np.clip(racers / THREADS, 2 if effort >= 0.5 else 1, 12)), loose)

    with ThreadPoolExecutor(THREADS) as pool:
        race = _Race(board, annealer, pool, rng, progress, work)
        share = 0.3 if race.divides else 0.55
        field = race.cool(field, schedule.hot, schedule.cool, share, "Trying several patterns")
        race.cool(field[:THREADS], schedule.warm, schedule.cool, 0.85 - share, "Improving the best")
        race.cool([race.leader] * THREADS, schedule.cool, schedule.cold, 0.15, "Polishing")


def _ranked(
    annealer: Annealer, family: Iterable[Searches], horizon: float, rng: np.random.Generator
) -> list[Candidate]:
    candidates = [annealer.appraised(searches, rng) for searches in family]
    return sorted(candidates, key=lambda candidate: annealer.cost_s(candidate, horizon))


def _field(fleet: Fleet, ranked: list[list[Candidate]], count: int, loose: bool) -> list[Candidate]:
    """The best starts of each family in turn. Greedy routes give a better order, and lanes less overlap."""
    lanes, spirals, grown = map(cycle, ranked)
    turns = (grown, grown, spirals, grown, lanes, grown) if loose else (lanes, spirals, lanes, lanes, grown, lanes)
    chosen = map(next, islice(cycle(turns), count))
    return [replace(candidate, searches=patterns.complete(fleet, candidate.searches)) for candidate in chosen]


@dataclass
class _Race:
    board: Leaderboard
    annealer: Annealer
    pool: Executor
    rng: np.random.Generator
    progress: Progress
    work: float
    done: float = 0.0
    finishers: list[tuple[float, Candidate]] = dataclasses.field(default_factory=list)

    @property
    def leader(self) -> Candidate:
        return min(self.finishers, key=itemgetter(0))[1]

    @property
    def divides(self) -> bool:
        """Whether there are routes enough for the threads to share the winner between them."""
        return len(self.board.fleet.slots) >= 2 * THREADS

    def cool(self, field: list[Candidate], start: Heat, end: Heat, share: float, doing: str) -> list[Candidate]:
        """Spend a share of the work on cooling the candidates, and return them best first."""
        shared = self.divides and self.done > 0
        field = field[:1] if shared else field
        work = share * self.work / (THREADS if shared else len(field))
        rounds = int(np.clip(work / max(_MIN_ROUND_WORK, 60 * self.annealer.tile_count), 4, 60))
        step_round, scored = self._share_round if shared else self._race_round, []
        # Cooling a few at a time puts good plans on the screen sooner.
        for first in range(0, len(field), THREADS):
            group = field[first : first + THREADS]
            for step in np.linspace(0, 1, rounds):
                heat = Heat(*np.power(astuple(start), 1 - step) * np.power(astuple(end), step))
                group = step_round(group, heat, int(work / rounds))
                self.done += share * len(group) / len(field) / rounds
                self.progress(min(self.done, 0.99), doing)
            scored += [(self.board.submit(candidate.searches)[0], candidate) for candidate in group]
        self.finishers += scored
        return [candidate for _, candidate in sorted(scored, key=itemgetter(0))]

    def _run(self, group: list[Candidate], heat: Heat, work: int, free: Bools) -> list[Candidate]:
        rngs = self.rng.spawn(THREADS)
        return list(self.pool.map(self.annealer.round, group, repeat(heat), repeat(work), rngs, free))

    def _race_round(self, group: list[Candidate], heat: Heat, work: int) -> list[Candidate]:
        return self._run(group, heat, work, np.ones((THREADS, len(self.board.fleet.slots)), bool))

    def _share_round(self, group: list[Candidate], heat: Heat, work: int) -> list[Candidate]:
        """Deal the routes out to the threads. If two take the same ground, one lets go of it in the next round."""
        thread_of = self.rng.permutation(len(self.board.fleet.slots)) % THREADS
        results = self._run(group * THREADS, heat, work, thread_of == np.arange(THREADS)[:, None])
        searches = [results[thread].searches[number] for number, thread in enumerate(thread_of)]
        return [replace(results[0], searches=searches, prices=np.choose(thread_of, [each.prices for each in results]))]
