import numpy as np
import pytest

from spana_models.radio.channel import Channel

NEARBY_M = np.tile([40.0, 0.0], (2000, 1))


def test_the_same_seed_gives_the_same_packets():
    first, again, other = (Channel.random(seed).listen((0, 0), NEARBY_M, 30) for seed in (1, 1, 2))
    np.testing.assert_equal(first, again)
    assert np.nanmean(first) != np.nanmean(other)


def test_packets_come_at_their_rate_and_only_within_reach():
    channel = Channel(packets_per_s=0.1)
    assert np.isfinite(channel.listen((0, 0), NEARBY_M, 30)).mean() == pytest.approx(0.1, abs=0.02)
    assert np.isnan(channel.listen((9000, 0), NEARBY_M, 30)).all()


def test_shadowing_has_the_stated_size_and_correlation_distance():
    xy_m = np.random.default_rng(0).uniform(-20_000, 20_000, (4000, 2))
    channel = Channel(exponent=0, power_dbm=0, shadowing_db=6, correlation_m=40)
    here, near = (channel.level_dbm((0, 0), xy_m + np.array([east_m, 0]), 30) for east_m in (0, 40))
    assert here.std() == pytest.approx(6, rel=0.1)
    assert np.corrcoef(here, near)[0, 1] == pytest.approx(np.exp(-1), abs=0.1)
