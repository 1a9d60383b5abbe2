"""Giving tasks, and describing them."""

from datetime import UTC, datetime, timedelta

import shapely
from sqlalchemy.orm import Session

from spana.accounts.tokens import new_token
from spana.log.entries import MAX_POD, Closure, Period, Resource, Search, Sector, Task
from spana.log.notes import keep_note, read_note
from spana.log.rules import check_rules
from spana.log.service import Writer
from spana.log.state import IncidentState, Record
from spana.plans.store import find_plan, find_route
from spana.sectors.service import stored_ground
from spana.server.errors import ConflictError
from spana.server.fields import Area, LineString, tidy_name
from spana.server.tables import Incident, TaskLink
from spana.tasks.resources import record_resource, team_sweep_width_m
from spana.tasks.schemas import DebriefRead, TaskCreate, TaskRead, TaskState
from spana_models.allocation import pod_from_effort
from spana_models.errors import InputError

SECTOR_HOURS = 3.0
GETTING_THERE_H = 0.5


def _ground(log: Writer, new: TaskCreate) -> tuple[str, Area | LineString]:
    state = log.state
    if sum(choice is not None for choice in (new.sector_id, new.line, new.plan_id)) != 1:
        raise InputError("A task is one sector, one line or one planned route. Choose one.")
    if new.sector_id:
        return f"sector {state.find(Sector, new.sector_id).body.name}", stored_ground(state, new.sector_id)
    if new.line:
        length_m = state.metres(new.line).length
        if length_m < 1:
            raise InputError("The line has no length. Draw it again.")
        return f"a line of {length_m:,.0f} m", new.line
    plan = find_plan(log.db, log.incident.id, new.plan_id or "")
    return f"route {new.route_number} of plan {plan.number}", find_route(plan, new.route_number).line


def _resource_id(log: Writer, new: TaskCreate) -> int:
    if new.new_resource and not new.resource_id:
        return record_resource(log, new.new_resource)
    if new.resource_id and not new.new_resource:
        return new.resource_id
    raise InputError("A task goes to one resource. Give `resource_id` or `new_resource`.")


def assign(log: Writer, tasks: list[TaskCreate]) -> list[TaskRead]:
    if log.state.latest(Closure):
        raise ConflictError("The incident is closed. Reopen it before giving out tasks.")
    task_ids = [_record_task(log, new) for new in tasks]
    check_rules(log.state)
    return [describe_task(log.db, log.state, log.state.find(Task, task_id)) for task_id in task_ids]


def _record_task(log: Writer, new: TaskCreate) -> int:
    resource_id = _resource_id(log, new)
    state, now = log.state, datetime.fromtimestamp(log.incident.now, UTC)
    resource, (name, geometry), hours = state.find(Resource, resource_id).body, _ground(log, new), SECTOR_HOURS
    if new.plan_id:
        hours = find_route(find_plan(log.db, log.incident.id, new.plan_id), new.route_number).duration_s / 3600
    elif new.line:
        hours = min(state.metres(geometry).length / resource.speed_m_s / 3600, 72)
    return log.append(
        Task(
            number=state.next_number(Task),
            resource_id=resource_id,
            resource=resource,
            name=new.name or tidy_name(name),
            geometry=geometry,
            sector_id=new.sector_id,
            plan_id=new.plan_id,
            route_number=new.plan_id and new.route_number,
            note_id=keep_note(log, new.instructions),
            assigned_at=now,
            due_at=now + timedelta(hours=new.hours or hours + GETTING_THERE_H * (not new.sector_id)),
        )
    )


def mark_started(log: Writer, task: Record[Task]) -> None:
    if task.body.started_at is None:
        now = datetime.fromtimestamp(log.incident.now, UTC)
        log.append(task.body.model_copy(update={"started_at": now}), replaces=task.revision)


def issue_link(db: Session, state: IncidentState, task_id: int) -> str:
    """A token for the link `/task#TOKEN`. Earlier ones keep working, as their sheets may be in the field."""
    token, hashed = new_token()
    db.add(TaskLink(token_hash=hashed, incident_id=state.incident_id, task_id=state.find(Task, task_id).id))
    return token


def period_at(state: IncidentState, revision: int) -> int:
    return max((period.body.number for period in state.all(Period) if period.id <= revision), default=1)


def ground_to_search_m(state: IncidentState, task: Task) -> shapely.Geometry:
    """Along a line, it is a band as wide as the team's sweep width."""
    shape_m = state.metres(task.geometry)
    is_line = isinstance(task.geometry, LineString)
    return shape_m.buffer(team_sweep_width_m(task.resource) / 2, 4) if is_line else shape_m


def _debrief(db: Session, state: IncidentState, task: Record[Task]) -> DebriefRead | None:
    for report in state.reports:
        if report.body.task_id == task.id:
            typed = report.body if isinstance(report.body, Search) else None
            partly = typed and state.metres(typed.geometry).area < 0.999 * ground_to_search_m(state, task.body).area
            return DebriefRead(
                revision=report.revision,
                summary=report.body.summary(),
                pod=typed and typed.pod,
                part=typed.geometry if typed and partly else None,
                note=read_note(db, report.body.note_id),
                searched_at=report.observed_at,
            )
    return None


def _state(state: IncidentState, task: Record[Task], now_s: float) -> TaskState:
    if all(other.id != task.id for other in state.open_tasks):
        return "debriefed"
    if now_s > task.body.due_at.timestamp():
        return "overdue"
    return "under_way" if task.body.started_at else "assigned"


def expected_pod(task: Task, shape_m: shapely.Geometry) -> float:
    """From the effort planned; along a line, within one sweep width."""
    width_m = team_sweep_width_m(task.resource)
    effort_m = task.resource.speed_m_s * max((task.due_at - task.assigned_at).total_seconds(), 0)
    effort_m, area_m2 = (1.0, width_m) if isinstance(task.geometry, LineString) else (effort_m, max(shape_m.area, 1))
    return min(float(pod_from_effort(effort_m, sweep_width_m=width_m, area_m2=area_m2)), MAX_POD)


def describe_task(db: Session, state: IncidentState, task: Record[Task]) -> TaskRead:
    body, shape_m = task.body, state.metres(task.body.geometry)
    is_line = isinstance(body.geometry, LineString)
    route = body.plan_id and find_route(find_plan(db, state.incident_id, body.plan_id), body.route_number or 1)
    return TaskRead(
        **dict(body),
        id=task.id,
        revision=task.revision,
        period=period_at(state, task.id),
        state=_state(state, task, db.get_one(Incident, state.incident_id).now),
        area_m2=None if is_line else shape_m.area,
        length_m=shape_m.length if is_line else None,
        expected_pod=expected_pod(body, shape_m),
        instructions=read_note(db, body.note_id),
        turns=route.turns if route else [],
        debrief=_debrief(db, state, task),
    )
