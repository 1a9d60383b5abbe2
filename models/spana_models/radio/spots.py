"""Pools readings into a bounded number of spots, so that cost and confidence do not grow with time spent hovering."""

import math
from dataclasses import dataclass

import numpy as np

from spana_models.arrays import Floats, Ints
from spana_models.jit import kernel
from spana_models.radio.readings import Readings

FINEST_M = 12.0
FOVEA_M = 100.0
"""Spots are smallest within this distance of the centre, and grow in proportion to the distance beyond it."""

SOFT_MAXIMUM_DB = 4.0
"""Fades and the airframe take far more off a signal than they ever add, so a spot's level leans to its loudest."""

SLOTS = 1024


@dataclass(frozen=True, eq=False)
class Spots:
    """Small volumes of air, each with the readings of one receiver. `xyz_m` has shape (spots, 3)."""

    xyz_m: Floats
    time_s: Floats
    level_db: Floats
    seconds: Floats
    rows: Floats
    receiver: Ints

    def __len__(self) -> int:
        return len(self.time_s)


def pool(readings: Readings, seconds: Floats, centre_m: Floats, most: int) -> Spots:
    """Pool rows, all heard or all silent, into at most `most` spots. `seconds` is each row's listening time."""
    offset_m = readings.xy_m - centre_m
    reach = np.sqrt(offset_m[:, 0] ** 2 + offset_m[:, 1] ** 2) / FOVEA_M + 1e-9
    warped_m = np.column_stack([offset_m * (np.arcsinh(reach) / reach)[:, None], readings.height_m])
    warped_m[:, 2] -= warped_m[-1:, 2]
    cell_m = FINEST_M
    while (count := _number(warped_m / cell_m, readings.receiver, most, spot := np.empty(len(readings), np.int64))) < 0:
        cell_m *= 1.2
    silent = np.isnan(readings.rss_dbm)
    weight = np.exp(np.where(silent, 0, readings.rss_dbm) / SOFT_MAXIMUM_DB)
    total, rows = np.bincount(spot, weight, count), np.bincount(spot, minlength=count).astype(np.float64)
    share = weight / total[spot]
    receiver = np.empty(count, np.int64)
    receiver[spot] = readings.receiver
    x_m, y_m, height_m, time_s = (
        np.bincount(spot, share * column, count) for column in (*readings.xy_m.T, readings.height_m, readings.time_s)
    )
    level_db = SOFT_MAXIMUM_DB * np.log(total / rows)
    return Spots(
        np.column_stack([x_m, y_m, height_m]), time_s, level_db, np.bincount(spot, seconds, count), rows, receiver
    )


@kernel
def _number(cells: Floats, receiver: Ints, most: int, spot: Ints) -> int:
    """Write each row's spot into `spot`. Return the number of spots, or -1 as soon as there are too many."""
    keys, numbers = np.empty(SLOTS, np.int64), np.empty(SLOTS, np.int64)
    for slot in range(SLOTS):
        numbers[slot] = -1
    count = 0
    for row in range(len(cells)):
        key = receiver[row]
        for axis in range(3):
            key = key * 4099 + math.floor(cells[row, axis] + 0.5)
        slot = (key * 2654435761 >> 12) % SLOTS
        while numbers[slot] >= 0 and keys[slot] != key:
            slot = (slot + 1) % SLOTS
        if numbers[slot] < 0:
            if count == most:
                return -1
            keys[slot], numbers[slot] = key, count
            count += 1
        spot[row] = numbers[slot]
    return count
