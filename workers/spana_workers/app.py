"""The Celery app: `celery -A spana_workers.app worker -P solo -Q filter` (or `view`, `plan`, `exercise`, `batch`)."""

import os
import sys
import threading
import warnings

from celery.exceptions import SecurityWarning
from celery.signals import worker_ready

from spana.exercises.simulation import simulate_flight
from spana.jobs.running import Work, run_job
from spana.mapdata.jobs import download_map, take_in_map_file
from spana.plans.air import make_air_plan
from spana.plans.common import prepare_planning
from spana.plans.streets import make_street_plan
from spana.sectors.proposal import make_sectors
from spana.server.broker import JOB_TASK, REFRESH_TASK
from spana.server.runtime import Runtime
from spana.server.settings import Settings
from spana.situation.questions import make_explanation, make_geotiff, make_map_views
from spana.situation.refresh import refresh_situation
from spana_workers.batch import register_batch_task
from spana_workers.warming import warm_up

WORK: dict[str, Work] = {
    "air_plan": make_air_plan,
    "street_plan": make_street_plan,
    "plan_preparation": prepare_planning,
    "map_views": make_map_views,
    "explanation": make_explanation,
    "geotiff": make_geotiff,
    "sector_proposal": make_sectors,
    "map_file": take_in_map_file,
    "map_download": download_map,
    "simulated_flight": simulate_flight,
}

runtime = Runtime(Settings())
app = runtime.broker.celery


def refresh(incident_id: str) -> None:
    refresh_situation(runtime, incident_id)


def work(job_id: str) -> None:
    run_job(runtime, job_id, WORK)


def _start_warming(**_: object) -> None:
    threading.Thread(target=warm_up, args=(set(app.amqp.queues.consume_from),), daemon=True).start()


app.task(refresh, name=REFRESH_TASK)
app.task(work, name=JOB_TASK)
register_batch_task(app, runtime)
worker_ready.connect(_start_warming)


def _leave_with_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if os.environ.get("SPANA_SUPERVISED"):
    # Three warnings about running as root would bury the sign-in link. Tasks carry only ids, as JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    threading.Thread(target=_leave_with_supervisor, daemon=True).start()
