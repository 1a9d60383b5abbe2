"""What an air plan is asked to do."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from spana_models.air.heights import CEILING_M
from spana_models.air.limits import require_between
from spana_models.air.sensors import PHONE_RECEIVER, Camera, Sensor
from spana_models.errors import InputError
from spana_models.grid import Raster

Point = tuple[float, float]
"""Metres east and north."""

MAX_DRONES = 10
MAX_SORTIES = 20
NO_FLY_MARGIN_M = 10.0
FULL_COVERAGE = 0.99
"""A search with no limit goes on until it has found this share of the probability that can be reached."""


class NothingToSearchError(InputError):
    """The drones can reach none of the probability."""


@dataclass(frozen=True)
class Airborne:
    """A drone in flight. What it has left includes its reserve; None means as much as after a launch."""

    position_m: Point
    endurance_left_s: float | None = None


@dataclass(frozen=True)
class Drone:
    """One aircraft. With neither an endurance nor a range it flies one line for as long as the search takes.

    `endurance_s` pays for turns, climb and wind, and `reserve` is the share of it left unused. `range_m` is plain path
    length. `turn_s` is the time lost in a turn of 90 degrees or more, and `height_m` is above the ground. A drone
    that `listens` finds the person only by their phone.
    """

    launch_m: Point
    sensor: Sensor | Camera = PHONE_RECEIVER
    speed_m_s: float = 10.0
    height_m: float = 60.0
    endurance_s: float | None = None
    reserve: float = 0.2
    range_m: float | None = None
    climb_m_s: float = 3.0
    descent_m_s: float = 2.0
    turn_s: float = 3.0
    battery_change_s: float = 300.0
    airborne: Airborne | None = None
    listens: bool = False
    name: str = ""

    def __post_init__(self) -> None:
        require_between("The speed", self.speed_m_s, 0.5, 60, "m/s")
        require_between("The height", self.height_m, 5, 3000, "m")
        require_between("The reserve", 100 * self.reserve, 0, 90, "percent")
        require_between("The climb rate", self.climb_m_s, 0.2, 30, "m/s")
        require_between("The descent rate", self.descent_m_s, 0.2, 30, "m/s")
        require_between("The time lost in a turn", self.turn_s, 0, 120, "s")
        require_between("The battery change", self.battery_change_s / 60, 0, 600, "minutes")
        if self.endurance_s is not None:
            require_between("The endurance", self.endurance_s / 60, 1, 1440, "minutes")
        if self.range_m is not None:
            require_between("The range", self.range_m / 1000, 0.05, 2000, "km")
            if self.endurance_s is not None:
                raise InputError("Give a drone either an endurance or a range, not both.")
            if self.airborne:
                raise InputError("A drone in flight has used some of its range. Give its endurance and what is left.")
        if self.airborne and self.airborne.endurance_left_s is not None:
            if self.endurance_s is None:
                raise InputError("The endurance left in flight needs the drone's full endurance too.")
            left_min = self.airborne.endurance_left_s / 60
            require_between("The endurance left", left_min, 0, self.endurance_s / 60, "minutes")

    @property
    def limited(self) -> bool:
        return self.endurance_s is not None or self.range_m is not None


@dataclass(frozen=True)
class Wind:
    """A steady wind that blows from `from_deg`, clockwise from north."""

    speed_m_s: float = 0.0
    from_deg: float = 0.0

    def __post_init__(self) -> None:
        require_between("The wind speed", self.speed_m_s, 0, 60, "m/s")
        require_between("The wind direction", self.from_deg, 0, 360, "degrees")

    @property
    def velocity_m_s(self) -> Point:
        bearing = math.radians(self.from_deg)
        return -self.speed_m_s * math.sin(bearing), -self.speed_m_s * math.cos(bearing)


@dataclass(frozen=True, eq=False)
class AirProblem:
    """A map, a fleet and the rules of flight, in one metric frame.

    `probability` may sum to less than 1: the rest is off the map or outside the chosen sectors. `sorties` is the
    number for each drone; None asks for as many as the search needs, up to `MAX_SORTIES`. Routes keep
    `no_fly_margin_m` from the `no_fly` polygons. `ceiling_m` is above the ground, and drones get heights at least
    `separation_m` apart. `silent` is the part of `probability`, on its grid, that no listening drone can find.
    """

    probability: Raster
    drones: tuple[Drone, ...]
    sorties: int | None = 1
    return_to_launch: bool = True
    wind: Wind = Wind()
    no_fly: tuple[shapely.Geometry, ...] = ()
    no_fly_margin_m: float = NO_FLY_MARGIN_M
    elevation: Raster | None = None
    ceiling_m: float = CEILING_M
    separation_m: float = 10.0
    silent: Raster | None = None

    def __post_init__(self) -> None:
        require_between("The number of drones", len(self.drones), 1, MAX_DRONES)
        require_between("The margin round no-fly zones", self.no_fly_margin_m, 1, 1000, "m")
        require_between("The ceiling", self.ceiling_m, 5, 3000, "m")
        require_between("The separation", self.separation_m, 1, 100, "m")
        if self.sorties is not None:
            require_between("The number of sorties", self.sorties, 1, MAX_SORTIES)
            if self.sorties > 1 and not self.return_to_launch:
                raise InputError("A drone that does not return to launch can fly only one sortie.")
        values = self.probability.values
        if not (np.isfinite(values).all() and (values >= 0).all()):
            raise InputError("The probability map holds negative or missing values.")
        if not values.any():
            raise NothingToSearchError("The probability is zero everywhere in the area, so there is nothing to search.")
        for drone in self.drones:
            self._check_flyable(drone)

    def _check_flyable(self, drone: Drone) -> None:
        if drone.height_m > self.ceiling_m:
            raise InputError(f"The height of {drone.height_m:g} m is above the ceiling of {self.ceiling_m:g} m.")
        if self.wind.speed_m_s > 0.9 * drone.speed_m_s:
            raise InputError(
                f"A drone at {drone.speed_m_s:g} m/s makes no safe headway in a wind of {self.wind.speed_m_s:g} m/s. "
                "Raise its speed, or wait for the wind to drop."
            )
