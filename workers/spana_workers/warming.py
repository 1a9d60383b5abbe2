"""Compiles or loads a worker's kernels at start, so that the first real request does not wait for them."""

import gc

import numpy as np

from spana_models.air import planning as air
from spana_models.lost_person import simulate
from spana_models.radio import locating
from spana_models.route_progress import next_waypoint
from spana_models.streets import planners as streets


def warm_up(queues: set[str]) -> None:
    if queues & {"filter", "view"}:
        simulate(None, (0, 0), "unknown", "temperate-flat", hours=0, count=1)
        locating.warm_up()
        next_waypoint(np.zeros((2, 2)), np.zeros((2, 2)))
    if "plan" in queues:
        air.warm_up()
        streets.warm_up()
    # numba's objects never die, and searching them for garbage stops a worker for a quarter of a second.
    gc.freeze()
