from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spana_models.errors import InputError
from spana_models.radio.readings import Readings, row_fault


def straight(count=40, receiver=0, north_m=0.0):
    time_s = np.arange(float(count))
    rss_dbm = np.where(time_s % 3, np.nan, -70 - time_s % 11)
    return Readings.of(time_s, np.column_stack([10 * time_s, np.full(count, north_m)]), 30, rss_dbm, receiver)


@given(st.integers(0, 1000))
def test_repeated_and_shuffled_rows_clean_to_the_same_readings(seed):
    clean = Readings.joined([straight(), straight(receiver=7, north_m=900)]).cleaned()
    rng = np.random.default_rng(seed)
    messy = clean[rng.permutation(np.r_[np.arange(80), rng.integers(0, 80, 30)])]
    assert len(clean) == 80
    np.testing.assert_equal(astuple(messy.cleaned()), astuple(clean))


@pytest.mark.parametrize("rows", [[0], [1], [20], [20, 21, 22], [39]])
def test_impossible_jumps_are_set_aside_and_their_neighbours_kept(rows):
    readings = straight()
    readings.xy_m[rows] += 5000
    assert readings.cleaned().time_s.tolist() == [second for second in range(40) if second not in rows]


def test_a_second_flight_from_another_place_is_no_jump():
    later = straight(north_m=8000)
    later.time_s[:] += 1800
    assert len(Readings.joined([straight(), later]).cleaned()) == 80


def test_a_gap_in_the_rows_is_not_counted_as_listening():
    assert Readings.of([0, 2, 4, 600], (0, 0), 30, np.nan).listening_s().tolist() == [1, 2, 2, 1]


def test_thinning_keeps_the_latest_rows_and_the_rare_packets_before_them():
    readings = Readings.of(np.arange(5000), (0, 0), 30, np.nan)
    readings.rss_dbm[::180] = -80
    thinned = readings.thinned(1000)
    assert len(thinned) <= 1001
    assert thinned.heard.sum() == readings.heard.sum()
    assert thinned.time_s[-500:].tolist() == list(range(4500, 5000))


def test_too_many_receivers_are_refused():
    with pytest.raises(InputError, match="receivers"):
        Readings.of(np.arange(200), (0, 0), 30, -80, np.arange(200)).cleaned()


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ((0, 0, 30, -80), "satellite fix"),
        ((147, 15, 30, -80), "not on Earth"),
        ((np.nan, 15, 30, None), "not on Earth"),
        ((58, 15, 30_000, -80), "height"),
        ((58, 15, 30, -900), "signal"),
    ],
)
def test_a_wrong_row_gets_its_reason(row, reason):
    assert reason in row_fault(*row)


@pytest.mark.parametrize("row", [(0, 32.5, 30, None), (51.5, 0, -20, -96), (-33, 180, 30, 25)])
def test_the_equator_a_valley_and_relative_decibels_are_no_faults(row):
    assert row_fault(*row) is None
