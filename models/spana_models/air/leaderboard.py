"""Keeps the best of the plans that a planner puts forward."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from spana_models.air.assembly import Searches, assemble
from spana_models.air.fleet import Fleet
from spana_models.air.patterns import complete
from spana_models.air.plan import AirPlan
from spana_models.air.problem import FULL_COVERAGE

POS_FIRST = 50.0
"""Within a range, a miss costs this many durations of the search, so that POS comes first and earliness second."""


def search_time_s(plan: AirPlan) -> float:
    """The time by which a plan has found nearly all that it will."""
    return float(plan.curve.time_s[np.searchsorted(plan.curve.pos, 0.995 * plan.curve.pos[-1])])


def _times_s(fleet: Fleet, plan: AirPlan) -> tuple[float, float]:
    """The mean time of finding and the duration. Like drones with no endurance are judged by distance alone."""
    drones = fleet.problem.drones
    speed_m_s = drones[0].speed_m_s
    if (
        fleet.problem.wind.speed_m_s
        or fleet.turns > 1
        or any(drone.endurance_s or drone.speed_m_s != speed_m_s for drone in drones)
    ):
        return plan.mean_time_to_detection_s, plan.duration_s
    return plan.mean_distance_to_detection_m / speed_m_s, max(each.length_m for each in plan.sorties) / speed_m_s


class Leaderboard:
    def __init__(self, fleet: Fleet, planner: str, on_improved: Callable[[AirPlan], None] | None) -> None:
        self.fleet = fleet
        self.best: AirPlan | None = None
        self.searches: Searches = []
        self.planner, self._on_improved = planner, on_improved
        self._least_s, self._miss_s = math.inf, 0.0

    def extend(self, sequel: Leaderboard) -> None:
        """Add the best sorties of a sequel after the best so far."""
        slots = [
            replace(slot, problem=self.fleet.problem, turn=self.fleet.turns + slot.turn) for slot in sequel.fleet.slots
        ]
        self.fleet, self._least_s = replace(self.fleet, slots=self.fleet.slots + slots), math.inf
        self.submit(self.searches + sequel.searches)

    def submit(self, searches: Searches) -> tuple[float, Searches]:
        """Fit searches to their budgets, complete them and score them. Returns their cost, and them as scored."""
        fleet = self.fleet
        searches = complete(fleet, [slot.fitted(each) for slot, each in zip(fleet.slots, searches, strict=True)])
        plan = assemble(fleet, searches, self.planner)
        if plan is None:
            return math.inf, searches
        finding_s, lasting_s = _times_s(fleet, plan)
        # With no limit, a miss costs flying the search over again.
        self._miss_s = 2 * lasting_s if fleet.unlimited else self._miss_s or POS_FIRST * search_time_s(plan)
        cost_s = plan.pos * finding_s + (fleet.poa - plan.pos) * self._miss_s
        if fleet.unlimited and plan.pos < FULL_COVERAGE * fleet.poa:
            cost_s *= POS_FIRST
        if cost_s < self._least_s:
            self.best, self.searches, self._least_s = plan, searches, cost_s
            if self._on_improved:
                self._on_improved(plan)
        return cost_s, searches
