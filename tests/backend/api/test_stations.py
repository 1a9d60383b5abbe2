import base64
import io
import json
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shapely
from PIL import Image

from spana_models.radio.channel import Channel
from tests.support.incident import Incident, answer
from tests.support.server import open_socket
from tests.support.waiting import wait_for

PHONE_M = np.array([2000.0, 0.0])


def flight_over_phone(incident, start_s):
    """Out from the last known point, then four lanes round a phone that lies 500 m east of two sectors."""
    corners = [(-150, -90), (150, -90), (150, -30), (-150, -30), (-150, 30), (150, 30), (150, 90), (-150, 90)]
    line = shapely.LineString([(0, 0), *PHONE_M + corners])
    xy_m = shapely.get_coordinates(shapely.line_interpolate_point(line, np.arange(0, line.length, 8)))
    rss_dbm = Channel.random(3, packets_per_s=1).listen(PHONE_M, xy_m, 40)
    rows = enumerate(zip(xy_m, rss_dbm, strict=True))
    return [incident.reading(start_s + i, *xy, None if np.isnan(rss) else round(rss)) for i, (xy, rss) in rows]


def post(client, readings):
    return answer(client.post("/station/readings", json={"readings": readings}))


@pytest.fixture
def rated(incident):
    incident.draw_row(2)
    incident.rate([6, 3, 1])
    return incident


def test_a_phone_outside_every_sector_is_located_there(rated):
    _, station = rated.station()
    post(station, flight_over_phone(rated, time.time() - 600))
    situation = rated.situation()
    (phone,) = situation["phones"]
    assert phone["sector"] is None
    assert shapely.contains_xy(shapely.geometry.shape(phone["region95"]), *rated.frame.to_degrees(PHONE_M))
    assert phone["radius_m"] < 150
    assert 0.75 < situation["odds"]["row"] < 0.99


def test_one_stray_packet_sends_the_drone_to_look_but_does_not_empty_the_sectors(rated):
    _, station = rated.station()
    post(station, [rated.reading(time.time(), *PHONE_M, -88)])
    assert sum(rated.poa_percent()[:2]) > 30
    assert answer(station.get("/station/advice"))["mode"] == "home_in"


def test_repeated_late_and_shuffled_batches_give_the_same_map(coordinator):
    situations, start_s = [], time.time() - 600
    for messy in (False, True):
        incident = Incident(coordinator)
        incident.draw_row(2)
        _, station = incident.station()
        rows = flight_over_phone(incident, start_s)
        jump = incident.reading(start_s + 50.5, 9000, 9000, -40)
        for batch in [rows[100:][::-1], rows[40:120], [jump], rows[:60], rows[:60]] if messy else [rows]:
            post(station, batch)
            incident.situation()
        situations.append(incident.situation())
    for part in ("heatmap", "phones", "odds", "tracks", "signals"):
        assert situations[0][part] == situations[1][part]


def test_a_row_that_is_wrong_in_itself_is_refused_and_the_rest_are_kept(incident):
    good = incident.reading(time.time(), 0, 0)
    wrong = [
        good | {"lat": 0, "lon": 0},
        good | {"lat": 95},
        incident.reading(time.time() + 3600, 0, 0),
        good | {"lat": 10},
        good | {"rssi": -60},
    ]
    receipt = post(incident.station()[1], [good, *wrong, good | {"rss_dbm": "loud"}, None])
    assert receipt["accepted"] == 1
    causes = ["0, 0", "not on Earth", "future", "100 km", "rssi", "rss_dbm", "JSON object"]
    for index, (refusal, cause) in enumerate(zip(receipt["refused"], causes, strict=True), 1):
        assert refusal["index"] == index
        assert cause in refusal["reason"]


def test_a_station_fetches_its_route_and_is_led_along_it(rated):
    plan = rated.plan(planner="lawn-mower", sector_ids=[2, 3])
    record, station = rated.station()
    rated.put(f"/stations/{record['id']}/assignment", plan_id=plan["id"], route_number=1)
    waypoints = answer(station.get("/station/briefing"))["route"]["waypoints"]
    post(station, [rated.reading(time.time() + 1, 0, 0)])
    rated.situation()
    advice = answer(station.get("/station/advice"))
    assert advice["mode"] == "follow_route"
    assert advice["goto"] == pytest.approx({"lat": waypoints[1]["lat"], "lon": waypoints[1]["lon"]})


def test_retracting_a_flight_withdraws_its_readings(rated):
    record, station = rated.station()
    post(station, flight_over_phone(rated, time.time() - 600))
    rated.retract(record["flight_id"])
    assert rated.poa_percent() == pytest.approx([60, 30, 10])


def test_a_recorded_log_is_located_and_counts_once(rated):
    rows = flight_over_phone(rated, time.time() - 600)
    table = "\n".join(
        [",".join(rows[0]), *(",".join("" if v is None else str(v) for v in row.values()) for row in rows)]
    )
    assert answer(rated.upload("/signal-logs", "flight.csv", table))["accepted"] == len(rows)
    assert rated.upload("/signal-logs", "copy.csv", table).status_code == 409
    assert len(rated.situation()["phones"]) == 1


def test_every_estimator_and_policy_runs_live(rated):
    _, station = rated.station()
    post(station, flight_over_phone(rated, time.time() - 450))
    choices = answer(rated.client.get("/choices"))
    estimators, policies = ([choice["name"] for choice in choices[kind]] for kind in ("estimators", "policies"))
    for estimator, policy in [(name, policies[0]) for name in estimators] + [
        (estimators[0], name) for name in policies
    ]:
        rated.put("/locator", estimator=estimator, policy=policy)
        situation = rated.situation()
        place = situation["phones"][0]["place"]
        # The thesis's estimators take the transmit power to be known, and here it is another.
        within_m = 60 if estimator.startswith("field") else 400
        assert np.hypot(*rated.frame.to_metres([place["lon"], place["lat"]]) - PHONE_M) < within_m, estimator
        assert situation["drones"][0]["advice"], policy


def test_a_browser_gets_live_updates_and_one_that_reconnects_catches_up(rated):
    def drones_seen(socket):
        return json.loads(socket.recv(120)).get("situation", {}).get("drones")

    _, station = rated.station()
    with open_socket(rated) as socket:
        post(station, [rated.reading(time.time(), 100, 100)])
        live = wait_for(lambda: drones_seen(socket))
    with open_socket(rated) as socket:
        assert wait_for(lambda: drones_seen(socket)) == live


def test_small_changes_on_the_socket_add_up_to_the_stored_map(rated):
    def levels(png):
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(png))))

    _, station = rated.station()
    held, changes = {}, 0
    with open_socket(rated) as socket:
        for second in range(12):
            post(station, [rated.reading(time.time() - 60 + second, 50 * second, 0)])
            stored = rated.situation()
            while held.get("revision") != stored["revision"]:
                held |= json.loads(socket.recv(120)).get("situation", {})
            change = levels(held["heatmap_change"]) if held["heatmap_change"] else 0
            changes += np.any(change)
            assert np.array_equal(levels(held["heatmap"]["png"]) + change, levels(stored["heatmap"]["png"]))
        while held["odds"] != stored["odds"]:
            held |= json.loads(socket.recv(120)).get("situation", {})
    assert changes > 3


def test_stations_that_post_at_once_each_get_their_own_receipt(incident):
    def fly(number):
        _, station = incident.station(f"Drone {number}")
        rows = [incident.reading(time.time() - 60 + second, 100 * number, second) for second in range(number + 1)]
        return {post(station, rows)["accepted"] for _ in range(5)}

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(fly, range(6))) == [{number + 1} for number in range(6)]
    assert len(incident.situation()["drones"]) == 6


def test_a_drone_first_seen_on_its_way_is_not_sent_back_and_turns_at_first_contact(rated):
    plan = rated.plan(planner="lawn-mower", sector_ids=[sector["id"] for sector in rated.get("/sectors")["sectors"]])
    record, station = rated.station()
    rated.put(f"/stations/{record['id']}/assignment", plan_id=plan["id"], route_number=1)
    lon, lat = plan["routes"][0]["line"]["coordinates"][1]

    def advice_after(*readings):
        post(station, list(readings))
        rated.situation()
        return answer(station.get("/station/advice"))

    now_s, waypoint = time.time() + 1, pytest.approx({"lat": lat, "lon": lon}, abs=1e-5)
    assert advice_after(rated.reading(now_s, 40, 40))["goto"] == waypoint
    heard = advice_after(rated.reading(now_s + 1, 45, 40, -91))
    assert heard["mode"] == "home_in"
    assert heard["goto"] != waypoint
