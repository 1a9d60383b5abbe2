"""`spana link` as a pilot runs it, against a real server."""

import json
import math
import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import numpy as np
import pytest
from pymavlink import mavutil

from tests.backend.link.kit import PHONE, START_S, STRANGER, Kismet, telemetry
from tests.support.incident import Incident
from tests.support.waiting import wait_for


class Network(ThreadingHTTPServer):
    """Stands between the station and the server. It records what passes, and can be cut."""

    def __init__(self, server_url):
        super().__init__(("127.0.0.1", 0), Relay)
        self.server_url, self.url = server_url, f"http://127.0.0.1:{self.server_port}"
        self.up, self.bodies = True, []

    def rows(self):
        return [row for body in self.bodies if body for row in json.loads(body)["readings"]]


class Relay(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.up:
            url, headers = self.server.server_url + self.path, self.headers.items()
            answer = httpx.request(self.command, url, content=body, headers=headers, timeout=120, trust_env=False)
            self.server.bodies.append(body)
            self.send_response(answer.status_code)
            self.send_header("Content-Type", answer.headers["Content-Type"])
            self.end_headers()
            self.wfile.write(answer.content)

    do_GET = do_POST = relay

    def log_message(self, *_):
        pass


@pytest.fixture
def network(server):
    with Network(server.url) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield relay
        relay.shutdown()


class Link:
    def __init__(self, process, screen):
        self.process, self.screen = process, screen
        self.radio = socket.socket(type=socket.SOCK_DGRAM)

    def shows(self, pattern):
        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.screen.read_text())
            assert match or not ended, self.screen.read_text()
            return match

        return wait_for(found, pattern)

    def hears(self, data):
        port = int(self.shows(r"MAVLink on 127.0.0.1:(\d+)\.")[1])
        for start in range(0, len(data), 4000):
            self.radio.sendto(data[start : start + 4000], ("127.0.0.1", port))
            time.sleep(0.01)


@contextmanager
def linked(folder, url, token, *options, stdin=subprocess.DEVNULL):
    screen = folder / f"screen-{time.time_ns()}.txt"
    command = [sys.executable, "-m", "spana", "link", url, "--mavlink", "0", "--queue", folder / "queue", *options]
    with screen.open("w") as output:
        environment = os.environ | {"SPANA_STATION_TOKEN": token}
        process = subprocess.Popen(command, stdin=stdin, stdout=output, stderr=output, env=environment)
    link = Link(process, screen)
    try:
        yield link
        link.radio.setblocking(False)
        with pytest.raises(BlockingIOError):
            link.radio.recv(1000)
    finally:
        link.radio.close()
        process.terminate()
        process.wait(60)
    assert "Traceback" not in screen.read_text()
    assert not token or token not in screen.read_text()


def strength_dbm(rng, offset_m, height_m):
    return round(-35 - 22 * math.log10(math.hypot(*offset_m, height_m)) + rng.normal(0, 3))


def test_a_flight_reaches_the_server_through_an_outage_and_a_restart(tmp_path, network, incident):
    token, kismet = incident.station()[0]["token"], Kismet(tmp_path / "flight.kismet")
    rng, phone_m, sent = np.random.default_rng(0), np.array([60.0, -30.0]), []
    for second in range(181):
        at_m = np.array([150 * math.cos(second / 20), 150 * math.sin(second / 13)])
        sent.append(telemetry(second, **incident.place(*at_m)))
        kismet.probe(START_S + second + 0.2, STRANGER, -33, "Other people")
        if second % 2:
            kismet.probe(START_S + second + 0.01, PHONE, strength_dbm(rng, at_m - phone_m, 30), "Home")
    options = "--kismet", kismet.path, "--network", "Home", "--clock", "gps", "--range-km", "10"

    network.up = False
    with linked(tmp_path, network.url, token, *options) as link:
        link.hears(b"".join(sent))
        link.shows(r"cannot be reached .* 18\d rows are kept on disk")
    assert link.process.returncode == 0
    saved = (tmp_path / "queue").read_bytes()

    network.up = True
    with linked(tmp_path, network.url, token, *options) as link:
        link.shows(r"18\d rows posted")
        (phone,) = incident.situation()["phones"]
        link.hears(sent[-1] + telemetry(181, **incident.place(*at_m)))
        link.shows(r"(Fly [\d,]+ m \w+ \(\d+° true\) to|You are at) 58\.3\d+, 15\.6\d+\.")

    assert np.linalg.norm(incident.frame.to_metres([phone["place"]["lon"], phone["place"]["lat"]]) - phone_m) < 40
    listened = {row["time"]: row["rss_dbm"] for row in network.rows() if row["listening"]}
    assert sum(rss_dbm is not None for rss_dbm in listened.values()) == 90
    assert sum(rss_dbm is None for rss_dbm in listened.values()) == 89
    assert -33 not in listened.values()
    assert {row["range_left_m"] for row in network.rows() if not row["listening"]} == {5000}
    for private in (PHONE, STRANGER, "Home", "Other people", token):
        assert private.encode() not in b"".join([saved, *network.bodies])


def test_a_recorded_arducopter_flight_places_every_reading(tmp_path, network, coordinator, real_data):
    log, data, fixes, boot_s = mavutil.mavlink_connection(str(real_data / "tracks/arducopter_flight.tlog")), [], [], 0
    while message := log.recv_msg():
        data.append(bytes(message.get_msgbuf()))
        if message.get_type() == "SYSTEM_TIME":
            boot_s = message.time_unix_usec and message.time_unix_usec / 1e6 - message.time_boot_ms / 1000
        elif message.get_type() == "GLOBAL_POSITION_INT" and message.relative_alt > 2000 and message.lat and boot_s:
            fixes.append((boot_s + message.time_boot_ms / 1000, message.lon / 1e7, message.lat / 1e7))
    log.close()
    incident, rng, heard = Incident(coordinator, lat=-35.3622, lon=149.1657), np.random.default_rng(0), fixes[5::10]
    rows = [
        f"{time_s - 0.001},{address},{strength_dbm(rng, incident.frame.to_metres(lon_lat), 5)}\n"
        for time_s, *lon_lat in heard
        for address in (PHONE, STRANGER)
    ]
    (tmp_path / "heard.csv").write_text("time,address,rss_dbm\n" + "".join(rows))

    options = "--csv", tmp_path / "heard.csv", "--phone", PHONE, "--clock", "gps"
    with linked(tmp_path, network.url, incident.station()[0]["token"], *options) as link:
        link.hears(b"".join(data))
        placed = wait_for(lambda: len(p := {r["time"]: r for r in network.rows() if r["rss_dbm"]}) >= len(heard) and p)
        link.shows(r"(Fly .* to|You are at) -35\.36\d+, 149\.16\d+")

    assert "refused" not in link.screen.read_text()
    posted = sorted((datetime.fromisoformat(time).timestamp(), row["lon"], row["lat"]) for time, row in placed.items())
    assert np.array(posted)[:, 1:] == pytest.approx(np.array(heard)[:, 1:], abs=2e-6)
    assert incident.situation()["phones"]


def test_a_pipe_with_no_times_is_joined_by_the_stations_clock(tmp_path, network, incident):
    options, token = ("--csv", "-", "--idle-exit-s", "1"), incident.station()[0]["token"]
    with linked(tmp_path, network.url, token, *options, stdin=subprocess.PIPE) as link, link.process.stdin as receiver:
        receiver.write(b"rss_dbm\n")
        receiver.flush()

        def fly_until(rss_dbm):
            link.hears(telemetry(0, **incident.place(0, 0)))
            return any(row["listening"] and row["rss_dbm"] == rss_dbm for row in network.rows())

        wait_for(lambda: fly_until(None))
        receiver.write(b"-71\n")
        receiver.flush()
        wait_for(lambda: fly_until(-71))
        assert link.process.wait(120) == 0


def test_with_no_phone_named_the_devices_are_listed_and_nothing_is_posted(tmp_path, network):
    kismet = Kismet(tmp_path / "flight.kismet")
    kismet.probe(START_S, PHONE, -70, "Home")
    with linked(tmp_path, network.url, "some-token", "--kismet", kismet.path) as link:
        link.shows(rf"{PHONE} +1 packets +-70 dBm +asks for Home\n.*--phone ADDRESS")
        assert link.process.wait(60) == 1
    assert not network.bodies


@pytest.mark.parametrize(("token", "message"), [("", "SPANA_STATION_TOKEN"), ("no-such-secret", "token")])
def test_a_missing_or_wrong_token_stops_the_station_with_one_message(tmp_path, server, token, message):
    (tmp_path / "heard.csv").write_text("rss_dbm\n")
    with linked(tmp_path, server.url, token, "--csv", tmp_path / "heard.csv") as link:
        link.shows(f"spana: .*{message}")
        assert link.process.wait(60) == 1
