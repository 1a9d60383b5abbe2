import numpy as np
import pytest
import shapely

from spana.formats.signal_log import stream_signal_log
from spana.geo.frame import Frame
from spana.geo.positions import Position
from spana.phone.following import Briefing, Follower
from spana_models.errors import InputError


def answers(rows, header="time,lat,lon,height_m,rss_dbm", **briefing):
    follower = Follower(Briefing(**briefing))
    return [follower.answer(row) for row in stream_signal_log([header, *rows], "stream")]


def northwards(count, first=0):
    return [f"{second},{58.4 + second * 1e-4:.4f},15.6,30,{second - 90}" for second in range(first, count)]


def test_every_row_gets_an_answer_with_the_same_keys():
    wrong, silent, heard, garbled = answers(["0,0,0,30,", "1,58.4,15.6,30,", "2,58.4,15.6,30,-85", "3,58.4,x,30,"])
    assert wrong.keys() == silent.keys() == heard.keys() == garbled.keys()
    assert "satellite fix" in wrong["refused"]
    assert (silent["lat"], silent["mode"], silent["goto"]) == (None, "follow_route", {"lat": 58.4, "lon": 15.6})
    assert heard["mode"] == "home_in"
    assert garbled["goto"] == heard["goto"]


def test_late_repeated_and_jumping_rows_change_nothing():
    rows = northwards(12)
    messy = [*rows[:4], *rows[5:], rows[4], rows[7], "11.5,58.9,15.6,30,-40"]
    clean, found = answers(rows)[-1], answers(messy)[-1]
    assert (found["lat"], found["lon"], found["radius_m"]) == (clean["lat"], clean["lon"], clean["radius_m"])
    assert found["goto"]["lat"] == pytest.approx(58.4, abs=0.01)


def test_a_first_row_from_another_continent_is_forgotten():
    assert answers(["0,-35.36,149.16,0,", *northwards(8, 1)])[-1] == answers(northwards(8, 1))[-1]


def test_the_range_runs_down_as_the_drone_flies():
    modes = [answer["mode"] for answer in answers(northwards(20), range_m=1000)]
    assert modes == ["home_in"] * 14 + ["return_home"] * 6


def test_each_receiver_is_steered_as_a_drone_of_its_own():
    first, second = answers(["0,58.4,15.6,30,-85,A", "0,58.4,15.6,30,-85,B"], "time,lat,lon,height_m,rss_dbm,receiver")
    assert first["goto"] != second["goto"]


@pytest.mark.parametrize(("lat", "lon"), [(-16.8, 179.9995), (70.5, -179.9995), (-45, -70)])
def test_regions_are_valid_geojson_anywhere(lat, lon):
    (answer,) = answers([f"0,{lat},{lon},30,-85"])
    region = shapely.geometry.shape(answer["region95"])
    assert region.is_valid
    assert np.abs(region.bounds).max() <= 180
    assert Frame(lat, lon).shape_to_metres(region).area == pytest.approx(np.pi * answer["radius_m"] ** 2, rel=0.01)


@pytest.mark.parametrize(
    "briefing",
    [
        {"range_m": 0},
        {"speed_m_s": np.nan},
        {"policy": "best"},
        {"home": Position(1, 1), "no_fly": [shapely.box(0, 0, 2, 2)]},
    ],
)
def test_an_impossible_briefing_is_refused(briefing):
    with pytest.raises(InputError):
        Briefing(**briefing)


def test_one_row_from_the_future_does_not_freeze_the_drone():
    rows = northwards(20)
    clean = answers(rows, range_m=1000)[-1]
    assert answers([*rows[:6], "90000,58.4005,15.6,30,", *rows[6:]], range_m=1000)[-1] == clean


def test_one_receiver_too_many_is_refused_and_the_stream_goes_on(monkeypatch):
    monkeypatch.setattr("spana.formats.signal_log.MOST_RECEIVERS", 2)
    rows = [f"{row},{name}" for row, name in zip(northwards(4), "ABCA", strict=True)]
    *_, extra, known = answers(rows, "time,lat,lon,height_m,rss_dbm,receiver")
    assert "more than 2 names" in extra["refused"]
    assert known["refused"] is None
