import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from benchmarks.locate import fly, judge
from spana_models.radio.channel import Channel
from spana_models.radio.locating import locate
from spana_models.radio.readings import Readings
from spana_models.radio.steering import POLICIES, Drone, Mode, steer

ROUTE_M = np.array([2000.0, 0.0])
HEARD = Readings.of(
    np.arange(20), np.column_stack([np.arange(-190, 1, 10), np.zeros(20)]), 30, np.linspace(-92, -75, 20)
)


def advise(readings, policy="information", **drone):
    return steer(locate(readings), readings, Drone(readings.xy_m[-1], **drone), policy=policy)


def then_silence(seconds, at_m):
    return Readings.joined([HEARD, Readings.of(20 + np.arange(seconds), at_m, 30, np.nan)])


def obey(drone, seconds, phone_m):
    """Follow the advice at 10 m/s. Return the track and the last advice."""
    channel, readings = Channel(shadowing_db=2), Readings.of(0, drone.xy_m, 30, -88)
    for second in range(1, seconds):
        advice = steer(locate(readings), readings, drone)
        step_m = (advice.goto_m - drone.xy_m) * min(1, 10 / max(math.dist(advice.goto_m, drone.xy_m), 1e-9))
        range_left_m = drone.range_left_m - math.hypot(*step_m)
        drone = replace(drone, xy_m=drone.xy_m + step_m, range_left_m=range_left_m, previous_goto_m=advice.goto_m)
        drone = replace(drone, returning=advice.mode == Mode.RETURN_HOME)
        heard = Readings.of(second, drone.xy_m, 30, channel.listen(phone_m, drone.xy_m[None], 30))
        readings = Readings.joined([readings, heard])
    return shapely.LineString(readings.xy_m), advice, drone


def test_with_nothing_heard_the_drone_follows_its_route():
    advice = advise(Readings.of(0, (0, 0), 30, np.nan), route_goto_m=ROUTE_M)
    assert (advice.mode, advice.goto_m.tolist()) == (Mode.FOLLOW_ROUTE, [2000, 0])


@pytest.mark.parametrize("policy", POLICIES)
def test_every_policy_leaves_the_route_and_repeats_its_advice(policy):
    first, again = (advise(HEARD, policy, route_goto_m=ROUTE_M) for _ in range(2))
    assert first.mode == Mode.HOME_IN
    assert first.goto_m.tolist() == again.goto_m.tolist()
    assert math.hypot(*first.goto_m) < 600


def test_after_lost_contact_it_goes_back_then_searches_then_resumes_the_route():
    away, back, long_gone = (
        advise(then_silence(*silence), route_goto_m=ROUTE_M)
        for silence in ((90, (400, 0)), (90, (0, 0)), (500, (0, 0)))
    )
    assert (away.mode, away.goto_m.tolist()) == (Mode.REACQUIRE, [0, 0])
    assert away.message.endswith("Fly 400 m west.")
    assert back.mode == Mode.REACQUIRE
    assert math.hypot(*back.goto_m) > 10
    assert (long_gone.mode, long_gone.goto_m.tolist()) == (Mode.RESUME_ROUTE, [2000, 0])


def test_a_distant_drone_keeps_to_its_route():
    assert steer(locate(HEARD), HEARD, Drone(np.array([9000.0, 0]), route_goto_m=ROUTE_M)).mode == Mode.FOLLOW_ROUTE


def test_two_drones_are_sent_to_different_places():
    first_m = advise(HEARD).goto_m
    assert math.dist(advise(HEARD, others_goto_m=(first_m,)).goto_m, first_m) > 40


def test_a_waypoint_stands_while_little_has_changed():
    first_m = advise(HEARD[:-1]).goto_m
    assert advise(HEARD, previous_goto_m=first_m).goto_m.tolist() == first_m.tolist()


def test_the_drone_circles_a_phone_in_a_no_fly_zone_without_entering():
    zone, start_m = shapely.box(60, -50, 180, 70), np.zeros(2)
    track, _, _ = obey(Drone(start_m, home_m=start_m, no_fly=zone), 150, phone_m=(130, 0))
    assert track.distance(zone) > 3
    assert track.bounds[2] > 180


@pytest.mark.parametrize("home_m", [None, np.array([0.0, 0.0]), np.array([900.0, 0.0])])
def test_from_inside_a_no_fly_zone_the_advice_is_the_shortest_way_out(home_m):
    goto_m = advise(HEARD, no_fly=shapely.box(-500, -500, 500, 30), home_m=home_m).goto_m
    assert 30 < goto_m[1] < 60
    assert abs(goto_m[0]) < 20


def test_the_drone_gets_home_round_a_zone_with_its_reserve():
    wall, home_m = shapely.box(-250, -200, -200, 200), np.array([-400.0, 0.0])
    track, advice, drone = obey(Drone(np.zeros(2), home_m=home_m, range_left_m=1900, no_fly=wall), 160, (130, 0))
    assert advice.mode == Mode.RETURN_HOME
    assert math.dist(drone.xy_m, home_m) < 1
    assert 600 <= drone.range_left_m < 800
    assert not track.intersects(wall)


def test_a_drone_cut_off_from_home_is_not_sent_through_the_zone():
    ring = shapely.box(-900, -900, -300, 900).difference(shapely.box(-700, -100, -500, 100))
    advice = advise(HEARD, no_fly=ring, home_m=np.array([-600.0, 0]))
    assert (advice.mode, advice.goto_m.tolist()) == (Mode.HOLD, [0, 0])


def test_zones_with_too_many_corners_hold_the_drone_and_say_why():
    west_m, south_m = 100 * np.mgrid[1:29, -14:14].reshape(2, -1)
    zones = shapely.union_all(shapely.box(west_m, south_m - 10, west_m + 20, south_m + 10))
    advice = advise(Readings.of(0, (0, 0), 30, np.nan), no_fly=zones, route_goto_m=np.array([3000.0, 0]))
    assert advice.mode == Mode.HOLD
    assert "corners" in advice.message


def test_only_a_drone_that_has_turned_home_keeps_going_with_range_to_spare():
    limits = {"home_m": np.array([-400.0, 0]), "range_left_m": 1500}
    assert advise(HEARD, **limits).mode == Mode.HOME_IN
    assert advise(HEARD, **limits, returning=True).mode == Mode.RETURN_HOME


def test_five_minutes_of_homing_beat_the_loudest_reading():
    flights = (fly(Channel.random(seed), walks=False, estimator="field", policy="information") for seed in range(24))
    error_m, loudest_m, right, _, _ = np.array([judge(*flight) for flight in flights]).T
    assert np.median(error_m) < min(25, np.median(loudest_m))
    assert right.sum() >= 20
