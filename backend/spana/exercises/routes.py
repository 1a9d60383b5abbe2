"""Simulated flights, which exist only in exercises."""

from fastapi import APIRouter
from sqlalchemy import select
from sqlalchemy.orm import Session

from spana.api.access import CoordinatorWriter, Db, Viewer
from spana.exercises.schemas import Simulation, SimulationRequest
from spana.jobs.service import UNFINISHED, JobRead, submit_as
from spana.plans.store import find_flyable_plan
from spana.server.errors import ConflictError
from spana.server.tables import Job

router = APIRouter(prefix="/incidents/{incident_id}/simulation", tags=["Exercises"])


def _latest_job(db: Session, incident_id: str) -> Job | None:
    flights = select(Job).filter_by(incident_id=incident_id, kind="simulated_flight")
    return db.scalar(flights.order_by(Job.made_at.desc()).limit(1))


@router.get("")
def read_simulation(db: Db, member: Viewer) -> Simulation | None:
    """The latest simulated flight. Cancel its job to stop it."""
    job = _latest_job(db, member.incident_id)
    return Simulation(job=JobRead.model_validate(job), reveal=job.result) if job else None


@router.post("", status_code=202)
def simulate_flight(log: CoordinatorWriter, request: SimulationRequest) -> JobRead:
    """Hide a person and fly the plan. Earlier simulated flights, which sought someone else, are retracted."""
    if not log.incident.is_exercise:
        raise ConflictError("Flights can be simulated only in an exercise, never in a real incident.")
    if (job := _latest_job(log.db, log.incident.id)) and job.state in UNFINISHED:
        raise ConflictError("A simulated flight is already under way. Stop it first.")
    find_flyable_plan(log.db, log.incident.id, request.plan_id)
    return submit_as(log, "simulated_flight", request)
