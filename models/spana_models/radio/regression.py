"""Linear regression with correlated noise, at many positions of the phone at once, its coefficients integrated out."""

import numpy as np

from spana_models.arrays import Floats
from spana_models.jit import kernel_with

DEGREES_OF_FREEDOM = 50.0
"""Of the Student-t that allows the whole noise to be somewhat larger or smaller than its covariance says."""


class Regression:
    """level = constant + Σ coefficient · term + noise. `terms` has shape (terms, spots, positions)."""

    def __init__(self, level_db: Floats, terms: Floats, covariance: Floats) -> None:
        factor = np.linalg.cholesky(covariance)
        whiten = np.linalg.inv(factor)
        self._spots = len(level_db)
        self._log_root_determinant = float(np.log(np.diagonal(factor)).sum())
        # Centring the levels keeps the sums of squares within single precision.
        self._centre_db = float(level_db.mean())
        level, constant = (whiten @ (level_db - self._centre_db)), whiten.sum(axis=1)
        self._products = _products(
            level.astype(np.float32), constant.astype(np.float32), whiten.astype(np.float32) @ terms
        )

    def log_evidence(self, priors: Floats) -> Floats:
        """The log likelihood of each position, up to a constant that depends only on the number of spots.

        `priors` has a row of mean and standard deviation for the constant, then for as many terms as are in use.
        """
        means = priors[:, 0].copy()
        means[0] -= self._centre_db
        squares, determinant = _integrate(self._products, means, priors[:, 1].copy())
        misfit = (self._spots + DEGREES_OF_FREEDOM) * np.log1p(np.maximum(squares, 0) / DEGREES_OF_FREEDOM)
        return np.asarray(-0.5 * (misfit + np.log(determinant)) - self._log_root_determinant)


@kernel_with(fastmath=True)
def _products(levels_db: Floats, constants: Floats, terms: Floats) -> Floats:
    """The lower triangle of inner products among level, constant and terms, shape (size, size, positions)."""
    count, spots, positions = terms.shape
    products = np.zeros((count + 2, count + 2, positions), np.float32)
    level_sum, mixed_sum, constant_sum = 0.0, 0.0, 0.0
    for spot in range(spots):
        level, constant = levels_db[spot], constants[spot]
        level_sum += level**2
        mixed_sum += level * constant
        constant_sum += constant**2
        for row in range(count):
            for at in range(positions):
                products[row + 2, 0, at] += terms[row, spot, at] * level
            for at in range(positions):
                products[row + 2, 1, at] += terms[row, spot, at] * constant
            for col in range(row + 1):
                for at in range(positions):
                    products[row + 2, col + 2, at] += terms[row, spot, at] * terms[col, spot, at]
    for at in range(positions):
        products[0, 0, at], products[1, 0, at], products[1, 1, at] = level_sum, mixed_sum, constant_sum
    return products


@kernel_with(fastmath=True)
def _integrate(products: Floats, means: Floats, deviations: Floats) -> tuple[Floats, Floats]:
    """Gaussian elimination of the coefficients, last first. Return the squared misfit and the Occam determinant."""
    size, positions = len(means) + 1, products.shape[2]
    system = np.empty((size, size, positions))
    for row in range(size):
        for col in range(row + 1):
            for at in range(positions):
                system[row, col, at] = products[row, col, at]
    determinant, inverse = np.ones(positions), np.empty(positions)
    for last in range(size - 1, 0, -1):
        # The prior is one more observation, of this coefficient alone.
        mean, precision = means[last - 1], deviations[last - 1] ** -2
        for at in range(positions):
            system[0, 0, at] += mean * mean * precision
            system[last, 0, at] += mean * precision
            pivot = system[last, last, at] + precision
            determinant[at] *= pivot / precision
            inverse[at] = 1 / pivot
        for row in range(last):
            for col in range(row + 1):
                target, first, second = system[row, col], system[last, row], system[last, col]
                for at in range(positions):
                    target[at] -= first[at] * second[at] * inverse[at]
    return system[0, 0], determinant
