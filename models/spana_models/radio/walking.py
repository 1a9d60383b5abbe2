"""Allows for a person who is still walking, or who has walked since the earlier packets were heard."""

import numpy as np

from spana_models.arrays import Floats
from spana_models.radio.contacts import Contact
from spana_models.radio.propagation import TYPICAL, Clutter, Noise, loss_db, separation_m
from spana_models.radio.regression import Regression
from spana_models.radio.spots import Spots, pool
from spana_models.radio.surface import Surface, mesh_points

WALKING_SHARE = 0.1
"""Assumed: the share of people who are on the move when their phone is heard."""

MOVED_SHARE = 0.03
"""Assumed: the share who are at rest, but not where they were when the older packets were heard."""

WINDOW_S = 240.0
PERIOD_S = 30.0
MOST_RECENT_SPOTS = 40
FEWEST_SPOTS = 8
STRAIGHT_S = 200.0
"""How long a walker typically holds a heading."""

DRIFT_DB_S = 0.02
WCLUTTERS = (Clutter(3, 25, 2.5), Clutter(6, 50, 3))
WPRIORS = np.array([[-34, 30], [2.5, 0.4]])
WMESH_M = 70 * np.sinh(np.linspace(-2.4, 2.4, 13))
_HEADINGS = np.arange(12) * 2 * np.pi / 12
VELOCITIES_M_S = (np.where(np.arange(12) % 2, 1.1, 0.7) * np.array([np.cos(_HEADINGS), np.sin(_HEADINGS)])).T
CHANGE = 0.3
FADE_S = 100.0
LAST = [0, 0]


def allow_for_walking(contact: Contact, at_rest: Surface) -> Surface:
    packets = contact.packets
    recent = packets[np.searchsorted(packets.time_s, contact.last_time_s - WINDOW_S) :]
    spots = pool(recent, recent.xy_m[-1], MOST_RECENT_SPOTS, PERIOD_S)
    age_s = contact.last_time_s - spots.time_s
    if len(spots) < FEWEST_SPOTS or age_s.max() < 2 * PERIOD_S:
        return at_rest
    weight = np.exp((spots.level_db - spots.level_db.max()) / 3 - age_s / 60)
    x_m, y_m = (weight @ spots.xyz_m[:, :2] / weight.sum())[:, None] + WMESH_M
    phones_m = mesh_points(x_m, y_m)
    walked_s = -STRAIGHT_S * np.expm1(-age_s / STRAIGHT_S)
    shifted = np.repeat(spots.xyz_m[:, None], len(VELOCITIES_M_S), axis=1)
    shifted[..., :2] += walked_s[:, None, None] * VELOCITIES_M_S
    moving = loss_db(shifted.reshape(-1, 3), phones_m).reshape(1, len(spots), -1)
    resting = loss_db(spots.xyz_m, phones_m)[None]
    noise = Noise(spots)
    apart_m = separation_m(spots.xyz_m, spots.xyz_m)
    between_s = np.abs(age_s - age_s[:, None])
    drift = DRIFT_DB_S**2 * np.outer(age_s, age_s) * np.exp(-between_s / STRAIGHT_S - apart_m / 100)
    rest, walk = [], []
    for clutter in WCLUTTERS:
        covariance, shadowing = noise.covariance(clutter), clutter.shadowing(apart_m)
        changed = shadowing * np.expm1(-between_s / FADE_S)
        rest.append(Regression(spots.level_db, resting, covariance + CHANGE * changed).log_evidence(WPRIORS))
        walk.append(Regression(spots.level_db, moving, covariance + changed + drift).log_evidence(WPRIORS))
    top = max(np.max(rest), np.max(walk))
    reach = (1 + (WMESH_M**2 + WMESH_M[:, None] ** 2).ravel() / 200**2) ** -2
    rest_w = np.exp(np.array(rest) - top).mean(axis=0) * reach
    walk_w = np.exp(np.array(walk) - top).reshape(-1, len(phones_m)).mean(axis=0) * reach
    area = np.outer(np.gradient(WMESH_M), np.gradient(WMESH_M)).ravel()
    odds = WALKING_SHARE * (walk_w @ area) / (rest_w @ area + 1e-300)
    walking, rested = Surface.smoothed(x_m, y_m, walk_w + 1e-300), Surface.smoothed(x_m, y_m, rest_w + 1e-300)
    rested_density = rested.at(at_rest.points_m)
    agreement = at_rest.mass.ravel() @ rested_density * np.pi * 300**2
    moved = MOVED_SHARE / (agreement + MOVED_SHARE) * (len(recent) < len(packets))
    LAST[:] = odds / (1 + odds), moved
    density = (1 - moved) * at_rest.density.ravel() + moved * rested_density + odds * walking.at(at_rest.points_m)
    return Surface.normalised(at_rest.x_m, at_rest.y_m, density)
