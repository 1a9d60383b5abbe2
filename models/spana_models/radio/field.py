"""The default estimator: a mixture over kinds of ground, antennas and calibration, for a phone at rest or on foot."""

import numpy as np

from spana_models.arrays import Floats
from spana_models.radio.censoring import chance_of_silence
from spana_models.radio.contacts import Contact
from spana_models.radio.propagation import TYPICAL, Clutter, trend_terms
from spana_models.radio.regression import Regression
from spana_models.radio.surface import Surface, mesh_points
from spana_models.radio.walking import allow_for_walking

CLUTTERS = (Clutter(3, 20, 2.5), TYPICAL, Clutter(8, 40, 4), Clutter(7, 120, 3))
MESH_M = 40 * np.sinh(np.linspace(-4, 4, 25))
CAL = [0.8, [[-34, 7], [2.45, 0.4]], 250.0]
REL = [0.2, [[0, 40], [2.8, 0.7]], 120.0]
ANT = [(0.5, np.zeros((0, 2))), (0.5, [[1.2, 0.5], [0, 2], [0, 2]])]
TEMPER = 1.0
WALK = False
SILENCE = 1.0


def field_likelihood(contact: Contact) -> Surface:
    spots, noise = contact.forecast.spots, contact.forecast.noise
    x_m, y_m = spots.loud_centre_m()[:, None] + MESH_M
    phones_m = mesh_points(x_m, y_m)
    terms = trend_terms(spots.xyz_m, phones_m)
    loud = spots.level_db > spots.level_db.max() - 6
    nearest_m2 = np.exp(terms[0, loud].max(axis=0) * (-np.log(10) / 5))
    logs = []
    for clutter in CLUTTERS:
        regression = Regression(spots.level_db, terms, noise.covariance(clutter))
        for share, priors, reach_m in (CAL, REL):
            reach = np.log(share) - 2 * np.log1p(nearest_m2 / reach_m**2)
            for antenna_share, antenna in ANT:
                logs.append(
                    TEMPER * regression.log_evidence(np.vstack([priors, antenna])) + reach + np.log(antenna_share)
                )
    log = np.array(logs)
    weights = np.exp(log - log.max()).sum(axis=0) * chance_of_silence(contact, phones_m) ** SILENCE
    s = Surface.smoothed(x_m, y_m, weights)
    return allow_for_walking(contact, s) if WALK else s
