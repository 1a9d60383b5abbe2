"""Tasks and debriefs, as the API takes and gives them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from spana.log.entries import Pod, Resource
from spana.plans.schemas import TurnRead
from spana.server.fields import Area, Key, LineString, LonLat, Model, Name, Note, Serial, Time
from spana.tasks.resources import ResourceCreate

TaskState = Literal["assigned", "under_way", "overdue", "debriefed"]


class TaskCreate(Model):
    """Give one of `sector_id`, `line`, or `plan_id` with `route_number`."""

    resource_id: Serial | None = None
    new_resource: ResourceCreate | None = None
    """In place of `resource_id`: one to add for this task."""
    sector_id: Serial | None = None
    line: LineString | None = None
    plan_id: Key | None = None
    route_number: Serial = 1
    name: Name | None = None
    instructions: Note = ""
    hours: Annotated[float, Field(ge=0.05, le=72)] | None = None
    """Until it is overdue. Left out: three hours for a sector, and the time that a line takes plus half an hour."""


class TasksCreate(Model):
    tasks: Annotated[list[TaskCreate], Field(min_length=1, max_length=200)]


class TaskChange(Model):
    revision: Serial
    started: bool = False
    """The team has set out."""
    due_at: Time | None = None


class DebriefRead(Model):
    revision: int
    """Retract this log entry to take its credit away."""
    summary: str
    pod: float | None
    """Null if the credit comes from a track."""
    part: Area | None
    """The ground that the POD holds for, if that is not the whole task's."""
    note: str
    searched_at: datetime


class TaskRead(Model):
    id: int
    revision: int
    """Retract this log entry to cancel the task."""
    number: int
    period: int
    name: str
    state: TaskState
    resource_id: int
    resource: Resource
    sector_id: int | None
    plan_id: str | None
    route_number: int | None
    geometry: Area | LineString
    area_m2: float | None
    length_m: float | None
    expected_pod: float
    """From the effort planned; along a line, within one sweep width."""
    instructions: str
    turns: list[TurnRead]
    assigned_at: datetime
    due_at: datetime
    debrief: DebriefRead | None


class PodDebrief(Model):
    pod: Pod
    part: Area | None = None
    """The ground that was reached, if not all of it was."""
    searched_at: Time | None = None
    note: Note = ""


class TrackPreview(Model):
    index: int
    name: str
    points: list[LonLat]
    """A sample of the points, for drawing and trimming."""
    indices: list[int]
    """Where each of them stands in the track: the values for `first` and `last`."""
    times: list[datetime]
    searching: list[bool]
    """False where the team was travelling, standing or not recording, which earns nothing."""
    untimed_points: int
    """Their times are worked out from the others, or from the resource's speed."""
    searched_m: float
    searched_so_far_m: list[float]
    """At each of the points."""


class TaskPage(Model):
    """All that a task's link shows."""

    incident_name: str
    time_zone: str
    person_name: str
    person_description: str
    task: TaskRead
    fictional: bool
    """The basemap is a generated town."""


class SharedPosition(Model):
    time: Time
    lat: float
    lon: float


class SharedPositions(Model):
    positions: Annotated[list[SharedPosition], Field(max_length=10_000)]
