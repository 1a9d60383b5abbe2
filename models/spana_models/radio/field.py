"""The default estimator: a mixture over kinds of ground, antennas and calibration, for a phone at rest or on foot."""

import math
from dataclasses import dataclass

import numpy as np

from spana_models.arrays import Floats
from spana_models.radio.censoring import chance_of_silence
from spana_models.radio.contacts import Contact
from spana_models.radio.propagation import TYPICAL, Clutter, trend_terms
from spana_models.radio.regression import Regression
from spana_models.radio.surface import Surface, mesh_points
from spana_models.radio.walking import allow_for_walking

Normal = tuple[float, float]
"""A mean and a standard deviation."""


@dataclass(frozen=True)
class Calibration:
    """What the receiver's numbers mean. A phone is seldom farther than `reach_m` from where it is loudest."""

    share: float
    power_at_1_m_db: Normal
    exponent: Normal
    reach_m: float


@dataclass(frozen=True)
class Antennas:
    """The coefficients of the dip overhead and of the lobe to the east and north, or none for an even pattern."""

    share: float
    pattern: tuple[Normal, ...]


CLUTTERS = (Clutter(3, 20, 2.5), TYPICAL, Clutter(8, 40, 4), Clutter(7, 120, 3))
CALIBRATIONS = (
    Calibration(0.8, (-34, 7), (2.45, 0.4), reach_m=250),  # A phone's Wi-Fi, in true dBm.
    Calibration(0.2, (0, 40), (2.8, 0.7), reach_m=120),  # Any radio, in relative dB.
)
ANTENNAS = (Antennas(0.65, ()), Antennas(0.35, ((1.2, 0.5), (0, 2), (0, 2))))

WALKING_SHARE = 0.05
"""Assumed: the share of people who are on the move when their phone is heard."""

LOUD_DB = 6.0
OFFSETS_M = 40 * np.sinh(np.linspace(-4, 4, 25))
"""The mesh on each axis: 14 m between nodes in the middle, and 1,090 m to the edge."""


def field_likelihood(contact: Contact, walking_share: float = WALKING_SHARE) -> Surface:
    """The likelihood of each position of the phone, with everything else that is unknown integrated out."""
    at_rest = _on_mesh(contact, contact.forecast.spots.loud_centre_m())
    if at_rest.mass.max() > 0.02:
        # So narrow a peak needs the fine part of the mesh.
        peak_m = at_rest.points_m[at_rest.mass.argmax()]
        if math.dist(peak_m, at_rest.middle_m) > 60:
            at_rest = _on_mesh(contact, peak_m)
    return allow_for_walking(contact, at_rest, walking_share)


def _on_mesh(contact: Contact, middle_m: Floats) -> Surface:
    x_m, y_m = middle_m[:, None] + OFFSETS_M
    phones_m = mesh_points(x_m, y_m)
    return Surface.smoothed(x_m, y_m, _chance_of_packets(contact, phones_m) * chance_of_silence(contact, phones_m))


def _chance_of_packets(contact: Contact, phones_m: Floats) -> Floats:
    spots, noise = contact.forecast.spots, contact.forecast.noise
    terms = trend_terms(spots.xyz_m, phones_m)
    least_loss_db = terms[0, spots.level_db > spots.level_db.max() - LOUD_DB].max(axis=0)
    to_loud_m2 = 10 ** (least_loss_db / -5)
    regressions = [Regression(spots.level_db, terms, noise.covariance(clutter)) for clutter in CLUTTERS]
    logs: list[Floats] = []
    for calibration in CALIBRATIONS:
        within_reach = -2 * np.log1p(to_loud_m2 / calibration.reach_m**2)
        for antennas in ANTENNAS:
            priors = np.array([calibration.power_at_1_m_db, calibration.exponent, *antennas.pattern], dtype=np.float64)
            log_share = within_reach + math.log(calibration.share * antennas.share)
            logs += [regression.log_evidence(priors) + log_share for regression in regressions]
    log = np.array(logs)
    return np.asarray(np.exp(log - log.max()).sum(axis=0))
