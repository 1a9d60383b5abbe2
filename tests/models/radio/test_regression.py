import numpy as np
import pytest
from scipy import stats

from spana_models.radio.regression import DEGREES_OF_FREEDOM, Regression


@pytest.mark.parametrize("terms_used", [1, 3])
def test_evidence_is_the_student_t_density_with_the_coefficients_folded_into_its_covariance(terms_used):
    rng = np.random.default_rng(0)
    terms = rng.normal(0, 5, (3, 12, 6)).astype(np.float32)
    level_db, root = rng.normal(-70, 8, 12), rng.normal(0, 1, (12, 12))
    covariance = root @ root.T + 9 * np.eye(12)
    priors = np.array([[-60, 7], [2.5, 0.4], [1, 0.5], [0, 2]])[: terms_used + 1]
    expected = []
    for position in range(6):
        design = np.column_stack([np.ones(12), *terms[:terms_used, :, position]])
        spread = covariance + design * priors[:, 1] ** 2 @ design.T
        expected.append(stats.multivariate_t(design @ priors[:, 0], spread, DEGREES_OF_FREEDOM).logpdf(level_db))
    found = Regression(level_db, terms, covariance).log_evidence(priors)
    assert found - found[0] == pytest.approx(np.array(expected) - expected[0], abs=1e-3)
