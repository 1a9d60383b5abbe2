"""One attempt at a job, as a worker makes it."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from sqlalchemy import update
from sqlalchemy.exc import OperationalError

from spana.jobs.service import HEARTBEAT_S
from spana.log.service import Writer
from spana.server.database import Json
from spana.server.runtime import Runtime
from spana.server.tables import Job
from spana.server.topics import announce
from spana_models.errors import InputError

REPORT_EVERY_S = 0.25

logger = logging.getLogger(__name__)


class AbandonedError(Exception):
    """The job was cancelled, or has been given to another worker."""


class Attempt:
    def __init__(self, runtime: Runtime, job: Job) -> None:
        self.runtime = runtime
        self.job = job
        self._reported_at = 0.0

    @contextmanager
    def writing(self, **changes: object) -> Iterator[Writer]:
        """A transaction that goes through only while this attempt still holds the job."""
        with self.runtime.transaction() as db:
            log = Writer(db, self.job.incident_id, self.job.author)
            held = update(Job).where(Job.id == self.job.id, Job.attempt == self.job.attempt, Job.state == "running")
            if db.scalar(held.values(heartbeat_at=time.time(), **changes).returning(Job.id)) is None:
                raise AbandonedError
            if changes:
                announce(db, self.job.incident_id, "jobs")
            yield log

    @contextmanager
    def finishing(self, **changes: object) -> Iterator[Writer]:
        """The last transaction: the result and the end of the job are stored together, so it counts once."""
        with self.writing(**({"state": "done", "progress": 1.0, "message": "Done"} | changes)) as log:
            yield log

    def finish(self, result: Json) -> None:
        with self.finishing(result=result):
            pass

    def report(self, share_done: float, doing: str) -> None:
        if time.monotonic() - self._reported_at >= REPORT_EVERY_S:
            self._reported_at = time.monotonic()
            with self.writing(progress=float(share_done), message=doing):
                pass

    def beat_until(self, finished: threading.Event) -> None:
        while not finished.wait(HEARTBEAT_S):
            try:
                with suppress(AbandonedError), self.writing():
                    pass
            except OperationalError:
                logger.warning("A job missed a heartbeat, because the database was busy or out of reach.")


Work = Callable[[Attempt], None]
"""Does one kind of job, and ends with `Attempt.finishing`."""


def failure_message(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    logger.error("Unexpected failure", exc_info=error)
    return f"A fault in Spana stopped this ({type(error).__name__}). The server's log has the details."


def run_job(runtime: Runtime, job_id: str, work_by_kind: Mapping[str, Work]) -> None:
    """Claim the job and do it. A message delivered twice finds it claimed, and does nothing."""
    with runtime.transaction() as db:
        queued = update(Job).where(Job.id == job_id, Job.state == "queued")
        claim = queued.values(state="running", message="Starting", attempt=Job.attempt + 1, heartbeat_at=time.time())
        job = db.scalar(claim.returning(Job))
        if job is None:
            return
        announce(db, job.incident_id, "jobs")
    attempt, finished = Attempt(runtime, job), threading.Event()
    threading.Thread(target=attempt.beat_until, args=(finished,), daemon=True).start()
    try:
        work_by_kind[job.kind](attempt)
    except AbandonedError:
        pass
    except Exception as error:
        with suppress(AbandonedError), attempt.writing(state="failed", message=failure_message(error)):
            pass
    finally:
        finished.set()
