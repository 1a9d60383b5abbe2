import numpy as np
import pytest
import shapely
from scipy.optimize import least_squares

from spana_models.homing.mdp import AREA
from spana_models.homing.ranging import gauss_newton, trilateration

PERSON_M = np.array([120.0, 80.0])
AROUND_M = PERSON_M + np.array([[30, 5], [-20, 25], [-10, -35], [15, 20], [-25, -5]])
TRUE_RANGES_M = np.linalg.norm(AROUND_M - PERSON_M, axis=1)


def test_gauss_newton_finds_the_least_squares_point():
    ranges_m = TRUE_RANGES_M * [1.2, 0.9, 1.1, 0.7, 1.0]
    best = least_squares(lambda xy_m: np.linalg.norm(AROUND_M - xy_m, axis=1) - ranges_m, PERSON_M)
    assert gauss_newton(AREA, AROUND_M, ranges_m)[-1] == pytest.approx(best.x, abs=0.05)


def test_trilateration_averages_the_centroids_of_each_three_circles():
    circles = shapely.buffer(shapely.points(AROUND_M), 1.3 * TRUE_RANGES_M, quad_segs=64)
    centroids = [shapely.intersection_all(circles[first : first + 3]).centroid.coords[0] for first in range(3)]
    assert trilateration(AREA, AROUND_M, 1.3 * TRUE_RANGES_M)[-1] == pytest.approx(np.mean(centroids, axis=0), abs=0.05)


def test_circles_that_do_not_meet_give_no_estimate():
    assert np.isnan(trilateration(AREA, AROUND_M, 0.2 * TRUE_RANGES_M)).all()


@pytest.mark.parametrize("estimator", [gauss_newton, trilateration])
def test_an_estimate_needs_five_ranges_within_100_m(estimator):
    xy_m, ranges_m = np.insert(AROUND_M, 2, [0, 0], axis=0), np.insert(1.1 * TRUE_RANGES_M, 2, 101)
    estimates_m = estimator(AREA, xy_m, ranges_m)
    assert np.isnan(estimates_m[:5]).all()
    assert estimates_m[5] == pytest.approx(estimator(AREA, AROUND_M, 1.1 * TRUE_RANGES_M)[-1])


def test_fixes_off_the_grid_are_not_counted():
    assert np.isnan(gauss_newton(AREA, AROUND_M - 200, TRUE_RANGES_M)).all()


def test_gauss_newton_copes_with_a_drone_that_hovers():
    assert np.isfinite(gauss_newton(AREA, np.full((8, 2), 55.0), np.linspace(5, 40, 8))[-1]).all()
