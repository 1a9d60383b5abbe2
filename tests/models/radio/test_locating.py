import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from benchmarks.locate import CHANNELS, judge, recorded_runs
from spana_models.errors import InputError
from spana_models.grid import Grid
from spana_models.radio.channel import Channel
from spana_models.radio.locating import ESTIMATORS, locate, locate_all
from spana_models.radio.readings import Readings

PHONE_M = np.array([3040.0, -1975.0])
CALM = {"shadowing_db": 2.0, "fading_db": 2.0}


def rosette(seconds=300, petal_m=150):
    """Petals that cross beside the phone, flown at about 10 m/s."""
    turn = np.arange(seconds) * 3.5 / petal_m
    return np.array([3000, -2000]) + (petal_m * np.cos(3.3 * turn) * np.array([np.cos(turn), np.sin(turn)])).T


def flown(channel, xy_m=None, phone_m=PHONE_M, height_m=30):
    xy_m = rosette() if xy_m is None else xy_m
    return Readings.of(np.arange(len(xy_m)), xy_m, height_m, channel.listen(phone_m, xy_m, height_m))


def holds(fix, xy_m=PHONE_M):
    return shapely.intersects_xy(fix.region95, *xy_m)


def test_nothing_heard_gives_no_fix():
    assert locate(Readings.of([0, 1], (0, 0), 30, np.nan)) is None
    assert locate_all(Readings.joined([]).cleaned()) == []


def test_a_phone_that_is_flown_around_is_pinned_down():
    fix = locate(flown(Channel(**CALM)))
    assert math.dist(fix.xy_m, PHONE_M) < 15
    assert holds(fix)
    assert fix.pinned_down
    assert fix.region95.contains(fix.region50)


@pytest.mark.parametrize("changes", CHANNELS.values(), ids=CHANNELS)
def test_regions_are_honest_on_channels_unlike_the_model(changes):
    channels = (replace(Channel.random(seed, 0.1 if seed % 2 else 1), **changes) for seed in range(40))
    assert sum(holds(locate(flown(channel))) for channel in channels) >= 34


@pytest.mark.parametrize("seconds", [1, 60, 3600])
def test_hovering_never_shrinks_the_region(seconds):
    fix = locate(flown(Channel(dropout_share=0), np.tile([2950.0, -2000.0], (seconds, 1))))
    assert fix.radius_m > 100
    assert not fix.pinned_down


def test_relative_decibels_find_the_phone_whatever_their_offset():
    readings = flown(Channel(**CALM))
    fix, other = (locate(replace(readings, rss_dbm=readings.rss_dbm + offset_db)) for offset_db in (60, 95))
    assert math.dist(fix.xy_m, other.xy_m) < 2
    assert math.dist(fix.xy_m, PHONE_M) < 15
    assert holds(fix)


@pytest.mark.parametrize("offset_db", [12, 90])
def test_a_second_receiver_with_another_calibration_does_not_pull_the_fix(offset_db):
    xy_m = rosette(150, 60) + np.array([-200, 0])
    second = Readings.of(np.arange(150), xy_m, 30, Channel(**CALM).listen(PHONE_M, xy_m, 30) + offset_db, receiver=1)
    fix = locate(Readings.joined([flown(Channel(**CALM)), second]).cleaned())
    assert math.dist(fix.xy_m, PHONE_M) < 20


def test_deep_dropouts_on_one_side_do_not_push_the_fix_away():
    readings = flown(Channel(**CALM))
    readings.rss_dbm[(readings.xy_m[:, 0] > PHONE_M[0]) & (readings.time_s % 20 < 10)] -= 30
    assert math.dist(locate(readings).xy_m, PHONE_M) < 20


def test_silence_on_one_side_puts_the_phone_on_the_other():
    east_m = np.arange(-600.0, 1, 10)
    approach = Readings.of(
        np.arange(61), np.column_stack([east_m, 0 * east_m]), 30, np.where(east_m > -60, -92, np.nan)
    )
    assert locate(approach).xy_m[0] > locate(approach[approach.heard]).xy_m[0] + 30


def test_a_phone_that_dies_stays_where_it_was_heard():
    readings = flown(Channel(**CALM), rosette(1500))
    readings.rss_dbm[200:] = np.nan
    assert math.dist(locate(readings).xy_m, locate(readings[:200]).xy_m) < 10


def test_packets_minutes_apart_give_a_wide_honest_region():
    fix = locate(flown(Channel(packets_per_s=1 / 120), rosette(600)))
    assert holds(fix)
    assert fix.radius_m > 75


@pytest.mark.parametrize("estimator", ["field", "field-walking"])
def test_the_fix_keeps_up_with_a_long_walk(estimator):
    errors_m = []
    for seed in range(10):
        walk_m = np.arange(1500.0)[:, None] * [math.cos(0.7 * seed), math.sin(0.7 * seed)]
        fix = locate(flown(Channel(seed, **CALM), rosette(1500, 100) + walk_m, PHONE_M + walk_m), estimator=estimator)
        assert holds(fix, PHONE_M + walk_m[-1])
        errors_m.append(math.dist(fix.xy_m, PHONE_M + walk_m[-1]))
    assert np.median(errors_m) < 60


def test_a_stray_packet_far_away_is_a_second_contact_that_is_hardly_believed():
    readings = flown(Channel(**CALM))
    phone, stray = locate_all(Readings.joined([readings, Readings.of(900, (-1000, 500), 30, -60)]))
    assert phone.xy_m == pytest.approx(locate(readings).xy_m)
    # Over 15 km² of equally likely ground, these are the odds that the packets are the person's.
    phone_odds, stray_odds = (1 / fix.contact.false_alarms_per_m2 / 15e6 for fix in (phone, stray))
    assert stray_odds < 0.5 < 100 < phone_odds


def test_the_bayes_factor_keeps_its_total_on_coarse_cells():
    fix = locate(flown(Channel(**CALM)))
    total_m2 = fix.bayes_factor(Grid(1450, -3550, 100, 30, 30)).sum() * 100**2
    assert total_m2 * fix.contact.false_alarms_per_m2 == pytest.approx(1, rel=0.2)


def test_the_prior_moves_the_estimate_but_not_the_likelihood():
    packet = Readings.of(0, (0, 0), 30, -88)
    plain, informed = locate(packet), locate(packet, prior=lambda xy_m: np.where(xy_m[:, 0] > 0, 100.0, 1.0))
    assert informed.xy_m[0] > plain.xy_m[0] + 50
    np.testing.assert_equal(informed.evidence.density, plain.evidence.density)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_every_estimator_finds_the_thesis_phone(estimator):
    fix = locate(flown(Channel(power_dbm=-40, exponent=2, shadowing_db=0, dropout_share=0)), estimator=estimator)
    assert math.dist(fix.xy_m, PHONE_M) < 50
    assert fix.region95.is_valid
    assert fix.region50.area > 0


def test_an_unknown_estimator_is_refused_with_the_choices():
    with pytest.raises(InputError, match="field, field-walking, point-mass"):
        locate(Readings.joined([]), estimator="kalman")


def test_recorded_runs_get_honest_regions_and_beat_the_loudest_reading(real_data):
    scores = np.array([judge(run, np.zeros(2)) for _, _, run in recorded_runs(real_data / "rss")])
    error_m, loudest_m, right, radius_m, _ = scores.T
    assert right.mean() >= 0.85
    assert error_m.sum() <= 0.8 * loudest_m.sum()
    assert np.median(radius_m) <= 100
