"""What no plan can beat: the best ground first, with no transit, overlap, turns or battery changes."""

import numpy as np

from spana_models.air.fleet import Fleet
from spana_models.air.flight import Slot
from spana_models.arrays import Floats
from spana_models.grid import Raster


def pos_bound(fleet: Fleet, time_s: Floats) -> Floats:
    """An upper bound on POS at each time."""
    return np.asarray(sum(_bound(part, slots, time_s) for part, slots in fleet.layers))


def _bound(probability: Raster, sorties: list[Slot], time_s: Floats) -> Floats:
    swept_m2, effort_m2 = np.zeros(len(time_s)), np.zeros(len(time_s))
    for index in sorted({slot.index for slot in sorties}):
        slots = [slot for slot in sorties if slot.index == index]
        drone, sensor = slots[0].drone, slots[0].sensor
        flown_m = np.minimum(time_s * drone.speed_m_s, sum(slot.reach_m for slot in slots))
        area_m2 = flown_m * sensor.swath_m + len(slots) * np.pi * sensor.radius_m**2
        swept_m2 += area_m2 * sensor.pass_pod
        effort_m2 += area_m2 * (sensor.sweep_width_m or np.nan) / sensor.swath_m

    values, cell_m2 = probability.values, probability.grid.cell_area_m2
    best_first = np.sort(values[values > 0])[::-1]
    cells, found = np.arange(len(best_first) + 1), np.concatenate([[0], best_first.cumsum()])
    bound = np.interp(swept_m2 / cell_m2, cells, found)
    if np.isnan(effort_m2).any():
        return np.asarray(bound)
    # Charnes and Cooper: the best spread of effort leaves the same probability in every cell that it touches.
    log_left = np.log(best_first)
    effort = log_left.cumsum() - cells[1:] * log_left
    touched = np.searchsorted(effort, effort_m2 / cell_m2, side="right")
    left = np.exp((log_left.cumsum()[touched - 1] - effort_m2 / cell_m2) / touched)
    return np.asarray(np.minimum(bound, found[touched] - touched * left))
