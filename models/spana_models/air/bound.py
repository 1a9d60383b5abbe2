"""What no plan can beat: the best ground first, with no transit, overlap, turns or battery changes."""

import numpy as np

from spana_models.air.fleet import Fleet
from spana_models.arrays import Floats


def pos_bound(fleet: Fleet, time_s: Floats) -> Floats:
    """An upper bound on POS at each time."""
    swept_m2, effort_m2 = np.zeros(len(time_s)), np.zeros(len(time_s))
    for index, drone in enumerate(fleet.problem.drones):
        slots = [slot for slot in fleet.slots if slot.index == index]
        sensor = slots[0].sensor
        flown_m = np.minimum(time_s * drone.speed_m_s, sum(slot.reach_m for slot in slots))
        area_m2 = flown_m * sensor.swath_m + len(slots) * np.pi * sensor.radius_m**2
        swept_m2 += area_m2 * sensor.pass_pod
        effort_m2 += area_m2 * (sensor.sweep_width_m or np.nan) / sensor.swath_m

    values, cell_m2 = fleet.probability.values, fleet.probability.grid.cell_area_m2
    best_first = np.sort(values[values > 0])[::-1]
    cells, found = np.arange(len(best_first) + 1), np.concatenate([[0], best_first.cumsum()])
    bound = np.interp(swept_m2 / cell_m2, cells, found)
    if np.isnan(effort_m2).any():
        return bound
    # Charnes and Cooper: the best spread of effort leaves the same probability in every cell that it touches.
    log_left = np.log(best_first)
    effort = log_left.cumsum() - cells[1:] * log_left
    touched = np.searchsorted(effort, effort_m2 / cell_m2, side="right")
    left = np.exp((log_left.cumsum()[touched - 1] - effort_m2 / cell_m2) / touched)
    return np.asarray(np.minimum(bound, found[touched] - touched * left))
