"""The default steering policy: fly the leg whose readings should narrow the fix most."""

import numpy as np

from spana_models.arrays import Floats
from spana_models.radio.drone import Drone
from spana_models.radio.fix import Fix
from spana_models.radio.forecast import Forecast
from spana_models.radio.propagation import Noise
from spana_models.radio.readings import Readings
from spana_models.radio.spots import pool

SAMPLES = 64
SHARP = 0.0
WAYPOINTS = 40
LEG_SHARES = np.array([0.3, 0.55, 0.8, 1.0])
LOYALTY = 1.5
TURN_M = 15.0
NOISE = 12.0
KIND = 0
SPAN = (1.5, 80, 200)
FLOOR = -3.0


def most_informative(fix: Fix, readings: Readings, drone: Drone) -> Floats:
    forecast = fix.contact.forecast
    mass = fix.belief.mass * fix.belief.density**SHARP
    phones_m = fix.belief.points_m[np.searchsorted(np.cumsum(mass / mass.sum()), (np.arange(SAMPLES) + 0.5) / SAMPLES)]
    offsets_m = phones_m - fix.xy_m
    away_m = np.hypot(*offsets_m.T)
    span_m = np.clip(SPAN[0] * np.sort(away_m)[int(0.7 * SAMPLES)], SPAN[1], SPAN[2])
    turn = np.arange(WAYPOINTS) * 2.39996
    waypoints_m = fix.xy_m + (span_m * np.sqrt(np.arange(WAYPOINTS) / WAYPOINTS) * [np.cos(turn), np.sin(turn)]).T
    if drone.previous_goto_m is not None:
        waypoints_m[-1] = drone.previous_goto_m
    legs_m = waypoints_m - drone.xy_m
    places_m = (drone.xy_m + legs_m[:, None] * LEG_SHARES[:, None]).reshape(-1, 2)
    margin_db, variance_db2 = forecast.at(np.column_stack([places_m, np.full(len(places_m), drone.height_m)]), phones_m)
    margin_db = np.maximum(margin_db, FLOOR)
    margin_db -= margin_db.mean(axis=1, keepdims=True)
    signal = np.mean(margin_db**2, axis=1)
    if KIND == 0:
        gain = np.log1p(signal / (variance_db2 + NOISE))
    else:
        gain = np.sum((margin_db @ offsets_m) ** 2, axis=1) / (signal + variance_db2 + NOISE)
    length_m = np.hypot(*legs_m.T)
    value = gain.reshape(WAYPOINTS, -1).mean(axis=1) * length_m / (length_m + TURN_M)
    if drone.previous_goto_m is not None:
        value[-1] *= LOYALTY
    value[length_m < 1.0 * drone.speed_m_s] = -1
    return waypoints_m[np.argmax(value)]
