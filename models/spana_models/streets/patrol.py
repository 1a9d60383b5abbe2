"""Routes that grow from their starts, and the two greedy planners that grow them."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from spana_models.arrays import Bools, Ints
from spana_models.jit import kernel_with
from spana_models.progress import Progress, unwatched
from spana_models.streets.field import Field, Fleet, Walk
from spana_models.streets.graph import Steps
from spana_models.streets.sightings import HOT, INLINED, Sightings, Tally, new_tally, rows_seen
from spana_models.streets.trees import Tree, count_step, grow_tree, may_take, new_tree, path_to, weigh_tree

_NEAR_NODES = 2500
_PACING_PASSES = 12
_LAST_RANGE_M = 300.0
_SHORT_LEG_M = 100.0
"""Added to a leg's length when legs are compared, so that a few metres of good street do not beat a good long run."""


class Patrol:
    """Searchers on their way. Whoever is earliest moves next, and nobody is seen twice."""

    def __init__(self, field: Field) -> None:
        self.field, self.steps, self.fleet = field, field.graph.steps, field.fleet
        self.tally, self.tree = new_tally(field.sightings), new_tree(self.steps)
        self.paths: list[Walk] = [[] for _ in self.fleet.start]
        self.node: list[int] = self.fleet.start.tolist()
        self.used_m = np.zeros(len(self.paths))
        self.found = 0.0
        self._active = set(range(len(self.paths)))
        self._street = np.zeros(field.graph.node_count, np.int32)

    @property
    def state(self) -> tuple[Steps, Sightings, Fleet, Tally]:
        """The arguments that the kernels begin with."""
        return self.steps, self.field.sightings, self.fleet, self.tally

    def turns(self, progress: Progress = unwatched) -> Iterator[int]:
        """Yield the searcher who is to move, until all have been sent home."""
        while self._active:
            progress(min(1.0, self.used_m.sum() / self.fleet.range_m.sum()), "Choosing streets")
            yield min(self._active, key=lambda searcher: self.used_m[searcher] / self.fleet.speed_m_s[searcher])

    def streets_ahead(self, searcher: int) -> list[Walk]:
        """The ways to the next junction, each cut short where the range requires."""
        node, streets = self.node[searcher], []
        for step in range(self.steps.first[node], self.steps.first[node + 1]):
            at_junction, used_m = self.field.graph.at_junction, self.used_m[searcher]
            if count := follow_street(self.steps, self.fleet, at_junction, searcher, step, used_m, self._street):
                streets.append(self._street[:count].tolist())
        # Back at the start, the last of the range may allow only a stub, which could be paced thousands of times.
        nearly_spent = self.fleet.range_m[searcher] - self.used_m[searcher] < _LAST_RANGE_M
        if nearly_spent and all(passes_along(*self.state, searcher, street[0]) > _PACING_PASSES for street in streets):
            return []
        return streets

    def move(self, searcher: int, path: Walk) -> float:
        """Go along `path` as far as the range allows. Returns the probability newly seen."""
        taken, self.used_m[searcher], gain = _go(*self.state, searcher, np.array(path, np.int32), self.used_m[searcher])
        if taken:
            self.paths[searcher] += path[:taken]
            self.node[searcher] = int(self.steps.head[path[taken - 1]])
        self.found += gain
        return gain

    def finish(self, searcher: int) -> None:
        """End a route, by the shortest way back if the searcher returns."""
        self._active.remove(searcher)
        steps, home_m = self.steps, self.fleet.home_m[searcher]
        while self.fleet.returns[searcher] and home_m[node := self.node[searcher]] > 0:
            onward = np.arange(steps.first[node], steps.first[node + 1])
            step = int(onward[np.argmin(steps.length_m[onward] + home_m[steps.head[onward]])])
            self.found += count_step(*self.state, searcher, step, self.used_m[searcher], 1)
            self.paths[searcher].append(step)
            self.node[searcher] = int(steps.head[step])
            self.used_m[searcher] += steps.length_m[step]

    def best_leg(self, searcher: int) -> Walk:
        """The shortest path to whichever node gives most new probability per metre; empty if there is none."""
        most = _NEAR_NODES
        while True:
            count = grow_tree(self.steps, self.tree, self.node[searcher], most)
            weigh_tree(*self.state, self.tree, count, searcher, self.used_m[searcher])
            best = _best_rate(self.tree, count)
            if (
                best
                or count < most
                or self.tree.away_m[count - 1] > self.fleet.range_m[searcher] - self.used_m[searcher]
            ):
                return path_to(self.tree, best)
            most *= 4


@kernel_with(**INLINED)
def passes_along(steps: Steps, sightings: Sightings, fleet: Fleet, tally: Tally, searcher: int, step: int) -> int:
    return int(tally.passes[rows_seen(sightings, fleet.layer[searcher], steps.lane[step] >> 1, 0).start])


@kernel_with(**INLINED)
def follow_street(
    steps: Steps, fleet: Fleet, at_junction: Bools, searcher: int, step: int, used_m: float, street: Ints
) -> int:
    """Write the steps from `step` to the next junction into `street`, while in range. Returns their number."""
    count = 0
    while may_take(steps, fleet, searcher, step, used_m):
        street[count], node = step, steps.head[step]
        count, used_m = count + 1, used_m + steps.length_m[step]
        if at_junction[node]:
            break
        step = steps.first[node] + (steps.lane[steps.first[node]] == steps.lane[step] ^ 1)
    return count


@kernel_with(**HOT)
def _go(
    steps: Steps, sightings: Sightings, fleet: Fleet, tally: Tally, searcher: int, path: Ints, used_m: float
) -> tuple[int, float, float]:
    taken, gain = 0, 0.0
    while taken < len(path) and may_take(steps, fleet, searcher, path[taken], used_m):
        gain += count_step(steps, sightings, fleet, tally, searcher, path[taken], used_m, 1)
        used_m += steps.length_m[path[taken]]
        taken += 1
    return taken, used_m, gain


@kernel_with(**HOT)
def _best_rate(tree: Tree, count: int) -> int:
    best, best_rate = 0, 0.0
    for entry in range(1, count):
        own = tree.gain[entry]
        tree.gain[entry] += tree.gain[tree.parent[entry]]
        rate = tree.gain[entry] / (tree.away_m[entry] + _SHORT_LEG_M)
        if own > 0 and rate > best_rate:
            best, best_rate = entry, rate
    return best


def best_rate_greedy(field: Field, begun: list[Walk] | None = None, progress: Progress = unwatched) -> Patrol:
    """Take the best leg again and again, after as much of the `begun` routes as is in range."""
    patrol = Patrol(field)
    for searcher, path in enumerate(begun or []):
        patrol.move(searcher, path)
    for searcher in patrol.turns(progress):
        used_m = patrol.used_m[searcher]
        patrol.move(searcher, patrol.best_leg(searcher))
        if patrol.used_m[searcher] == used_m:
            patrol.finish(searcher)
    return patrol


def next_street_greedy(field: Field, progress: Progress = unwatched) -> Patrol:
    """Kim's baseline: take the street with most people in sight, halving its reward each time it is taken."""
    patrol, nobody_seen = Patrol(field), new_tally(field.sightings)
    visits: Counter[int] = Counter()

    def edge_of(street: Walk) -> int:
        return int(field.graph.pieces.edge[patrol.steps.lane[street[0]] // 2])

    def appeal(searcher: int, street: Walk) -> float:
        """The logarithm of the reward. The tiny constant lets visits decide between empty streets."""
        state, used_m = (*patrol.state[:3], nobody_seen), patrol.used_m[searcher]
        reward = sum(count_step(*state, searcher, step, used_m, 1) for step in street)
        for step in street:
            count_step(*state, searcher, step, used_m, -1)
        return float(np.log2(reward + 1e-12)) - visits[edge_of(street)]

    for searcher in patrol.turns(progress):
        if streets := patrol.streets_ahead(searcher):
            street = streets[int(np.argmax([appeal(searcher, street) for street in streets]))]
            visits[edge_of(street)] += 1
            patrol.move(searcher, street)
        else:
            patrol.finish(searcher)
    return patrol
