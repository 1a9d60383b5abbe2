import numpy as np
import pytest

from spana_models.homing.resampling import RESAMPLERS

WEIGHTS = np.array([0.0, 0.013, 0.25, 0.0, 0.337, 0.4, 0.0])


def copies(name, repeats=2000):
    rng = np.random.default_rng(0)
    return np.array([RESAMPLERS[name](WEIGHTS, 10, rng) for _ in range(repeats)])


@pytest.mark.parametrize("name", RESAMPLERS)
def test_resampling_is_unbiased_and_keeps_the_count(name):
    drawn = copies(name)
    assert (drawn.sum(axis=1) == 10).all()
    assert not drawn[:, WEIGHTS == 0].any()
    assert drawn.mean(axis=0) == pytest.approx(10 * WEIGHTS, abs=0.1)


@pytest.mark.parametrize("name", ["stratified", "systematic", "residual"])
def test_the_other_resamplers_vary_less_than_independent_draws(name):
    assert copies(name).var(axis=0).sum() < copies("multinomial").var(axis=0).sum() / 4


def test_systematic_copies_are_the_share_rounded_up_or_down():
    assert (np.abs(copies("systematic") - 10 * WEIGHTS) < 1).all()


def test_residual_resampling_of_whole_shares_needs_no_chance():
    assert list(RESAMPLERS["residual"](np.array([0.25, 0.75]), 4, np.random.default_rng(0))) == [1, 3]
