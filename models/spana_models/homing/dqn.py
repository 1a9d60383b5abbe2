"""The deep Q-network policy: what the network sees, and the shipped weights. `train` makes them."""

from pathlib import Path

import numpy as np

from spana_models.arrays import Floats
from spana_models.homing.filters import Belief
from spana_models.homing.mdp import Cell, Policy, centre_m, moved
from spana_models.jit import kernel
from spana_models.networks import load_network

WEIGHTS = Path(__file__).with_name("dqn.onnx")

PIXEL_SIZES_M = (1.6, 4.0, 10.0, 26.0, 68.0)
VIEW_PIXELS = 9
_SAMPLES = 256


def dqn_policy(weights: Path = WEIGHTS) -> Policy:
    """Take the action of highest value among those that stay on the grid."""
    network = load_network(weights)

    def act(belief: Belief, cell: Cell) -> int:
        ranked = np.argsort(-network(views=views(samples_around_m(belief, cell))[None])[0]).tolist()
        return next(int(action) for action in ranked if action == 0 or moved(belief.grid, cell, action) != cell)

    return act


def samples_around_m(belief: Belief, cell: Cell) -> Floats:
    """Samples of the belief, east and north of the drone."""
    return belief.sample_m(_SAMPLES) - np.array(centre_m(belief.grid, cell), np.float32)[:, None]


@kernel
def views(offsets_m: Floats) -> Floats:
    """The belief as pictures centred on the drone, one for each pixel size, shape (sizes, rows, cols).

    A sample is shared between the four pixels around it, so a view shows shifts much smaller than its pixels. The
    square root keeps faint parts of the belief visible.
    """
    padded = np.zeros((len(PIXEL_SIZES_M), VIEW_PIXELS + 2, VIEW_PIXELS + 2), np.float32)
    middle = (VIEW_PIXELS + 1) / 2
    for view, pixel_m in enumerate(PIXEL_SIZES_M):
        for i in range(offsets_m.shape[1]):
            x, y = offsets_m[0, i] / pixel_m + middle, offsets_m[1, i] / pixel_m + middle
            if 0 <= x < VIEW_PIXELS + 1 and 0 <= y < VIEW_PIXELS + 1:
                col, row = int(x), int(y)
                east, north = x - col, y - row
                padded[view, row, col] += (1 - east) * (1 - north)
                padded[view, row, col + 1] += east * (1 - north)
                padded[view, row + 1, col] += (1 - east) * north
                padded[view, row + 1, col + 1] += east * north
    pictures: Floats = np.sqrt(padded[:, 1:-1, 1:-1] / np.float32(offsets_m.shape[1]))
    return pictures
