import subprocess
import sys

import numpy as np
import pytest

from spana_models.homing.dqn import dqn_policy, views
from spana_models.homing.filters import PointMassFilter
from spana_models.homing.mdp import ACTIONS, AREA, MOVES, Search, moved
from spana_models.homing.policies import POLICIES, greedy, lawn_mower


def certain_of(col, row):
    prior = np.zeros(AREA.shape)
    prior[row, col] = 1
    return PointMassFilter(AREA, prior)


def median_error_m(name, steps, runs=25):
    errors_m = []
    for run in range(runs):
        rng = np.random.default_rng(run)
        search, policy = Search.at_random(PointMassFilter(AREA), rng), POLICIES[name](rng)
        for _ in range(steps):
            search.step(policy(search.belief, search.cell))
        errors_m.append(search.distance_m(search.belief.mean_m()))
    return np.median(errors_m)


@pytest.mark.parametrize(("name", "least_m", "most_m"), [("information", 0, 3), ("dqn", 0, 3), ("random", 15, 150)])
def test_steering_decides_the_error_after_100_steps(name, least_m, most_m):
    assert least_m < median_error_m(name, 100) < most_m


@pytest.mark.parametrize(("cell", "action"), [((3, 20), "E"), ((25, 2), "NW"), ((10, 20), "hover")])
def test_greedy_heads_for_the_likeliest_cell(cell, action):
    assert ACTIONS[greedy(certain_of(10, 20), cell)] == action


def test_the_lawn_mower_visits_every_cell_once_from_any_start():
    belief, cells = PointMassFilter(AREA), [(17, 8)]
    for _ in range(AREA.size):
        cells.append(moved(AREA, cells[-1], lawn_mower(belief, cells[-1])))
    assert len(set(cells)) == AREA.size
    assert cells[-1] == cells[0]


@pytest.mark.parametrize("name", ["information", "dqn"])
@pytest.mark.parametrize("corner", [(0, 0), (29, 0), (0, 29), (29, 29)])
def test_steering_stays_on_the_grid(name, corner):
    for belief in (certain_of(*corner), PointMassFilter(AREA)):
        action = POLICIES[name](None)(belief, corner)
        assert moved(AREA, corner, action) == tuple(np.add(corner, MOVES[action]))


def test_a_view_puts_north_in_the_later_rows():
    picture = views(np.array([[10.0], [30.0]], np.float32))[2]
    assert picture[4 + 3, 4 + 1] == picture.sum() == 1


def test_the_shipped_network_runs_without_torch_gymnasium_or_telemetry():
    script = """
import os, sys
from spana_models.homing import live
from spana_models.homing.dqn import dqn_policy
assert "onnxruntime" not in sys.modules
dqn_policy()
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
assert not {"torch", "gymnasium"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_training_exports_a_network_that_acts_as_it_did_in_torch(tmp_path):
    torch = pytest.importorskip("torch", reason="torch is not installed")
    pytest.importorskip("onnxscript", reason="the train extra is not installed")
    from spana_models.homing import train

    network = train.train(train.Settings(updates=3, demonstrations=20, batch_size=8))
    train.export(network, tmp_path / "dqn.onnx")
    belief = certain_of(20, 9)
    seen = views(train.samples_around_m(belief, (5, 5)))
    assert dqn_policy(tmp_path / "dqn.onnx")(belief, (5, 5)) == network(torch.from_numpy(seen[None])).argmax()
    assert b".py" not in (tmp_path / "dqn.onnx").read_bytes()


def test_a_turned_picture_and_its_turned_action_still_agree():
    train = pytest.importorskip("spana_models.homing.train", reason="the train extra is not installed")
    ahead = np.array([views(np.array(move, np.float32)[:, None] * 20) for move in MOVES])
    for symmetry in range(8):
        pictures, actions = train.turned(ahead, np.arange(len(MOVES)), symmetry)
        assert pictures == pytest.approx(ahead[actions], abs=1e-3)
