"""What a receiver should hear at new places, given what was heard so far and where the phone is."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spana_models.arrays import Floats
from spana_models.radio.propagation import TYPICAL, Noise, loss_db, separation_m
from spana_models.radio.spots import Spots

EXPONENT = 2.5
POWER_SPREAD_DB = 30.0
WIFI_SENSITIVITY_DBM = -96.0


@dataclass(frozen=True, eq=False)
class Forecast:
    """Kriging from the heard spots with a typical channel. Levels are margins above the receiver's sensitivity."""

    spots: Spots
    noise: Noise
    margin_db: Floats
    precision: Floats

    @classmethod
    def of(cls, spots: Spots) -> Self:
        noise = Noise(spots)
        precision = np.linalg.inv(noise.covariance(TYPICAL) + POWER_SPREAD_DB**2)
        return cls(spots, noise, spots.level_db - _sensitivity_db(spots), precision)

    def at(self, xyz_m: Floats, phones_m: Floats) -> tuple[Floats, Floats]:
        """The expected margin, shape (places, phones), and the variance of the shadowing left at each place."""
        shared = TYPICAL.shadowing(separation_m(xyz_m, self.spots.xyz_m)) + POWER_SPREAD_DB**2
        weights = shared @ self.precision
        variance_db2 = TYPICAL.shadowing_db**2 + POWER_SPREAD_DB**2 - np.sum(weights * shared, axis=1)
        weights /= weights.sum(axis=1, keepdims=True)
        change_db = loss_db(xyz_m, phones_m) - weights.astype(np.float32) @ loss_db(self.spots.xyz_m, phones_m)
        return EXPONENT * change_db + (weights @ self.margin_db).astype(np.float32)[:, None], variance_db2


def _sensitivity_db(spots: Spots) -> Floats:
    """For each spot's receiver: that of Wi-Fi, unless many packets show that its scale ends elsewhere."""
    same_receiver = spots.receiver[:, None] == spots.receiver
    weakest_db = np.where(same_receiver, spots.weakest_db, np.inf).min(axis=1)
    return np.asarray(np.clip(WIFI_SENSITIVITY_DBM, weakest_db - 100 / (same_receiver @ spots.rows), weakest_db))
