"""Runs a batch's jobs on the Celery workers. Rows are the truth; a message only wakes a worker to look at them."""

import logging
import time
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import asdict
from functools import partial

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.exc import OperationalError

from spana.batch.orders import Order, Outcome
from spana.batch.runner import ReadInput, Runner
from spana.batch.tables import BatchInput, BatchJob
from spana.server.broker import BATCH_TASK
from spana.server.runtime import Runtime
from spana_models.errors import InputError

MAX_ATTEMPTS = 3
PRESUMED_LOST_S = 30.0
POLL_S = 0.25
MOST_WAKINGS = 100
UNCOLLECTED_KEPT_S = 7 * 24 * 3600

logger = logging.getLogger(__name__)


class _AbandonedError(Exception):
    """The job was withdrawn, or has been given to another worker."""


def run_on_cluster(
    orders: dict[str, Order], read_input: ReadInput, *, timeout_s: float, runtime: Runtime, batch_id: str
) -> Generator[tuple[str, Outcome]]:
    """Yield each job's name and outcome as it ends.

    Closing the generator withdraws the jobs that have not begun. Those under way finish, and a later call with the
    same `batch_id` collects them.
    """
    ours, watch = BatchJob.batch_id == batch_id, _Watch(runtime, batch_id)
    try:
        _submit(runtime, batch_id, orders, read_input, timeout_s)
        waiting = set(orders)
        while waiting:
            for job_id in watch.ended(expected=len(waiting)):
                with runtime.transaction() as db:
                    job = db.get_one(BatchJob, job_id)
                yield job.name, Outcome(job.failed, job.message, job.duration_s, job.archive)
                waiting.discard(job.name)
                with runtime.transaction() as db:
                    db.execute(delete(BatchJob).filter_by(id=job_id))
            time.sleep(POLL_S if waiting else 0)
    except OperationalError as error:
        raise InputError(f"The database was lost ({error.orig}). Run the batch again to carry on.") from error
    finally:
        with suppress(OperationalError), runtime.transaction() as db:
            db.execute(delete(BatchJob).where(ours, BatchJob.state == "queued"))
            db.execute(delete(BatchInput).filter_by(batch_id=batch_id).where(~select(BatchJob).where(ours).exists()))


def _submit(runtime: Runtime, batch_id: str, orders: dict[str, Order], read_input: ReadInput, timeout_s: float) -> None:
    with runtime.transaction() as db:
        for table in (BatchJob, BatchInput):
            db.execute(delete(table).where(table.made_at < time.time() - UNCOLLECTED_KEPT_S))
        fresh = {name: asdict(order) for name, order in orders.items()}
        earlier = select(BatchJob.id, BatchJob.name, BatchJob.order, BatchJob.failed).filter_by(batch_id=batch_id)
        for job_id, name, order, failed in db.execute(earlier).all():
            if fresh.get(name) == order and not failed:
                del fresh[name]
            else:
                db.execute(delete(BatchJob).filter_by(id=job_id))
        renewed = update(BatchInput).filter_by(batch_id=batch_id).values(made_at=time.time())
        stored = set(db.scalars(renewed.returning(BatchInput.digest)))
    # One at a time, so that neither memory nor SQLite's lock is held for all of them.
    for digest in {path.parent.name for order in orders.values() for path in order.inputs()} - stored:
        with runtime.transaction() as db:
            db.add(BatchInput(batch_id=batch_id, digest=digest, content=read_input(digest)))
    with runtime.transaction() as db:
        db.add_all(
            BatchJob(batch_id=batch_id, name=name, order=order, timeout_s=timeout_s) for name, order in fresh.items()
        )


class _Watch:
    """Makes up for whatever the broker or a worker drops."""

    def __init__(self, runtime: Runtime, batch_id: str) -> None:
        self._runtime, self._batch_id = runtime, batch_id
        self._last_beats: dict[str, tuple[int, float]] = {}
        self._woken_at: float | None = None
        self._seen_work = False

    def ended(self, expected: int) -> list[str]:
        """The ids of the jobs that can be collected."""
        with self._runtime.transaction() as db:
            rows = select(BatchJob.id, BatchJob.state, BatchJob.attempt, BatchJob.beats)
            jobs = db.execute(rows.filter_by(batch_id=self._batch_id)).all()
        if len(jobs) < expected:
            raise InputError("Another run into the same folder has taken this batch's jobs. Run one at a time.")
        for job in jobs:
            if job.state == "running" and self._silent_s(job.id, job.beats) > PRESUMED_LOST_S:
                self._rescue(job.id, job.attempt, job.beats)
        queued = sum(job.state == "queued" for job in jobs)
        self._seen_work |= queued < len(jobs)
        if queued and (self._woken_at is None or time.monotonic() - self._woken_at > PRESUMED_LOST_S):
            self._wake(queued)
        return [job.id for job in jobs if job.state == "ended"]

    def _silent_s(self, job_id: str, beats: int) -> float:
        if job_id not in self._last_beats or self._last_beats[job_id][0] != beats:
            self._last_beats[job_id] = beats, time.monotonic()
        return time.monotonic() - self._last_beats[job_id][1]

    def _rescue(self, job_id: str, attempt: int, beats: int) -> None:
        given_up = {
            "state": "ended",
            "failed": True,
            "message": f"The worker stopped {attempt} times while doing this.",
        }
        lost = update(BatchJob).where(*_held(job_id, attempt), BatchJob.beats == beats)
        with self._runtime.transaction() as db:
            db.execute(lost.values(given_up if attempt >= MAX_ATTEMPTS else {"state": "queued"}))

    def _wake(self, queued: int) -> None:
        if self._woken_at is not None and not self._seen_work:
            logger.warning("No worker has taken a job yet. They may be busy; if none runs, start `spana worker batch`.")
            self._seen_work = True
        # A woken worker carries on until the batch is empty, so one message for each worker is enough.
        for _ in range(min(queued, MOST_WAKINGS)):
            self._runtime.broker.send(BATCH_TASK, "batch", self._batch_id)
        self._woken_at = time.monotonic()


def _held(job_id: str, attempt: int) -> tuple[ColumnElement[bool], ...]:
    return BatchJob.id == job_id, BatchJob.attempt == attempt, BatchJob.state == "running"


def claim(runtime: Runtime, batch_id: str) -> BatchJob | None:
    """Take the batch's next job, which no other worker then can."""
    queued = BatchJob.state == "queued"
    first = select(BatchJob.id).where(queued, BatchJob.batch_id == batch_id).order_by(BatchJob.made_at).limit(1)
    taken = update(BatchJob).where(queued, BatchJob.id == first.with_for_update(skip_locked=True).scalar_subquery())
    with runtime.transaction() as db:
        running = taken.values(state="running", attempt=BatchJob.attempt + 1, beats=BatchJob.beats + 1)
        return db.scalar(running.returning(BatchJob))


def work_through(runtime: Runtime, batch_id: str) -> None:
    """Do the batch's jobs, as a worker, until none is waiting."""

    def read_input(digest: str) -> bytes:
        with runtime.transaction() as db:
            content = db.scalar(select(BatchInput.content).filter_by(batch_id=batch_id, digest=digest))
        if content is None:
            raise InputError("An input is no longer in the database. Run the batch again.")
        return content

    def store(job: BatchJob, **changes: object) -> None:
        held = update(BatchJob).where(*_held(job.id, job.attempt)).values(beats=BatchJob.beats + 1, **changes)
        with runtime.transaction() as db:
            if db.scalar(held.returning(BatchJob.id)) is None:
                raise _AbandonedError

    with closing(Runner(read_input)) as runner:
        while job := claim(runtime, batch_id):
            with suppress(_AbandonedError):
                outcome = runner.run(Order(**job.order), job.timeout_s, partial(store, job))
                store(job, state="ended", **asdict(outcome))
