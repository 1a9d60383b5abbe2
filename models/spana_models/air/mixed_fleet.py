"""Plans a fleet in which some drones listen for the phone and others look.

The receivers go first, on the people whose phones transmit. The cameras then get all that is left: the people whose
phones are silent, and those whom the receivers miss.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from spana_models.air.assembly import assemble, schedule
from spana_models.air.fleet import Fleet, muster
from spana_models.air.leaderboard import Leaderboard
from spana_models.air.plan import AirPlan
from spana_models.air.problem import AirProblem, NothingToSearchError
from spana_models.air.scoring import score_tracks
from spana_models.arrays import Floats
from spana_models.grid import Raster
from spana_models.progress import Progress

Fill = Callable[[Leaderboard, float, Progress], None]
"""Runs a planner on a leaderboard, with a share of the effort."""


def plan_by_sensor(
    problem: AirProblem,
    silent: Raster,
    planner: str,
    fill: Fill,
    progress: Progress,
    on_improved: Callable[[AirPlan], None] | None,
) -> AirPlan | None:
    joint = _JointPlan(muster(problem), planner, fill, progress, on_improved)
    transmitting = Raster(silent.grid, np.maximum(problem.probability.values - silent.values, 0))
    unheard = joint.add(transmitting, listens=True)
    joint.add(Raster(silent.grid, silent.values + unheard.values), listens=False)
    return joint.plan


@dataclass
class _JointPlan:
    """`searches` are by turn and drone."""

    whole: Fleet
    planner: str
    fill: Fill
    progress: Progress
    on_improved: Callable[[AirPlan], None] | None
    searches: dict[tuple[int, int], Floats] = field(default_factory=dict)
    plan: AirPlan | None = None

    def add(self, probability: Raster, *, listens: bool) -> Raster:
        """Plan the drones of one kind, and return the probability that they leave."""
        own = [slot for slot in self.whole.slots if slot.turn == 0 and slot.drone.listens == listens]
        if not own:
            return probability

        def improved(_: AirPlan) -> None:
            found = zip(board.fleet.slots, board.searches, strict=True)
            self._publish({(slot.turn, own[slot.index].index): search_m for slot, search_m in found})

        with suppress(NothingToSearchError):
            drones = tuple(slot.drone for slot in own)
            part = replace(self.whole.problem, probability=probability, drones=drones, silent=None)
            first = [replace(slot, problem=part, index=index) for index, slot in enumerate(own)]
            board = Leaderboard(muster(part, first), self.planner, improved)
            self.fill(board, 0.6, lambda share, doing: self.progress((share + (not listens)) / 2, doing))
            if board.best:
                return score_tracks(probability, [each.track for each in schedule(board.fleet, board.searches)]).missed
        return probability

    def _publish(self, searches: dict[tuple[int, int], Floats]) -> None:
        first = self.whole.slots[: len(self.whole.problem.drones)]
        self.searches = {(0, slot.index): slot.start_m[None] for slot in first} | self.searches | searches
        order = sorted(self.searches)
        fleet = replace(self.whole, slots=[replace(first[index], turn=turn) for turn, index in order])
        self.plan = assemble(fleet, [self.searches[key] for key in order], self.planner)
        if self.plan and self.on_improved:
            self.on_improved(self.plan)
