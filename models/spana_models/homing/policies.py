"""The policies of the thesis (its section 3.5.1), by name, and one that seeks information."""

from collections.abc import Callable

import numpy as np

from spana_models.homing.dqn import dqn_policy
from spana_models.homing.filters import Belief
from spana_models.homing.information import seek_information
from spana_models.homing.mdp import ACTIONS, MOVES, Cell, Policy


def likeliest_cell(belief: Belief) -> Cell:
    row, col = divmod(int(belief.cell_probabilities().argmax()), belief.grid.cols)
    return col, row


def greedy(belief: Belief, cell: Cell) -> int:
    """Step towards the likeliest cell."""
    col, row = likeliest_cell(belief)
    return MOVES.index((int(np.sign(col - cell[0])), int(np.sign(row - cell[1]))))


def lawn_mower(belief: Belief, cell: Cell) -> int:
    """Mow east and west, working north, and come home along the western edge.

    With an even number of rows this is one closed tour through every cell, so any cell serves as the start.
    """
    col, row = cell
    if col == 0:
        return ACTIONS.index("S" if row > 0 else "E")
    if row == belief.grid.rows - 1:
        return ACTIONS.index("W")
    if row % 2 == 0:
        return ACTIONS.index("E" if col < belief.grid.cols - 1 else "N")
    return ACTIONS.index("W" if col > 1 else "N")


def random_policy(rng: np.random.Generator) -> Policy:
    return lambda belief, cell: int(rng.integers(len(ACTIONS)))


POLICIES: dict[str, Callable[[np.random.Generator], Policy]] = {
    "information": lambda rng: seek_information,
    "dqn": lambda rng: dqn_policy(),
    "greedy": lambda rng: greedy,
    "lawn-mower": lambda rng: lawn_mower,
    "random": random_policy,
}
"""Makes each policy from a source of chance."""
