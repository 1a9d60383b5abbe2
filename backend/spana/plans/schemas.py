"""Plans, as the API takes requests for them and gives them back."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from spana.server.fields import MAX_INTEGER, Key, LineString, LonLat, Model, Name, Place, Serial

Positive = Annotated[float, Field(gt=0, le=1e6)]


class PlanRequest(Model):
    planner: Name | None = None
    """Left out, it is the best."""
    effort: Annotated[float, Field(ge=0.01, le=20)] = 1.0
    seed: Annotated[int, Field(ge=0, le=MAX_INTEGER)] = 0
    sector_ids: Annotated[list[Serial], Field(min_length=1, max_length=1000)] | None = None
    """Search only these sectors. Left out, the whole map counts."""


class PhoneReceiver(Model):
    """Hears a transmitting phone within a radius, and finds nobody whose phone is off."""

    kind: Literal["phone"] = "phone"
    radius_m: Positive = 200.0


class CameraSensor(Model):
    kind: Literal["camera"] = "camera"
    field_of_view_deg: Positive
    sweep_share: Positive = 1.0
    """The sweep width as a share of the footprint: 1 over open ground, far less over trees."""


class SweepSensor(Model):
    kind: Literal["sweep"] = "sweep"
    sweep_width_m: Positive


class DroneRequest(Model):
    name: Name | None = None
    launch: Place | None = None
    """Left out, it is the last known point."""
    sensor: Annotated[PhoneReceiver | CameraSensor | SweepSensor, Field(discriminator="kind")] = PhoneReceiver()
    speed_m_s: Positive = 10.0
    height_m: Positive = 60.0
    endurance_min: Positive | None = None
    """Left out, the drone flies one line for as long as the search takes, and the plan cannot be flown as it is."""
    reserve: Annotated[float, Field(ge=0, le=0.9)] = 0.2
    flight_id: Serial | None = None
    """Replan in mid-flight: start from where this flight last reported."""
    endurance_left_min: Positive | None = None


class AirPlanRequest(PlanRequest):
    drones: Annotated[list[DroneRequest], Field(min_length=1, max_length=10)] = Field([DroneRequest()])
    sorties: Annotated[int, Field(ge=1, le=20)] | None = None
    """For each drone. Left out, as many as the search needs."""
    return_to_launch: bool = True
    wind_m_s: Annotated[float, Field(ge=0, le=60)] = 0.0
    wind_from_deg: Annotated[float, Field(ge=0, le=360)] = 0.0
    ceiling_m: Positive = 120.0


class SearcherRequest(Model):
    name: Name | None = None
    profile: Literal["foot", "bike", "car", "ugv"] = "foot"
    start: Place | None = None
    """Left out, it is the last known point."""
    speed_m_s: Positive | None = None
    """Left out, it is the usual searching speed for the profile."""
    time_limit_min: Positive = 60.0
    sight_m: Positive = 25.0
    returns: bool = False


class StreetPlanRequest(PlanRequest):
    searchers: Annotated[list[SearcherRequest], Field(min_length=1, max_length=10)] = Field([SearcherRequest()])


class TurnRead(Model):
    text: str
    place: Place


class RouteRead(Model):
    """One sortie, or one searcher's route."""

    number: int
    name: str
    vehicle: int
    """Counted from 0 in the request. A drone's sorties share it."""
    line: LineString
    speed_m_s: float
    length_m: float
    start_s: float
    duration_s: float
    pos: float
    heights_m: list[float] | None = None
    """Above take-off, for each point of the line."""
    height_above_ground_m: float | None = None
    swath_m: float
    sweep_width_m: float | None = None
    hears_phone: bool = False
    turns: list[TurnRead] = Field([])


class PosCurve(Model):
    time_s: list[float]
    pos: list[float]
    bound: list[float] | None = None
    """No plan with the same drones can rise above it."""


class PlanContent(Model):
    kind: Literal["air", "streets"]
    planner: str
    final: bool
    """False while the planner is still improving it, and for good if it was cancelled."""
    made_at: datetime
    routes: list[RouteRead]
    pos: float
    curve: PosCurve
    mean_time_to_detection_s: float | None = None
    terrain_known: bool | None = None
    flyable: bool = False
    """Every drone has an endurance, which a flight export needs."""
    unreachable: list[list[LonLat]] = Field([])
    """Streets within range to which the searchers of some profile have no legal way."""
    notes: list[str] = Field([])
    air_request: AirPlanRequest | None = None
    """What was asked for, if it is an air plan."""
    street_request: StreetPlanRequest | None = None


class Plan(PlanContent):
    id: Key
    number: int
    revision: int


class PlanRead(Plan):
    stale: bool
    """The map has changed since it was planned."""
