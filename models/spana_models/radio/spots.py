"""Pools readings into a bounded number of spots, so that cost and confidence do not grow with time spent hovering."""

import math
from dataclasses import dataclass

import numpy as np

from spana_models.arrays import Floats, Ints
from spana_models.jit import kernel
from spana_models.radio.readings import MOST_RECEIVERS, Readings

FINEST_M = 15.0
FOVEA_M = 200.0
"""Spots are smallest within this distance of the centre, and grow in proportion to the distance beyond it."""

SOFT_MAXIMUM_DB = 2.0
"""Fades and the airframe take far more off a signal than they ever add, so a spot's level leans to its loudest."""

MOST_PERIODS = 6
SLOTS = (MOST_PERIODS + 2) * MOST_RECEIVERS


@dataclass(frozen=True, eq=False)
class Spots:
    """Small volumes of air, each with the readings of one receiver. `xyz_m` has shape (spots, 3)."""

    xyz_m: Floats
    time_s: Floats
    level_db: Floats
    weakest_db: Floats
    rows: Floats
    receiver: Ints

    def __len__(self) -> int:
        return len(self.time_s)

    def loud_centre_m(self, handicap_db: Floats | float = 0.0) -> Floats:
        """The middle of the loudest spots, after taking a handicap off each level."""
        level_db = self.level_db - handicap_db
        weights = np.exp((level_db - level_db.max()) / SOFT_MAXIMUM_DB)
        return np.asarray(weights @ self.xyz_m[:, :2] / weights.sum())


def pool(packets: Readings, centre_m: Floats, most: int, periods: int = 1) -> Spots:
    """Pool packets into at most `most` spots. Visits to a place are pooled too, within each of some equal periods."""
    spot = number_spots(packets, centre_m, most, periods)
    weight = np.exp(packets.rss_dbm / SOFT_MAXIMUM_DB)
    total, rows = totals(spot, weight), np.bincount(spot).astype(np.float64)
    share = weight / total[spot]
    columns = (*packets.xy_m.T, packets.height_m, packets.time_s)
    *xyz_m, time_s = (totals(spot, share * column) for column in columns)
    receiver, weakest_db = np.empty(len(rows), np.int64), np.full(len(rows), np.inf)
    receiver[spot] = packets.receiver
    np.minimum.at(weakest_db, spot, packets.rss_dbm)
    return Spots(np.column_stack(xyz_m), time_s, SOFT_MAXIMUM_DB * np.log(total / rows), weakest_db, rows, receiver)


def totals(spot: Ints, values: Floats) -> Floats:
    return np.asarray(np.bincount(spot, values), dtype=np.float64)


def number_spots(readings: Readings, centre_m: Floats, most: int, periods: int = 1) -> Ints:
    """The spot that each row falls in, counting from 0."""
    east_m, north_m = (readings.xy_m - centre_m).T
    reach = np.sqrt(east_m**2 + north_m**2) / FOVEA_M + 1e-9
    per_m = np.arcsinh(reach) / reach / FINEST_M
    layers = (readings.height_m - readings.height_m[-1]) / FINEST_M
    age_s = readings.time_s[-1] - readings.time_s
    kind = readings.receiver * periods + (age_s * (periods / (age_s[0] + 1))).astype(np.int64)
    return _number(np.column_stack([east_m * per_m, north_m * per_m, layers]), kind, most)


@kernel
def _number(cells: Floats, kind: Ints, most: int) -> Ints:
    """Give each row a spot, enlarging the cells until they number at most `most`, or one per kind of row."""
    spot = np.empty(len(cells), np.int64)
    keys, numbers = np.empty(SLOTS, np.int64), np.empty(SLOTS, np.int64)
    scale = 1.0
    while True:
        for slot in range(SLOTS):
            numbers[slot] = -1
        count = 0
        for row in range(len(cells)):
            key = kind[row]
            for axis in range(cells.shape[1]):
                key = key * 4099 + math.floor(cells[row, axis] * scale + 0.5)
            slot = (key * 2654435761 >> 12) % SLOTS
            while numbers[slot] >= 0 and keys[slot] != key:
                slot = (slot + 1) % SLOTS
            if numbers[slot] < 0:
                keys[slot], numbers[slot] = key, count
                count += 1
                if count > most and scale > 1e-6:
                    break
            spot[row] = numbers[slot]
        else:
            return spot
        scale /= 1.15
