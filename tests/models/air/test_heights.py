import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import RegularGridInterpolator

from spana_models.air.heights import TOLERANCE_M, follow_terrain, lost_link
from spana_models.errors import InputError
from spana_models.grid import Grid, Raster

GRID = Grid(-1500.0, -1500.0, 30.0, 100, 100)
X_M, Y_M = np.meshgrid(*GRID.axes_m())
FLAT = Raster(GRID, np.full(GRID.shape, 200.0))
RIDGE = Raster(GRID, 200 + 90 * np.clip(1 - np.abs(X_M - 495) / 300, 0, 1))


def above_ground_m(waypoints_m, elevation):
    flown_m = np.linspace(waypoints_m[:-1], waypoints_m[1:], 400).reshape(-1, 3)
    return flown_m[:, 2] - RegularGridInterpolator(GRID.axes_m(), elevation.values.T)(flown_m[:, :2])


def test_flat_ground_adds_no_waypoint_and_flies_the_asked_height():
    path_m = [[0, 0], [1000, 0], [1000, 0], [1000, 700]]
    assert follow_terrain(path_m, FLAT, 60).tolist() == [[0, 0, 260], [1000, 0, 260], [1000, 700, 260]]


def test_ridge_between_two_waypoints_is_cleared_with_three_more():
    waypoints_m = follow_terrain([[0, 0], [1200, 0]], RIDGE, 60)
    assert len(waypoints_m) == 5
    assert waypoints_m[:, 2].max() >= 350
    assert above_ground_m(waypoints_m, RIDGE).min() >= 60 - TOLERANCE_M
    assert np.diff(waypoints_m[:, 2], prepend=200).clip(min=0).sum() == pytest.approx(150, abs=1)


@given(st.integers(0, 10**6), st.sampled_from([10, 60, 112, 120]), st.sampled_from([2, 20, 200]))
def test_height_holds_all_along_any_path_over_any_ground(seed, height_m, roughness_m):
    rng = np.random.default_rng(seed)
    elevation = Raster(GRID, rng.uniform(0, roughness_m, GRID.shape) + 0.3 * X_M)
    path_m = rng.uniform(-700, 700, (3, 2))
    waypoints_m = follow_terrain(path_m, elevation, height_m)
    above_m = above_ground_m(waypoints_m, elevation)
    assert above_m.min() >= min(height_m, 114.8) - TOLERANCE_M - 1e-4
    assert above_m.max() <= min(height_m + 10 + TOLERANCE_M + 1e-4, 120)
    assert all((waypoints_m[:, :2] == corner).all(axis=1).any() for corner in path_m)


def test_branch_begins_at_the_given_elevation():
    assert follow_terrain([[0, 0], [0, 900]], FLAT, 60, first_elevation_m=265)[:, 2].tolist() == [265, 260]


def test_single_point_gets_a_height():
    assert follow_terrain([[5, 5]], FLAT, 60).tolist() == [[5, 5, 260]]


@pytest.mark.parametrize(
    ("path_m", "height_m", "cause"),
    [
        ([[0, 0], [4000, 0]], 60, "does not reach the route"),
        ([[0, 0], [0, 1000]], 60, r"no data under the route 0\.5 km from its start, on a bearing of 0°"),
        ([[9000, 0], [0, 0]], 60, "does not reach the launch point"),
        ([[0, 0], [100, 0]], 130, "ceiling of 120 m"),
    ],
)
def test_unknown_ground_and_heights_over_the_ceiling_are_refused(path_m, height_m, cause):
    holed = Raster(GRID, np.where(np.hypot(X_M, Y_M - 525) < 20, np.nan, 200))
    with pytest.raises(InputError, match=cause):
        follow_terrain(path_m, holed, height_m)


ROUND_THE_MIDDLE = np.array([[0.0, 0], [1000, 0], [1000, 1000], [0, 1000], [0, 0]])


@pytest.mark.parametrize(("hill_m", "over_ceiling"), [(40, False), (90, True)])
def test_return_height_clears_a_hill_that_the_route_only_goes_round(hill_m, over_ceiling):
    hill = Raster(GRID, 200 + hill_m * (np.hypot(X_M - 600, Y_M - 400) < 60))
    way_back = lost_link([ROUND_THE_MIDDLE], (0, 0), hill, 60)
    assert way_back.height_m == hill_m + 60
    assert way_back.over_ceiling == over_ceiling
    assert way_back.terrain_known


def test_return_height_ignores_hills_that_no_way_home_crosses():
    hill = Raster(GRID, 200 + 300 * (X_M < -100))
    assert lost_link([ROUND_THE_MIDDLE], (0, 0), hill, 60).height_m == 60


def test_straight_return_reports_zones_and_voids_that_the_route_goes_round():
    inside, beyond = shapely.box(590, 390, 600, 400), shapely.box(1100, 0, 1200, 900)
    assert lost_link([ROUND_THE_MIDDLE], (0, 0), None, 60, no_fly=inside).crosses_no_fly
    assert not lost_link([ROUND_THE_MIDDLE], (0, 0), None, 60, no_fly=beyond).crosses_no_fly
    holed = Raster(GRID, np.where(np.hypot(X_M - 600, Y_M - 400) < 30, np.nan, 200))
    assert not lost_link([ROUND_THE_MIDDLE], (0, 0), holed, 60).terrain_known
