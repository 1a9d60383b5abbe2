import numpy as np
import pytest

from spana.formats.signal_log import read_signal_log, stream_signal_log
from spana_models.errors import InputError

HEADER = "time,lat,lon,height_m,rss_dbm\n"


def test_a_blank_signal_is_silence_and_wrong_rows_are_refused_one_by_one():
    rows = "1,58.4,15.6,30,-80\n2,58.4,15.6,30,\n3,0,0,30,-70\n4,147,15.6,30,-70\n5,,,30,-70\n"
    log = read_signal_log((HEADER + rows).encode(), "log.csv")
    np.testing.assert_equal(log.rss_dbm, [-80, np.nan])
    assert [refusal[:15] for refusal in log.refused] == [f"log.csv, line {line}" for line in (4, 5, 6)]


def test_a_spreadsheet_with_other_headings_and_two_drones_is_read():
    text = "Drone;Timestamp;Latitude;Longitude;Height;RSSI\r\nB;1;58,4;15,6;30,5;-80\r\nA;1;58,4;15,601;30;-81\r\n"
    log = read_signal_log(text.encode("utf-8-sig"), "log.csv")
    readings = log.readings(log.frame())
    assert readings.receiver.tolist() == [1, 0]
    assert readings.height_m.tolist() == [30.5, 30]
    assert np.ptp(readings.xy_m[:, 0]) == pytest.approx(58.5, abs=0.5)


def test_a_log_with_no_usable_row_says_why():
    with pytest.raises(InputError, match=r"line 2.*satellite fix"):
        read_signal_log(f"{HEADER}1,0,0,30,-70\n".encode(), "log.csv")


def test_a_stream_goes_on_after_a_row_that_cannot_be_read():
    bad, good = stream_signal_log([HEADER, "1,north,15.6,30,-80\n", "2,58.4,15.6,30,-80\n"], "stream")
    assert (len(bad), len(good)) == (0, 1)
    assert "north" in bad.refused[0]


def test_a_column_of_dates_dates_the_times_of_day():
    log = read_signal_log(f"date,{HEADER}2025-03-14,15:09:26,58.4,15.6,30,-80\n".encode(), "log.csv")
    assert log.time_s.tolist() == [1741964966]


def test_streamed_times_of_day_run_on_past_midnight_even_with_a_late_row():
    lines = [f"{time},58.4,15.6,30,-80" for time in ("23:59:58", "00:00:00", "23:59:59", "00:00:01")]
    assert [row.time_s[0] - 86400 for row in stream_signal_log([HEADER, *lines], "stream")] == [-2, 0, -1, 1]
