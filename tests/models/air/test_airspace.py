from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from spana_models.air.airspace import airspaces_at
from spana_models.air.paths import length_m
from spana_models.errors import InputError

points = st.tuples(st.integers(100, 1900), st.integers(-900, 900))


def airspace(*zones, home=(0, 0)):
    return airspaces_at({"Home": home}, zones, 10, (0, -1000, 2000, 1000))["Home"]


def test_a_detour_takes_the_shorter_side_and_keeps_the_margin():
    wall = shapely.box(900, -2000, 1100, 300)
    way = airspace(wall).thread(np.array([[0.0, 0], [2000, 0]]))
    assert wall.distance(shapely.LineString(way)) >= 10
    assert length_m(way) == pytest.approx(2 * np.hypot(900, 300) + 200, rel=0.01)


@given(st.lists(st.tuples(points, st.integers(20, 80)), min_size=1, max_size=12), st.lists(points, min_size=1))
def test_no_threaded_leg_touches_a_zone(discs, waypoints):
    zones = [shapely.Point(centre).buffer(radius) for centre, radius in discs]
    way = airspace(*zones).thread(np.array([(0, 0), *waypoints], dtype=float))
    assert shapely.union_all(zones).distance(shapely.LineString(way)) > 9


def test_a_launch_within_the_margin_can_still_leave():
    zone = shapely.box(3, -500, 500, 500)
    way = airspace(zone).thread(np.array([[0.0, 0], [1000, 0]]))
    assert way[0].tolist() == [0, 0]
    assert not zone.intersects(shapely.LineString(way))


def test_a_zone_that_crosses_itself_keeps_both_halves():
    bow_tie = shapely.Polygon([(500, -300), (1500, 300), (1500, -300), (500, 300)])
    assert not shapely.contains_xy(airspace(bow_tie).open_air, [600, 1400], [0, 0]).any()


def test_a_place_inside_a_zone_is_named():
    with pytest.raises(InputError, match="Home is inside a no-fly zone"):
        airspace(shapely.box(-50, -50, 50, 50))


def test_threads_that_share_an_airspace_get_the_same_ways():
    west_m, south_m = 100 * np.mgrid[1:6, -2:3].reshape(2, -1)
    zones = list(shapely.box(west_m, south_m - 20, west_m + 40, south_m + 20))
    path_m = np.array([[0.0, 0], [310, 0], [700, 5]])
    with ThreadPoolExecutor(4) as threads:
        for _ in range(150):
            space = airspaces_at({"Home": (0, 0)}, zones, 10, (0, -300, 700, 300))["Home"]
            first, *others = threads.map(space.thread, [path_m] * 4)
            assert all(np.array_equal(first, other) for other in others)
