"""Real processes are killed, and Redis emptied, in the middle of the work."""

import io
import json
import signal
import socket
import sqlite3
import time
import zipfile

import psutil
import pytest
from sqlalchemy import select, update

from spana.jobs import service as jobs
from spana.log.service import lock_incident
from spana.server.broker import JOB_TASK
from spana.server.runtime import Runtime
from spana.server.settings import Settings
from spana.server.tables import Job, Plan, StoredFile
from tests.support.incident import Incident, answer
from tests.support.server import BACKENDS, PASSWORD, backend_settings, open_socket, running_server
from tests.support.stories import NOTE, PERSON
from tests.support.waiting import wait_for
from tests.support.walks import fixes, gpx

LONG = {"effort": 20}


def worker(server, queue):
    children = psutil.Process(server.process.pid).children()
    return next(child for child in children if queue in child.cmdline())


def running(incident, job):
    return wait_for(lambda: incident.get(f"/jobs/{job['id']}")["state"] == "running", "the job to start")


def drain_plan_queue(incident):
    """Offline, a download fails as soon as the plan worker comes to it."""
    incident.finished(incident.post("/map-downloads"))


def post_position(incident, station, x_m):
    answer(station.post("/station/readings", json={"readings": [incident.reading(time.time(), x_m, 0)]}))


@pytest.fixture(scope="module", params=BACKENDS)
def installation(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with backend_settings(request.param) as (settings, redis), running_server(folder, **settings) as server:
        yield server, Runtime(Settings(data_dir=folder / "data", **settings)), redis, server.sign_in()


@pytest.fixture
def incident(installation):
    incident = Incident(installation[3])
    incident.draw_row(2)
    return incident


def silence(runtime, job, **changes):
    """Skip the wait until a job is presumed lost."""
    with runtime.transaction() as db:
        db.execute(update(Job).filter_by(id=job["id"]).values(heartbeat_at=0, **changes))


@pytest.mark.parametrize("backend", BACKENDS)
def test_what_was_acknowledged_survives_a_kill_of_everything(tmp_path, backend):
    with backend_settings(backend) as (settings, _):
        with running_server(tmp_path, **settings) as server:
            bare, busy = Incident(client := server.sign_in()), Incident(client)
            busy.draw_row(2)
            busy.rate([6, 3, 1])
            job = busy.post("/plans/air", planner="mdp", sector_ids=[2, 3])
            post_position(busy, busy.station()[1], 700)
            workers = psutil.Process(server.process.pid).children()
            server.process.kill()
            assert psutil.wait_procs(workers, 120)[1] == [] or all(
                w.status() == "zombie" for w in workers if w.is_running()
            )
        with running_server(tmp_path, **settings) as server:
            bare.client = busy.client = server.sign_in()
            assert bare.situation()["heatmap"]
            assert busy.situation()["drones"][0]["place"] == pytest.approx(busy.place(700, 0))
            assert busy.poa_percent() == pytest.approx([60, 30, 10], abs=0.5)
            busy.done(job)


def test_a_job_whose_worker_is_killed_is_run_again_and_makes_one_plan(installation, incident):
    server, runtime, *_ = installation
    job = incident.post("/plans/air", sector_ids=[2, 3], effort=0.5)
    running(incident, job)
    worker(server, "plan").kill()
    silence(runtime, job)
    incident.done(job)
    assert [plan["number"] for plan in incident.get("/plans")] == [1]


def test_a_job_that_keeps_killing_its_worker_fails_visibly(installation, incident):
    server, runtime, *_ = installation
    job = incident.post("/plans/air", sector_ids=[2, 3], **LONG)
    running(incident, job)
    worker(server, "plan").kill()
    silence(runtime, job, attempt=jobs.MAX_ATTEMPTS)
    assert incident.finished(job)["message"] == "The worker stopped 3 times while doing this."


def test_a_job_delivered_twice_counts_once(installation, incident):
    runtime = installation[1]
    job = incident.post("/sectors/proposals", radius_m=1500)
    runtime.broker.send(JOB_TASK, "plan", job["id"])
    incident.done(job)
    drain_plan_queue(incident)
    with runtime.transaction() as db:
        assert db.get(Job, job["id"]).attempt == 1


def test_a_slow_worker_cannot_overwrite_a_job_that_was_taken_from_it(installation, incident):
    server, runtime, *_ = installation
    job = incident.post("/plans/air", sector_ids=[2, 3], effort=1)
    running(incident, job)
    with runtime.transaction() as db:
        db.execute(update(Job).filter_by(id=job["id"]).values(attempt=2, state="done", message="Done by another"))
    drain_plan_queue(incident)
    assert incident.get(f"/jobs/{job['id']}")["message"] == "Done by another"
    with runtime.transaction() as db:
        assert not any(plan.body["final"] for plan in db.scalars(select(Plan).filter_by(id=job["id"])))
    assert server.process.poll() is None


def test_filtering_goes_on_during_a_long_plan_and_after_its_own_worker_is_killed(installation, incident):
    job = incident.post("/plans/air", sector_ids=[2, 3], drones=[{}] * 5, **LONG)
    running(incident, job)
    _, station = incident.station()
    post_position(incident, station, 100)
    assert incident.situation()["drones"]
    incident.done(incident.post("/explanations"))
    assert incident.get(f"/jobs/{job['id']}")["state"] == "running"
    incident.post(f"/jobs/{job['id']}/cancel")
    post_position(incident, station, 110)
    worker(installation[0], "filter").kill()
    post_position(incident, station, 120)
    assert incident.situation()["drones"][0]["place"] == pytest.approx(incident.place(120, 0))


def test_a_dead_browser_delays_no_one_else(incident):
    _, station = incident.station()
    with open_socket(incident, max_queue=1, compression=None, close_timeout=0) as dead, open_socket(incident) as alive:
        dead.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        for x_m in range(0, 600, 20):
            post_position(incident, station, x_m)
            revision = incident.get()["revision"]
            wait_for(lambda r=revision: json.loads(alive.recv(120)).get("situation", {}).get("revision", 0) >= r)
        assert incident.situation()["revision"] == revision


def test_uploads_are_parsed_without_the_incidents_lock(installation, incident):
    task = incident.post("/tasks", new_resource={"name": "Team"}, sector_id=2)
    track, walk = f"/tasks/{task['id']}/debrief/track", gpx(fixes(incident.frame, (1, [(0, 0), (300, 0)])))
    with installation[1].transaction() as db:
        lock_incident(db, incident.id)
        assert answer(incident.upload(f"{track}/preview", "walk.gpx", walk))
        for path in (track, "/signal-logs", "/sectors/import", "/no-fly-zones/import"):
            assert incident.upload(path, "broken.gpx", "<gpx").status_code == 422


def test_old_views_and_map_files_that_were_never_used_are_swept_away(installation, incident):
    runtime = installation[1]

    def upload(name, content):
        return answer(incident.upload("/map-files", name, content, role="tiles"))

    def files():
        with runtime.transaction() as db:
            return db.scalars(select(StoredFile.name).filter_by(incident_id=incident.id)).all()

    used = incident.done(upload("used.pmtiles", b"PMTiles\x03"))
    incident.finished(upload("failed.pmtiles", b"not tiles"))
    in_the_way = incident.post("/plans/air", sector_ids=[2, 3], **LONG)
    cancelled = upload("cancelled.pmtiles", b"PMTiles\x03")
    exported = zipfile.ZipFile(io.BytesIO(incident.request("GET", "/package").content))
    assert [file["name"] for file in json.loads(exported.read("incident.json"))["files"]] == ["used.pmtiles"]
    for job in (cancelled, in_the_way):
        incident.post(f"/jobs/{job['id']}/cancel")
    old, recent = (incident.done(incident.post("/explanations")) for _ in range(2))
    for job in (used, old):
        silence(runtime, job)
    wait_for(lambda: incident.request("GET", f"/jobs/{old['id']}").status_code == 404, "the sweep", 60)
    assert files() == ["used.pmtiles"]
    assert incident.get(f"/explanations/{recent['id']}")["steps"]
    assert incident.done(used)


def test_work_survives_a_flush_and_a_restart_of_redis(tmp_path):
    with backend_settings("postgres-redis") as (settings, redis), running_server(tmp_path, **settings) as server:
        incident = Incident(server.sign_in())
        incident.draw_row(2)
        incident.situation()
        viewer = worker(server, "view")
        viewer.send_signal(signal.SIGSTOP)
        flushed = [incident.post("/explanations") for _ in range(2)]
        redis.flush()
        viewer.send_signal(signal.SIGCONT)
        redis.stop()
        incident.rate([6, 3, 1])
        unsent = incident.post("/explanations")
        redis.start()
        assert incident.poa_percent() == pytest.approx([60, 30, 10])
        for job in [*flushed, unsent]:
            incident.done(job)


def test_erased_words_and_passwords_are_nowhere_on_the_disk_and_ctrl_c_stops_everything(tmp_path):
    with running_server(tmp_path) as server:
        incident = Incident(server.sign_in(), exercise=True)
        incident.put("/person", name=PERSON, description=NOTE)
        incident.situation()
        incident.post("/erase", name="Test search")
        stored = b"".join(path.read_bytes() for path in (tmp_path / "data").iterdir())
        assert not any(words.encode() in stored for words in (PERSON, NOTE, "Test search", PASSWORD))
        workers = psutil.Process(server.process.pid).children()
    assert server.process.returncode == 0
    assert not any(child.is_running() for child in workers)
    (password_hash,) = (
        sqlite3.connect(tmp_path / "data" / "spana.db").execute("SELECT password_hash FROM accounts").fetchone()
    )
    assert password_hash.startswith("$argon2id$")


def test_offline_the_server_reaches_nothing_but_loopback(tmp_path):
    # Every Python process loads this, and notes each address that it looks up or connects to.
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\n"
        "def note(event, arguments):\n"
        "    if event in ('socket.connect', 'socket.getaddrinfo'):\n"
        "        address = arguments[1][0] if event == 'socket.connect' else arguments[0]\n"
        f"        with open({str(tmp_path / 'addresses')!r}, 'a') as file: print(address, file=file)\n"
        "        if address != '127.0.0.1': raise OSError('not loopback')\n"
        "sys.addaudithook(note)\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(tmp_path))
        with running_server(tmp_path, "--demo") as server:
            incident = Incident(server.sign_in(), exercise=True)
            plan = incident.plan(planner="mdp", sector_ids=incident.draw_row(1))
            incident.done(incident.post("/simulation", plan_id=plan["id"], speed_up=1000, seed=0))
            assert "offline" in incident.finished(incident.post("/map-downloads"))["message"]
            assert "http" not in incident.client.get("/config").headers["content-security-policy"]
    assert set((tmp_path / "addresses").read_text().split()) == {"127.0.0.1"}
