"""The thesis's belief MDP (its sections 3.4.1 and 3.4.2), with no dependence on Gymnasium."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from spana_models.arrays import Floats
from spana_models.grid import Grid
from spana_models.homing.channel import NOISE_DB, expected_dbm
from spana_models.homing.filters import Belief

AREA = Grid(west_m=0, south_m=0, cell_m=10, rows=30, cols=30)

Cell = tuple[int, int]
"""Column and row, counted east and north."""

ACTIONS = ("hover", "N", "NE", "E", "SE", "S", "SW", "W", "NW")
MOVES = ((0, 0), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
"""The change in column and row that each action makes."""

Policy = Callable[[Belief, Cell], int]
"""Picks an action from the belief and the drone's cell."""

ISOLATED = 0.95
KL_STEPS = 10
KL_LIMIT = 5e-3


def centre_m(grid: Grid, cell: Cell) -> tuple[float, float]:
    return grid.west_m + (cell[0] + 0.5) * grid.cell_m, grid.south_m + (cell[1] + 0.5) * grid.cell_m


def moved(grid: Grid, cell: Cell, action: int) -> Cell:
    """Where an action leads. One that would leave the grid leaves the drone where it is."""
    col, row = cell[0] + MOVES[action][0], cell[1] + MOVES[action][1]
    return (col, row) if 0 <= col < grid.cols and 0 <= row < grid.rows else cell


@dataclass
class Search:
    """One simulated search: a drone that moves between cell centres, and a person at rest anywhere."""

    belief: Belief
    cell: Cell
    person_m: Floats
    rng: np.random.Generator

    @classmethod
    def at_random(cls, belief: Belief, rng: np.random.Generator) -> Search:
        """Draw the drone's cell uniformly and the person from the belief."""
        grid = belief.grid
        cell = int(rng.integers(grid.cols)), int(rng.integers(grid.rows))
        row, col = divmod(rng.choice(grid.size, p=belief.cell_probabilities().ravel()), grid.cols)
        return cls(belief, cell, centre_m(grid, (col, row)) + rng.uniform(-0.5, 0.5, 2) * grid.cell_m, rng)

    def step(self, action: int) -> float:
        """Move, take one reading and update the belief. Return the reading in dBm."""
        self.cell = moved(self.belief.grid, self.cell, action)
        at_m = centre_m(self.belief.grid, self.cell)
        rss_dbm = self.rng.normal(expected_dbm(self.distance_m(at_m)), NOISE_DB)
        self.belief.update(*at_m, rss_dbm)
        return rss_dbm

    def distance_m(self, xy_m: Floats | tuple[float, float]) -> float:
        """How far a point is from the person."""
        return math.dist(xy_m, self.person_m)


def is_isolated(probabilities: Floats) -> bool:
    """Whether some block of 2 by 2 cells holds over 95% of the probability."""
    pairs = probabilities[1:] + probabilities[:-1]
    return bool((pairs[:, 1:] + pairs[:, :-1]).max() > ISOLATED)


@dataclass
class StopRule:
    """The search ends once the person is isolated and the last ten readings have hardly changed the belief."""

    probabilities: Floats
    divergences: deque[float] = field(default_factory=lambda: deque(maxlen=KL_STEPS))

    def is_met_by(self, probabilities: Floats) -> bool:
        """Take the cell probabilities after one more reading."""
        held = probabilities > 0
        self.divergences.append(float(probabilities[held] @ np.log(probabilities[held] / self.probabilities[held])))
        self.probabilities = probabilities
        settled = len(self.divergences) == KL_STEPS and sum(self.divergences) / KL_STEPS < KL_LIMIT
        return settled and is_isolated(probabilities)
