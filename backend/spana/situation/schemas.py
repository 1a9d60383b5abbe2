"""The situation, as browsers get it."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from spana.server.fields import Area, LonLat, Model, Place, Serial, Time
from spana.server.topics import TopicName
from spana.stations.schemas import Advice


class SectorOdds(Model):
    sector_id: int
    name: str
    poa: float
    density_per_km2: float
    rank: int
    """By POA, from 1."""
    pod: float
    """Cumulative."""
    pos: float
    """This sector's share of the cumulative POS."""


class Odds(Model):
    sectors: list[SectorOdds]
    row: float
    off_map: float
    """The part of ROW that lies beyond the heatmap."""
    cumulative_pos: float
    rated: bool
    """False until there is a consensus. POA then rests on the last known point and statistics alone."""


class Heatmap(Model):
    """Probability per km² on a log scale: level 0 is below `low_per_km2`, and 255 is `high_per_km2` or more."""

    png: str
    """Base64 of an 8-bit grey image, north up."""
    corners: tuple[LonLat, LonLat, LonLat, LonLat]
    """North-west, north-east, south-east and south-west."""
    low_per_km2: float
    high_per_km2: float


class Contour(Model):
    share: float
    """The smallest area that holds this much of the probability."""
    geometry: Area


class Ring(Model):
    share: float
    """Of people in this category, this many were found within the radius."""
    radius_m: float


class Hazard(Model):
    kind: str
    name: str
    place: Place
    distance_m: float


class Prediction(Model):
    basis: str
    """What the map rests on, in a sentence."""
    moving: bool
    """Whether it holds simulated walkers, and so changes with time."""
    rings: list[Ring]
    hazards: list[Hazard]
    """Water and railways near the last known point, to check first."""


class PhoneFix(Model):
    place: Place
    region50: Area
    region95: Area
    radius_m: float
    pinned_down: bool
    """Whether it is time to send a team."""
    chance: float
    """That what was heard is the missing person's phone, at this place."""
    sector: str | None
    loudest: Place
    loudest_dbm: float
    last_heard_at: datetime


class Signal(Model):
    """The loudest packet of each interval, for a plot of strength against time."""

    flight_id: int
    time_s: list[float]
    """Seconds since 1970."""
    rss_dbm: list[float]


class DroneNow(Model):
    flight_id: int
    name: str
    simulated: bool
    task_id: int | None
    """Set if this is no drone, but a team that shares its position."""
    place: Place
    height_m: float
    reported_at: datetime
    tail: list[LonLat]
    """From the end of its track to where it is."""
    advice: Advice | None


class DroneTrack(Model):
    flight_id: int
    lines: list[list[LonLat]]


class Situation(Model):
    """Over the socket, a part that has not changed is left out."""

    revision: int = 0
    time: datetime | None = None
    error: str | None = None
    """Set if the log could not be replayed. The other parts are then out of date."""
    odds: Odds | None = None
    heatmap: Heatmap | None = None
    heatmap_change: str | None = None
    """Only on the socket: a PNG like the heatmap's, whose levels are added to its own, modulo 256."""
    contours: list[Contour] = Field([])
    prediction: Prediction | None = None
    phones: list[PhoneFix] = Field([])
    """One for each place where something was heard, the best supported first."""
    signals: list[Signal] = Field([])
    drones: list[DroneNow] = Field([])
    tracks: list[DroneTrack] = Field([])


class Moment(Model):
    time: Time | None = None
    """Where the person is at this time. Left out, it is now, or when `revision` was logged."""
    revision: Serial | None = None
    """Use only what had been logged up to here."""


class MapViewsRequest(Model):
    moments: Annotated[list[Moment], Field(min_length=1, max_length=25)]


class MapView(Model):
    time: datetime
    revision: int
    odds: Odds
    heatmap: Heatmap
    contours: list[Contour]


class MapViews(Model):
    views: list[MapView]


class Step(Model):
    """The map after one piece of evidence."""

    revision: int | None = None
    """Its log entry. Null for the starting map and for the live positions and readings, which come last."""
    summary: str
    author: str | None = None
    time: datetime | None = None
    poa: dict[int, float]
    """By sector id."""
    row: float


class Explanation(Model):
    revision: int
    steps: list[Step]


class Changed(Model):
    """Fetch this part of the incident again."""

    type: Literal["changed"] = "changed"
    topic: TopicName


class SituationUpdate(Model):
    """Merge these parts over those held. The first update on a socket has them all."""

    type: Literal["situation"] = "situation"
    situation: Situation


class Heartbeat(Model):
    """Sent every few seconds, and whenever the clock jumps."""

    type: Literal["heartbeat"] = "heartbeat"
    now: datetime
    revision: int
    """The log's revision. While the situation's stays below it, the map is behind."""


SocketMessage = Annotated[Changed | SituationUpdate | Heartbeat, Field(discriminator="type")]
