"""The default estimator: a mixture over kinds of ground, antennas and equipment, for a phone at rest or on foot."""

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
class Equipment:
    """A kind of transmitter and receiver. A phone is seldom farther than `reach_m` from where it is loudest.

    `upright_share` is the chance of an upright antenna. The others are taken to hear evenly in all directions.
    """

    share: float
    power_at_1_m_db: Normal
    exponent: Normal
    reach_m: float
    upright_share: float


CLUTTERS = {
    Clutter(3, 20, 2.5): 0.23,
    Clutter(4, 40, 2): 0.23,
    TYPICAL: 0.23,
    Clutter(6.5, 40, 2): 0.23,
    Clutter(6, 100, 2): 0.08,
}
"""Kinds of ground, and the share of each."""

EQUIPMENT = (
    Equipment(0.55, (-34, 4.5), (2.45, 0.25), reach_m=160, upright_share=0.3),  # A phone's Wi-Fi, in true dBm.
    Equipment(0.25, (-42, 8), (2.5, 0.4), reach_m=120, upright_share=0.35),  # The same, under a body or a roof.
    Equipment(0.2, (0, 40), (2.8, 0.7), reach_m=120, upright_share=0.95),  # A software radio, in relative dB.
)
UPRIGHT_PATTERN: tuple[Normal, ...] = ((1.2, 0.4), (0, 1.4), (0, 1.4))
"""The coefficients of an upright antenna's dip overhead, and of its lobe to the east and north."""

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
    grounds = [(Regression(spots.level_db, terms, noise.covariance(kind)), share) for kind, share in CLUTTERS.items()]
    logs: list[Floats] = []
    for equipment in EQUIPMENT:
        within_reach = -2 * np.log1p(to_loud_m2 / equipment.reach_m**2)
        for share, pattern in ((1 - equipment.upright_share, ()), (equipment.upright_share, UPRIGHT_PATTERN)):
            priors = np.array([equipment.power_at_1_m_db, equipment.exponent, *pattern], dtype=np.float64)
            logs += [
                regression.log_evidence(priors) + within_reach + math.log(equipment.share * share * ground_share)
                for regression, ground_share in grounds
            ]
    log = np.array(logs)
    return np.asarray(np.exp(log - log.max()).sum(axis=0))
