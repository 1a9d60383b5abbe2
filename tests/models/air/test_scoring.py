from itertools import pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from spana_models.air.paths import distances_m
from spana_models.air.scoring import Track, score_tracks
from spana_models.air.sensors import CAMERAS, Camera, Sensor
from spana_models.errors import InputError

SQUARE = shapely.box(0, 0, 2000, 2000)


def track(points, sensor, from_s=0.0):
    path = np.array(points, dtype=float)
    return Track(path, from_s + distances_m(path) / 10, sensor)


@given(st.lists(st.tuples(st.integers(-200, 2200), st.integers(-200, 2200)), min_size=2, max_size=6, unique=True))
def test_a_definite_range_finds_the_area_under_the_swath(even, points):
    score = score_tracks(even(SQUARE, 100.0), [track(points, Sensor(80))])
    swath = shapely.union_all([shapely.LineString(leg).buffer(80) for leg in pairwise(points)])
    assert score.pos == pytest.approx((swath & SQUARE).area / SQUARE.area, abs=0.002)
    assert score.pos + score.missed.values.sum() == pytest.approx(1)


def test_flying_over_cell_centres_earns_nothing_extra(even):
    over, between = (
        score_tracks(even(SQUARE, 100.0), [track([(-50, y), (2050, y)], Sensor(20))]).pos for y in (1050, 1000)
    )
    assert over == pytest.approx(0.02, rel=0.02)
    assert between == pytest.approx(0.02, rel=0.02)


@pytest.mark.parametrize("passes", [1, 2, 3])
def test_each_pass_of_a_sweep_width_adds_a_coverage_of_one(even, passes):
    there_and_back = [(-300, 50), (2300, 50), (-300, 50), (2300, 50)][: passes + 1]
    score = score_tracks(even(shapely.box(0, 0, 2000, 100)), [track(there_and_back, Sensor.sweeping(100))])
    assert score.pos == pytest.approx(1 - np.exp(-passes), abs=0.005)


def test_extra_waypoints_do_not_count_as_extra_passes(even):
    plain, dotted = (
        score_tracks(even(SQUARE), [track([(x, 900) for x in xs], Sensor.sweeping(100))]).pos
        for xs in ((0, 2000), range(0, 2001, 10))
    )
    assert dotted == pytest.approx(plain)


def test_a_person_is_found_on_coming_into_range(even):
    score = score_tracks(even(shapely.box(990, -10, 1010, 10), 5.0), [track([(0, 0), (3000, 0)], Sensor(200))])
    assert score.found @ score.flown_m == pytest.approx(800, abs=2)
    assert score.found @ score.time_s == pytest.approx(80, abs=0.2)


def test_the_drone_that_comes_first_gets_the_credit(even):
    line = [(0, 1000), (2000, 1000)]
    score = score_tracks(even(SQUARE), [track(line, Sensor(100), from_s=60), track(line, Sensor(100))])
    assert np.bincount(score.track, score.found) == pytest.approx([0, 0.1], abs=0.002)


def test_a_cameras_swath_follows_from_height_and_lens():
    assert Camera(45).at_height(80).radius_m == pytest.approx(33.14, abs=0.01)
    assert CAMERAS["thermal-forest"].at_height(80).pass_pod < CAMERAS["thermal"].at_height(80).pass_pod < 1


@pytest.mark.parametrize("radius_m", [0, -5, float("nan"), float("inf")])
def test_an_impossible_radius_is_refused(radius_m):
    with pytest.raises(InputError, match="detection radius"):
        Sensor(radius_m)
