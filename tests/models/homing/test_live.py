import numpy as np
import pytest

from spana_models.homing.live import ESTIMATORS, POLICIES
from spana_models.radio.contacts import Contact
from spana_models.radio.drone import Drone
from spana_models.radio.fix import Fix
from spana_models.radio.readings import Readings
from spana_models.radio.surface import Surface

PHONE_M = np.array([52_340.0, -81_270.0])


def flight(count=300, height_m=10.0):
    """Readings by the thesis's model, far from the origin, with every fifth row silent."""
    rng = np.random.default_rng(4)
    xy_m = PHONE_M + rng.uniform(-50, 50, (count, 2))
    rss_dbm = -40 - 20 * np.log10(np.hypot(np.linalg.norm(xy_m - PHONE_M, axis=1), height_m)) + rng.normal(0, 8, count)
    rss_dbm[1::5] = np.nan
    return Readings.of(5.0 * np.arange(count), xy_m, height_m, rss_dbm)


def fix_by(name, readings):
    return Fix.of(Contact.of(readings), Surface.of_raster(ESTIMATORS[name].run(readings)))


@pytest.mark.parametrize("name", ESTIMATORS)
@pytest.mark.parametrize("count", [300, 3000])
def test_each_estimator_finds_a_phone_that_obeys_the_thesis(name, count):
    assert np.linalg.norm(fix_by(name, flight(count)).xy_m - PHONE_M) < 15


@pytest.mark.parametrize("name", ESTIMATORS)
@pytest.mark.parametrize("rss_dbm", [-85, 40])
def test_one_packet_gives_a_broad_region(name, rss_dbm):
    assert fix_by(name, Readings.of(0, PHONE_M, 30, rss_dbm)).radius_m > 75


@pytest.mark.parametrize("name", ["dqn", "greedy"])
@pytest.mark.parametrize("offset_m", [(120, -100), (-2000, 700)])
def test_following_the_advice_brings_the_drone_to_the_phone(name, offset_m):
    readings = flight()
    fix, at_m = fix_by("point-mass", readings), PHONE_M + offset_m
    for _ in range(8):
        at_m = POLICIES[name].run(fix, readings, Drone(at_m))
    assert np.linalg.norm(at_m - PHONE_M) < 30


@pytest.mark.parametrize("name", POLICIES)
@pytest.mark.parametrize("count", [1, 300])
def test_advice_repeats_and_stays_near(name, count):
    readings = flight(count)
    fix, drone = fix_by("point-mass", readings), Drone(readings.xy_m[-1])
    goto_m = POLICIES[name].run(fix, readings, drone)
    assert np.linalg.norm(goto_m - drone.xy_m) < 350
    assert list(goto_m) == list(POLICIES[name].run(fix, readings, drone))
