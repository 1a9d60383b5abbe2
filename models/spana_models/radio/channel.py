"""A simulated radio path from a phone to a drone, for exercises and benchmarks."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from spana_models.arrays import Floats

WAVELENGTH_M = 0.125
WAVES = 256


@dataclass(frozen=True, eq=False)
class Channel:
    """Path loss, shadowing that is fixed to the ground, fading and drop-outs. The same seed gives the same packets.

    `overhead_relief` is the share of the shadowing that is gone straight above the phone, where less is in the way.
    `overhead_null` is the power of the cosine of the elevation in the antennas' joint pattern (2 for one upright
    dipole, 4 for two), `reflection` the share of the amplitude that the ground reflects, and `lobe_db` the
    strength of a lopsided pattern, such as the person's body makes.
    """

    seed: int = 0
    power_dbm: float = -33.0
    exponent: float = 2.4
    shadowing_db: float = 5.0
    correlation_m: float = 40.0
    overhead_relief: float = 0.0
    fading_db: float = 3.0
    dropout_share: float = 0.05
    packets_per_s: float = 1.0
    sensitivity_dbm: float = -96.0
    overhead_null: float = 0.0
    reflection: float = 0.0
    lobe_db: float = 0.0
    _rng: np.random.Generator = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_rng", np.random.default_rng([self.seed, 1]))

    @classmethod
    def random(cls, seed: int, packets_per_s: float = 1.0) -> Self:
        """A 2.4 GHz phone outdoors, which can be heard from some 150 to 500 m."""
        rng = np.random.default_rng(seed)
        return cls(
            seed,
            power_dbm=rng.uniform(-40, -30),
            exponent=rng.uniform(2.2, 2.7),
            shadowing_db=rng.uniform(2.5, 7),
            correlation_m=float(np.exp(rng.uniform(np.log(15), np.log(80)))),
            fading_db=rng.uniform(2, 4),
            dropout_share=rng.uniform(0.02, 0.1),
            overhead_relief=rng.uniform(0, 0.8),
            packets_per_s=packets_per_s,
        )

    @cached_property
    def _ground(self) -> tuple[Floats, Floats, float]:
        """Wave vectors and phases whose sum has exponential correlation, and the bearing of the lobe."""
        rng = np.random.default_rng([self.seed, 2])
        wave_number = np.sqrt(rng.uniform(1e-6, 1, WAVES) ** -2 - 1) / self.correlation_m
        bearing, phase = rng.uniform(0, 2 * np.pi, (2, WAVES))
        return wave_number * np.stack([np.cos(bearing), np.sin(bearing)]), phase, rng.uniform(0, 2 * np.pi)

    def level_dbm(self, phone_xy_m: ArrayLike, xy_m: Floats, height_m: ArrayLike) -> Floats:
        """The strength before fading, at each receiver position of shape (n, 2)."""
        east_m, north_m = (xy_m - np.asarray(phone_xy_m)).T
        ground_m = np.hypot(east_m, north_m)
        slant_m = np.maximum(np.hypot(ground_m, height_m), 1)
        ray_m = xy_m + np.asarray(phone_xy_m)  # Obstacles change when either end moves.
        waves, phases, lobe_bearing = self._ground
        shadowing = self.shadowing_db * np.sqrt(2 / WAVES) * np.cos(ray_m @ waves + phases).sum(axis=1)
        shadowing *= 1 - self.overhead_relief * (1 - ground_m / slant_m)
        null = 10 * np.log10((ground_m / slant_m) ** self.overhead_null + 0.02)
        lobe = self.lobe_db * ground_m / slant_m * np.cos(np.arctan2(north_m, east_m) - lobe_bearing)
        # The phone is a metre above the ground, so the reflected ray is longer by twice the sine of the elevation.
        lag = 2 * np.pi * 2 * np.asarray(height_m) / slant_m / WAVELENGTH_M
        two_rays = 20 * np.log10(np.abs(1 - self.reflection * np.exp(1j * lag)))
        return np.asarray(self.power_dbm - 10 * self.exponent * np.log10(slant_m) + shadowing + null + lobe + two_rays)

    def listen(self, phone_xy_m: ArrayLike, xy_m: Floats, height_m: ArrayLike, seconds: float = 1.0) -> Floats:
        """Listen for `seconds` at each position. Return whole dBm, or NaN where nothing was heard."""
        count = len(xy_m)
        dropout = (self._rng.random(count) < self.dropout_share) * self._rng.uniform(8, 25, count)
        rss_dbm = self.level_dbm(phone_xy_m, xy_m, height_m) + self._rng.normal(0, self.fading_db, count) - dropout
        sent = self._rng.random(count) < self.packets_per_s * seconds
        return np.where(sent & (rss_dbm >= self.sensitivity_dbm), np.round(rss_dbm), np.nan)
