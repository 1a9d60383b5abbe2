"""One sortie's allowance, and what a path costs of it in turns, climb and wind."""

import math
from dataclasses import dataclass

import numpy as np

from spana_models.air import paths
from spana_models.air.airspace import Airspace
from spana_models.air.heights import follow_terrain, ground_m
from spana_models.air.problem import AirProblem, Drone
from spana_models.air.sensors import Sensor
from spana_models.arrays import Floats
from spana_models.errors import InputError


@dataclass(frozen=True, eq=False)
class Flight:
    """Waypoints with heights above launch and times from take-off. `spent_s` is what counts against the budget."""

    waypoints_m: Floats
    heights_m: Floats
    times_s: Floats
    duration_s: float
    spent_s: float


@dataclass(frozen=True, eq=False)
class Slot:
    """A sortie that is yet to be given a path: the `turn`-th of drone `index`, counting from 0.

    The drone stays between `height_m` and `height_m + band_m` above the ground.
    """

    problem: AirProblem
    index: int
    turn: int
    height_m: float
    band_m: float
    airspace: Airspace

    @property
    def drone(self) -> Drone:
        return self.problem.drones[self.index]

    @property
    def sensor(self) -> Sensor:
        """A camera that is stacked higher than asked gets no credit for its wider view: it sees less detail."""
        return self.drone.sensor.at_height(min(self.height_m, self.drone.height_m))

    @property
    def in_flight(self) -> bool:
        return self.turn == 0 and self.drone.airborne is not None

    @property
    def start_m(self) -> Floats:
        airborne = self.drone.airborne
        return np.array(airborne.position_m if airborne and self.in_flight else self.drone.launch_m, dtype=np.float64)

    @property
    def budget_s(self) -> float:
        """Flight time short of the reserve. A range counts as the time that it takes in a straight line and calm."""
        drone = self.drone
        if drone.endurance_s is None:
            return math.inf if drone.range_m is None else drone.range_m / drone.speed_m_s
        left_s = drone.airborne.endurance_left_s if drone.airborne and self.in_flight else None
        return max(0.0, (drone.endurance_s if left_s is None else left_s) - drone.reserve * drone.endurance_s)

    @property
    def reach_m(self) -> float:
        """The longest path that the budget could pay for."""
        return self.budget_s * self.drone.speed_m_s

    @property
    def home_time_s(self) -> float:
        """What it costs a drone in flight to go home at once."""
        return self.fly(self.closed(self.start_m[None])).spent_s if self.in_flight else 0.0

    def closed(self, search_m: Floats) -> Floats:
        """Add the way home to a path, if the drone is to return."""
        if not self.problem.return_to_launch:
            return search_m
        return np.vstack([search_m, self.airspace.thread(np.array([search_m[-1], self.drone.launch_m]))[1:]])

    def fly(self, path_m: Floats) -> Flight:
        drone, elevation = self.drone, self.problem.elevation
        path_m = paths.tidy(path_m)
        heights_m, landing_m = np.full(len(path_m), self.height_m), self.height_m
        if elevation is not None:
            launch_m = float(ground_m(elevation, drone.launch_m))
            if math.isnan(launch_m):
                raise InputError(f"The elevation raster has no data at the launch point of drone {self.index + 1}.")
            profile_m = follow_terrain(path_m, elevation, self.height_m, self.problem.ceiling_m, self.band_m)
            path_m, heights_m = profile_m[:, :2], profile_m[:, 2] - launch_m
            landing_m = float(profile_m[-1, 2] - ground_m(elevation, path_m[-1]))
        rise_m = np.diff(heights_m)
        vertical_s = np.maximum(rise_m / drone.climb_m_s, -rise_m / drone.descent_m_s)
        legs_s = np.hypot(self.level_times_s(np.diff(path_m, axis=0)), vertical_s)
        legs_s[1:] += drone.turn_s * np.minimum(1, paths.turns_rad(path_m) / (np.pi / 2))
        times_s = np.cumsum(np.concatenate([[0 if self.in_flight else heights_m[0] / drone.climb_m_s], legs_s]))
        duration_s = float(times_s[-1] + landing_m / drone.descent_m_s)
        spent_s = duration_s if drone.range_m is None else paths.length_m(path_m) / drone.speed_m_s
        return Flight(path_m, heights_m, times_s, duration_s, spent_s)

    def level_times_s(self, legs_m: Floats) -> Floats:
        """The wind triangle for legs of shape (n, 2). A tailwind gains nothing, as autopilots hold ground speed."""
        speed_m_s, wind = self.drone.speed_m_s, self.problem.wind
        lengths_m, tailwind = np.hypot(*legs_m.T), legs_m @ wind.velocity_m_s
        spare = speed_m_s**2 - wind.speed_m_s**2
        crabbing_s = (np.sqrt(tailwind**2 + spare * lengths_m**2) - tailwind) / spare
        return np.asarray(np.maximum(crabbing_s, lengths_m / speed_m_s))

    def affordable_m(self, search_m: Floats) -> float:
        """How far along a path the drone can go before it has to turn for home."""
        from scipy.optimize import brentq

        def excess_s(along_m: float) -> float:
            return self.fly(self.closed(paths.split(search_m, along_m)[0])).spent_s - self.budget_s

        along_m = min(paths.length_m(search_m), self.reach_m)
        if math.isinf(self.budget_s) or excess_s(along_m) <= 0:
            return along_m
        if excess_s(0) >= 0:
            return 0.0
        along_m, back_m = brentq(excess_s, 0, along_m, xtol=0.5), 0.5
        # The cost jumps at each turn, so the root may lie just on the wrong side.
        while excess_s(along_m) > 0:
            along_m, back_m = max(0.0, along_m - back_m), 2 * back_m
        return float(along_m)

    def fitted(self, search_m: Floats) -> Floats:
        """The part of a path that the budget pays for, without the way home."""
        return paths.tidy(paths.split(search_m, self.affordable_m(search_m))[0])
