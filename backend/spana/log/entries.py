"""What an entry can say. These models are the stored format: add optional fields, and never change a meaning."""

from typing import Annotated, Literal, get_args

from pydantic import Field, TypeAdapter

from spana.server.fields import Area, Key, LineString, Model, Name, Place, Serial, Time

MAX_POD = 0.99
"""No search is certain, so no sector is ever cleared."""

Pod = Annotated[float, Field(gt=0, le=MAX_POD)]
Speed = Annotated[float, Field(gt=0, le=100)]
SweepWidth = Annotated[float, Field(ge=1, le=2000)]


class LastKnownPoint(Place):
    kind: Literal["last_known_point"] = "last_known_point"
    seen_at: Time | None = None

    def summary(self) -> str:
        return f"Last known point at {self.lat:.5f}, {self.lon:.5f}"


class Subject(Model):
    """What the map assumes of the missing person."""

    kind: Literal["subject"] = "subject"
    category: Name = "unknown"
    terrain: Name = "temperate-flat"
    phone_transmits: Annotated[float, Field(ge=0.01, le=0.99)] = 0.5
    """The chance that the phone is switched on and with the person."""
    details_id: Key | None = None

    def summary(self) -> str:
        return f"Missing person: {self.category}, {self.terrain}; phone on and carried {self.phone_transmits:.0%}"


class Sector(Model):
    kind: Literal["sector"] = "sector"
    name: Name
    geometry: Area

    def summary(self) -> str:
        return f"Sector {self.name}"


class NoFlyZone(Model):
    kind: Literal["no_fly_zone"] = "no_fly_zone"
    name: Name
    geometry: Area

    def summary(self) -> str:
        return f"No-fly zone {self.name}"


class RatedSector(Model):
    sector_id: Serial
    name: Name
    geometry: Area
    """The ground that was rated. The probability stays with it if the sector is redrawn."""
    poa: float


class Consensus(Model):
    kind: Literal["consensus"] = "consensus"
    round_number: int
    assessors: int
    seen_revision: int
    sectors: list[RatedSector]
    row: float
    kept: Area | None = None
    """Set when the search grows out of ROW: this ground keeps its POA, and the rest is shared out."""

    def summary(self) -> str:
        return f"Consensus of round {self.round_number}: {len(self.sectors)} sectors, {self.assessors} sheets"


class Credited(Model):
    """A report of a search. Of the reports on one task, only the latest counts."""

    task_id: Serial | None = None
    note_id: Key | None = None


class Search(Credited):
    kind: Literal["search"] = "search"
    sector_id: Serial | None = None
    name: Name
    geometry: Area
    pod: Pod

    def summary(self) -> str:
        return f"{'Sector ' * bool(self.sector_id)}{self.name} searched with POD {self.pod:.0%}, nobody found"


class Track(Credited):
    """A searcher's timed track, which is stored in the entry's rows."""

    kind: Literal["track"] = "track"
    name: Name
    sweep_width_m: SweepWidth
    max_speed_m_s: Speed
    """Faster legs are travel, and earn nothing."""

    def summary(self) -> str:
        return f"Track of {self.name}, sweep width {self.sweep_width_m:g} m"


class Assignment(Model):
    plan_id: Key
    route_number: Serial
    assigned_at: Time


class Flight(Model):
    """One source of live positions: a drone's ground station, an uploaded log, or the phone of a team on a task."""

    kind: Literal["flight"] = "flight"
    name: Name
    sweep_width_m: SweepWidth | None = None
    max_speed_m_s: Speed = 80.0
    task_id: Serial | None = None
    simulated: bool = False
    assignment: Assignment | None = None
    recording_digest: str | None = None
    """Of an uploaded log's rows, so that the same log is not counted twice."""

    def summary(self) -> str:
        if self.task_id:
            return f"Positions shared by {self.name}"
        return f"Flight of {self.name}" + (f" on route {self.assignment.route_number}" if self.assignment else "")


class Batch(Model):
    """Positions and readings from one flight, which are stored in the entry's rows."""

    kind: Literal["batch"] = "batch"
    flight_id: Serial

    def summary(self) -> str:
        return "A batch of readings"


class Locator(Model):
    kind: Literal["locator"] = "locator"
    estimator: Name = "field"
    policy: Name = "information"

    def summary(self) -> str:
        return f"Phone located by the {self.estimator} estimator, drones steered by the {self.policy} policy"


FileRole = Literal["streets", "elevation", "tiles"]


class MapFile(Model):
    kind: Literal["map_file"] = "map_file"
    role: FileRole
    file_id: Key
    name: Name
    bounds: tuple[float, float, float, float] | None = None
    """West, south, east and north, in degrees."""
    basemap_id: Key | None = None
    fictional: bool = False
    """A generated town, which must not be drawn over real tiles or credited to OpenStreetMap."""

    def summary(self) -> str:
        return f"Map data ({self.role}) from {self.name}"


ResourceType = Literal["foot", "dog", "vehicle", "robot", "drone"]


class Resource(Model):
    kind: Literal["resource"] = "resource"
    name: Name
    type: ResourceType
    searchers: Annotated[int, Field(ge=1, le=200)] = 1
    """How many search side by side, each with the sweep width."""
    speed_m_s: Speed
    sweep_width_m: SweepWidth
    flight_id: Serial | None = None
    """The ground station whose live positions count for this resource's tasks."""

    def summary(self) -> str:
        return f"Resource {self.name} ({self.type})"


class Task(Model):
    kind: Literal["task"] = "task"
    number: int
    resource_id: Serial
    resource: Resource
    """As it was when the task was given."""
    name: Name
    geometry: Area | LineString
    sector_id: Serial | None = None
    plan_id: Key | None = None
    route_number: Serial | None = None
    note_id: Key | None = None
    assigned_at: Time
    due_at: Time
    started_at: Time | None = None

    def summary(self) -> str:
        return f"Task {self.number}: {self.resource.name} searches {self.name}{', under way' * bool(self.started_at)}"


Letter = Literal["A", "B", "C", "D", "E", "F", "G", "H", "I"]


class LetteredArea(Model):
    sector_id: Serial
    geometry: Area
    letter: Letter


class Clue(Place):
    kind: Literal["clue"] = "clue"
    number: int
    type: Literal["sighting", "clue"]
    uncertainty_m: Annotated[float, Field(ge=1, le=20_000)]
    """The radius within which the place almost surely lies."""
    credibility: Annotated[float, Field(ge=0, le=1)]
    note_id: Key | None = None
    lettered: list[LetteredArea] | None = None
    """If given, these letters weigh the sectors, and the place only marks the clue."""
    row_letter: Letter = "E"

    def summary(self) -> str:
        return (
            f"{self.type.capitalize()} {self.number} at {self.lat:.5f}, {self.lon:.5f} "
            f"± {self.uncertainty_m:g} m, credibility {self.credibility:.0%}"
        )


class Period(Model):
    kind: Literal["period"] = "period"
    number: int
    note_id: Key | None = None

    def summary(self) -> str:
        return f"Operational period {self.number} began"


class Closure(Model):
    kind: Literal["closure"] = "closure"
    outcome: Literal["found", "suspended"]
    place: Place | None = None
    note_id: Key | None = None

    def summary(self) -> str:
        return "Closed: the person was found" if self.outcome == "found" else "Closed: the search is suspended"


class Erasure(Model):
    kind: Literal["erasure"] = "erasure"

    def summary(self) -> str:
        return "Names, descriptions and notes were erased for good"


class Retraction(Model):
    kind: Literal["retraction"] = "retraction"

    def summary(self) -> str:
        return "Retracted"


Body = (
    LastKnownPoint
    | Subject
    | Sector
    | NoFlyZone
    | Consensus
    | Search
    | Track
    | Flight
    | Batch
    | Locator
    | MapFile
    | Resource
    | Task
    | Clue
    | Period
    | Closure
    | Erasure
    | Retraction
)
BODY: TypeAdapter[Body] = TypeAdapter(Annotated[Body, Field(discriminator="kind")])
STATED_KINDS = [kind.model_fields["kind"].default for kind in get_args(Body) if kind is not Batch]
"""Naming these in a query lets the index step over the batches, which far outnumber the rest."""
