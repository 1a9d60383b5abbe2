"""Jobs in a database that no worker watches."""

import threading

import pytest
from sqlalchemy.exc import OperationalError

from spana.incidents.service import open_incident
from spana.jobs import running
from spana.jobs.service import MAX_UNFINISHED, submit
from spana.server.database import upgrade_schema
from spana.server.errors import ThrottledError
from spana.server.fields import Model
from spana.server.runtime import Runtime
from spana.server.settings import Settings
from spana.server.tables import Job
from tests.support.waiting import wait_for


@pytest.fixture
def runtime(tmp_path):
    runtime = Runtime(Settings(data_dir=tmp_path))
    upgrade_schema(runtime.engine)
    return runtime


@pytest.fixture
def ask(runtime):
    with runtime.transaction() as db:
        incident = open_incident(db, name="Test search", is_exercise=False, time_zone="UTC")

    def ask(kind):
        with runtime.transaction() as db:
            return submit(db, incident.id, "Someone", kind, Model())

    return ask


def test_a_full_queue_of_views_leaves_room_for_plans(ask):
    for _ in range(MAX_UNFINISHED):
        ask("explanation")
    with pytest.raises(ThrottledError):
        ask("geotiff")
    assert ask("plan_preparation").state == "queued"


def test_a_heartbeat_goes_on_after_the_database_fails_once(runtime, ask, monkeypatch):
    transaction, failed = runtime.transaction, threading.Event()

    def failing_once():
        if not failed.is_set():
            failed.set()
            raise OperationalError("UPDATE", None, Exception("database is locked"))
        return transaction()

    def last_beat():
        with transaction() as db:
            return db.get_one(Job, job.id).heartbeat_at

    def work(attempt):
        monkeypatch.setattr(runtime, "transaction", failing_once)
        failed.wait(60)
        before = last_beat()
        wait_for(lambda: last_beat() > before, "a heartbeat", 20)
        attempt.finish({})

    monkeypatch.setattr(running, "HEARTBEAT_S", 0.05)
    job = ask("explanation")
    running.run_job(runtime, job.id, {"explanation": work})
    with transaction() as db:
        assert db.get_one(Job, job.id).state == "done"
