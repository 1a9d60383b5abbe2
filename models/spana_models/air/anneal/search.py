"""The annealer's schedule: a race between several starts, then further coolings of the best."""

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

_WORK = 4e7
"""Tiles visited at effort 1, by all threads together, on a search of up to `_ORDINARY_RADII` sensor radii."""

_ORDINARY_RADII = 600
_RACER_WORK_PER_RADIUS = 12_500
_MIN_ROUND_WORK = 250_000
_COVER_ALL = 2.7
"""The horizon at which a search with no limit just about reaches the promised coverage."""


@dataclass(frozen=True)
class _Stage:
    """A cooling of the best `keep` candidates of the stage before, or of the leader on each thread if that is 1."""

    doing: str
    keep: int
    share: float
    start: Heat
    end: Heat


def _tight_stages(racers: int, horizon: float, last_horizon: float, *, divides: bool) -> list[_Stage]:
    """Gentle heat, which mends the patterns and keeps their lanes."""
    cool, racing = Heat(0.012, 0.04, horizon, 8, 1.75), 0.3 if divides else 0.55
    return [
        _Stage("Trying several patterns", racers, racing, Heat(0.15, 0.04, horizon, 30, 2.25), cool),
        _Stage("Improving the best", THREADS, 0.85 - racing, Heat(0.08, 0.04, horizon, 20, 2.0), cool),
        _Stage("Polishing", 1, 0.15, cool, Heat(0.002, 0.04, last_horizon, 3, 1.0)),
    ]


def _loose_stages(racers: int, last_horizon: float) -> list[_Stage]:
    """Heat that finds a new order, then ever finer tiles, which show the slivers between lanes. It takes more work.

    The horizon begins near, so that a route's start settles first and its end last.
    """
    hot, cool = Heat(0.4, 0.04, 0.3, 30, 2.25), Heat(0.005, 0.015, _COVER_ALL, 8, 1.75)
    fine, finer = Heat(0.002, 0.008, _COVER_ALL, 5, 1.25), Heat(0.0005, 0.008, last_horizon, 3, 1.0)
    finest = replace(finer, temperature=0.0002, tile_radii=0.5)
    return [
        _Stage("Trying several patterns", racers, 0.75, hot, cool),
        _Stage("Improving the best", 2 * THREADS, 0.28, Heat(0.008, 0.01, _COVER_ALL, 8, 1.5), fine),
        _Stage("Polishing", 1, 0.14, replace(fine, temperature=0.005), finer),
        _Stage("Polishing", 1, 0.23, replace(finer, temperature=0.001, tile_radii=0.75), finest),
    ]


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
    work = effort * _WORK * float(np.clip(radii / 150, 0.1, 1) * np.clip(radii / _ORDINARY_RADII, 1, 20) ** 0.45)
    racers = work / 2 / (_RACER_WORK_PER_RADIUS * radii)

    # When all can be covered, only the order matters; but finding a new order takes work that large searches lack.
    ample = fleet.unlimited or board.best.pos > 0.97 * fleet.poa
    loose = ample and racers > 2 and all(slot.sensor.pass_pod == 1 for slot in fleet.slots)
    horizon, last_horizon = (_COVER_ALL if covers else POS_FIRST for covers in (ample, fleet.unlimited))
    ranked = [_ranked(annealer, family, horizon, rng) for family in families(annealer, first, rng)]
    for family in ranked:
        board.submit(family[0].searches)
    field = _field(fleet, ranked, THREADS * int(np.clip(racers / THREADS, 2 if effort >= 0.5 else 1, 12)), loose)
    stages = (
        _loose_stages(len(field), last_horizon)
        if loose
        else _tight_stages(len(field), horizon, last_horizon, divides=_divides(fleet))
    )
    with ThreadPoolExecutor(THREADS) as pool:
        race = _Race(board, annealer, pool, rng, progress, work, sum(stage.share for stage in stages))
        for stage in stages:
            field = race.cool([race.leader] * THREADS if stage.keep == 1 else field[: stage.keep], stage)


def _divides(fleet: Fleet) -> bool:
    """Whether there are routes enough for the threads to share the winner between them."""
    return len(fleet.slots) >= 2 * THREADS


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
    shares: float
    done: float = 0.0
    finishers: list[tuple[float, Candidate]] = dataclasses.field(default_factory=list)

    @property
    def leader(self) -> Candidate:
        return min(self.finishers, key=itemgetter(0))[1]

    def cool(self, field: list[Candidate], stage: _Stage) -> list[Candidate]:
        """Spend a stage's share of the work on cooling the candidates, and return them best first."""
        shared = _divides(self.board.fleet) and self.done > 0
        field = field[:1] if shared else field
        work = stage.share * self.work / (THREADS if shared else len(field))
        rounds = int(np.clip(work / max(_MIN_ROUND_WORK, 60 * self.annealer.tile_count), 4, 60))
        step_round, scored = self._share_round if shared else self._race_round, []
        # Cooling a few at a time puts good plans on the screen sooner.
        for first in range(0, len(field), THREADS):
            group = field[first : first + THREADS]
            for step in np.linspace(0, 1, rounds):
                heat = Heat(*np.power(astuple(stage.start), 1 - step) * np.power(astuple(stage.end), step))
                group = step_round(group, heat, int(work / rounds))
                self.done += stage.share * len(group) / len(field) / rounds
                self.progress(min(self.done / self.shares, 0.99), stage.doing)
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
