"""Allows for a person who is still walking, or who has walked since the earlier packets were heard."""

import numpy as np

from spana_models.arrays import Floats
from spana_models.radio.contacts import Contact
from spana_models.radio.propagation import Clutter, Noise, loss_db
from spana_models.radio.readings import Readings
from spana_models.radio.regression import Regression
from spana_models.radio.spots import MOST_PERIODS, Spots, pool
from spana_models.radio.surface import Surface, mesh_points

WINDOW_S = 240.0
FEWEST_PACKETS = 12
"""The recent packets are those of the window, or this many if the phone seldom sends."""

SHORTEST_S = 60.0
MOST_RECENT_SPOTS = 40
NEAR_M = 150.0
NEARLY_LOUDEST_DB = 8.0

STRAIGHT_S = 200.0
"""How long a walker typically holds a heading."""

NEW_SHADOWING_S = 60.0
"""How long a walker takes to get behind other obstacles."""

DRIFT_DB_S, DRIFT_M = 0.02, 100.0
"""The error from a walker's turns grows this fast with a packet's age, and is alike over this distance."""

MOVED_SHARE, MOVED_M2 = 0.03, np.pi * 300.0**2
"""Assumed: the share of people at rest who have moved since the older packets, and the ground they moved within."""

_CLUTTERS = (Clutter(3, 25, 2.5), Clutter(6, 50, 3))
_POWER_AND_EXPONENT = np.array([[-34, 30], [2.5, 0.4]])
_OFFSETS_M = 70 * np.sinh(np.linspace(-2.6, 2.6, 13))
_NEARNESS = (1 + (_OFFSETS_M**2 + _OFFSETS_M[:, None] ** 2).ravel() / 200**2) ** -2
_HEADINGS = np.arange(12) * 2 * np.pi / 12
_VELOCITIES_M_S = (np.resize([0.7, 1.1], 12) * np.array([np.cos(_HEADINGS), np.sin(_HEADINGS)])).T


def allow_for_walking(contact: Contact, at_rest: Surface, walking_share: float) -> Surface:
    """Mix the likelihood for a phone at rest with that for a walker's, by how well each explains the recent packets.

    The result is for the place where the phone was when it was last heard.
    """
    packets = contact.packets
    first = min(int(np.searchsorted(packets.time_s, contact.last_time_s - WINDOW_S)), len(packets) - FEWEST_PACKETS)
    recent = packets[max(first, 0) :]
    if np.ptp(recent.time_s) < SHORTEST_S or (walking_share < 0.5 and not _can_tell(contact, recent)):
        return at_rest
    spots = pool(recent, recent.xy_m[-1], MOST_RECENT_SPOTS, MOST_PERIODS)
    age_s = contact.last_time_s - spots.time_s
    x_m, y_m = spots.loud_centre_m(handicap_db=age_s / 20)[:, None] + _OFFSETS_M
    resting, walking = _likelihoods(spots, age_s, mesh_points(x_m, y_m))
    rested, walked = (Surface.smoothed(x_m, y_m, weights) for weights in (resting, walking))

    areas = np.outer(np.gradient(y_m), np.gradient(x_m)).ravel()
    agreement = float(at_rest.mass.ravel() @ rested.at(at_rest.points_m)) * MOVED_M2 if first > 0 else np.inf
    # Older packets that disagree count against resting. Ones that agree earn nothing, as the two fits share packets.
    rest_share = (1 - walking_share) * min(agreement + MOVED_SHARE, 1)
    walks = walking_share * (walking @ areas) / ((walking_share * walking + rest_share * resting) @ areas)
    moved = (1 - walks) * MOVED_SHARE / (agreement + MOVED_SHARE)
    stays = 1 - walks - moved
    east_m, north_m = (0, 0) if stays > 0.5 else walked.middle_m - at_rest.middle_m
    x_m, y_m = at_rest.x_m + east_m, at_rest.y_m + north_m
    points_m = mesh_points(x_m, y_m)
    parts = ((stays, at_rest), (moved, rested), (walks, walked))
    return Surface.normalised(x_m, y_m, np.sum([share * part.at(points_m) for share, part in parts if share > 1e-4], 0))


def _can_tell(contact: Contact, recent: Readings) -> bool:
    """Faint packets from far away, as on the way home, cannot show that the phone has moved."""
    nearest_m = np.hypot(*(recent.xy_m - contact.loudest_xy_m).T).min()
    fainter_db = contact.forecast.spots.level_db.max() - recent.rss_dbm.max()
    return bool(nearest_m < NEAR_M or fainter_db < NEARLY_LOUDEST_DB)


def _likelihoods(spots: Spots, age_s: Floats, phones_m: Floats) -> tuple[Floats, Floats]:
    """For a phone at rest at each position, and for one that has walked there, in the same scale."""
    # Seen from a walker, each old spot has drifted along with the walk.
    carried_m = np.repeat(spots.xyz_m[:, None], len(_VELOCITIES_M_S), axis=1)
    carried_m[..., :2] -= STRAIGHT_S * np.expm1(-age_s / STRAIGHT_S)[:, None, None] * _VELOCITIES_M_S
    walking_loss = loss_db(carried_m.reshape(-1, 3), phones_m).reshape(1, len(spots), -1)
    resting_loss = loss_db(spots.xyz_m, phones_m)[None]

    noise, between_s = Noise(spots, phone_speed_m_s=1.0), np.abs(age_s - age_s[:, None])
    drift = DRIFT_DB_S**2 * np.outer(age_s, age_s) * np.exp(-between_s / STRAIGHT_S - noise.apart_m / DRIFT_M)
    resting, walking = [], []
    for clutter in _CLUTTERS:
        fixed = noise.covariance(clutter)
        changing = fixed + clutter.shadowing(noise.apart_m) * np.expm1(-between_s / NEW_SHADOWING_S) + drift
        resting.append(Regression(spots.level_db, resting_loss, fixed).log_evidence(_POWER_AND_EXPONENT))
        walking.append(Regression(spots.level_db, walking_loss, changing).log_evidence(_POWER_AND_EXPONENT))
    top = max(np.max(resting), np.max(walking))
    at_rest, on_foot = (
        np.exp(np.reshape(logs, (-1, len(phones_m))) - top).mean(axis=0) * _NEARNESS + 1e-200
        for logs in (resting, walking)
    )
    return at_rest, on_foot
