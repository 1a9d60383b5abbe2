"""Answers a stream of readings row by row, with the fix so far and where to fly next."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely

from spana.formats.signal_log import SignalLog
from spana.geo.drawing import map_place
from spana.geo.frame import Frame
from spana.geo.positions import Position
from spana.phone.answers import NO_FIX, fix_as_json
from spana_models.air.airspace import no_fly_area
from spana_models.arrays import Floats
from spana_models.errors import InputError
from spana_models.radio.drone import Drone
from spana_models.radio.locating import locate, warm_up
from spana_models.radio.methods import choose
from spana_models.radio.readings import SHORTEST_TRACK, Readings
from spana_models.radio.steering import POLICIES, Mode, steer

MOST_ROWS = 1200
"""Older rows are thinned beyond this, so that an answer takes no longer after an hour than after twenty minutes."""

FRAME_REACH_M = 100_000.0
CLOCK_GLITCH_S = 600.0


@dataclass(frozen=True)
class Briefing:
    """What is known before take-off. `no_fly` is in degrees, and `range_m` is each drone's at its first row.

    Without `home`, each drone's home is where it first reported.
    """

    no_fly: Sequence[shapely.Geometry] = ()
    home: Position | None = None
    range_m: float = math.inf
    speed_m_s: float = Drone.speed_m_s
    estimator: str = "field"
    policy: str = "information"

    def __post_init__(self) -> None:
        if not (self.range_m > 0 and 0.5 <= self.speed_m_s <= 60):
            raise InputError("The range must be above 0 km, and the speed from 0.5 to 60 m/s.")
        if self.home and shapely.intersects_xy(self.no_fly, *self.home.lon_lat).any():
            raise InputError("The home point is inside a no-fly zone. Move it, or change the zone.")
        choose(POLICIES, self.policy, "policy")


@dataclass
class _Flight:
    home_m: Floats
    xy_m: Floats
    height_m: float
    time_s: float = -math.inf
    flown_m: float = 0.0
    goto_m: Floats | None = None
    returning: bool = False


@dataclass
class _Scene:
    """Everything that is held in metres."""

    frame: Frame
    no_fly_m: shapely.Geometry | None
    rows: Readings = field(default_factory=lambda: Readings.joined([]))
    flights: dict[int, _Flight] = field(default_factory=dict)

    def add(self, new: Readings) -> None:
        """Forget the last row if it is far ahead of all others, or every later row would count as a late one."""
        others_s = self.rows.time_s[:-1].max(initial=new.time_s[0])
        if len(self.rows) and self.rows.time_s[-1] > others_s + CLOCK_GLITCH_S:
            self.rows = self.rows[:-1]
            for flight in self.flights.values():
                flight.time_s = min(flight.time_s, float(self.rows.time_s.max(initial=-math.inf)))
        self.rows = Readings.joined([self.rows, new])


class Follower:
    """Every answer has the same keys. A row that cannot be used gets the last answer again, with `refused` set."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._scene: _Scene | None = None
        self._receiver_numbers: dict[str, int] = {}
        self._answer: dict[str, Any] = NO_FIX | dict.fromkeys(("goto", "mode", "message", "refused"))
        warm_up(briefing.estimator)

    def answer(self, row: SignalLog) -> dict[str, Any]:
        if row.refused:
            return self._answer | {"refused": row.refused[0]}
        scene = self._scene_for(row)
        try:
            new = row.readings(scene.frame, self._receiver_numbers)
        except InputError as error:
            return self._answer | {"refused": str(error)}
        scene.add(new)
        readings = scene.rows.cleaned()
        if len(scene.rows) > 1.5 * MOST_ROWS:
            scene.rows = readings = readings.thinned(MOST_ROWS)
        flight = self._flight_after(scene, new, readings)
        fix = locate(readings, estimator=self._briefing.estimator)
        advice = steer(fix, readings, self._drone(scene, flight), policy=self._briefing.policy)
        flight.goto_m, flight.returning = advice.goto_m, advice.mode == Mode.RETURN_HOME
        self._answer = (fix_as_json(fix, scene.frame) if fix else NO_FIX) | {
            "goto": map_place(scene.frame, advice.goto_m),
            "mode": advice.mode,
            "message": advice.message,
            "refused": None,
        }
        return self._answer

    def _scene_for(self, row: SignalLog) -> _Scene:
        """The first row sets the frame, unless the next few show that it was a glitch from far away."""
        scene = self._scene
        unsettled = scene and len(scene.rows) < SHORTEST_TRACK
        if not scene or (unsettled and np.hypot(*scene.frame.to_metres(row.lon_lat[0])) > FRAME_REACH_M):
            frame, zones = row.frame(), self._briefing.no_fly
            scene = self._scene = _Scene(frame, no_fly_area([*map(frame.shape_to_metres, zones)]) if zones else None)
        return scene

    def _flight_after(self, scene: _Scene, new: Readings, readings: Readings) -> _Flight:
        """Move the drone to its latest believable row: a late row or a jump leaves it where it was."""
        receiver, home = int(new.receiver[0]), self._briefing.home
        if receiver not in scene.flights:
            home_m = scene.frame.to_metres(home.lon_lat) if home else new.xy_m[0]
            scene.flights[receiver] = _Flight(home_m, new.xy_m[0], float(new.height_m[0]))
        flight = scene.flights[receiver]
        for row in np.flatnonzero((readings.receiver == receiver) & (readings.time_s > flight.time_s)):
            flight.flown_m += math.dist(flight.xy_m, readings.xy_m[row])
            flight.xy_m, flight.height_m, flight.time_s = (
                readings.xy_m[row],
                readings.height_m[row],
                readings.time_s[row],
            )
        return flight

    def _drone(self, scene: _Scene, flight: _Flight) -> Drone:
        others = [other for other in scene.flights.values() if other is not flight]
        return Drone(
            flight.xy_m,
            flight.height_m,
            self._briefing.speed_m_s,
            flight.home_m,
            self._briefing.range_m - flight.flown_m,
            scene.no_fly_m,
            previous_goto_m=flight.goto_m,
            returning=flight.returning,
            others_goto_m=tuple(other.goto_m for other in others if other.goto_m is not None),
        )
