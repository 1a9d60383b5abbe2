"""Trains the homing DQN: `python -m spana_models.homing.train`. Needs the `train` extra."""

import argparse
import copy
import time
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from spana_models.arrays import Floats, Ints
from spana_models.homing.dqn import PIXEL_SIZES_M, VIEW_PIXELS, WEIGHTS, samples_around_m, views
from spana_models.homing.environment import HomingEnv
from spana_models.homing.information import DISCOUNT, expected_nats, seek_information
from spana_models.homing.mdp import ACTIONS, AREA, MOVES
from spana_models.networks import save_network

VIEWS_SHAPE = (len(PIXEL_SIZES_M), VIEW_PIXELS, VIEW_PIXELS)

EPISODE_STEPS = (50, 50, 50, 80, 80, 300)
"""Most episodes teach the approach, and a few the last metre. They are cut short, so no state is terminal."""


@dataclass(frozen=True)
class Settings:
    """The defaults made the shipped weights."""

    seed: int = 0
    updates: int = 14_000
    demonstrations: int = 150_000
    """Steps flown by the information-seeking policy before learning starts. They stay in the replay buffer."""
    margin: float = 0.02
    """How far a demonstrated action's value should stand above the others, in nats. 0 leaves plain Q-learning."""
    environments: int = 8
    """Each takes one step per update."""
    batch_size: int = 128
    learning_rate: float = 1e-3
    exploration: float = 0.1
    updates_per_target: int = 200


class QNetwork(nn.Module):
    """Two convolutions, then a duelling head: the state's value plus each action's advantage."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(len(PIXEL_SIZES_M), 32, 3),
            nn.ReLU(),
            nn.Conv2d(32, 32, 3, stride=2),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(32 * 3 * 3, 128),
            nn.ReLU(),
            nn.Linear(128, 1 + len(ACTIONS)),
        )

    def forward(self, views: Tensor) -> Tensor:
        outputs: Tensor = self.layers(4 * views)
        value, advantages = outputs[:, :1], outputs[:, 1:] / 4
        return value + advantages - advantages.mean(dim=1, keepdim=True)


class Replay:
    """Every step flown so far."""

    def __init__(self, capacity: int) -> None:
        self.views = np.empty((capacity, 2, *VIEWS_SHAPE), np.float16)  # before the step and after it
        self.actions = np.empty(capacity, np.int64)
        self.rewards = np.empty(capacity, np.float32)
        self.size = 0

    def add(self, before: Floats, action: int, reward: float, after: Floats) -> None:
        self.views[self.size], self.actions[self.size], self.rewards[self.size] = (before, after), action, reward
        self.size += 1


class Flight:
    """An environment seen through the network's views, paying the information that each reading should bring."""

    def __init__(self, seed: int) -> None:
        self.env = HomingEnv(stop_rule=False)
        self._start(seed)

    def fly(self, action: int, replay: Replay) -> None:
        before = self.views
        x_m, y_m = np.array(MOVES[action], np.float32) * np.float32(AREA.cell_m)
        reward = float(expected_nats(self._offsets_m, x_m, y_m))
        self.env.step(action)
        self._look()
        replay.add(before, action, reward, self.views)
        self._steps_left -= 1
        if not self._steps_left:
            self._start(None)

    def demonstrate(self, replay: Replay) -> None:
        self.fly(seek_information(self.env.search.belief, self.env.search.cell), replay)

    def _start(self, seed: int | None) -> None:
        self.env.reset(seed=seed)
        self._steps_left = int(self.env.np_random.choice(EPISODE_STEPS))
        self._look()

    def _look(self) -> None:
        self._offsets_m = samples_around_m(self.env.search.belief, self.env.search.cell)
        self.views = views(self._offsets_m)


def turned(pictures: Floats, actions: Ints, symmetry: int) -> tuple[Floats, Ints]:
    """The same steps under one of the square's eight symmetries."""
    moves = np.array(MOVES)
    if symmetry & 1:
        pictures, moves = pictures[..., ::-1], moves * (-1, 1)
    if symmetry & 2:
        pictures, moves = pictures[..., ::-1, :], moves * (1, -1)
    if symmetry & 4:
        pictures, moves = pictures.swapaxes(-1, -2), moves[:, ::-1]
    return pictures, np.array([MOVES.index((east, north)) for east, north in moves.tolist()])[actions]


def loss_on(
    network: QNetwork, target: QNetwork, replay: Replay, settings: Settings, rng: np.random.Generator
) -> Tensor:
    """Double Q-learning on a batch, plus a margin on its demonstrated steps."""
    picked = rng.integers(replay.size, size=settings.batch_size)
    pictures, taken = turned(replay.views[picked], replay.actions[picked], int(rng.integers(8)))
    before, after = torch.from_numpy(pictures.copy()).float().unbind(dim=1)
    actions = torch.from_numpy(taken)[:, None]
    with torch.no_grad():
        later = target(after).gather(1, network(after).argmax(dim=1, keepdim=True))[:, 0]
    values = network(before)
    value = values.gather(1, actions)[:, 0]
    loss = nn.functional.huber_loss(value, torch.from_numpy(replay.rewards[picked]) + DISCOUNT * later, delta=0.5)
    if settings.margin:
        rivals = values + torch.full_like(values, settings.margin).scatter(1, actions, 0)
        demonstrated = torch.from_numpy(picked < settings.demonstrations)
        loss = loss + ((rivals.amax(dim=1) - value) * demonstrated).mean()
    return loss


def train(settings: Settings) -> QNetwork:
    torch.manual_seed(settings.seed)
    rng = np.random.default_rng(settings.seed)
    flights = [Flight(int(seed)) for seed in rng.integers(2**62, size=settings.environments)]
    replay = Replay(settings.demonstrations + settings.updates * settings.environments)

    def explored(action: int) -> int:
        return int(rng.integers(len(ACTIONS))) if rng.random() < settings.exploration else action

    for _ in range(settings.demonstrations):
        flights[0].demonstrate(replay)

    network = QNetwork()
    target = copy.deepcopy(network)
    optimiser = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, settings.updates)
    for update in range(1, settings.updates + 1):
        with torch.no_grad():
            best = network(torch.from_numpy(np.stack([flight.views for flight in flights]))).argmax(dim=1)
        for flight, action in zip(flights, best.tolist(), strict=True):
            flight.fly(explored(action), replay)
        optimiser.zero_grad()
        loss_on(network, target, replay, settings, rng).backward()
        optimiser.step()
        schedule.step()
        if update % settings.updates_per_target == 0:
            target.load_state_dict(network.state_dict())
        if update % 2000 == 0:
            recent = replay.rewards[replay.size - 2000 * settings.environments : replay.size].mean()
            print(f"update {update}: {recent:.3f} nats a step, {time.process_time():.0f} s of CPU", flush=True)
    return network


def export(network: QNetwork, path: Path) -> None:
    example = (torch.zeros(1, *VIEWS_SHAPE),)
    program = torch.onnx.export(network.eval(), example, input_names=["views"], opset_version=18, verbose=False)
    save_network(program, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    for setting in fields(Settings):
        parser.add_argument(f"--{setting.name.replace('_', '-')}", type=type(setting.default), default=setting.default)
    arguments = vars(parser.parse_args())
    output = arguments.pop("output")
    torch.set_num_threads(1)
    export(train(Settings(**arguments)), output)


if __name__ == "__main__":
    main()
