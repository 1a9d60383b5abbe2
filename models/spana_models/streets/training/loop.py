"""Double DQN with prioritised replay and n-step returns, after Kim (2024)."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from spana_models.arrays import Floats
from spana_models.streets.field import Field
from spana_models.streets.patrol import best_rate_greedy
from spana_models.streets.training.episodes import Episode, Town, random_search
from spana_models.streets.training.network import QNetwork, pretrain
from spana_models.streets.training.replay import Move, Replay
from spana_models.streets.views import network_inputs


@dataclass(frozen=True)
class Settings:
    updates: int
    infomax: bool
    priorities: bool
    return_steps: int
    checks: int
    seed: int
    infomax_updates: int = 150
    priority_skew: float = 0.5
    searches: int = 6
    """Searches run side by side; each takes one street per update."""
    warm_up_rounds: int = 150
    batch: int = 128
    learning_rate: float = 2e-3
    target_every: int = 50


class Check(NamedTuple):
    """People found in the validation searches, as a multiple of what best-rate greedy finds."""

    update: int
    over_best_rate: float


class _Actor:
    """Plays searches one after another and records them."""

    def __init__(self, towns: list[Town], replay: Replay, rng: np.random.Generator) -> None:
        self._towns, self._replay, self._rng = towns, replay, rng
        self._recent: list[Move] = []
        self._begin()

    def _begin(self) -> None:
        view = None
        while view is None:
            self._episode = Episode(random_search(self._towns[self._rng.integers(len(self._towns))], self._rng))
            view = self._episode.view
        self._streets, self.state = view.streets, self._replay.add_state(view)

    def act(self, best_choice: int, exploration: float) -> None:
        explores = self._rng.random() < exploration
        choice = int(self._rng.integers(len(self._streets))) if explores else best_choice
        self._recent.append(Move(self.state, choice, *self._episode.step(self._streets[choice])))
        if view := self._episode.view:
            self._streets, self.state = view.streets, self._replay.add_state(view)
        else:
            self._begin()
        self._replay.settle(self._recent, self.state)


def train(towns: list[Town], validation: list[Field], settings: Settings) -> Iterator[tuple[Check, QNetwork]]:
    """Yields the network as it stands at each check. The last check comes after the last update."""
    torch.manual_seed(settings.seed)
    rng = np.random.default_rng(settings.seed)
    capacity = settings.searches * (settings.warm_up_rounds + settings.updates + 1)
    replay = Replay(capacity, settings.return_steps, settings.priority_skew * settings.priorities)
    actors = [_Actor(towns, replay, rng) for _ in range(settings.searches)]
    network, baseline = QNetwork(), np.array([best_rate_greedy(field).found for field in validation])

    # Random walks supply the first graphs, on which the encoder is pre-trained without rewards.
    for _ in range(settings.warm_up_rounds):
        for actor in actors:
            actor.act(0, exploration=1)
    batches = (
        replay.inputs(rng.integers(replay.size, size=settings.batch))[0] for _ in range(settings.infomax_updates)
    )
    if settings.infomax:
        pretrain(network.encoder, batches)

    target, optimiser = deepcopy(network), torch.optim.Adam(network.parameters(), fused=True)
    for update in range(1, settings.updates + 1):
        done = update / settings.updates
        optimiser.param_groups[0]["lr"] = settings.learning_rate * (1.02 - done)
        states, weights = replay.draw(settings.batch, 0.4 + 0.6 * done, rng)

        # The network picks the later choice and the target network values it. One pass also serves the actors.
        with torch.no_grad():
            inputs, outputs = replay.inputs(np.concatenate([[actor.state for actor in actors], replay.later[states]]))
            best = network.rate(inputs).numpy()[outputs].argmax(axis=1)
            later_value = target.rate(inputs).numpy()[outputs[np.arange(len(best)), best]][len(actors) :]
        for actor, choice in zip(actors, best, strict=False):
            actor.act(int(choice), exploration=max(0.05, 0.5 - 2 * done))

        inputs, outputs = replay.inputs(states)
        value = network.rate(inputs)[outputs[np.arange(len(states)), replay.choice[states]]]
        wanted = torch.from_numpy(replay.earned[states] + replay.discount[states] * later_value)
        losses = torch.nn.functional.huber_loss(value, wanted, reduction="none", delta=2.0)
        optimiser.zero_grad()
        (torch.from_numpy(weights) * losses).mean().backward()
        optimiser.step()
        replay.note_errors(states, (wanted - value).detach().numpy())

        if update % settings.target_every == 0:
            target.load_state_dict(network.state_dict())
        if update * settings.checks % settings.updates < settings.checks:
            yield Check(update, float(np.exp(np.log(_found(network, validation) / baseline).mean()))), network


@torch.no_grad()
def _found(network: QNetwork, fields: list[Field]) -> Floats:
    """What the network finds in each search. They run in step, because one pass rates many views as fast as one."""
    episodes = [Episode(field) for field in fields]
    while playing := [(episode, episode.view) for episode in episodes if episode.view]:
        views = [view for _, view in playing]
        features, parent = (
            np.concatenate([view.features for view in views]),
            np.concatenate([view.parent for view in views]),
        )
        ratings = network.rate(network_inputs(features, parent, np.array([len(view.parent) for view in views]))).numpy()
        ends = np.cumsum([len(view.streets) for view in views])
        for (episode, view), rated in zip(playing, np.split(ratings, ends[:-1]), strict=True):
            episode.step(view.streets[rated.argmax()])
    return np.array([episode.patrol.found for episode in episodes])
