"""What ground stations send and are told."""

from datetime import datetime
from typing import Annotated

from pydantic import ConfigDict, Field, SkipValidation

from spana.server.fields import Key, Model, Place, Time

MAX_BATCH_ROWS = 10_000


class Reading(Model):
    # A misspelt `rss_dbm` would otherwise be stored as silence.
    model_config = ConfigDict(extra="forbid")

    time: Time
    lat: float
    lon: float
    height_m: float
    """Above the ground, or above take-off."""
    rss_dbm: float | None = None
    """The strength of a packet from the missing person's phone. Null: nothing was heard."""
    listening: bool = True
    """False for a bare position, when no receiver was running. It then says nothing about the phone."""
    range_left_m: Annotated[float, Field(ge=0, le=1e7)] | None = None
    """How far the battery can still take the drone, the way home included."""


class ReadingBatch(Model):
    # Rows are checked one by one, so that a bad row does not take the good ones with it.
    readings: Annotated[list[SkipValidation[Reading]], Field(max_length=MAX_BATCH_ROWS)]


class Refusal(Model):
    index: int
    reason: str


class Advice(Model):
    mode: str
    """`follow_route`, `home_in`, `reacquire`, `resume_route`, `return_home` or `hold`."""
    goto: Place
    message: str
    pinned_down: bool
    """The phone is located well enough to send a team."""
    as_of: datetime
    """The time of the newest reading that it takes into account."""


class Receipt(Model):
    accepted: int
    refused: list[Refusal]
    advice: Advice | None
    """The latest there is. It seldom takes this batch into account yet."""


class Waypoint(Place):
    height_m: float
    """Above take-off."""


class AssignedRoute(Model):
    plan_id: Key
    plan_number: int
    route_number: int
    speed_m_s: float
    waypoints: list[Waypoint]


class Briefing(Model):
    station: str
    incident: str
    is_exercise: bool
    now: datetime
    """The incident's clock."""
    route: AssignedRoute | None
