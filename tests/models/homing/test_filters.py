import math

import numpy as np
import pytest

from spana_models.grid import Grid
from spana_models.homing.channel import expected_dbm, fast_decay, fast_expected_dbm, ranges_m
from spana_models.homing.filters import ParticleFilter, PointMassFilter
from spana_models.homing.mdp import AREA
from spana_models.homing.resampling import RESAMPLERS


def readings_around(person_m, count, seed, height_m=0.0):
    rng = np.random.default_rng(seed)
    xy_m = person_m + rng.uniform(-60, 60, (count, 2))
    distance_m = np.hypot(np.linalg.norm(xy_m - person_m, axis=1), height_m)
    return xy_m, -40 - 20 * np.log10(distance_m) + rng.normal(0, 8, count)


def exact_cells(xy_m, rss_dbm, height_m=0.0):
    """Bayes' rule on the 1 m lattice, in 64 bits and with nothing dropped."""
    x_m, y_m = np.meshgrid(np.arange(300) + 0.5, np.arange(300) + 0.5)
    log = np.zeros((300, 300))
    for (at_x_m, at_y_m), heard_dbm in zip(xy_m, rss_dbm, strict=True):
        squares_m2 = (x_m - at_x_m) ** 2 + (y_m - at_y_m) ** 2 + height_m**2
        log -= (heard_dbm + 40 + 10 * np.log10(squares_m2)) ** 2 / 128
    weights = np.exp(log - log.max())
    return weights.reshape(30, 10, 30, 10).sum(axis=(1, 3)) / weights.sum()


def fed(belief, xy_m, rss_dbm, height_m=0.0):
    for (x_m, y_m), heard_dbm in zip(xy_m, rss_dbm, strict=True):
        belief.update(x_m, y_m, heard_dbm, height_m)
    return belief


def test_the_channel_loses_20_db_for_each_tenfold_distance():
    assert [expected_dbm(metres) for metres in (1, 10, 100)] == pytest.approx([-40, -60, -80])
    assert ranges_m(np.array([-40.0, -80.0])) == pytest.approx([1, 100])


def test_fast_arithmetic_agrees_with_the_library():
    for distance_m in [0, *np.geomspace(0.01, 1e5, 500)]:
        assert fast_expected_dbm(np.float32(distance_m**2)) == pytest.approx(expected_dbm(distance_m), abs=1e-4)
    for x in np.linspace(0, 48, 500, dtype=np.float32):
        assert fast_decay(x) == pytest.approx(math.exp(-x), rel=1e-4, abs=0)


@pytest.mark.parametrize(("count", "height_m"), [(1, 0), (20, 0), (200, 0), (200, 30)])
def test_point_masses_follow_bayes_rule(count, height_m):
    readings = readings_around(np.array([70.0, 210.0]), count, seed=count, height_m=height_m)
    belief = fed(PointMassFilter(AREA), *readings, height_m)
    assert np.abs(belief.cell_probabilities() - exact_cells(*readings, height_m)).sum() < 1e-3


@pytest.mark.parametrize("resampler", RESAMPLERS.values())
def test_particles_follow_bayes_rule_and_never_degenerate(resampler):
    readings = readings_around(np.array([70.0, 210.0]), 60, seed=3)
    belief = fed(ParticleFilter(AREA, rng=np.random.default_rng(0), resampler=resampler), *readings)
    assert belief.effective_particles() >= belief.particles / 2
    assert np.abs(belief.cell_probabilities() - exact_cells(*readings)).sum() < 0.1


def test_the_prior_keeps_its_place_on_an_oblong_grid():
    prior = np.zeros((3, 5))
    prior[0, 4], prior[2, 1] = 3, 1
    belief = PointMassFilter(Grid(100, -50, 10, 3, 5), prior)
    assert belief.cell_probabilities() == pytest.approx(prior / 4)
    assert belief.mean_m() == pytest.approx([0.75 * 145 + 0.25 * 115, 0.75 * -45 + 0.25 * -25], abs=1e-3)
    counts = belief.grid.histogram(belief.sample_m(100).T, np.ones(100))
    assert counts == pytest.approx(25 * prior, abs=1)


def test_samples_of_a_uniform_belief_spread_evenly():
    counts = Grid(0, 0, 100, 3, 3).histogram(PointMassFilter(AREA).sample_m(512).T, np.ones(512))
    assert counts == pytest.approx(np.full((3, 3), 512 / 9), rel=0.1)


@pytest.mark.parametrize("rss_dbm", [-200, 100])
def test_an_absurd_reading_leaves_a_valid_belief(rss_dbm):
    belief = fed(PointMassFilter(AREA), [(5, 5)] * 50, [rss_dbm] * 50)
    assert belief.cell_probabilities().sum() == pytest.approx(1, abs=1e-3)


def test_one_filter_does_not_disturb_the_next():
    fed(PointMassFilter(AREA), *readings_around(np.array([20.0, 20.0]), 100, seed=0))
    assert PointMassFilter(AREA).mean_m() == pytest.approx([150, 150], abs=0.05)
