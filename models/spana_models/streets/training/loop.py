"""Double DQN with prioritised replay and n-step returns, after Kim (2024)."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from itertools import batched, chain
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np
import torch

from spana_models.streets.field import Field
from spana_models.streets.training.actors import explore, over_best_rate, start_actors, weights_of
from spana_models.streets.training.episodes import Town
from spana_models.streets.training.network import QNetwork, pretrain
from spana_models.streets.training.replay import Experience, Replay

_STATES_KEPT = (100_000, 1_000_000)


@dataclass(frozen=True)
class Settings:
    updates: int
    batch: int
    actors: int
    infomax: bool
    priorities: bool
    return_steps: int
    checks: int
    seed: int
    infomax_updates: int = 150
    priority_skew: float = 0.5
    searches: int = 8
    """How many searches an actor plays with one copy of the network."""
    reuse: int = 4
    """How often a state is drawn, on average."""
    gap: float = 0.7
    """Advantage learning (Bellemare et al., 2016): a worse choice loses this share of its regret once more.

    One street is a small part of a search, so without it the differences between choices drown in the errors.
    """
    learning_rate: float = 1.5e-3
    target_every: int = 50


class Check(NamedTuple):
    """People found in the validation searches, as a multiple of what best-rate greedy finds."""

    update: int
    over_best_rate: float


def train(towns: list[Town], validation: list[Field], settings: Settings) -> Iterator[tuple[Check, QNetwork]]:
    """Yields the network as it stands at each check. The last check comes after the last update."""
    actors = start_actors(settings.actors, towns)
    try:
        yield from _learn(actors, validation, settings)
    finally:
        actors.shutdown(cancel_futures=True)


def _learn(actors: Executor, validation: list[Field], settings: Settings) -> Iterator[tuple[Check, QNetwork]]:
    torch.manual_seed(settings.seed)
    rng, network = np.random.default_rng(settings.seed), QNetwork()
    capacity = int(np.clip(settings.updates * settings.batch // settings.reuse, *_STATES_KEPT))
    replay = Replay(capacity, settings.priority_skew * settings.priorities)

    def order_searches(exploration: float) -> Future[Experience]:
        seed = int(rng.integers(2**62))
        return actors.submit(explore, weights_of(network), exploration, settings.searches, settings.return_steps, seed)

    # Random walks supply the first graphs, on which the encoder is pre-trained without rewards.
    for walks in [order_searches(1) for _ in range(settings.actors)]:
        replay.add(walks.result())
    if settings.infomax:
        batches = (replay.graphs(replay.draw(settings.batch, 0)[0])[0] for _ in range(settings.infomax_updates))
        pretrain(network.encoder, batches)

    target, optimiser = deepcopy(network), torch.optim.Adam(network.parameters(), fused=True)
    ordered, draws_left = deque[Future[Experience]](), settings.batch
    for update in range(1, settings.updates + 1):
        done = update / settings.updates
        # Searches are taken in the order that they were asked for, so the actors' speed does not change the result.
        while draws_left < settings.batch:
            while len(ordered) <= 2 * settings.actors:
                ordered.append(order_searches(max(0.02, 0.3 - done)))
            played = ordered.popleft().result()
            replay.add(played)
            draws_left += settings.reuse * len(played.rows)
        draws_left -= settings.batch
        states, weights = replay.draw(settings.batch, 0.4 + 0.6 * done)

        # The network picks the later choice and the target network values it.
        with torch.no_grad():
            later = replay.later[states]
            graphs, first = replay.graphs(later)
            later_value = target(*graphs)[replay.best_rows(later, first, network(*graphs))]
            graphs, first = replay.graphs(states)
            chosen, rated = first + replay.chosen[states], target(*graphs)
            regret = rated[replay.best_rows(states, first, rated)] - rated[chosen]
            wanted = replay.earned[states] + replay.discount[states] * later_value - settings.gap * regret
        value = network(*graphs)[chosen]
        optimiser.zero_grad()
        (weights * torch.nn.functional.huber_loss(value, wanted, reduction="none", delta=2.0)).mean().backward()
        optimiser.param_groups[0]["lr"] = settings.learning_rate * (1.01 - done)
        optimiser.step()
        replay.note_errors(states, (wanted - value).detach())

        if update % settings.target_every == 0:
            target.load_state_dict(network.state_dict())
        if update * settings.checks % settings.updates < settings.checks:
            shares = batched(validation, settings.searches, strict=False)
            scores = actors.map(partial(over_best_rate, weights_of(network)), shares)
            yield Check(update, geometric_mean(max(score, 1e-3) for score in chain.from_iterable(scores))), network
