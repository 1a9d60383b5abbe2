import numpy as np
import pytest

from spana_models.landscape import generate_town
from spana_models.streets.field import prepare_field
from spana_models.streets.gnn_dqn import network_policy
from spana_models.streets.patrol import Patrol
from spana_models.streets.training.episodes import Episode, populate, random_search
from spana_models.streets.training.replay import Move, Replay
from spana_models.streets.views import FEATURES, Lookout, network_inputs
from tests.models.sketches import street
from tests.models.streets.cases import grid_streets, problem, searcher


def first_view():
    return Episode(prepare_field(problem(grid_streets(3), [(150, 100)], searcher((100, 130))))).view


def test_the_view_points_towards_probability_beyond_the_nearby_streets():
    road = [
        street(*((x, 0) for x in range(-6000, 6001, 10))),
        *(street((x, 0), (x, 9)) for x in range(-6000, 6001, 10)),
    ]
    view = Lookout(Patrol(prepare_field(problem(road, [(4000, 0)], searcher((5, 0), 6000))))).view(0)
    choices = view.features[1:][view.parent[1:] == 0]
    assert not choices[:, FEATURES.index("best path 1500 m")].any()
    assert sorted(np.sign(choices[:, FEATURES.index("towards 2 km")])) == [-1, 1]


def test_a_longer_empty_street_costs_more_and_is_discounted_more():
    field = prepare_field(
        problem([street((0, 0), (500, 0), (500, 99)), street((500, 0), (900, 0))], [(800, 0)], searcher((400, 0)))
    )
    near, far = sorted((Episode(field).step(each) for each in Episode(field).view.streets), reverse=True)
    assert far[0] < near[0] < 0
    assert far[1] < near[1] < 1


def test_returns_span_five_steps_and_stop_at_the_end_of_a_search():
    replay, view, recent = Replay(10, steps=5, skew=0.5), first_view(), []
    state = replay.add_state(view)
    for step in range(7):
        recent.append(Move(state, 0, 1.0, 0.5 if step < 6 else 0.0))
        state = replay.add_state(view)
        replay.settle(recent, state)
    assert replay.earned[:7].tolist() == [1.9375, 1.9375, 1.9375, 1.875, 1.75, 1.5, 1]
    assert replay.discount[:7].tolist() == [1 / 32, 1 / 32, 0, 0, 0, 0, 0]
    assert replay.later[:2].tolist() == [5, 6]


def test_surprising_moves_are_replayed_more_and_weighted_less():
    replay, view = Replay(3, steps=1, skew=1.0), first_view()
    for _ in range(2):
        replay.settle([Move(replay.add_state(view), 0, 0.0, 0.0)], 0)
    replay.add_state(view)
    replay.note_errors(np.arange(2), np.array([0.95, 8.95]))
    states, weights = replay.draw(100, 1.0, np.random.default_rng(0))
    assert np.bincount(states).tolist() == [10, 90]
    assert weights[states == 0].sum() == pytest.approx(weights[states == 1].sum(), rel=1e-5)


def test_a_trained_network_rates_streets_alike_after_export(tmp_path):
    pytest.importorskip("torch_geometric", reason="needs the train extra")
    from spana_models.streets.training.loop import Settings, train
    from spana_models.streets.training.network import export

    town = populate(generate_town(0, size_m=1500), 0)
    settings = Settings(7, True, True, 5, checks=2, seed=0, infomax_updates=2, searches=2, warm_up_rounds=8, batch=8)
    (first, _), (last, network) = train([town], [random_search(town, np.random.default_rng(0))], settings)
    export(network, tmp_path / "network.onnx")
    view = first_view()
    in_torch = network.rate(network_inputs(view.features, view.parent, np.array([len(view.parent)]))).detach().numpy()
    assert (first.update, last.update) == (4, 7)
    assert network_policy(tmp_path / "network.onnx")(view) == pytest.approx(in_torch, abs=1e-4)
