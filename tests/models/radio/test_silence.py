import numpy as np
import pytest

from spana_models.radio.readings import Readings
from spana_models.radio.silence import silence_likelihood

BESIDE_M = np.array([[0, 0], [0, 150], [0, 400], [0, 3000.0]])


def passes(count=1, height_m=30, rss_dbm=np.nan):
    time_s = np.arange(400.0 * count)
    return Readings.of(
        time_s, np.column_stack([np.abs(10 * time_s % 8000 - 4000) - 2000, 0 * time_s]), height_m, rss_dbm
    )


def test_one_silent_pass_is_weak_evidence_that_fades_with_distance():
    chance = silence_likelihood(passes(), BESIDE_M)
    assert 0.4 < chance[0] < chance[1] < chance[2] < chance[3] == 1


def test_more_passes_and_lower_passes_say_more():
    high, once, often = (silence_likelihood(flown, BESIDE_M)[0] for flown in (passes(1, 200), passes(), passes(10)))
    assert high > once > often > 0


def test_hovering_soon_stops_adding_evidence():
    hour, day = (silence_likelihood(Readings.of(np.arange(s), (10, 10), 30, np.nan), BESIDE_M) for s in (3600, 86_400))
    assert day == pytest.approx(hour, abs=0.001)
    assert day[0] > 0.3


def test_ten_rows_a_second_say_no_more_than_one():
    time_s = np.arange(0, 400, 0.1)
    frequent = Readings.of(time_s, np.column_stack([2000 - 10 * time_s, 0 * time_s]), 30, np.nan)
    assert silence_likelihood(frequent, BESIDE_M) == pytest.approx(silence_likelihood(passes(), BESIDE_M), abs=0.01)


def test_packets_and_an_empty_log_are_no_silence():
    for readings in (passes(rss_dbm=-80), Readings.joined([])):
        assert silence_likelihood(readings, BESIDE_M).tolist() == [1] * 4
