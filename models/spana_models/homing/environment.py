"""The thesis's belief MDP as a Gymnasium environment. Gymnasium comes with the `train` extra."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

from spana_models.arrays import Floats
from spana_models.homing.filters import Belief, PointMassFilter
from spana_models.homing.mdp import ACTIONS, AREA, Search, StopRule, is_isolated


def _uniform_point_masses(rng: np.random.Generator) -> Belief:
    return PointMassFilter(AREA)


class HomingEnv(gymnasium.Env[Floats, int]):
    """Find a phone in 30 by 30 cells of 10 m.

    The observation has two planes, south row first: the person's probability per cell, and a 1 in the drone's cell.
    An action costs 1, or 2 if it would leave the grid, and earns 1 back while the person is isolated. An episode
    terminates by the thesis's Kullback-Leibler rule, and is truncated after as many steps as there are cells.
    """

    search: Search

    def __init__(
        self, new_belief: Callable[[np.random.Generator], Belief] = _uniform_point_masses, *, stop_rule: bool = True
    ) -> None:
        """`new_belief` makes each episode's filter over `AREA`. The person is drawn from its prior."""
        self.observation_space = gymnasium.spaces.Box(0, 1, (2, *AREA.shape), np.float32)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))  # type: ignore[assignment]
        self._new_belief, self._may_stop = new_belief, stop_rule

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self.search = Search.at_random(self._new_belief(self.np_random), self.np_random)
        self._stop_rule = StopRule(self.search.belief.cell_probabilities())
        self._steps = 0
        return self._observe(self._stop_rule.probabilities), {}

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        before = self.search.cell
        rss_dbm = self.search.step(action)
        self._steps += 1
        probabilities = self.search.belief.cell_probabilities()
        blocked = action != ACTIONS.index("hover") and self.search.cell == before
        reward = (-2.0 if blocked else -1.0) + is_isolated(probabilities)
        terminated = self._may_stop and self._stop_rule.is_met_by(probabilities)
        return self._observe(probabilities), reward, terminated, self._steps >= AREA.size, {"rss_dbm": rss_dbm}

    def _observe(self, probabilities: Floats) -> Floats:
        planes = np.zeros((2, *AREA.shape), np.float32)
        planes[0] = np.minimum(probabilities, 1)
        col, row = self.search.cell
        planes[1, row, col] = 1
        return planes
