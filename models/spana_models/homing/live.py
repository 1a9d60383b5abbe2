"""The thesis's estimators and policies on real readings, for the menus of `spana_models.radio`."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from spana_models.arrays import Floats
from spana_models.grid import Grid, Raster
from spana_models.homing import policies
from spana_models.homing.channel import ranges_m
from spana_models.homing.filters import Belief, ParticleFilter, PointMassFilter
from spana_models.homing.mdp import AREA, centre_m, moved
from spana_models.homing.ranging import LONGEST_RANGE_M, RangeEstimator, gauss_newton, trilateration
from spana_models.homing.resampling import RESAMPLERS
from spana_models.radio.drone import Drone
from spana_models.radio.fix import Fix
from spana_models.radio.methods import Method
from spana_models.radio.readings import Readings

WINDOW = Grid(west_m=-300, south_m=-300, cell_m=10, rows=60, cols=60)
"""Where the estimators look, around the loudest packet."""

MOST_PACKETS = AREA.size
"""The length of the thesis's longest search. Longer contacts are thinned evenly."""

STEPS_PER_WAYPOINT = 5
"""One 10 m step is too short to ask of a pilot."""


def _packets(readings: Readings) -> tuple[Readings, Grid]:
    """The packets, in metres from the loudest of them, and the window on the ground."""
    packets = readings[readings.heard]
    x_m, y_m = loudest_m = packets.xy_m[packets.rss_dbm.argmax()]
    packets = packets[:: math.ceil(len(packets) / MOST_PACKETS)]
    window = replace(WINDOW, west_m=WINDOW.west_m + x_m, south_m=WINDOW.south_m + y_m)
    return replace(packets, xy_m=packets.xy_m - loudest_m), window


def _filtered(belief: Belief, readings: Readings) -> Raster:
    packets, window = _packets(readings)
    # Real errors last for many packets. Taken in order, they would kill points that later packets favour.
    for row in np.random.default_rng(0).permutation(len(packets)):
        x_m, y_m = packets.xy_m[row]
        belief.update(x_m, y_m, packets.rss_dbm[row], packets.height_m[row])
    return Raster(window, belief.cell_probabilities())


def _point_masses(readings: Readings) -> Raster:
    return _filtered(PointMassFilter(WINDOW, points_per_side=5), readings)


def _particles(resampler: str, readings: Readings) -> Raster:
    rng = np.random.default_rng(0)
    return _filtered(ParticleFilter(WINDOW, rng=rng, resampler=RESAMPLERS[resampler], particles_per_cell=25), readings)


def _ranged(estimator: RangeEstimator, readings: Readings) -> Raster:
    """A Gaussian as wide as the ranges disagree. With no estimate yet, a broad one around the loudest packet."""
    packets, window = _packets(readings)
    slant_m = ranges_m(packets.rss_dbm)
    ground_m = np.sqrt(np.maximum(slant_m**2 - packets.height_m**2, 1))
    centre, spread_m = estimator(WINDOW, packets.xy_m, ground_m)[-1], LONGEST_RANGE_M
    if np.isnan(centre).any():
        centre = np.zeros(2)
    else:
        misses_m = (ground_m - np.linalg.norm(packets.xy_m - centre, axis=1))[ground_m <= LONGEST_RANGE_M]
        spread_m = max(math.sqrt(np.mean(misses_m**2)), WINDOW.cell_m)
    distances_m = np.linalg.norm(WINDOW.centres_m() - centre, axis=1).reshape(WINDOW.shape)
    return Raster(window, np.exp(-0.5 * (distances_m / spread_m) ** 2))


def _thesis_area(fix: Fix) -> Grid:
    """The thesis's 30 by 30 cells, laid over the 95% region and doubled in size until they hold it."""
    west, south, east, north = fix.region95.bounds
    cell_m = AREA.cell_m
    while (AREA.cols - 2) * cell_m < max(east - west, north - south):
        cell_m *= 2
    # The corner moves two cells at a time, so that the lawn-mower's lanes keep their directions.
    middle_m = np.array([west + east, south + north]) / 2
    west_m, south_m = np.round((middle_m / cell_m - AREA.cols / 2) / 2) * 2 * cell_m
    return Grid(west_m, south_m, cell_m, *AREA.shape)


def _waypoint(policy_name: str, fix: Fix, readings: Readings, drone: Drone) -> Floats:
    """Let the policy take a few steps over the present belief, from the cell nearest to the drone."""
    area = _thesis_area(fix)
    density = fix.belief.at(area.centres_m()).reshape(area.shape)
    belief = PointMassFilter(AREA, density + 1e-300, points_per_side=4)
    policy = policies.POLICIES[policy_name](np.random.default_rng(len(readings)))
    col, row = np.clip((drone.xy_m - (area.west_m, area.south_m)) // area.cell_m, 0, AREA.cols - 1)
    cell = int(col), int(row)
    for _ in range(STEPS_PER_WAYPOINT):
        cell = moved(AREA, cell, policy(belief, cell))
    return np.array(centre_m(area, cell))


_FOR_COMPARISON = "For comparison only: it assumes the thesis's phone and noise, so its regions cannot be trusted."

ESTIMATORS: dict[str, Method[Callable[[Readings], Raster]]] = {
    "point-mass": Method("Thesis: point mass filter", _FOR_COMPARISON, _point_masses),
    **{
        f"particle-{name}": Method(f"Thesis: particle filter, {name}", _FOR_COMPARISON, partial(_particles, name))
        for name in RESAMPLERS
    },
    "gauss-newton": Method("Thesis: Gauss-Newton", _FOR_COMPARISON, partial(_ranged, gauss_newton)),
    "trilateration": Method("Thesis: trilateration", _FOR_COMPARISON, partial(_ranged, trilateration)),
}

POLICIES: dict[str, Method[Callable[[Fix, Readings, Drone], Floats]]] = {
    name: Method(f"Thesis: {label}", summary, partial(_waypoint, name))
    for name, label, summary in (
        ("dqn", "deep Q-network", "A network trained in the thesis's simulator, never on real signals."),
        ("greedy", "greedy", "Flies towards the likeliest cell."),
        ("lawn-mower", "lawn-mower", "Mows a square around the estimate, whatever it hears."),
        ("random", "random", "Wanders at random. A baseline, not for searches."),
    )
}
