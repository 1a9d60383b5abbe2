"""What a drone notices as it flies past."""

import math
from dataclasses import dataclass
from typing import Self

from spana_models.air.limits import require_between
from spana_models.errors import InputError

MIN_RADIUS_M = 2
MAX_RADIUS_M = 10_000


@dataclass(frozen=True)
class Sensor:
    """Looks `radius_m` to each side of the track.

    With no sweep width, detection is certain within that radius. With one, a pass adds a coverage of sweep width over
    swath to the ground under the swath, and the chance of detection is 1 - exp(-coverage).
    """

    radius_m: float
    sweep_width_m: float | None = None

    def __post_init__(self) -> None:
        require_between("The detection radius", self.radius_m, MIN_RADIUS_M, MAX_RADIUS_M, "m")
        if self.sweep_width_m is not None:
            require_between("The sweep width", self.sweep_width_m, self.swath_m / 20, self.swath_m, "m")

    @classmethod
    def sweeping(cls, sweep_width_m: float) -> Self:
        """A sensor known only by its sweep width: each pass gives a band that wide a coverage of 1."""
        require_between("The sweep width", sweep_width_m, 2 * MIN_RADIUS_M, 2 * MAX_RADIUS_M, "m")
        return cls(sweep_width_m / 2, sweep_width_m)

    @property
    def swath_m(self) -> float:
        return 2 * self.radius_m

    @property
    def pass_pod(self) -> float:
        """The chance that one pass detects a person under the swath."""
        return 1.0 if self.sweep_width_m is None else -math.expm1(-self.sweep_width_m / self.swath_m)

    def at_height(self, height_m: float) -> Sensor:
        return self


@dataclass(frozen=True)
class Camera:
    """A camera that looks straight down.

    `sweep_share` is the sweep width as a share of the footprint: 1 over open ground, far less over trees.
    """

    field_of_view_deg: float
    sweep_share: float = 1.0

    def __post_init__(self) -> None:
        require_between("The field of view", self.field_of_view_deg, 5, 150, "degrees")
        require_between("The sweep share", self.sweep_share, 0.05, 1)

    def at_height(self, height_m: float) -> Sensor:
        radius_m = height_m * math.tan(math.radians(self.field_of_view_deg / 2))
        if radius_m < MIN_RADIUS_M:
            raise InputError(f"From {height_m:g} m this camera sees under {2 * MIN_RADIUS_M} m across. Fly higher.")
        return Sensor(radius_m, 2 * radius_m * self.sweep_share)


CAMERAS = {
    "wide": Camera(field_of_view_deg=70, sweep_share=0.7),
    "wide-forest": Camera(field_of_view_deg=70, sweep_share=0.2),
    "zoom": Camera(field_of_view_deg=30, sweep_share=1.0),
    "thermal": Camera(field_of_view_deg=45, sweep_share=1.0),
    "thermal-forest": Camera(field_of_view_deg=45, sweep_share=0.4),
}
"""Assumptions to edit, not measurements. The angle is measured across the track."""

PHONE_RECEIVER = Sensor(radius_m=200)
