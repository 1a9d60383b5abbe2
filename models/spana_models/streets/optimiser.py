"""The default planner: annealing runs on two threads, then a polish that brings the finds forward."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from spana_models.progress import Progress, unwatched
from spana_models.streets.annealing import UNCOUNTED, Chain, Scales, anneal, hasten, retime
from spana_models.streets.field import Field, Walk
from spana_models.streets.moves import Routes, draft_capacity, new_draft, new_neighbours
from spana_models.streets.patrol import Patrol, best_rate_greedy
from spana_models.streets.sightings import new_tally

_RUNS = 2
_TURN_BACK_M = {"car": 60.0, "bike": 15.0}
_TURN_BACK_ON_FOOT_M = 3.0
_POLISH_ROUNDS = 4
_MARGIN = 0.6
_USUAL_RANGE_M = 8000.0


@dataclass(frozen=True)
class Schedule:
    """From the first round to the last: the temperature, and how far a route may stray from its range, in metres."""

    heat_m: tuple[float, float] = (170.0, 8.0)
    give_m: tuple[float, float] = (800.0, 100.0)
    rounds: int = 40
    work: float = 8e8
    polish: float = 0.08
    cull_from: float = 0.9
    meet_from: float = 0.35


SCHEDULE = Schedule()


class _Run:
    """One chain of routes with the working space that its thread needs."""

    def __init__(self, field: Field, first: Patrol, seed: int) -> None:
        self._field = field
        rate = first.found / first.used_m.sum()
        self._scales = Scales(rate, _TURN_BACK_M.get(field.problem.network.profile, _TURN_BACK_ON_FOOT_M))
        self._random, self.price = np.array([seed], np.int64), np.full(len(first.paths), 0.5 * rate)
        self._capacity = 3 * max(map(len, first.paths)) + 2000
        self._near, self._draft = new_neighbours(field.graph.steps), new_draft(draft_capacity(self._capacity))
        self.load(first.paths)

    def load(self, paths: list[Walk]) -> None:
        field = self._field
        step, node = np.zeros((2, 2 * len(paths), self._capacity), np.int32)
        count, place = np.zeros(len(step), np.int64), np.zeros(field.graph.node_count, np.int32)
        routes = Routes(step, np.full_like(step, UNCOUNTED), node, np.zeros(step.shape), count, place)
        count[: len(paths)], node[: len(paths), 0] = list(map(len, paths)), field.fleet.start
        self._chain = Chain(routes, new_tally(field.sightings), self.price, self._random, np.zeros(1, np.int64))
        for route, path in enumerate(paths):
            step[route, : len(path)] = path
            retime(field.graph.steps, field.sightings, field.fleet, self._chain, route)

    @property
    def paths(self) -> list[Walk]:
        routes = self._chain.routes
        return [row[:count].tolist() for row, count in zip(routes.step, routes.count[: len(self.price)], strict=False)]

    def meet(self, rival: _Run) -> None:
        """Keep a copy of the rival's routes to borrow from."""
        ours, theirs, count = self._chain.routes, rival._chain.routes, len(self.price)
        for mine, other in ((ours.step, theirs.step), (ours.node, theirs.node), (ours.count, theirs.count)):
            mine[count:] = other[:count]

    def value(self) -> float:
        """The probability seen, corrected for what the routes have borrowed from their range or left of it."""
        routes, field = self._chain.routes, self._field
        over_m = routes.along_m[np.arange(len(routes.count)), routes.count][: len(self.price)] - field.fleet.range_m
        return float(field.sightings.weight[self._chain.tally.views > 0].sum() - over_m @ self.price)

    def search(self, heat_m: float, give_m: float, work: float) -> float:
        """Anneal. Those who return aim a little short, since their excess cannot simply be cut off the end."""
        field = self._field
        fleet = field.fleet._replace(range_m=field.fleet.range_m - _MARGIN * give_m * field.fleet.returns)
        state = self._scales, self._chain, self._near, self._draft
        anneal(field.graph.steps, field.sightings, fleet, *state, heat_m, give_m, int(work))
        return self.value()

    def polish(self, work: float) -> float:
        field = self._field
        arguments = field.graph.steps, field.sightings, field.fleet, self._scales, self._chain, self._near, self._draft
        return hasten(*arguments, np.zeros(len(field.sightings.weight)), int(work))


def optimise(
    field: Field,
    effort: float,
    seed: int,
    progress: Progress = unwatched,
    first: Patrol | None = None,
    schedule: Schedule = SCHEDULE,
) -> list[Walk]:
    """Improve on the `first` routes, which are best-rate greedy's unless given."""
    first = first or best_rate_greedy(field)
    if not (first.found > 0 and first.used_m.any()):
        return first.paths
    runs = [_Run(field, first, each) for each in np.random.default_rng(seed).integers(2**62, size=_RUNS)]
    work, rounds = schedule.work * effort, schedule.rounds + _POLISH_ROUNDS
    shortness = min(float(field.fleet.range_m.min()) / _USUAL_RANGE_M, 1.0)
    heats_m = np.geomspace(*schedule.heat_m, schedule.rounds) * shortness**0.25
    gives_m = np.geomspace(*schedule.give_m, schedule.rounds) * shortness
    with ThreadPoolExecutor(_RUNS) as threads:
        for done, (heat_m, give_m) in enumerate(zip(heats_m, gives_m, strict=True)):
            progress(done / rounds, "Improving the routes")
            search = partial(_Run.search, heat_m=heat_m, give_m=give_m, work=work / schedule.rounds)
            values = list(threads.map(search, runs))
            if done >= schedule.meet_from * schedule.rounds:
                runs[0].meet(runs[1])
                runs[1].meet(runs[0])
            if schedule.cull_from * schedule.rounds <= done < schedule.rounds - 1:
                best, worst = runs[int(np.argmax(values))], runs[int(np.argmin(values))]
                worst.price[:] = best.price
                worst.load(best.paths)

        for run in runs:
            run.load(best_rate_greedy(field, run.paths).paths)
        for done in range(schedule.rounds, rounds):
            progress(done / rounds, "Bringing the finds forward")
            values = list(threads.map(partial(_Run.polish, work=work * schedule.polish / _POLISH_ROUNDS), runs))
    best_patrol = best_rate_greedy(field, runs[int(np.argmax(values))].paths)
    return (best_patrol if best_patrol.found >= first.found * (1 - 1e-9) else first).paths
