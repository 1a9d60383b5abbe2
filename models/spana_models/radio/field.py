"""The default estimator: unknown power and exponent, and shadowing that is correlated in space."""

import numpy as np

from spana_models.radio.contacts import Contact
from spana_models.radio.spots import pool
from spana_models.radio.surface import Surface, mesh_points


def field_likelihood(contact: Contact) -> Surface:
    readings = contact.readings
    spots = pool(readings[readings.heard], readings.listening_s()[readings.heard], contact.loudest_xy_m, 64)
    x_m, y_m = contact.loudest_xy_m[:, None] + 60 * np.sinh(np.linspace(-3.7, 3.7, 45))
    points_m = mesh_points(x_m, y_m)
    apart_m = np.linalg.norm(spots.xyz_m[:, None] - spots.xyz_m, axis=2)
    whiten = np.linalg.inv(np.linalg.cholesky(30 * np.exp(-apart_m / 35) + 9 * np.eye(len(spots)) + 900))
    ground_m2 = ((points_m[:, None] - spots.xyz_m[:, :2]) ** 2).sum(axis=2)
    residual = (spots.level_db + 35 + 12.5 * np.log10(ground_m2 + spots.xyz_m[:, 2] ** 2 + 4)) @ whiten.T
    log = -(len(spots) + 6) / 2 * np.log(6 + (residual**2).sum(axis=1)) - 2 * np.log1p(ground_m2.min(axis=1) / 250**2)
    return Surface.normalised(x_m, y_m, np.exp(log - log.max()))
