"""The phone, the drones and the advice to their pilots."""

from functools import partial

import numpy as np
import shapely
from sqlalchemy.orm import Session

from spana.geo.drawing import map_degrees, map_geometry, map_place
from spana.geo.frame import Frame
from spana.log.entries import NoFlyZone
from spana.log.state import IncidentState
from spana.plans.store import find_plan, find_route
from spana.situation.flights import Flown
from spana.situation.memo import Memo
from spana.situation.replay import Replayed
from spana.situation.schemas import DroneNow, DroneTrack, PhoneFix, Signal
from spana.stations.schemas import Advice
from spana_models.arrays import Floats
from spana_models.probability.coverage import LONGEST_GAP_S
from spana_models.radio.drone import Drone
from spana_models.radio.fix import Fix
from spana_models.radio.steering import Mode, steer
from spana_models.route_progress import next_waypoint
from spana_models.sectors import mend

TRACK_STEP_S = 20.0
"""A track grows in steps this long, and its tail covers the rest, so that the whole is seldom sent again."""
TRACK_POINTS = 3000
PLOT_POINTS = 200
LANDED_AFTER_S = 600.0
_ON_ROUTE = Mode.FOLLOW_ROUTE, Mode.RESUME_ROUTE
"""Homing keeps to its last waypoint if it can, but owes nothing to one of the route's."""


def no_fly_zones_m(state: IncidentState) -> tuple[shapely.Geometry, ...]:
    return tuple(mend(state.metres(zone.body.geometry)) for zone in state.all(NoFlyZone))


def phone_fix(state: IncidentState, fix: Fix, chance: float) -> PhoneFix:
    sector = state.sector_at(fix.xy_m)
    return PhoneFix(
        place=map_place(state.frame, fix.xy_m),
        region50=map_geometry(state.frame, fix.region50),
        region95=map_geometry(state.frame, fix.region95),
        radius_m=fix.radius_m,
        pinned_down=fix.pinned_down,
        chance=chance,
        sector=sector.body.name if sector else None,
        loudest=map_place(state.frame, fix.contact.loudest_xy_m),
        loudest_dbm=fix.contact.loudest_dbm,
        last_heard_at=fix.contact.last_time_s,
    )


def signal_of(flown: Flown) -> Signal:
    heard = flown.listened[flown.listened.heard]
    interval_s = 2 ** np.ceil(np.log2(max(float(np.ptp(heard.time_s)) / PLOT_POINTS, 1)))
    interval = heard.time_s // interval_s
    order = np.lexsort((-heard.rss_dbm, interval))
    loudest = heard[order[np.unique(interval[order], return_index=True)[1]]]
    return Signal(flight_id=flown.flight.id, time_s=loudest.time_s.round(1), rss_dbm=loudest.rss_dbm.round(1))


def _track_rows(flown: Flown) -> int:
    return int(np.searchsorted(flown.path.time_s, flown.path.time_s[-1] // TRACK_STEP_S * TRACK_STEP_S))


def _simplified(frame: Frame, xy_m: Floats, tolerance_m: float) -> list[list[float]]:
    if len(xy_m) > 2:
        every = len(xy_m) // TRACK_POINTS + 1
        line = shapely.LineString(np.vstack([xy_m[:-1:every], xy_m[-1]]))
        xy_m = shapely.get_coordinates(line.simplify(tolerance_m, preserve_topology=False))
    lon_lat: list[list[float]] = map_degrees(frame, xy_m, 5).tolist()
    return lon_lat


def track_of(flown: Flown, frame: Frame, memo: Memo) -> DroneTrack:
    path = flown.path[: _track_rows(flown)]

    def make() -> DroneTrack:
        stretches = np.split(path.xy_m, np.flatnonzero(np.diff(path.time_s) > LONGEST_GAP_S) + 1)
        return DroneTrack(flight_id=flown.flight.id, lines=[_simplified(frame, s, 4) for s in stretches if len(s) > 1])

    return memo.get(("track", flown.flight.id), (frame, len(path), path.xy_m.sum()), make)


def _assigned_route(db: Session, state: IncidentState, plan_id: str, number: int) -> tuple[Floats, float]:
    route = find_route(find_plan(db, state.incident_id, plan_id), number)
    return state.frame.to_metres(route.line.coordinates), route.speed_m_s


def advise(db: Session, replayed: Replayed, flown: Flown, before: Advice | None, memo: Memo) -> Advice:
    state, path, assignment = replayed.state, flown.path, flown.flight.body.assignment
    takeoff = np.flatnonzero(np.diff(path.time_s, prepend=-np.inf) > LANDED_AFTER_S)[-1]
    home_m, route_goto_m, speed_m_s = path.xy_m[takeoff], None, Drone.speed_m_s
    if assignment:
        load = partial(_assigned_route, db, state, assignment.plan_id, assignment.route_number)
        route_m, speed_m_s = memo.get(("route", flown.flight.id), (assignment, state.frame), load)
        ahead = next_waypoint(route_m, path.xy_m[path.time_s >= assignment.assigned_at.timestamp()])
        route_goto_m = route_m[min(ahead, len(route_m) - 1)]
    zones = [zone.revision for zone in state.all(NoFlyZone)]
    no_fly = memo.get(
        "no-fly", (zones, state.frame), lambda: shapely.union_all(no_fly_zones_m(state)) if zones else None
    )
    drone = Drone(
        xy_m=path.xy_m[-1],
        height_m=float(path.height_m[-1]),
        speed_m_s=speed_m_s,
        home_m=home_m,
        range_left_m=flown.range_left_m,
        no_fly=no_fly,
        previous_goto_m=state.frame.to_metres(before.goto.lon_lat) if before and before.mode not in _ON_ROUTE else None,
        returning=before is not None and before.mode == Mode.RETURN_HOME,
        route_goto_m=route_goto_m,
    )
    # A drone that carries no receiver gains nothing by homing in.
    fix = replayed.fixes[0][0] if replayed.fixes and len(flown.listened) else None
    advice = steer(fix, replayed.readings if fix else path, drone, policy=state.locator.policy)
    return Advice(
        mode=advice.mode,
        goto=map_place(state.frame, advice.goto_m),
        message=advice.message,
        pinned_down=bool(fix and fix.pinned_down),
        as_of=path.time_s[-1],
    )


def drone_now(flown: Flown, frame: Frame, advice: Advice | None) -> DroneNow:
    path = flown.path
    tail = path[max(_track_rows(flown) - 1, 0) :]
    return DroneNow(
        flight_id=flown.flight.id,
        name=flown.flight.body.name,
        simulated=flown.flight.body.simulated,
        task_id=flown.flight.body.task_id,
        place=map_place(frame, path.xy_m[-1]),
        height_m=round(float(path.height_m[-1]), 1),
        reported_at=path.time_s[-1],
        tail=_simplified(frame, tail.xy_m[tail.time_s > path.time_s[-1] - LONGEST_GAP_S], 2),
        advice=advice,
    )
