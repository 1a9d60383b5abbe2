"""What the silence around a contact says about the phone's place: it sent nothing, or was too faint to hear."""

import math
from dataclasses import replace

import numpy as np

from spana_models.arrays import Floats, Ints
from spana_models.jit import kernel_with
from spana_models.radio.contacts import Contact
from spana_models.radio.propagation import TYPICAL, separation_m
from spana_models.radio.spots import number_spots, totals

MOST_SILENT_SPOTS = 40
CHANCES_PER_S = np.array([1 / 180, 1 / 60, 1 / 25, 1 / 12, 1 / 6, 0.33, 0.6, 0.95])
"""The phone's packet rate is unknown: these are equally likely chances that it sends in a given second."""

SPELL_S = 900.0
"""How long a phone typically keeps sending before its battery, screen or settings change that."""

PAUSE_CHANCE = 0.03
"""The chance that the silence in one place means only that the phone paused, or the antenna faced away."""

FADING_DB = 3.5
FORECAST_ERROR_DB = 5.0
_STEP_DB = 2.5
_MARGINS_DB = np.arange(-35.0, 25.1, _STEP_DB)
_AUDIBLE = 1 / (1 + np.exp(-1.7 * _MARGINS_DB / FADING_DB))  # The logistic curve closest to the normal one.
_LOG_MISSED_PER_S = np.log1p(-_AUDIBLE[:, None] * CHANCES_PER_S).astype(np.float32)
_HALF_SQUARES_DB2 = (0.5 * (_MARGINS_DB[:, None] - _MARGINS_DB) ** 2).astype(np.float32)


def chance_of_silence(contact: Contact, phones_m: Floats) -> Floats:
    """The likelihood of the silent rows given the packets, for each position of the phone, in any scale."""
    silent = ~contact.readings.heard
    if not silent.any():
        return np.ones(len(phones_m))
    rows, seconds = contact.readings[silent], contact.readings.listening_s()[silent] + 1e-6
    # Silence before, during and after the contact is pooled apart, whichever receiver recorded it.
    phase = np.searchsorted((contact.first_time_s, contact.last_time_s), rows.time_s)
    spot = number_spots(replace(rows, receiver=phase), contact.loudest_xy_m, MOST_SILENT_SPOTS)
    stay_s = totals(spot, seconds)
    *xyz_m, spot_phase = (totals(spot, seconds * part) / stay_s for part in (*rows.xy_m.T, rows.height_m, phase))
    before, during, after = _log_chances(
        contact, np.column_stack(xyz_m), stay_s, np.rint(spot_phase).astype(np.int64), phones_m
    )

    seconds_heard = 1 + np.count_nonzero(np.diff((contact.packets.time_s - contact.first_time_s + 0.5) // 1))
    switched = (-np.expm1(-1 / CHANCES_PER_S / SPELL_S)).astype(np.float32)
    log = during + seconds_heard * np.log(CHANCES_PER_S)
    chance = np.exp(log - log.max()) * ((np.exp(before) + switched) * (np.exp(after) + switched))
    return np.asarray(chance.sum(axis=1))


def _log_chances(contact: Contact, xyz_m: Floats, stay_s: Floats, phase: Ints, phones_m: Floats) -> Floats:
    """Shape (phases, phones, rates). Neighbours share their shadowing, so each spot takes on their listening time
    and keeps only its own share of the result."""
    margin_db, variance_db2 = contact.forecast.at(xyz_m, phones_m)
    shared = np.exp(separation_m(xyz_m, xyz_m) / -TYPICAL.correlation_m)
    pooled_s = (shared @ stay_s).astype(np.float32)[:, None, None]
    spread = np.exp(-_HALF_SQUARES_DB2 / (variance_db2 + FORECAST_ERROR_DB**2).astype(np.float32)[:, None, None])
    missed = spread @ np.exp(pooled_s * _LOG_MISSED_PER_S) / spread.sum(axis=2, keepdims=True)
    table = np.log((1 - PAUSE_CHANCE) * missed + PAUSE_CHANCE) * (stay_s.astype(np.float32)[:, None, None] / pooled_s)
    return _look_up(table, (margin_db - float(_MARGINS_DB[0])) / _STEP_DB, phase)


@kernel_with(fastmath=True)
def _look_up(table: Floats, place: Floats, phase: Ints) -> Floats:
    """Interpolate `table` (spots, margins, rates) at `place` (spots, phones), and sum over each phase's spots."""
    spots, margins, _ = table.shape
    total = np.zeros((3, place.shape[1], len(CHANCES_PER_S)), np.float32)
    for spot in range(spots):
        for phone in range(place.shape[1]):
            at = min(max(place[spot, phone], 0.0), margins - 1.001)
            below = math.floor(at)
            share = np.float32(at - below)
            for rate in range(len(CHANCES_PER_S)):
                low = table[spot, below, rate]
                total[phase[spot], phone, rate] += low + share * (table[spot, below + 1, rate] - low)
    return total
