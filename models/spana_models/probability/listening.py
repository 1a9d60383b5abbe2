"""What receivers say of each hypothesis. Only one whose phone transmits is affected."""

import numpy as np

from spana_models.arrays import Floats
from spana_models.probability.hypotheses import Hypotheses
from spana_models.probability.map import TRANSMITTING
from spana_models.radio.fix import Fix
from spana_models.radio.readings import Readings
from spana_models.radio.silence import silence_likelihood

_WINDOW_S = 600.0
_MOST_WINDOWS = 8
_AT_REST_M = 50.0


def silence_miss(hypotheses: Hypotheses, readings: Readings) -> Floats:
    """The chance that each hypothesis went unheard, shape (2, hypotheses)."""
    miss = np.ones((2, hypotheses.count))
    if not len(readings):
        return miss
    first_s, last_s = readings.time_s[0], readings.time_s[-1]
    places = np.append(silence_likelihood(readings, hypotheses.resting_m), 1.0)
    miss[TRANSMITTING] = places[hypotheses.place_at(last_s)]
    moved = np.flatnonzero(np.hypot(*(hypotheses.walkers_m(last_s) - hypotheses.walkers_m(first_s)).T) > _AT_REST_M)
    if len(moved):
        windows = min(int((last_s - first_s) // _WINDOW_S) + 1, _MOST_WINDOWS, len(readings))
        unheard = np.ones(len(moved))
        for rows in np.array_split(np.arange(len(readings)), windows):
            middle_s = float(np.median(readings.time_s[rows]))
            unheard *= silence_likelihood(readings[rows], hypotheses.walkers_m(middle_s)[moved])
        # Windows are not independent, as a weak phone is weak in all of them, so their product gets a floor.
        miss[TRANSMITTING, hypotheses.places + moved] = np.maximum(unheard, places.min())
    return miss


def contact_odds(hypotheses: Hypotheses, fix: Fix, silence: Floats) -> Floats:
    """The odds that each hypothesis's phone sent the packets, against their being strays while it went unheard."""
    places = np.concatenate([fix.bayes_factor(hypotheses.grid), fix.bayes_factor(hypotheses.spots_m), [0.0]])
    return np.asarray(places[hypotheses.place_at(fix.contact.last_time_s)] / silence[TRANSMITTING])
