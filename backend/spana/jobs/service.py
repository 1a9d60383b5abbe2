"""Queuing, cancelling and rescuing jobs."""

import time
from datetime import datetime
from typing import Literal, get_args

from pydantic import BaseModel
from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from spana.log.service import Writer
from spana.server.broker import JOB_TASK, Queue
from spana.server.database import after_commit
from spana.server.errors import NotFoundError, ThrottledError
from spana.server.fields import Key, Model
from spana.server.runtime import runtime_of
from spana.server.tables import Job
from spana.server.topics import announce

JobKind = Literal[
    "air_plan",
    "street_plan",
    "plan_preparation",
    "map_views",
    "explanation",
    "geotiff",
    "sector_proposal",
    "map_file",
    "map_download",
    "simulated_flight",
]
JobState = Literal["queued", "running", "done", "failed", "cancelled"]
UNFINISHED = ("queued", "running")
QUEUES: dict[str, Queue] = {
    "map_views": "view",
    "explanation": "view",
    "geotiff": "view",
    "simulated_flight": "exercise",
}
"""All other jobs wait for a plan worker."""

MAX_ATTEMPTS = 3
MAX_UNFINISHED = 20
"""For each incident and queue, so that viewers' questions cannot keep a coordinator from planning."""
HEARTBEAT_S = 2.0
PRESUMED_LOST_S = 20.0


class JobRead(Model):
    id: Key
    """A plan has the id of the job that makes it."""
    kind: JobKind
    state: JobState
    progress: float
    message: str
    """What is happening, or why it failed."""
    made_at: datetime


def kinds_in(queue: Queue) -> list[JobKind]:
    return [kind for kind in get_args(JobKind) if _queue_of(kind) == queue]


def _queue_of(kind: str) -> Queue:
    return QUEUES.get(kind, "plan")


def _wake_worker(db: Session, job: Job) -> None:
    after_commit(db, lambda: runtime_of(db).broker.send(JOB_TASK, _queue_of(job.kind), job.id))


def submit(db: Session, incident_id: str, author: str, kind: JobKind, request: BaseModel) -> JobRead:
    ahead = Job.incident_id == incident_id, Job.state.in_(UNFINISHED), Job.kind.in_(kinds_in(_queue_of(kind)))
    waiting = db.scalar(select(func.count()).where(*ahead)) or 0
    if waiting >= MAX_UNFINISHED:
        raise ThrottledError(f"This incident already has {waiting} such jobs under way. Wait for them, or cancel some.")
    job = Job(incident_id=incident_id, author=author, kind=kind, request=request.model_dump(mode="json"))
    db.add(job)
    db.flush()
    announce(db, incident_id, "jobs")
    _wake_worker(db, job)
    return JobRead.model_validate(job)


def submit_as(log: Writer, kind: JobKind, request: BaseModel) -> JobRead:
    return submit(log.db, log.incident.id, log.author, kind, request)


def find_job(db: Session, incident_id: str, job_id: str) -> Job:
    job = db.get(Job, job_id)
    if job is None or job.incident_id != incident_id:
        raise NotFoundError("There is no such job in this incident.")
    return job


def cancel(db: Session, job: Job) -> None:
    """The worker notices at its next report, and stores nothing more."""
    unfinished = update(Job).where(Job.id == job.id, Job.state.in_(UNFINISHED))
    db.execute(unfinished.values(state="cancelled", message="Cancelled"))
    announce(db, job.incident_id, "jobs")


def rescue_lost_jobs(db: Session) -> None:
    """Send again whatever a dead worker or an emptied broker has dropped."""
    silent = (Job.state.in_(UNFINISHED), Job.heartbeat_at < time.time() - PRESUMED_LOST_S)
    for job_id, attempt, state in db.execute(select(Job.id, Job.attempt, Job.state).where(*silent)).all():
        if state == "running" and attempt >= MAX_ATTEMPTS:
            change = {"state": "failed", "message": f"The worker stopped {attempt} times while doing this."}
        else:
            change = {"state": "queued", "message": "Waiting for a worker"}
        lost = update(Job).where(Job.id == job_id, *silent).values(**change, heartbeat_at=time.time())
        if job := db.scalar(lost.returning(Job)):
            announce(db, job.incident_id, "jobs")
            _wake_worker(db, job)
