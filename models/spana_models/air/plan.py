"""What an air planner returns."""

from dataclasses import dataclass

import numpy as np

from spana_models.air.sensors import Sensor
from spana_models.arrays import Floats


@dataclass(frozen=True, eq=False)
class Sortie:
    """One flight on one battery.

    Attributes
    ----------
    number
        From 1, in order of take-off.
    drone
        Index into the problem's drones.
    waypoints_m
        Shape (n, 2), from the launch point or the drone's present position. The way home is included.
    heights_m
        Height of each waypoint above the launch point.
    times_s
        Arrival at each waypoint, counted from the start of the plan.
    height_above_ground_m
        The height that this drone was given, which differs from every other drone's.
    flight_time_s
        From `takeoff_s` to landing, with climb, turns and wind.
    pos
        The chance that this sortie is the one that finds the person.
    """

    number: int
    drone: int
    waypoints_m: Floats
    heights_m: Floats
    times_s: Floats
    height_above_ground_m: float
    sensor: Sensor
    takeoff_s: float
    flight_time_s: float
    length_m: float
    pos: float


@dataclass(frozen=True, eq=False)
class PosCurve:
    """POS against time. No plan for the same problem can rise above `bound`."""

    time_s: Floats
    pos: Floats
    bound: Floats


@dataclass(frozen=True, eq=False)
class AirPlan:
    """Sorties and what they achieve. `poa` is the probability on the map, which POS cannot exceed.

    The two means are taken over the cases in which the plan finds the person. The distance is that flown by the drone
    that finds them, earlier sorties included.
    """

    planner: str
    sorties: tuple[Sortie, ...]
    pos: float
    poa: float
    curve: PosCurve
    mean_distance_to_detection_m: float
    mean_time_to_detection_s: float
    terrain_known: bool
    warnings: tuple[str, ...]

    @property
    def length_m(self) -> float:
        return float(np.sum([sortie.length_m for sortie in self.sorties]))

    @property
    def duration_s(self) -> float:
        return max(sortie.takeoff_s + sortie.flight_time_s for sortie in self.sorties)
