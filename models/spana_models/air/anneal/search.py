"""The annealer's schedule: a race between several starts, then a second cooling and a polish of the winner."""

from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import astuple, dataclass, replace

import numpy as np

from spana_models.air import paths, patterns
from spana_models.air.anneal.rounds import Annealer, Candidate, Heat, X
from spana_models.air.anneal.starts import families
from spana_models.air.leaderboard import POS_FIRST, Leaderboard, search_time_s
from spana_models.progress import Progress

THREADS = 2
"""Fixed, so that the plan does not depend on the machine."""

_WORK = 7e7
"""Tiles visited at effort 1, by all threads together, on a search of up to `_ORDINARY_RADII` sensor radii."""

_ORDINARY_RADII = 600
_RACER_WORK_PER_RADIUS = 20_000
_LEG_FEE = 0.05
_COVER_ALL = 2.7
"""The horizon at which a search with no limit just about reaches the promised coverage."""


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
    radii = sum(paths.length_m(each) / slot.sensor.radius_m for slot, each in zip(fleet.slots, first, strict=True))
    work = effort * _WORK * float(np.clip(radii / 150, 0.05, 1) * np.clip(radii / _ORDINARY_RADII, 1, 60) ** 0.4)

    # When all can be covered, only the order matters. That is easiest to change while the leftovers count for little.
    thorough = work > 5 * _RACER_WORK_PER_RADIUS * radii and all(slot.sensor.pass_pod == 1 for slot in fleet.slots)
    ample = fleet.unlimited or board.best.pos > 0.97 * fleet.poa
    last_horizon = _COVER_ALL if fleet.unlimited else POS_FIRST
    mid_horizon = _COVER_ALL if ample else POS_FIRST
    loose = ample and thorough
    hot = Heat(
        X.get("T", 0.25) if loose else X.get("T", 0.15),
        X.get("fee", 0.04),
        X.get("H", 0.85) if loose else mid_horizon,
        slack_radii=30,
        tile_radii=2.5,
    )
    warm = Heat(X.get("warm", 0.07), X.get("fee", 0.04), 1.5 if loose else mid_horizon, slack_radii=20, tile_radii=2.0)
    cool = Heat(0.012, X.get("fee", 0.04), mid_horizon, slack_radii=8, tile_radii=1.75)
    cold = Heat(0.002, X.get("fee", 0.04), last_horizon, slack_radii=3, tile_radii=1.25)

    racers = THREADS * int(np.clip(0.5 * work / (_RACER_WORK_PER_RADIUS * radii) / THREADS, 1 + (effort >= 0.5), 12))
    field = _field(board, annealer, first, racers, loose, rng)
    with ThreadPoolExecutor(THREADS) as pool:
        race = _Race(board, annealer, pool, rng, progress, work)
        share = X.get("race", 0.5) if not race.divides else X.get("race5", 0.3)
        field = race.cool(field, hot, cool, share, "Trying several patterns")
        field = race.cool(field[:THREADS], warm, cool, 0.85 - share, "Improving the best")
        race.cool(field[:1] * THREADS, cool, cold, 0.15, "Polishing")


def _field(board, annealer, first, count, loose, rng):
    """The best starts of each family of patterns in turn."""
    ranked = []
    for family in families(annealer, first, rng):
        candidates = [annealer.appraised(searches, rng) for searches in family]
        ranked.append(sorted(candidates, key=lambda each: annealer.cost_s(each, _COVER_ALL if loose else POS_FIRST)))
    lanes, spirals, grown = ranked
    turns = (grown, grown, spirals, lanes) if loose else (lanes, spirals, lanes, lanes if count < 6 else grown, lanes)
    for family in ranked:
        board.submit(family[0].searches)
    field = []
    for number in range(count):
        family = turns[number % len(turns)]
        family.append(family.pop(0))
        field.append(replace(family[-1], searches=patterns.complete(board.fleet, family[-1].searches)))
    return field


@dataclass
class _Race:
    board: Leaderboard
    annealer: Annealer
    pool: Executor
    rng: np.random.Generator
    progress: Progress
    work: float
    done: float = 0.0

    @property
    def divides(self) -> bool:
        """Whether there are routes enough for the threads to share one candidate between them."""
        return len(self.board.fleet.slots) >= X.get("div", 2 * THREADS)

    def cool(self, field: list[Candidate], start: Heat, end: Heat, share: float, doing: str) -> list[Candidate]:
        """Spend a share of the work on cooling the candidates, and return them best first."""
        shared = self.divides and self.done > 0
        field = field[:1] if shared else field
        work = share * self.work / (THREADS if shared else len(field))
        rounds = int(np.clip(work / max(3e5, 40 * self.annealer.tile_count), 3, 60))
        scored = []
        # Cooling a few at a time puts good plans on the screen sooner.
        for first in range(0, len(field), THREADS):
            group = field[first : first + THREADS]
            for number, step in enumerate(np.linspace(0, 1, rounds), 1):
                heat = Heat(*np.power(astuple(start), 1 - step) * np.power(astuple(end), step))
                group = self._round(group, heat, int(work / rounds), shared)
                self.done += share * len(group) / len(field) / rounds
                self.progress(min(self.done, 0.99), doing)
            scored += [(self.board.submit(candidate.searches)[0], candidate) for candidate in group]
        if X.get("log"):
            print(
                doing,
                [round(c / scored[0][0], 4) for c, _ in scored],
                [round(c.found, 4) for _, c in scored],
                "%.1f" % scored[0][0],
                rounds,
            )
        return [candidate for _, candidate in sorted(scored, key=lambda pair: pair[0])]

    def _round(self, group: list[Candidate], heat: Heat, work: int, shared: bool) -> list[Candidate]:
        count = len(self.board.fleet.slots)
        thread_of = self.rng.permutation(count) % THREADS
        jobs = [
            self.pool.submit(self.annealer.round, candidate, heat, work, rng, (thread_of == thread) | (not shared))
            for thread, (candidate, rng) in enumerate(
                zip(group * THREADS if shared else group, self.rng.spawn(THREADS), strict=True)
            )
        ]
        results = [job.result() for job in jobs]
        if not shared:
            return results
        searches = [results[thread].searches[number] for number, thread in enumerate(thread_of)]
        prices = np.choose(thread_of, [result.prices for result in results])
        return [replace(results[0], searches=searches, prices=prices)]
