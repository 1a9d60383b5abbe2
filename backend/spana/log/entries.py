"""What an entry can say. These models are the stored format: add optional fields, and never change a meaning."""

from typing import Annotated, Literal, get_args

from pydantic import Field, TypeAdapter

from spana.server.fields import Area, Key, Model, Name, Note, Place, Serial, Time

MAX_POD = 0.99
"""No search is certain, so no sector is ever cleared."""

Pod = Annotated[float, Field(gt=0, le=MAX_POD)]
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

    def summary(self) -> str:
        return f"Consensus of round {self.round_number}: {len(self.sectors)} sectors, {self.assessors} sheets"


class Credited(Model):
    """A report of a search. Of the reports that share a `credit`, only the latest counts."""

    credit: Name | None = None


class Search(Credited):
    kind: Literal["search"] = "search"
    sector_id: Serial
    name: Name
    geometry: Area
    pod: Pod
    note: Note = ""

    def summary(self) -> str:
        return f"Sector {self.name} searched with POD {self.pod:.0%}, nobody found"


class Track(Credited):
    """A searcher's timed track, which is stored in the entry's rows."""

    kind: Literal["track"] = "track"
    name: Name
    sweep_width_m: SweepWidth
    max_speed_m_s: Annotated[float, Field(gt=0, le=100)]
    """Faster legs are travel, and earn nothing."""

    def summary(self) -> str:
        return f"Track of {self.name}, sweep width {self.sweep_width_m:g} m"


class Assignment(Model):
    plan_id: Key
    route_number: Serial
    assigned_at: Time


class Flight(Model):
    """One drone's work. Its live positions are a report under the credit `flight <id>`."""

    kind: Literal["flight"] = "flight"
    name: Name
    sweep_width_m: SweepWidth | None = None
    simulated: bool = False
    assignment: Assignment | None = None

    def summary(self) -> str:
        route = f" on route {self.assignment.route_number}" if self.assignment else ""
        return f"Flight of {self.name}{route}, with all its readings"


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

    def summary(self) -> str:
        return f"Map data ({self.role}) from {self.name}"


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
    | Retraction
)
BODY: TypeAdapter[Body] = TypeAdapter(Annotated[Body, Field(discriminator="kind")])
STATED_KINDS = [kind.model_fields["kind"].default for kind in get_args(Body) if kind is not Batch]
"""Naming these in a query lets the index step over the batches, which far outnumber the rest."""
