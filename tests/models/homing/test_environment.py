import numpy as np
import pytest

from spana_models.homing.filters import ParticleFilter, PointMassFilter
from spana_models.homing.information import seek_information
from spana_models.homing.mdp import ACTIONS, AREA, StopRule, is_isolated

env_checker = pytest.importorskip("gymnasium.utils.env_checker", reason="Gymnasium is not installed")
HomingEnv = pytest.importorskip("spana_models.homing.environment").HomingEnv


def cells(**masses):
    probabilities = np.zeros(AREA.shape)
    for name, mass in masses.items():
        probabilities[int(name[1]), int(name[2])] = mass
    return probabilities


def test_gymnasium_accepts_the_environment_with_either_filter():
    env_checker.check_env(HomingEnv(), skip_render_check=True)
    env_checker.check_env(HomingEnv(lambda rng: ParticleFilter(AREA, rng=rng)), skip_render_check=True)


def test_a_step_costs_one_and_a_step_off_the_grid_two():
    env = HomingEnv()
    env.reset(seed=0)
    env.search.cell = (0, 5)
    observation, reward, *_ = env.step(ACTIONS.index("NW"))
    assert (reward, observation[1, 5, 0]) == (-2, 1)
    observation, reward, *_ = env.step(ACTIONS.index("NE"))
    assert (reward, observation[1, 6, 1]) == (-1, 1)
    assert env.step(ACTIONS.index("hover"))[1] == -1


def test_a_good_search_terminates_with_the_person_isolated():
    env = HomingEnv()
    env.reset(seed=1)
    terminated = truncated = False
    while not (terminated or truncated):
        _, reward, terminated, truncated, _ = env.step(seek_information(env.search.belief, env.search.cell))
    assert (terminated, truncated, reward) == (True, False, 0)
    assert env.search.distance_m(env.search.belief.mean_m()) < 10


def test_without_the_stop_rule_a_search_lasts_900_steps_and_starts_from_the_prior():
    env = HomingEnv(lambda rng: PointMassFilter(AREA, cells(c27=1)), stop_rule=False)
    env.reset(seed=2)
    assert AREA.index(env.search.person_m) == 2 * 30 + 7
    assert [env.step(0)[2:4] for _ in range(900)] == [(False, False)] * 899 + [(False, True)]


def test_isolation_needs_95_percent_in_a_block_of_four_cells():
    assert is_isolated(cells(c33=0.5, c44=0.46, c99=0.04))
    assert not is_isolated(cells(c33=0.5, c44=0.44, c99=0.06))
    assert not is_isolated(cells(c33=0.5, c35=0.5))


def test_the_stop_rule_needs_ten_quiet_steps_and_isolation():
    isolated, shifted, split = cells(c33=0.5, c34=0.5), cells(c33=0.8, c34=0.2), cells(c33=0.5, c99=0.5)
    rule = StopRule(isolated)
    assert [rule.is_met_by(isolated) for _ in range(10)] == [False] * 9 + [True]
    assert [rule.is_met_by(shifted) for _ in range(11)] == [False] * 10 + [True]
    rule = StopRule(split)
    assert not any(rule.is_met_by(split) for _ in range(20))
