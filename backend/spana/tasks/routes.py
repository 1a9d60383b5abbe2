"""Giving and following tasks."""

from fastapi import APIRouter

from spana.accounts.routes import Link
from spana.api.access import CoordinatorWriter, Db, ViewedState
from spana.log.entries import Task
from spana.server.fields import Serial
from spana.tasks import service
from spana.tasks.schemas import TaskChange, TaskCreate, TaskRead, TasksCreate
from spana_models.errors import InputError

router = APIRouter(prefix="/incidents/{incident_id}/tasks", tags=["Tasks"])


@router.get("")
def list_tasks(db: Db, state: ViewedState) -> list[TaskRead]:
    return [service.describe_task(db, state, task) for task in state.all(Task)]


@router.post("", status_code=201)
def assign_task(log: CoordinatorWriter, new: TaskCreate) -> TaskRead:
    return service.assign(log, [new])[0]


@router.post("/together", status_code=201)
def assign_tasks(log: CoordinatorWriter, new: TasksCreate) -> list[TaskRead]:
    """If any of them is refused, none is given."""
    return service.assign(log, new.tasks)


@router.patch("/{task_id}", status_code=204)
def change_task(log: CoordinatorWriter, task_id: Serial, change: TaskChange) -> None:
    task = log.as_seen(Task, task_id, change.revision)
    if change.due_at:
        if change.due_at < task.body.assigned_at:
            raise InputError(f"Task {task.body.number} cannot be due before it was given. Check the date.")
        log.append(task.body.model_copy(update={"due_at": change.due_at}), replaces=change.revision)
    if change.started:
        service.mark_started(log, log.state.find(Task, task_id))


@router.post("/{task_id}/link", status_code=201)
def create_task_link(log: CoordinatorWriter, task_id: Serial) -> Link:
    """A token for `/task#TOKEN`, which opens this task alone until it is debriefed or cancelled."""
    return Link(token=service.issue_link(log.db, log.state, task_id))
