"""A simulated drone, its sensor, and the pilot who follows the server's advice."""

import math
from collections import deque
from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from spana.geo.frame import Frame
from spana.plans.schemas import RouteRead
from spana.stations.schemas import Advice, Reading
from spana_models.arrays import Floats
from spana_models.radio.channel import Channel


class SimulatedDrone:
    def __init__(self, frame: Frame, sorties: Sequence[RouteRead], channel: Channel, rng: np.random.Generator) -> None:
        self._frame, self._channel = frame, channel
        self._waiting = deque(sorties)
        self._waypoints_m: deque[Floats] = deque()
        self._goto_m: Floats | None = None
        self._coverage_to_see = rng.exponential()
        self.sortie = sorties[0]
        self.xy_m = frame.to_metres(self.sortie.line.coordinates[0])
        self.flown_m = 0.0
        self.has_seen = False

    @property
    def homing(self) -> bool:
        return self._goto_m is not None

    @property
    def finished(self) -> bool:
        return not (self._waiting or self._waypoints_m or self.homing)

    def obey(self, advice: Advice | None) -> None:
        leave_route = advice is not None and advice.mode in ("home_in", "reacquire")
        self._goto_m = self._frame.to_metres(advice.goto.lon_lat) if advice and leave_route else None

    def take_off_if_due(self, elapsed_s: float) -> bool:
        if self._waypoints_m or self.homing or not self._waiting or self._waiting[0].start_s > elapsed_s:
            return False
        self.sortie = self._waiting.popleft()
        self._waypoints_m.extend(self._frame.to_metres(self.sortie.line.coordinates))
        return True

    def fly_one_second(self, time_s: float, person_m: Floats) -> Reading | None:
        """The reading at the end of that second, or None if the drone is on the ground."""
        targets_m = self._waypoints_m if self._goto_m is None else deque([self._goto_m])
        if not targets_m:
            return None
        step_m = self._advance(targets_m)
        sortie, rss_dbm = self.sortie, math.nan
        height_m = sortie.height_above_ground_m or 60.0
        if sortie.hears_phone:
            rss_dbm = float(self._channel.listen(person_m, self.xy_m[None], height_m)[0])
        elif math.dist(self.xy_m, person_m) <= sortie.swath_m / 2:
            self._coverage_to_see -= (
                (sortie.sweep_width_m or sortie.swath_m) * step_m / (math.pi * sortie.swath_m**2 / 4)
            )
            self.has_seen = self._coverage_to_see <= 0
        lon, lat = self._frame.to_degrees(self.xy_m)
        return Reading(
            time=datetime.fromtimestamp(time_s, UTC),
            lat=lat,
            lon=lon,
            height_m=height_m,
            rss_dbm=None if math.isnan(rss_dbm) else round(rss_dbm),
            listening=sortie.hears_phone,
        )

    def _advance(self, targets_m: deque[Floats]) -> float:
        left_m = self.sortie.speed_m_s
        while targets_m and left_m > 0:
            away_m = math.dist(self.xy_m, targets_m[0])
            if away_m > left_m:
                self.xy_m, left_m = self.xy_m + (targets_m[0] - self.xy_m) * left_m / away_m, 0.0
            else:
                self.xy_m, left_m = targets_m.popleft(), left_m - away_m
        self.flown_m += self.sortie.speed_m_s - left_m
        return self.sortie.speed_m_s - left_m
