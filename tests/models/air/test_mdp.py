from itertools import permutations

import numpy as np
import pytest
import shapely

from spana_models.air.mdp import DISCOUNT, LEAF_M, mdp_route, root_square, visiting_order
from spana_models.errors import InputError
from spana_models.grid import Grid, Raster


def raster(values, cell_m=50.0):
    return Raster(Grid(0.0, 0.0, cell_m, *values.shape), values)


def along_m(route_m, point_m):
    return shapely.LineString(route_m).project(shapely.Point(point_m))


@pytest.mark.parametrize("seed", range(5))
def test_value_iteration_finds_the_best_order(seed):
    rng = np.random.default_rng(seed)
    cells, start = rng.choice(9, 5, replace=False).tolist(), int(rng.integers(9))
    reward = np.zeros(9)
    reward[cells] = rng.uniform(0.1, 1, 5)

    def value(order):
        here, steps, total = start, 0, 0.0
        for cell in order:
            steps += max(1, abs(cell % 3 - here % 3), abs(cell // 3 - here // 3))
            here, total = cell, total + reward[cell] * DISCOUNT**steps
        return total

    assert value(visiting_order(reward, start)) == pytest.approx(max(map(value, permutations(cells))))


@pytest.mark.parametrize(("cells", "leaves_across"), [(2, 3), (30, 9), (80, 27), (120, 81)])
def test_root_is_padded_so_that_leaves_are_just_under_200_m(cells, leaves_across):
    root = root_square(raster(np.ones((cells, cells))))
    assert 190 < root.cell_m < 200
    assert root.shape == (leaves_across, leaves_across)


def test_route_passes_every_cell_with_probability_and_wastes_no_waypoint():
    rows, cols = np.indices((70, 90))
    probability = raster((np.hypot(rows - 35, cols - 45) < 35) * (1.0 + cols))
    route_m = mdp_route(probability, (-300, 100))
    assert route_m[0].tolist() == [-300, 100]
    cells = shapely.points(probability.grid.centres_m()[probability.values.ravel() > 0])
    assert shapely.distance(shapely.LineString(route_m), cells).max() <= LEAF_M / np.sqrt(2)
    headings = np.arctan2(*np.diff(route_m, axis=0).T)
    assert np.abs(np.diff(headings)).min() > 1e-6


def test_likelier_ground_is_searched_first():
    values = np.ones((35, 35))
    values[:, 24:] = 9
    east, west = (1500, 875), (250, 875)
    route_m = mdp_route(raster(values), (875, 875))
    assert along_m(route_m, east) < along_m(route_m, west)
    mirrored_m = mdp_route(raster(values[:, ::-1]), (875, 875))
    assert along_m(mirrored_m, east) > along_m(mirrored_m, west)


def test_inner_grids_end_near_the_next_outer_cell():
    values = np.zeros((9, 9))
    values[:3, :3], values[6:, 6:] = 9, 1
    route_m = mdp_route(raster(values, LEAF_M * 0.9999), (300, 300))
    last_in_first_block = route_m[(route_m < 600).all(axis=1)][-1]
    assert last_in_first_block == pytest.approx([2.5 * LEAF_M] * 2, abs=1)


def test_progress_rises_and_can_cancel():
    probability, shares = raster(np.ones((60, 60))), []
    mdp_route(probability, (0, 0), lambda share, doing: shares.append(share))
    assert len(shares) > 3
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def cancel(share, doing):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mdp_route(probability, (0, 0), cancel)


@pytest.mark.parametrize(
    ("probability", "cause"),
    [(raster(np.zeros((3, 3))), "no probability"), (raster(np.ones((3, 3)), 1e5), "km across")],
)
def test_impossible_maps_are_refused(probability, cause):
    with pytest.raises(InputError, match=cause):
        mdp_route(probability, (0, 0))
