"""Processes that play searches with a copy of the network while the learner learns."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import torch
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from spana_models.arrays import Floats
from spana_models.streets.field import Field
from spana_models.streets.patrol import best_rate_greedy
from spana_models.streets.training.episodes import Episode, Town, random_search
from spana_models.streets.training.network import Graphs, QNetwork
from spana_models.streets.training.replay import Experience, Move, experience, stack

_towns: list[Town] = []
"""Each actor's own copy, so that the towns are sent to it only once."""


def start_actors(count: int, towns: list[Town]) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _settle_in, (towns,))


def _settle_in(towns: list[Town]) -> None:
    torch.set_num_threads(1)
    _towns.extend(towns)


def weights_of(network: QNetwork) -> Floats:
    return parameters_to_vector(network.parameters()).numpy(force=True)


def explore(weights: Floats, exploration: float, searches: int, return_steps: int, seed: int) -> Experience:
    """Play new searches, taking a random street at the share `exploration` of the junctions."""
    rng, episodes = np.random.default_rng(seed), list[Episode]()
    while len(episodes) < searches:
        episode = Episode(random_search(_towns[rng.integers(len(_towns))], rng))
        if episode.view:
            episodes.append(episode)
    return experience(_play(weights, episodes, exploration, rng), return_steps)


def over_best_rate(weights: Floats, fields: tuple[Field, ...]) -> list[float]:
    """What one pass of the network finds in each search, as a multiple of what best-rate greedy finds."""
    episodes = [Episode(field) for field in fields]
    _play(weights, episodes, 0, np.random.default_rng(0))
    return [each.patrol.found / best_rate_greedy(each.patrol.field).found for each in episodes]


@torch.inference_mode()
def _play(weights: Floats, episodes: list[Episode], exploration: float, rng: np.random.Generator) -> list[Move]:
    """The moves of one search after another. They run in step, because one pass rates many views as fast as one."""
    network, moves = QNetwork(), {episode: list[Move]() for episode in episodes}
    vector_to_parameters(torch.from_numpy(weights), network.parameters())
    while playing := {episode: episode.view for episode in episodes if episode.view}:
        features, parent, rows = stack(list(playing.values()))
        ratings = network(*Graphs.join(*map(torch.from_numpy, (features, parent, rows)))).numpy()
        for (episode, view), first in zip(playing.items(), np.cumsum(rows) - rows, strict=True):
            choices = view.choices
            choice = rng.integers(len(choices)) if rng.random() < exploration else ratings[first + choices].argmax()
            moves[episode].append(Move(view, int(choices[choice]), *episode.step(view.streets[choice])))
    return [move for search in moves.values() for move in search]
