"""Keeping plans, and knowing when they are stale."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from spana.log.entries import Flight, Locator, Period, Resource, Sector, Task
from spana.log.service import Writer
from spana.log.state import IncidentState
from spana.plans.schemas import Plan, PlanContent, RouteRead
from spana.server import tables
from spana.server.database import Json
from spana.server.errors import ConflictError, NotFoundError
from spana.server.topics import announce


def _plan(row: tables.Plan) -> Plan:
    return Plan(**row.body, id=row.id, number=row.number, revision=row.revision)


def plan_row(db: Session, incident_id: str, plan_id: str) -> tables.Plan:
    row = db.get(tables.Plan, plan_id)
    if row is None or row.incident_id != incident_id:
        raise NotFoundError("There is no such plan in this incident.")
    return row


def find_plan(db: Session, incident_id: str, plan_id: str) -> Plan:
    return _plan(plan_row(db, incident_id, plan_id))


def find_flyable_plan(db: Session, incident_id: str, plan_id: str) -> Plan:
    plan = find_plan(db, incident_id, plan_id)
    if plan.kind != "air" or not plan.final:
        raise ConflictError("Only a finished air plan can be flown.")
    return plan


def find_route(plan: Plan, number: int) -> RouteRead:
    if not 1 <= number <= len(plan.routes):
        raise NotFoundError(f"Plan {plan.number} has routes 1 to {len(plan.routes)}.")
    return plan.routes[number - 1]


def latest_plans(db: Session, incident_id: str, limit: int = 20) -> list[Plan]:
    newest = select(tables.Plan).filter_by(incident_id=incident_id).order_by(tables.Plan.number.desc()).limit(limit)
    return [_plan(row) for row in db.scalars(newest)]


def save_plan(log: Writer, plan_id: str, revision: int, content: PlanContent, flights: Json | None = None) -> None:
    row = log.db.get(tables.Plan, plan_id)
    if row is None:
        last = log.db.scalar(select(func.max(tables.Plan.number)).filter_by(incident_id=log.incident.id)) or 0
        row = tables.Plan(id=plan_id, incident_id=log.incident.id, number=last + 1)
        log.db.add(row)
    row.revision, row.body, row.flights = revision, content.model_dump(mode="json"), flights
    announce(log.db, log.incident.id, "plans")


def _flights_changed(plan: Plan, state: IncidentState) -> bool:
    """Whether a recorded log has come in, or a flight that the plan knew of has been retracted or brought back."""
    then = {record.id: record.body for record in state.history.values() if record.revision <= plan.revision}
    return any(
        isinstance(then.get(flight.id), Flight) != isinstance(state.heads[flight.id].body, Flight)
        for flight in state.ever(Flight)
        if flight.id in then or flight.body.recording_digest
    )


def is_stale(plan: Plan, state: IncidentState) -> bool:
    """Whether anything has been logged since that changes the map or the airspace. Flying a plan does not."""
    later = (record for record in state.history.values() if record.revision > plan.revision)
    return _flights_changed(plan, state) or any(
        not isinstance(state.history[record.id].body, Flight | Locator | Sector | Resource | Task | Period)
        for record in later
    )
