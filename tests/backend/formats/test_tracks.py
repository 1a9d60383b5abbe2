from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from pymavlink import mavutil
from pymavlink.dialects.v10 import common as mavlink_v1
from pymavlink.dialects.v20 import common as mavlink_v2

from spana.formats.areas import read_features
from spana.formats.tracks import read_tracks
from spana_models.errors import InputError

START_S = datetime(2025, 3, 14, 12, tzinfo=UTC).timestamp()
STOCKHOLM = ZoneInfo("Europe/Stockholm")


def record(dialect, second, lat, lon, system=1):
    message = dialect.MAVLink_global_position_int_message(0, round(lat * 1e7), round(lon * 1e7), 0, 40_000, 0, 0, 0, 0)
    return int((START_S + second) * 1e6).to_bytes(8, "big") + message.pack(dialect.MAVLink(None, srcSystem=system))


def test_gpx_keeps_points_with_no_time_and_the_pauses_between_segments():
    data = b"""<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk><name>Dog 1</name><trkseg>
    <trkpt lat="58.0" lon="15"><time>2025-03-14T13:00:00+01:00</time></trkpt><trkpt lat="58.1" lon="15"/>
    </trkseg><trkseg><trkpt lat="0" lon="0"/><trkpt lat="58.5" lon="15"><time>1970-01-01T00:00:00Z</time></trkpt>
    <trkpt lat="58.6" lon="15"><time>2025-03-14T12:10:00Z</time></trkpt></trkseg></trk><trk/></gpx>"""
    (track,) = read_tracks(data, "a.gpx")
    assert (track.name, track.segment.tolist(), track.dated) == ("Dog 1", [0, 0, 1, 1], True)
    np.testing.assert_array_equal(track.time_s - START_S, [0, np.nan, np.nan, 600])
    assert track.shape.length == pytest.approx(0.2)


@pytest.mark.parametrize(
    "text",
    [
        "time;lat;lon;height_m\n2025-03-14 13:00:00;58,1;15;30,48\n2025-03-14 13:00:01;58,2;15;30,48\n",
        "time,lat,lon,height_m\n2025-03-14T12:00:01Z,58.2,15,30.48\n2025-03-14T12:00:00Z,58.1,15,30.48\n",
        "CUSTOM.updateTime,OSD.latitude,OSD.longitude,OSD.height [m],HOME.latitude\n2025/03/14 11:59:59.0,0,0,0,1\n"
        "2025/03/14 11:59:59.5,,,0,1\n2025/03/14 12:00:00.0,58.1,15,30.48,1\n2025/03/14 12:00:01.0,58.2,15,30.48,1\n",
        "time(millisecond),datetime(utc),latitude,longitude,height_above_takeoff(feet)\n"
        "0,2025-03-14 12:00:00,58.1,15,100\n1000,2025-03-14 12:00:01,58.2,15,100\n",
        "date,time,lat,lon,height_m\n2025-03-14,13:00:00,58.1,15,30.48\n2025-03-14,13:00:01,58.2,15,30.48\n",
        "Datum,Tid,lat,lon,height_m\n2025-03-14 00:00:00,13:00,58.1,15,30.48\n14.3.2025,13:00:01,58.2,15,30.48\n",
        "date,time,lat,lon,height_m\nFri,2025-03-14T12:00Z,58.1,15,30.48\nFri,2025-03-14T12:00:01Z,58.2,15,30.48\n",
        "sep=,\nCUSTOM.date [local],CUSTOM.updateTime [local],OSD.latitude,OSD.longitude,OSD.height [ft]\n"
        "3/14/2025,1:00:00.00 PM,58.1,15,100\n3/14/2025,1:00:01.00 PM,58.2,15,100\n",
    ],
    ids=["local time", "newest first", "dji", "feet", "date column", "workbook dates", "date not needed", "dji local"],
)
def test_flight_logs_give_the_same_track(text):
    (track,) = read_tracks(text.encode(), "flight.csv", STOCKHOLM)
    assert track.lon_lat.tolist() == [[15, 58.1], [15, 58.2]]
    assert (track.time_s - START_S).tolist() == [0, 1]
    assert track.height_m == pytest.approx(30.48)


def test_a_date_that_could_be_read_two_ways_is_refused_except_in_a_dji_record():
    rows = ",lat,lon\n3/4/2025,12:00:00 PM,58,15"
    (track,) = read_tracks(f"CUSTOM.date [local],CUSTOM.updateTime [local]{rows}".encode(), "a.csv")
    assert track.time_s == START_S - 10 * 86400
    with pytest.raises(InputError, match=r"'3/4/2025 12:00:00 PM' could have the day or the month first"):
        read_tracks(f"date,time{rows}".encode(), "a.csv")


def test_times_that_count_from_the_start_of_a_log_are_not_dated():
    assert not read_tracks(b"time,lat,lon\n0,58,15\n1,58,15.1", "a.csv")[0].dated


@pytest.mark.parametrize("dialect", [mavlink_v1, mavlink_v2], ids=["mavlink 1", "mavlink 2"])
def test_a_tlog_loses_only_its_corrupt_packets_and_those_before_the_fix(dialect):
    corrupt = bytearray(record(dialect, 2, -35.2, 149))
    corrupt[-8] ^= 1
    packets = [record(dialect, 0, 0, 0), record(dialect, 1, -35.1, 149), corrupt, b"\xfe\xff\xfd"]
    packets += [record(dialect, 3, -35.3, 149), record(dialect, 3, 70, 20, system=2), record(dialect, 4, 1, 1)[:-5]]
    first, second = read_tracks(b"".join(packets), "flight.tlog")
    assert first.lon_lat.tolist() == [[149, -35.1], [149, -35.3]]
    assert ((first.time_s - START_S).tolist(), first.height_m.tolist()) == ([1, 3], [40, 40])
    assert (second.name, len(second)) == ("flight, vehicle 2", 1)


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (b"", "a.tlog", "no recorded positions"),
        (b"<gpx><wpt lat='58' lon='15'/></gpx>", "a.gpx", "no recorded positions"),
        (b"<gpx><trk><trkseg><trkpt lat='x' lon='1'/></trkseg></trk></gpx>", "a.gpx", "'x', not a number"),
        (b"time,x,y\n1,2,3", "a.csv", "no 'lat' or 'lon' column"),
    ],
)
def test_a_file_with_no_track_is_refused(data, name, message):
    with pytest.raises(InputError, match=message):
        read_tracks(data, name)


@pytest.mark.parametrize(
    ("name", "positions", "timed"),
    [
        ("arducopter_flight.tlog", 2684, 2684),
        ("dji_phantom4_flight_log.csv", 2437, 2437),
        ("gpx10_almost_no_timestamps.gpx", 296, 5),
        ("gpx10_hike_partly_timed.gpx", 871, 513),
        ("gpx10_multi_track.gpx", 296, 296),
        ("gpx11_garmin_etrex20x_car.gpx", 104, 104),
        ("gpx11_garmin_mapsource.gpx", 117, 117),
    ],
)
def test_real_tracks_load(real_data, name, positions, timed):
    data = (real_data / "tracks" / name).read_bytes()
    tracks = read_tracks(data, name)
    time_s = np.concatenate([track.time_s for track in tracks])
    assert (len(time_s), np.isfinite(time_s).sum()) == (positions, timed)
    assert len(read_features(data, name).lines) == len(tracks)


def test_a_real_tlog_reads_as_pymavlink_reads_it(real_data):
    path = real_data / "tracks" / "arducopter_flight.tlog"
    log = mavutil.mavlink_connection(str(path))
    messages = iter(lambda: log.recv_match(type="GLOBAL_POSITION_INT"), None)
    expected = [(m._timestamp, m.lon / 1e7, m.lat / 1e7) for m in messages if m.lat < -1e7]
    log.close()
    (track,) = read_tracks(path.read_bytes(), path.name)
    np.testing.assert_allclose(np.column_stack([track.time_s, track.lon_lat]), expected, rtol=1e-14)
