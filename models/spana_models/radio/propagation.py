"""The channel that the field estimator assumes: a trend that depends on the phone's place, and noise that does not.

A spot's level is  power + exponent · loss + null · dip + lobe · direction + shadowing + fading + receiver's offset.
"""

from dataclasses import dataclass

import numpy as np

from spana_models.arrays import Bools, Floats
from spana_models.radio.spots import Spots

NEAR_FIELD_M2 = 9.0
"""Added to squared distances: neither the receiver's position nor the phone's height is known better."""

NULL_DEPTH = 0.05
"""The share of the power that scattering still brings straight up from an upright dipole."""

VERTICAL_STRETCH = 4.0
"""Shadowing changes this much faster with height than across the ground, since obstacles are wider than tall."""

DROPOUT_SLOPE_DB_M = 0.2
DROPOUT_MARGIN_DB = 5.0
"""The most that a level plausibly falls from one spot to another, per metre and at no distance."""

RECEIVER_OFFSET_DB = 6.0


@dataclass(frozen=True)
class Clutter:
    """How rough the ground is for radio: shadowing with exponential correlation, and fading from packet to packet."""

    shadowing_db: float
    correlation_m: float
    fading_db: float

    def shadowing(self, apart_m: Floats) -> Floats:
        """The covariance of the shadowing, in dB², between places so far apart."""
        return np.asarray(self.shadowing_db**2 * np.exp(apart_m * (-1 / self.correlation_m)))


TYPICAL = Clutter(5.0, 40.0, 3.0)


def separation_m(first_xyz_m: Floats, second_xyz_m: Floats) -> Floats:
    """Distances for shadowing between two sets of places, shape (first, second)."""
    east_m, north_m, up_m = (first_xyz_m[:, axis, None] - second_xyz_m[:, axis] for axis in range(3))
    return np.asarray(np.sqrt(east_m**2 + north_m**2 + (VERTICAL_STRETCH * up_m) ** 2))


def _offsets_m(xyz_m: Floats, phones_m: Floats) -> tuple[Floats, Floats, Floats]:
    """East and north from each phone to each place, and squared heights, in single precision for speed."""
    east_m, north_m = (
        (xyz_m[:, axis, None] - phones_m[0, axis]).astype(np.float32)
        - (phones_m[:, axis] - phones_m[0, axis]).astype(np.float32)
        for axis in (0, 1)
    )
    return east_m, north_m, (xyz_m[:, 2, None] ** 2).astype(np.float32)


def loss_db(xyz_m: Floats, phones_m: Floats) -> Floats:
    """The change in level from 1 m, per unit of the exponent, shape (places, phones)."""
    east_m, north_m, height_m2 = _offsets_m(xyz_m, phones_m)
    return np.log(east_m**2 + north_m**2 + (height_m2 + NEAR_FIELD_M2)) * float(-5 / np.log(10))


def trend_terms(xyz_m: Floats, phones_m: Floats) -> Floats:
    """Loss, the dip above an upright dipole, and the east and north parts of the direction: (4, places, phones)."""
    east_m, north_m, height_m2 = _offsets_m(xyz_m, phones_m)
    ground_m2 = east_m**2 + north_m**2 + NEAR_FIELD_M2
    slant_m2 = ground_m2 + height_m2
    slant_m = np.sqrt(slant_m2)
    decibels = float(10 / np.log(10))
    return np.stack(
        [
            np.log(slant_m2) * (-decibels / 2),
            np.log(ground_m2 / slant_m2 + NULL_DEPTH) * decibels,
            east_m / slant_m,
            north_m / slant_m,
        ]
    )


class Noise:
    """What the trend leaves unexplained at a set of spots, for a phone that moves no faster than a given speed."""

    def __init__(self, spots: Spots, phone_speed_m_s: float = 0.0) -> None:
        self.apart_m = separation_m(spots.xyz_m, spots.xyz_m)
        # Part of the fading comes from the airframe and the ground, and does not average out within a spot.
        self._fading_share = 0.5 + 1 / spots.rows
        same_receiver = spots.receiver[:, None] == spots.receiver
        moved_m = self.apart_m + phone_speed_m_s * np.abs(spots.time_s[:, None] - spots.time_s)
        self._fixed = np.diag(_dropout_db(spots.level_db, np.where(same_receiver, moved_m, np.inf)) ** 2)
        if not same_receiver.all():
            self._fixed += same_receiver * _offset_db(spots.level_db, same_receiver) ** 2

    def covariance(self, clutter: Clutter) -> Floats:
        """In dB², shape (spots, spots)."""
        return clutter.shadowing(self.apart_m) + np.diag(clutter.fading_db**2 * self._fading_share) + self._fixed


def _dropout_db(level_db: Floats, apart_m: Floats) -> Floats:
    """Heavy tails: a spot far quieter than a neighbour has probably dropped out, and may be wrong by as much."""
    floor_db = np.max(level_db - DROPOUT_SLOPE_DB_M * apart_m, axis=1) - DROPOUT_MARGIN_DB
    return np.asarray(np.maximum(floor_db - level_db, 0))


def _offset_db(level_db: Floats, same_receiver: Bools) -> Floats:
    """How far each spot's receiver may differ from the busiest one: at least as far as their levels do."""
    counts = same_receiver.sum(axis=1)
    mean_db = same_receiver @ level_db / counts
    busiest = np.argmax(counts)
    return np.where(same_receiver[busiest], 0, np.hypot(RECEIVER_OFFSET_DB, mean_db - mean_db[busiest]))
