"""The hierarchical MDP of Anhammer and Lundeberg (2022), section 3.3: nested 3×3 grids, each solved exactly."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from spana_models.air.paths import tidy
from spana_models.arrays import Floats
from spana_models.errors import InputError
from spana_models.grid import Grid, Raster
from spana_models.progress import Progress, unwatched

LEAF_M = 199.0
MAX_DEPTH = 6

# The thesis states neither the discount nor how it mixes probability with distance. Of the values tried, these are
# among the best, so that other planners are measured against a fair baseline.
DISCOUNT = 0.9
PULL = 5.0
"""The reward for lying one grid's width from the next outer cell, where the likeliest cell's probability is worth 1."""

# Steps east and north. Hovering and straight moves come first, so that they win ties against the longer diagonals.
_ACTIONS = np.array([(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)])
_CELLS = np.array([(col, row) for row in range(3) for col in range(3)])
_SETS = np.arange(2**9)
_ALL_VISITED = 2**9 - 1
_BITS = 1 << np.arange(9)

_reached = _CELLS[:, None] + _ACTIONS
_MOVES = np.where(((_reached >= 0) & (_reached < 3)).all(axis=2), _reached @ (1, 3), np.arange(9)[:, None])
"""The cell that each action leads to from each cell. A move off the grid hovers."""


def mdp_route(probability: Raster, start_m: ArrayLike, progress: Progress = unwatched) -> Floats:
    """Return waypoints, shape (n, 2), from the start through the centre of every leaf that holds probability."""
    leaves = _leaf_probability(probability)
    count = np.count_nonzero(leaves.values)
    route: list[Floats] = [np.asarray(start_m, dtype=np.float64)]
    for centre_m in _search(leaves, route[0], None):
        if len(route) % 50 == 1:
            progress((len(route) - 1) / count, "Solving the nested grids")
        route.append(centre_m)
    progress(1.0, "Solving the nested grids")
    return tidy(np.array(route))


def root_square(probability: Raster) -> Grid:
    """The leaves of the smallest square of nested 3×3 grids that holds all the probability, centred on it."""
    rows, cols = np.nonzero(probability.values > 0)
    if not len(rows):
        raise InputError("The map holds no probability, so there is nowhere to search. Rate the sectors first.")
    grid = probability.grid
    low, high = np.array([cols.min(), rows.min()]), np.array([cols.max(), rows.max()]) + 1
    extent_m = (high - low).max() * grid.cell_m
    depth = max(1, int(np.ceil(np.log(extent_m / LEAF_M) / np.log(3))))
    if depth > MAX_DEPTH:
        raise InputError(
            f"The area is {extent_m / 1000:.0f} km across, and the MDP planner takes at most "
            f"{LEAF_M * 3**MAX_DEPTH / 1000:.0f} km. Plan for fewer sectors."
        )
    west_m, south_m = (grid.west_m, grid.south_m) + (low + high) / 2 * grid.cell_m - LEAF_M * 3**depth / 2
    return Grid(float(west_m), float(south_m), LEAF_M, 3**depth, 3**depth)


def visiting_order(reward: Floats, start: int) -> list[int]:
    """Solve one 3×3 grid by value iteration, and list its rewarding cells in the order that the policy takes them.

    A state is the drone's cell and the set of visited cells. Cells with no reward count as visited from the outset.
    The start cell does not: the drone earns it by hovering, or comes back for it.
    """
    gain = np.where(_SETS & _BITS[:, None], 0.0, reward[:, None])
    after = np.arange(9)[:, None] * len(_SETS) + (_SETS | _BITS[:, None])
    value = np.zeros_like(gain)
    while True:
        on_entering = gain + DISCOUNT * value.take(after)
        previous, value = value, on_entering[_MOVES].max(axis=1)
        # Moves are certain and rewards run out, so the values settle exactly.
        if np.array_equal(previous, value):
            break

    order, cell, visited = [], start, int(_BITS[reward <= 0].sum())
    while visited != _ALL_VISITED:
        cell = int(_MOVES[cell, on_entering[_MOVES[cell], visited].argmax()])
        if not visited & 1 << cell:
            order.append(cell)
            visited |= 1 << cell
    return order


def _search(square: Raster, position_m: Floats, next_outer_m: Floats | None) -> Iterator[Floats]:
    """Yield the leaf centres of one square in flying order, ending near the square that is searched next."""
    grid, third = square.grid, square.grid.rows // 3
    corners_m = (grid.west_m, grid.south_m) + _CELLS * third * LEAF_M
    centres_m = corners_m + third * LEAF_M / 2
    blocks = square.values.reshape(3, third, 3, third).swapaxes(1, 2).reshape(9, third, third)
    reward = blocks.sum(axis=(1, 2))
    reward /= reward.max()
    if next_outer_m is not None:
        # Discounting takes the richest cells first, so paying more for the far ones leaves the near ones for last.
        reward += PULL * (reward > 0) * np.linalg.norm(centres_m - next_outer_m, axis=1) / (grid.rows * LEAF_M)

    order = visiting_order(reward, int(np.linalg.norm(centres_m - position_m, axis=1).argmin()))
    if third == 1:
        yield from centres_m[order]
        return
    for cell, following in zip(order, [*centres_m[order[1:]], next_outer_m], strict=True):
        west_m, south_m = corners_m[cell]
        inner = list(_search(Raster(Grid(west_m, south_m, LEAF_M, third, third), blocks[cell]), position_m, following))
        position_m = inner[-1]
        yield from inner


def _leaf_probability(probability: Raster) -> Raster:
    """Share each cell's probability among the leaves by the area that they have in common."""
    grid, root = probability.grid, root_square(probability)

    def shares(first_m: float, count: int, root_first_m: float) -> Floats:
        edges = (root_first_m + np.arange(root.rows + 1) * LEAF_M - first_m) / grid.cell_m
        return np.diff(np.clip(edges[:, None] - np.arange(count), 0, 1).round(9), axis=0)

    values = np.where(probability.values > 0, probability.values, 0.0)
    by_row, by_col = shares(grid.south_m, grid.rows, root.south_m), shares(grid.west_m, grid.cols, root.west_m)
    return Raster(root, by_row @ values @ by_col.T)
