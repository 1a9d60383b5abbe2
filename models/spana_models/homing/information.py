"""A policy that is not in the thesis: fly the path whose readings should say the most.

Each cell is worth the information that one reading there should bring. Value iteration finds the best discounted
path over those worths, the drone takes its first step, and the path is planned again after the reading.
"""

import numpy as np

from spana_models.arrays import Floats, Ints
from spana_models.homing.channel import NOISE_DB, f32, fast_expected_dbm
from spana_models.homing.filters import Belief
from spana_models.homing.mdp import MOVES, Cell, centre_m
from spana_models.jit import kernel_with

DISCOUNT = 0.9
_SAMPLES = 128
_HORIZON_STEPS = 20
_MARGIN_CELLS = 2


def seek_information(belief: Belief, cell: Cell) -> int:
    grid = belief.grid
    offsets_m = belief.sample_m(_SAMPLES) - np.array(centre_m(grid, cell), f32)[:, None]
    return _first_step(offsets_m, *cell, grid.cols, grid.rows, f32(grid.cell_m), np.array(MOVES))


@kernel_with(fastmath=True)
def expected_nats(samples_m: Floats, x_m: f32, y_m: f32) -> np.float32:
    """The information in one reading at a place, were the strength expected there Gaussian over the samples."""
    # Sums about a typical strength keep their precision in 32 bits.
    typical_dbm, total, squares = f32(-70), f32(0), f32(0)
    for i in range(samples_m.shape[1]):
        strength_db = fast_expected_dbm((samples_m[0, i] - x_m) ** 2 + (samples_m[1, i] - y_m) ** 2) - typical_dbm
        total += strength_db
        squares += strength_db * strength_db
    count = f32(samples_m.shape[1])
    return f32(f32(0.5) * np.log(f32(1) + (squares / count - (total / count) ** 2) / f32(NOISE_DB**2)))


@kernel_with(fastmath=True)
def _first_step(offsets_m: Floats, col: int, row: int, cols: int, rows: int, cell_m: f32, moves: Ints) -> int:
    west, east = _span(offsets_m[0] / cell_m, col, cols)
    south, north = _span(offsets_m[1] / cell_m, row, rows)
    # A border of cells worth nothing stands for everything outside.
    worth = np.zeros((north - south + 3, east - west + 3), f32)
    for r in range(south, north + 1):
        for c in range(west, east + 1):
            nats = expected_nats(offsets_m, f32(c * cell_m), f32(r * cell_m))
            worth[r - south + 1, c - west + 1] = max(nats, f32(1e-9))
    values = _path_values(worth)
    return int(np.argmax(np.array([values[up - south + 1, right - west + 1] for right, up in moves])))


@kernel_with(fastmath=True)
def _span(offsets: Floats, at: int, cells: int) -> tuple[int, int]:
    """The least and greatest offset in cells worth planning over: the drone, the samples and a margin."""
    least = min(round(offsets.min()), 0) - _MARGIN_CELLS
    greatest = max(round(offsets.max()), 0) + _MARGIN_CELLS
    return max(least, -at), min(greatest, cells - 1 - at)


@kernel_with(fastmath=True)
def _path_values(worth: Floats) -> Floats:
    """The discounted worth of the best path from each cell."""
    rows, cols = worth.shape
    values, best_in_column = worth.copy(), worth.copy()
    for _ in range(_HORIZON_STEPS):
        for r in range(1, rows - 1):
            for c in range(cols):
                best_in_column[r, c] = max(values[r - 1, c], values[r, c], values[r + 1, c])
        for r in range(1, rows - 1):
            for c in range(cols - 2):
                best = max(best_in_column[r, c], best_in_column[r, c + 1], best_in_column[r, c + 2])
                values[r, c + 1] = worth[r, c + 1] + f32(DISCOUNT) * best
    return values
