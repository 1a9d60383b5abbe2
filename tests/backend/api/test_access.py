"""Every route against every kind of caller. The list comes from the app, so a new route is tested by default."""

import re

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.incident import Incident, answer
from tests.support.server import PASSWORD, browser_client, join, open_socket
from tests.support.waiting import wait_for

OPEN = {"check_health", "read_config", "sign_in", "sign_out", "look_up_invitation", "create_account"}
VIEWERS_MAY_ASK = {"request_map_views", "request_explanation", "request_geotiff"}
ASSESSORS = {"read_my_sheet", "fill_in_my_sheet"}
COORDINATORS_MAY_READ = {"export_incident"}
MEMBERS = ["viewer", "assessor", "coordinator"]
NO_SUCH = {"revision": 9999, "sector_id": 9999, "task_id": 9999, "what": "sectors"}


def allowed(method, path, name):
    if name in OPEN:
        return None
    for prefix in ("station", "sheet", "task"):
        if re.match(f"/{prefix}(/|$)", path):
            return {prefix}
    if "{incident_id}" not in path:
        return {*MEMBERS, "stranger"}
    if name in ASSESSORS:
        return set(MEMBERS[1:])
    reads = (method == "get" and name not in COORDINATORS_MAY_READ) or name in VIEWERS_MAY_ASK
    return set(MEMBERS) if reads else {"coordinator"}


def invited(server, incident, role, name):
    return join(server.url, incident.post("/invitations", role=role)["token"], f"{name}-{incident.id[:6]}")


def bearer(server, token):
    client = browser_client(server.url)
    client.headers["Authorization"] = f"Bearer {token}"
    return client


@pytest.fixture(scope="module")
def callers(server, coordinator):
    incident, other = Incident(coordinator), Incident(coordinator)
    (sector,) = incident.draw_row(1)
    incident.post("/rounds")
    task = incident.post("/tasks", resource_id=incident.post("/resources", name="Team")["id"], sector_id=sector)
    revoked, revoked_client = incident.station("Revoked")
    incident.post(f"/stations/{revoked['id']}/revoke")
    signed_out = invited(server, incident, "coordinator", "gone")
    stale_cookie = dict(signed_out.cookies)
    answer(signed_out.post("/sign-out"))
    signed_out.cookies.update(stale_cookie)
    return incident, {
        "nobody": browser_client(server.url),
        "signed out": signed_out,
        "stranger": invited(server, other, "coordinator", "stranger"),
        "revoked station": revoked_client,
        "other incident's station": other.station()[1],
        "station": incident.station()[1],
        "sheet": bearer(server, incident.post("/rounds/open/sheets", assessor="One")["token"]),
        "task": bearer(server, incident.post(f"/tasks/{task['id']}/link")["token"]),
        "viewer": invited(server, incident, "viewer", "viewer"),
        "assessor": invited(server, incident, "assessor", "assessor"),
        "coordinator": coordinator,
    }


def test_every_route_admits_only_those_it_should(server, callers):
    incident, clients = callers
    paths = answer(browser_client(server.url).get(f"{server.url}/openapi.json"))["paths"]
    operations = [
        (method, path.removeprefix("/api/v1"), spec["operationId"])
        for path in paths
        for method, spec in paths[path].items()
    ]
    assert len(operations) > 90
    wrong = []
    for method, path, name in sorted(operations, key=lambda operation: operation[0] == "delete"):
        may = allowed(method, path, name)
        values = {"incident_id": incident.id} | NO_SUCH
        url = re.sub(r"{(\w+)}", lambda match, values=values: str(values.get(match[1], "0" * 32)), path)
        for caller, client in clients.items() if may else ():
            response = client.request(method, url, json={})
            refused = response.status_code in (401, 403) or "not a member" in response.text[:200]
            its_own_api = may == {"station"} and caller == "other incident's station"
            if refused == (caller in may or its_own_api) or response.status_code >= 500:
                wrong.append((name, caller, response.status_code))
    assert wrong == []


def test_a_station_writes_only_to_its_own_incident(callers):
    incident, clients = callers
    before = incident.get()["revision"]
    readings = [incident.reading(1.7e9, 0, 0)]
    assert answer(clients["other incident's station"].post("/station/readings", json={"readings": readings}))[
        "accepted"
    ]
    assert incident.get()["revision"] == before


def test_things_of_one_incident_cannot_be_reached_through_another(coordinator, incident):
    plan = incident.plan(planner="lawn-mower", sector_ids=incident.draw_row(1))
    station, _ = incident.station()
    other = Incident(coordinator)
    for path in (f"/plans/{plan['id']}", f"/plans/{plan['id']}/export?format=gpx", f"/jobs/{plan['id']}"):
        assert other.request("GET", path).status_code == 404
    assert other.request("POST", f"/stations/{station['id']}/revoke").status_code == 404


def test_only_members_open_the_socket_and_only_from_our_own_pages(server, callers):
    incident, clients = callers
    for caller, client in clients.items():
        if caller in MEMBERS:
            with open_socket(incident, client, origin=server.url) as socket:
                assert socket.recv(60)
        else:
            with pytest.raises(InvalidStatus, match="403"):
                open_socket(incident, client)
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(incident, origin="http://elsewhere.example")


@pytest.mark.parametrize("how", ["removed", "signed out"])
def test_revoking_closes_open_sockets(server, incident, how):
    viewer = invited(server, incident, "viewer", "viewer")
    with open_socket(incident, viewer) as socket:
        socket.recv(60)
        if how == "removed":
            answer(incident.request("DELETE", f"/members/{answer(viewer.get('/me'))['id']}"))
        else:
            answer(viewer.post("/sign-out"))
        with pytest.raises(ConnectionClosed, match="4403"):
            wait_for(lambda: not socket.recv(60), timeout_s=30)


def test_a_forged_request_with_our_cookie_is_refused(incident):
    forged = incident.client.build_request("POST", f"/incidents/{incident.id}/periods", json={})
    del forged.headers["X-Spana"]
    assert incident.client.send(forged).status_code == 403


def test_a_link_works_once_and_an_incident_keeps_a_coordinator(server, incident):
    token = incident.post("/invitations", role="viewer")["token"]
    join(server.url, token, f"once-{incident.id}")
    assert incident.client.post("/invitations/look-up", json={"token": token}).status_code == 404
    assert incident.request("POST", "/members", json={"username": "coordinator", "role": "viewer"}).status_code == 409


def test_a_member_who_opens_an_invitation_is_told_so_and_does_not_use_it_up(server, incident):
    link = incident.post("/invitations", role="viewer")
    refusal = incident.client.post("/invitations/accept", json=link)
    assert refusal.status_code == 409
    assert "already in this incident, as coordinator" in refusal.json()["detail"]
    outsider = invited(server, Incident(incident.client), "viewer", "outsider")
    answer(outsider.post("/invitations/accept", json=link))
    assert answer(outsider.get(f"/incidents/{incident.id}"))["role"] == "viewer"


def test_sign_in_is_throttled(server, incident):
    username = answer(invited(server, incident, "viewer", "guessed").get("/me"))["username"]
    client = browser_client(server.url)
    statuses = [
        client.post("/sign-in", json={"username": username, "password": password}).status_code
        for password in ["wrong"] * 10 + [PASSWORD]
    ]
    assert statuses == [401] * 10 + [429]


def test_no_secret_reaches_the_log_or_an_error(server, callers, coordinator):
    _, clients = callers
    refusal = coordinator.post("/accounts", json={"token": "a-secret-token", "password": "short-one"})
    tokens = [
        client.headers["Authorization"].split()[1] for client in clients.values() if "Authorization" in client.headers
    ]
    for secret in [PASSWORD, "a-secret-token", "short-one", *tokens, *coordinator.cookies.values()]:
        assert secret not in server.log.read_text() + refusal.text
