"""Groups packets by the place where they were heard, and says how far each group should be believed."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spana_models.arrays import Floats, Ints
from spana_models.jit import kernel
from spana_models.radio.forecast import Forecast
from spana_models.radio.readings import Readings
from spana_models.radio.spots import pool

GAP_M = 1200.0
"""Packets with this much quiet ground between them are not from one phone at rest."""

MOST_CONTACTS = 4
MOST_SPOTS = 96
BURST_S = 3.0
"""A phone's scan is a burst of packets, which counts as one sign of life."""

STRAYS_PER_M2 = 0.3e-6
"""Assumed: single bursts that pass for the missing phone, per area searched."""

OTHER_PHONES_PER_M2 = 1e-10
"""Assumed: lasting contacts that pass for the missing phone but are not with the person."""

STRAY_REPEATS = 0.2
"""The chance that a stray is heard once more."""


@dataclass(frozen=True, eq=False)
class Contact:
    """The packets heard around one place, with the silence around them, in `readings`."""

    readings: Readings
    loudest_xy_m: Floats
    loudest_dbm: float
    first_time_s: float
    last_time_s: float
    bursts: int

    @classmethod
    def of(cls, readings: Readings) -> Contact:
        times_s = readings.time_s[readings.heard]
        loudest = int(np.nanargmax(readings.rss_dbm))
        return cls(
            readings,
            readings.xy_m[loudest],
            float(readings.rss_dbm[loudest]),
            float(times_s[0]),
            float(times_s[-1]),
            bursts=1 + int(np.count_nonzero(np.diff((times_s - times_s[0]) // BURST_S))),
        )

    @cached_property
    def packets(self) -> Readings:
        return self.readings[self.readings.heard]

    @cached_property
    def forecast(self) -> Forecast:
        return Forecast.of(pool(self.packets, self.loudest_xy_m, MOST_SPOTS))

    @property
    def sustained(self) -> bool:
        return self.bursts >= 4

    @property
    def false_alarms_per_m2(self) -> float:
        """How densely contacts as lasting as this one turn up where the person is not."""
        return STRAYS_PER_M2 * STRAY_REPEATS ** (self.bursts - 1) + OTHER_PHONES_PER_M2


def find_contacts(readings: Readings) -> list[Contact]:
    """Split cleaned readings into contacts, the most often heard first."""
    group = _groups(readings.xy_m, readings.rss_dbm)
    packets = np.bincount(group[readings.heard])
    contacts = []
    for number in np.argsort(-packets, kind="stable")[: min(MOST_CONTACTS, np.count_nonzero(packets))]:
        members = group == number
        contacts.append(Contact.of(readings if members.all() else readings[members]))
    return sorted(contacts, key=lambda contact: (contact.bursts, contact.last_time_s), reverse=True)


@kernel
def _nearest(seeds_m: Floats, count: int, x_m: float, y_m: float) -> tuple[int, float]:
    best, least_m2 = -1, math.inf
    for seed in range(count):
        distance_m2 = (seeds_m[seed, 0] - x_m) ** 2 + (seeds_m[seed, 1] - y_m) ** 2
        if distance_m2 < least_m2:
            best, least_m2 = seed, distance_m2
    return best, math.sqrt(least_m2)


@kernel
def _groups(xy_m: Floats, rss_dbm: Floats) -> Ints:
    """Single-linkage groups of packets, thinned to seeds. Silent rows join the nearest group, or get -1."""
    seeds_m, names = np.empty((len(xy_m), 2)), np.empty(len(xy_m), np.int64)
    count = 0
    for row in range(len(xy_m)):
        x_m, y_m = xy_m[row, 0], xy_m[row, 1]
        if math.isnan(rss_dbm[row]) or _nearest(seeds_m, count, x_m, y_m)[1] < GAP_M / 4:
            continue
        seeds_m[count, 0], seeds_m[count, 1], names[count] = x_m, y_m, count
        for seed in range(count):
            name = names[seed]
            if name != count and math.hypot(seeds_m[seed, 0] - x_m, seeds_m[seed, 1] - y_m) < GAP_M:
                for other in range(count):
                    if names[other] == name:
                        names[other] = count
        count += 1
    group = np.empty(len(xy_m), np.int64)
    for row in range(len(xy_m)):
        seed, distance_m = _nearest(seeds_m, count, xy_m[row, 0], xy_m[row, 1])
        group[row] = names[seed] if distance_m < GAP_M else -1
    return group
