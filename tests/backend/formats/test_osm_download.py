import json
import socket
import threading
import time
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from spana.cli import app
from spana.formats.osm import download, read_landscape
from spana.geo.frame import Frame
from spana.hosts import is_loopback
from spana_models.errors import InputError
from spana_models.landscape import street_network

download_osm = partial(download.download_osm, offline=True)

LAT, LON = 58.01234, 15.04321
MAP = {
    "elements": [
        *({"type": "node", "id": n, "lat": LAT + n / 1000, "lon": LON} for n in (1, 2, 3)),
        *({"type": "way", "id": n, "nodes": [n, n + 1], "tags": {"highway": "service"}} for n in (1, 2)),
        {
            "type": "relation",
            "id": 1,
            "members": [
                {"type": kind, "ref": ref, "role": role}
                for kind, ref, role in [("way", 1, "from"), ("node", 2, "via"), ("way", 2, "to")]
            ],
            "tags": {"type": "restriction", "restriction": "no_straight_on"},
        },
    ]
}


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(
            200, "Connected as: 1\nCurrent time: now\nAnnounced endpoint: none\nRate limit: 2\n2 slots available"
        )

    def do_POST(self):
        query = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["data"][0]
        self.server.asked.append((self.headers["User-Agent"], query))
        self.answer(*self.server.answers.pop(0))

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """Waits are noted, not slept. osmnx patches name lookup, which is put back afterwards."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(socket, "getaddrinfo", socket.getaddrinfo)
    waited = []
    monkeypatch.setattr(time, "sleep", waited.append)
    return waited


@pytest.fixture
def overpass():
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.asked, server.answers, server.url = [], [], f"http://127.0.0.1:{server.server_port}/api"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_one_polite_request_gives_a_file_for_the_one_reader(overpass, tmp_path):
    overpass.answers = [(200, MAP)]
    download_osm(LAT, LON, 3000, tmp_path / "map.osm.pbf", url=overpass.url)
    network = street_network(read_landscape(tmp_path / "map.osm.pbf", Frame(LAT, LON)), "car")
    assert network.banned_turns == [(0, 2)]
    ((agent, query),) = overpass.asked
    assert agent.startswith("Spana")
    assert all(word in query for word in ("highway", "building", "coastline", "restriction", "[timeout:180]"))


def test_neighbours_send_the_same_query(overpass, tmp_path):
    overpass.answers = [(200, MAP)] * 2
    for shift in (0, 0.004):
        download_osm(LAT + shift, LON + shift, 3000, tmp_path / "map.osm", url=overpass.url)
    assert overpass.asked[0] == overpass.asked[1]


@given(st.floats(-80, 80), st.sampled_from([179.99, -180]) | st.floats(-180, 180))
def test_the_box_holds_the_whole_circle(lat, lon):
    west, south, east, north = download.query_box(lat, lon, 5000)
    for its_lon, its_lat in Frame(lat, lon).to_degrees([(5000, 0), (-5000, 0), (0, 5000), (0, -5000)]):
        assert south <= its_lat <= north
        assert (its_lon - west) % 360 <= (east - west) % 360 < 1


def test_a_busy_server_is_given_half_a_minute_or_more(overpass, tmp_path, pauses):
    overpass.answers = [(429, ""), (200, MAP)]
    download_osm(LAT, LON, 3000, tmp_path / "map.osm", url=overpass.url)
    assert max(pauses) >= 30
    assert (tmp_path / "map.osm").exists()


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([(429, ""), (504, ""), (429, "")], "too busy"),
        ([(406, "")], "406"),
        ([(200, "<html>Sign in to the Wi-Fi</html>")], "No map came"),
        ([(200, MAP | {"remark": "runtime error: Query timed out"})], "smaller radius"),
        ([(200, {"elements": []})], "nothing near"),
    ],
)
def test_a_failed_download_says_why_and_leaves_no_file(overpass, tmp_path, answers, cause):
    overpass.answers = list(answers)
    with pytest.raises(InputError, match=cause):
        download_osm(LAT, LON, 3000, tmp_path / "map.osm", url=overpass.url)
    assert len(overpass.asked) == len(answers)
    assert not list(tmp_path.iterdir())


def test_a_server_that_is_down_fails_without_a_wait(tmp_path, pauses):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="Check the connection"):
            download_osm(LAT, LON, 3000, tmp_path / "map.osm", url=f"http://127.0.0.1:{deaf.getsockname()[1]}/api")
    assert not any(pauses)


@pytest.mark.parametrize(("setting", "cause"), [("1", "work offline"), ("Yes", "work offline"), ("maybe", "is wrong")])
def test_offline_only_a_server_on_this_machine_is_asked(overpass, tmp_path, monkeypatch, setting, cause):
    monkeypatch.setenv("SPANA_OFFLINE", setting)
    monkeypatch.setattr(download, "is_loopback", lambda host: False)
    command = ["download-map", f"--start={LAT},{LON}", f"--out={tmp_path / 'map.osm'}", "--overpass-url", overpass.url]
    with pytest.raises(InputError, match=cause):
        CliRunner().invoke(app, command, catch_exceptions=False)
    assert not overpass.asked


def test_only_loopback_names_count_as_this_machine():
    hosts = ["127.0.0.1:9", "[::1]", "localhost", "localhost.invalid", "127.0.0.1@maps.invalid", ""]
    assert [is_loopback(urlsplit(f"http://{host}/api").hostname) for host in hosts] == [True] * 3 + [False] * 3


def test_too_wide_an_area_is_refused(overpass, tmp_path):
    with pytest.raises(InputError, match="15 km at most"):
        download_osm(LAT, LON, 50_000, tmp_path / "map.osm", url=overpass.url)
