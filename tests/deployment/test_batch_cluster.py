from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sqlalchemy import func, select

from spana.batch import cluster
from spana.batch.tables import BatchInput, BatchJob
from spana.server.serving import prepare
from spana.server.settings import Settings
from tests.deployment.kit import QUICK, batch_of, running
from tests.support.waiting import wait_for


@pytest.fixture(params=["sqlite", "postgres"])
def runtime(request, empty_database, tmp_path):
    runtime = prepare(Settings(data_dir=tmp_path, database_url=empty_database(request.param), redis_url=None))
    yield runtime
    runtime.engine.dispose()


@pytest.fixture
def background():
    thread = ThreadPoolExecutor(1)
    yield thread.submit
    thread.shutdown(wait=False)


def outcomes(runtime, batch):
    return cluster.run_on_cluster(batch.orders, batch.read_input, timeout_s=500, runtime=runtime, batch_id="batch")


def count(runtime, table, **where):
    with runtime.transaction() as db:
        return db.scalar(select(func.count()).select_from(table).filter_by(**where))


def test_a_job_that_keeps_losing_its_worker_fails_after_three_attempts(runtime, inputs, background, monkeypatch):
    monkeypatch.setattr(cluster, "PRESUMED_LOST_S", 0.1)
    ended = background(dict, outcomes(runtime, batch_of(inputs, cursed=QUICK)))
    assert [wait_for(lambda: cluster.claim(runtime, "batch")).attempt for _ in range(3)] == [1, 2, 3]
    assert ended.result(60)["cursed"].message == "The worker stopped 3 times while doing this."
    assert count(runtime, BatchJob) == count(runtime, BatchInput) == 0


def test_a_worker_refuses_an_order_that_leads_out_of_its_scratch_folder(runtime, inputs, background):
    batch = batch_of(inputs, reads=QUICK, writes=QUICK, older=QUICK)
    order = batch.orders["reads"]
    batch.orders["writes"] = replace(order, options=order.options | {"out": [str(inputs / "outside.geojson")]})
    batch.orders["older"] = replace(order, version="0.0.1")
    ended = background(dict, outcomes(runtime, batch))
    wait_for(lambda: count(runtime, BatchJob))
    with runtime.transaction() as db:
        job = db.scalar(select(BatchJob).filter_by(name="reads"))
        job.order = job.order | {"options": order.options | {"area": [str(inputs / "area.geojson")]}}
    cluster.work_through(runtime, "batch")
    assert "not one of the batch's inputs" in ended.result(60)["reads"].message
    assert "no folder" in ended.result()["writes"].message
    assert "came from 0.0.1" in ended.result()["older"].message
    assert not (inputs / "outside.geojson").exists()


def test_what_ended_while_nobody_watched_is_collected_and_not_run_again(runtime, inputs, background):
    batch = batch_of(inputs, one=QUICK, two=QUICK | {"seed": 2})
    interrupted = outcomes(runtime, batch)
    first = background(next, interrupted)
    wait_for(lambda: count(runtime, BatchJob))
    assert count(runtime, BatchInput) == 1
    cluster.work_through(runtime, "batch")
    first.result(60)
    interrupted.close()
    assert {name: outcome.failed for name, outcome in outcomes(runtime, batch)} == {"one": False, "two": False}


def test_a_job_outlives_a_killed_worker_and_a_restart_of_redis(postgres, redis, inputs, background, monkeypatch):
    monkeypatch.setattr(cluster, "PRESUMED_LOST_S", 5)
    database_url = postgres.new_database()
    runtime = prepare(Settings(database_url=database_url, redis_url=redis.url))
    settings = {"SPANA_DATABASE_URL": database_url, "SPANA_REDIS_URL": redis.url, "TMPDIR": str(inputs)}
    ended = background(dict, outcomes(runtime, batch_of(inputs, one=QUICK, two=QUICK | {"seed": 2})))
    with running(["spana", "worker", "batch"], inputs, settings) as worker:
        wait_for(lambda: count(runtime, BatchJob, state="running"), "a worker to take a job")
        worker.kill()
    redis.restart()
    (inputs / "area.geojson").unlink()
    with running(["spana", "worker", "batch"], inputs, settings):
        assert {name: outcome.failed for name, outcome in ended.result(400).items()} == {"one": False, "two": False}
