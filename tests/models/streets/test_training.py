from importlib.util import find_spec

import numpy as np
import pytest

from spana_models.landscape import generate_town
from spana_models.streets.field import prepare_field
from spana_models.streets.gnn_dqn import network_policy
from spana_models.streets.patrol import Patrol
from spana_models.streets.training.episodes import Episode, populate, random_search
from spana_models.streets.views import FEATURES, Lookout
from tests.models.sketches import street
from tests.models.streets.cases import grid_streets, problem, searcher

needs_torch = pytest.mark.skipif(not find_spec("torch_geometric"), reason="needs the train extra")


def first_view():
    return Episode(prepare_field(problem(grid_streets(3), [(150, 100)], searcher((100, 130))))).view


def test_the_view_points_towards_probability_beyond_the_nearby_streets():
    road = [
        street(*((x, 0) for x in range(-6000, 6001, 10))),
        *(street((x, 0), (x, 9)) for x in range(-6000, 6001, 10)),
    ]
    view = Lookout(Patrol(prepare_field(problem(road, [(4000, 0)], searcher((5, 0), 6000))))).view(0)
    choices = view.features[view.choices]
    assert not choices[:, FEATURES.index("best path 1500 m")].any()
    assert sorted(np.sign(choices[:, FEATURES.index("towards 2 km")])) == [-1, 1]


def test_a_longer_empty_street_costs_more_and_is_discounted_more():
    field = prepare_field(
        problem([street((0, 0), (500, 0), (500, 99)), street((500, 0), (900, 0))], [(800, 0)], searcher((400, 0)))
    )
    near, far = sorted((Episode(field).step(each) for each in Episode(field).view.streets), reverse=True)
    assert far[0] < near[0] < 0
    assert far[1] < near[1] < 1


def test_a_side_trip_is_worth_its_people_less_the_way_there_and_back():
    def side_trips(people):
        roads = [street((0, 0), (100, 0), (900, 0)), street((100, 0), (100, 200))]
        view = Lookout(Patrol(prepare_field(problem(roads, people, searcher((50, 0), 3000))))).view(0)
        return view.features[view.choices, FEATURES.index("dear side trips")].max()

    along_the_road = [(x, 0) for x in range(600, 900, 10)]
    assert side_trips(along_the_road + [(100, 150)] * 30) > side_trips([*along_the_road, (100, 150)])


def played(discounts, steps):
    from spana_models.streets.training.replay import Move, experience

    view = first_view()
    return experience([Move(view, 1, 1.0, discount) for discount in discounts], steps)


@needs_torch
def test_returns_span_five_steps_and_stop_at_the_end_of_a_search():
    moves = played([*[0.5] * 6, 0.0, 0.5, 0.0], steps=5)
    assert moves.earned.tolist() == [1.9375, 1.9375, 1.9375, 1.875, 1.75, 1.5, 1, 1.5, 1]
    assert moves.discount.tolist() == [1 / 32, 1 / 32, *[0] * 7]
    assert moves.later[:2].tolist() == [5, 6]


@needs_torch
def test_surprising_moves_are_replayed_more_and_weighted_less():
    import torch

    from spana_models.streets.training.replay import Replay

    replay = Replay(3, skew=1.0)
    replay.add(played([0.0, 0.0], steps=1))
    replay.note_errors(torch.arange(2), torch.tensor([0.95, 8.95]))
    states, weights = replay.draw(100, 1.0)
    assert states.bincount().tolist() == [10, 90]
    assert float(weights[states == 0].sum()) == pytest.approx(float(weights[states == 1].sum()), rel=1e-5)


@needs_torch
def test_a_full_replay_overwrites_its_oldest_states_and_picks_only_among_choices():
    import torch

    from spana_models.streets.training.replay import Replay

    replay, states, view = Replay(4, skew=0.5), torch.arange(4), first_view()
    for _ in range(2):
        replay.add(played([0.5, 0.5, 0.0], steps=1))
    assert replay.later.tolist() == [1, 1, 2, 0]
    graphs, first = replay.graphs(states)
    best = replay.best_rows(states, first, torch.arange(len(graphs.parent)).float())
    assert (best - first).tolist() == [view.choices[-1]] * 4
    assert graphs.parent[best].tolist() == first.tolist()


@needs_torch
def test_a_trained_network_rates_streets_alike_after_export(tmp_path):
    import torch

    from spana_models.streets.training.loop import Settings, train
    from spana_models.streets.training.network import export

    town = populate(generate_town(0, size_m=1500), 0)
    settings = Settings(7, 8, 1, True, True, 5, checks=2, seed=0, infomax_updates=2, searches=1)
    (first, _), (last, network) = train([town], [random_search(town, np.random.default_rng(0))], settings)
    export(network, tmp_path / "network.onnx")
    view = first_view()
    in_torch = network(torch.from_numpy(view.features), torch.from_numpy(view.parent)).detach().numpy()[view.choices]
    assert (first.update, last.update) == (4, 7)
    assert network_policy(tmp_path / "network.onnx")(view) == pytest.approx(in_torch, abs=1e-4)
