import json
import subprocess
import sys

import numpy as np
import pytest
import shapely

from spana.geo.frame import Frame
from spana_models.radio.channel import Channel

FRAME = Frame(58.4, 15.6)
HEADER = "time,lat,lon,height_m,rss_dbm"


@pytest.fixture
def log(tmp_path):
    second = np.arange(200)
    xy_m = (second * 0.7 * np.array([np.cos(second / 9), np.sin(second / 9)])).T + np.array([25, 10])
    rows = zip(second, FRAME.to_degrees(xy_m), Channel(shadowing_db=2).listen((0, 0), xy_m, 30), strict=True)
    lines = [f"{time},{lat},{lon},30,{'' if np.isnan(rss) else rss}" for time, (lon, lat), rss in rows]
    path = tmp_path / "flight.csv"
    path.write_text("\n".join([HEADER, *lines, "201,0,0,30,-50"]))
    return path


def test_a_log_gives_json_and_a_map(spana, log):
    done = spana("locate", log, "--json", "-o", log.with_suffix(".geojson"))
    answer = json.loads(done.stdout)
    assert np.hypot(*FRAME.to_metres((answer["lon"], answer["lat"]))) < 30
    assert shapely.intersects_xy(shapely.geometry.shape(answer["region95"]), 15.6, 58.4)
    assert "line 202" in done.stderr
    assert len(json.loads(log.with_suffix(".geojson").read_text())["features"]) == 4


def test_the_text_says_when_to_send_a_team(spana, log):
    assert "send a team" in spana("locate", log).stdout


def test_a_log_of_silence_is_explained(spana, tmp_path):
    (path := tmp_path / "quiet.csv").write_text(f"{HEADER}\n1,58.4,15.6,30,\n")
    done = spana("locate", path)
    assert done.returncode
    assert "never heard" in done.stderr
    assert "Traceback" not in done.stderr


def test_follow_answers_each_row_before_the_next_and_keeps_out_of_zones(tmp_path):
    zone = FRAME.shape_to_degrees(shapely.box(-1000, -1000, 1000, -20) | shapely.box(20, -1000, 1000, 1000))
    (avoid := tmp_path / "zones.geojson").write_text(shapely.to_geojson(zone))
    command = [sys.executable, "-m", "spana", "locate", "--follow", "--avoid", avoid, "--home", "58.4,15.6"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print(HEADER, file=process.stdin)
        for second in range(3):
            print(f"2026-06-01T12:00:0{second}Z,58.4,15.6,30,-85", file=process.stdin, flush=True)
            goto = json.loads(process.stdout.readline())["goto"]
            assert not zone.intersects(shapely.LineString([(15.6, 58.4), (goto["lon"], goto["lat"])]))
    assert process.returncode == 0
