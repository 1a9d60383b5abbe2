"""An air plan in WGS84 and plain values, which can be kept as JSON and exported without its map or terrain."""

from dataclasses import dataclass
from typing import Literal

from spana_models.air.heights import LostLink

LonLat = tuple[float, float]
Waypoint = tuple[float, float, float]
"""Longitude, latitude and metres above the launch point."""

Format = Literal["plan", "waypoints", "kmz", "gpx", "kml", "geojson"]
Firmware = Literal["px4", "ardupilot"]
DjiModel = Literal["m3e", "m3t", "m3td", "m30t", "m300", "m350"]


@dataclass(frozen=True)
class ExportOptions:
    """`firmware` applies to .plan files and `dji_model` to .kmz files. `max_waypoints` counts every item in a file."""

    format: Format
    firmware: Firmware = "px4"
    dji_model: DjiModel = "m3t"
    max_waypoints: int | None = None
    accept_unknown_terrain: bool = False
    name: str = "spana"


@dataclass(frozen=True)
class Break:
    """A waypoint at which a sortie can be cut in two.

    `way_home` leads from it to the launch point, round no-fly zones and over the terrain; flown backwards it is the
    way out. `out_s` runs from take-off to the waypoint, and `home_s` from there to landing.
    """

    waypoint: int
    way_home: tuple[Waypoint, ...]
    out_s: float
    home_s: float


@dataclass(frozen=True)
class Fence:
    """Rings that run clockwise and do not repeat their first corner."""

    stay_inside: tuple[LonLat, ...]
    keep_out: tuple[tuple[LonLat, ...], ...]


@dataclass(frozen=True)
class Safety:
    """What a sortie needs before an autopilot may fly it. `usable_s` is the endurance short of the reserve."""

    usable_s: float
    lost_link: LostLink
    fence: Fence
    breaks: tuple[Break, ...]


@dataclass(frozen=True)
class FlightSortie:
    """One flight. `times_s` counts from `takeoff_s`, and `safety` is None without an endurance or a way home."""

    number: int
    drone: int
    drone_name: str
    home: LonLat
    home_elevation_m: float | None
    airborne: bool
    waypoints: tuple[Waypoint, ...]
    times_s: tuple[float, ...]
    height_above_ground_m: float
    speed_m_s: float
    camera: bool
    takeoff_s: float
    flight_time_s: float
    length_m: float
    pos: float
    safety: Safety | None


@dataclass(frozen=True)
class FlightPlan:
    planner: str
    sorties: tuple[FlightSortie, ...]
    pos: float
    ceiling_m: float
    returns_to_launch: bool

    @property
    def terrain_known(self) -> bool:
        return all(sortie.home_elevation_m is not None for sortie in self.sorties)


@dataclass(frozen=True)
class Mission:
    """What one file flies: a whole sortie or a part of one, ending above the launch point."""

    sortie: FlightSortie
    safety: Safety
    waypoints: tuple[Waypoint, ...]
    airborne: bool
    flight_time_s: float

    @property
    def return_crosses_void(self) -> bool:
        """Whether a straight return can cross a gap in terrain that is otherwise known."""
        return self.sortie.home_elevation_m is not None and not self.safety.lost_link.terrain_known

    @property
    def flies_on_without_link(self) -> bool:
        """The route itself leads home, so it is the better way where the straight one could hit something."""
        return self.safety.lost_link.crosses_no_fly or self.return_crosses_void
