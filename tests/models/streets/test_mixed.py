import numpy as np
import pytest

from spana_models.landscape import street_network
from spana_models.streets.mixed import plan_mixed
from spana_models.streets.problem import People
from spana_models.walkers import Walkers
from tests.models.sketches import sketch, street
from tests.models.streets.cases import searcher

ROAD_EAST_AND_PATH_NORTH = [street((0, 0), (500, 0), (1000, 0)), street((0, 0), (0, 500), highway="footway")]


def foot_team_and_car(people, start_time_s=0.0):
    town = sketch(*ROAD_EAST_AND_PATH_NORTH)
    networks = [street_network(town, profile) for profile in ("foot", "car")]
    searchers = (searcher(range_m=500), searcher(range_m=1000, speed=5))
    return plan_mixed(networks, people, searchers, start_time_s, effort=0.01)


def test_the_foot_team_leaves_the_road_to_the_car_though_the_road_is_likelier():
    plan = foot_team_and_car(People(np.array([[300.0, 0], [0, 400]]), np.array([0.7, 0.2])))
    assert [route.pos for route in plan.routes] == pytest.approx([0.2, 0.7])
    assert (plan.curve_pos[-1], plan.pos) == pytest.approx((0.9, 0.9))


def test_a_person_whom_both_see_counts_once():
    assert foot_team_and_car(People.at_rest(np.array([[300.0, 0]]))).pos == pytest.approx(1)


def test_the_later_group_meets_walkers_on_the_same_clock():
    # One stands by the road. The other stands on the path for the first 300 s of the search, and then leaves it.
    tracks_m = np.array([[(300, 0), place] for place in ((0, 100), (0, 100), (-400, 100))], dtype=np.float32)
    walkers = Walkers(np.array([1000.0, 1300.0, 1500.0]), tracks_m)
    plan = foot_team_and_car(People.walking(walkers), start_time_s=1000)
    assert [route.pos for route in plan.routes] == pytest.approx([0.5, 0.5])
