"""Watching and cancelling jobs."""

from fastapi import APIRouter
from sqlalchemy import select

from spana.api.access import CoordinatorWriter, Db, Viewer
from spana.jobs.service import JobRead, cancel, find_job
from spana.server.fields import Key
from spana.server.tables import Job

router = APIRouter(prefix="/incidents/{incident_id}/jobs", tags=["Jobs"])


@router.get("")
def list_jobs(db: Db, member: Viewer) -> list[JobRead]:
    """The latest fifty, newest first."""
    latest = select(Job).where(Job.incident_id == member.incident_id).order_by(Job.made_at.desc()).limit(50)
    return [JobRead.model_validate(job) for job in db.scalars(latest)]


@router.get("/{job_id}")
def read_job(db: Db, member: Viewer, job_id: Key) -> JobRead:
    return JobRead.model_validate(find_job(db, member.incident_id, job_id))


@router.post("/{job_id}/cancel", status_code=204)
def cancel_job(log: CoordinatorWriter, job_id: Key) -> None:
    cancel(log.db, find_job(log.db, log.incident.id, job_id))
