"""The default steering policy: fly the leg whose readings should narrow the fix most."""

import numpy as np
import shapely

from spana_models.arrays import Floats
from spana_models.radio.drone import Drone
from spana_models.radio.fix import Fix
from spana_models.radio.readings import Readings
from spana_models.sampling import systematic

PHONES = 64
"""Positions drawn from the fix, evenly by probability."""

SPAN = 1.5
SPAN_LIMITS_M = (160.0, 200.0)
"""Waypoints are tried this far around the estimate, farther for a vaguer fix. Even a tight fix needs some far ones:
only a fainter signal there rules out a louder phone farther off."""

LOYALTY = 1.5
"""The waypoint being flown to stands until another is this much better, so that a pilot can follow the advice."""

TURN_M = 50.0
"""The distance that a turn costs."""

NOISE_DB2 = 12.0
INAUDIBLE_DB = -3.0
ELBOW_ROOM_M = 60.0

IN_VAIN_S = 15.0
"""Listening near a place for this long, and hearing nothing, halves its worth."""

_LEG_SHARES = np.array([0.3, 0.55, 0.8, 1.0])
_SEEDS = np.arange(40)
_SUNFLOWER = ((_SEEDS / len(_SEEDS)) ** 0.8 * np.array([np.cos(2.39996 * _SEEDS), np.sin(2.39996 * _SEEDS)])).T


def most_informative(fix: Fix, readings: Readings, drone: Drone) -> Floats:
    """Return the waypoint with the most information per metre on the straight leg to it."""
    phones_m = fix.belief.points_m[systematic(fix.belief.mass, PHONES, 0.5)]
    spread_m = np.sort(np.hypot(*(phones_m - fix.xy_m).T))[int(0.7 * PHONES)]
    waypoints_m = fix.xy_m + np.clip(SPAN * spread_m, *SPAN_LIMITS_M) * _SUNFLOWER
    if drone.previous_goto_m is not None:
        waypoints_m[-1] = drone.previous_goto_m
    waypoints_m = drone.airspace.nearest(waypoints_m)

    legs_m = waypoints_m - drone.xy_m
    places_m = (drone.xy_m + legs_m[:, None] * _LEG_SHARES[:, None]).reshape(-1, 2)
    length_m = np.hypot(*legs_m.T)
    nats = (_information(fix, phones_m, places_m, drone) * _freshness(readings, places_m)).reshape(len(legs_m), -1)
    worth = nats.mean(axis=1) * length_m / (length_m + TURN_M) * (length_m > drone.speed_m_s)
    if drone.previous_goto_m is not None:
        worth[-1] *= LOYALTY
    return np.asarray(waypoints_m[np.argmax(worth)])


def _freshness(readings: Readings, places_m: Floats) -> Floats:
    """Near 1 for a new place, and less where a receiver has lately listened in vain."""
    moments_s = readings.time_s[-1] - np.arange(0, 180, 3.0)
    rows = np.searchsorted(readings.time_s, moments_s[moments_s >= readings.time_s[0]])
    silent_m = readings.xy_m[rows[np.isnan(readings.rss_dbm[rows])]]
    apart_m2 = (places_m[:, :1] - silent_m[:, 0]) ** 2 + (places_m[:, 1:] - silent_m[:, 1]) ** 2
    return np.asarray(1 / (1 + 3.0 * np.exp(-apart_m2 / 50**2).sum(axis=1) / IN_VAIN_S))


def _information(fix: Fix, phones_m: Floats, places_m: Floats, drone: Drone) -> Floats:
    """The mutual information between the phone's position and a reading at each place, were both Gaussian.

    A place is worth a visit if the phones that are still possible would sound different there. The forecast knows
    the shadowing where the drone has been, so hovering is worth little.
    """
    xyz_m = np.column_stack([places_m, np.full(len(places_m), drone.height_m)])
    margin_db, shadowing_db2 = fix.contact.forecast.at(xyz_m, phones_m)
    margin_db = np.maximum(margin_db, INAUDIBLE_DB)
    signal = margin_db.var(axis=1)
    nats = np.log1p(signal / (shadowing_db2 + NOISE_DB2))
    if drone.no_fly is not None:
        nats *= ~shapely.contains_xy(drone.no_fly, *places_m.T)
    for other_m in drone.others_goto_m:
        nats *= -np.expm1(-np.sum((places_m - other_m) ** 2, axis=1) / ELBOW_ROOM_M**2)
    return np.asarray(nats)
