"""Prioritised replay of n-step returns (Schaul et al., 2016; Sutton and Barto, chapter 7)."""

from typing import NamedTuple

import numpy as np

from spana_models.arrays import Floats, Ints
from spana_models.streets.views import FEATURES, MOST_ROWS, View, network_inputs


class Move(NamedTuple):
    state: int
    choice: int
    reward: float
    discount: float


class Replay:
    """Every view seen so far, with the choice made there, the return over the next steps and the state after them.

    A state is drawn in proportion to its last error to the power `skew`; with 0, all are equally likely.
    """

    def __init__(self, capacity: int, steps: int, skew: float) -> None:
        self._steps, self._skew, self.size = steps, skew, 0
        self._features = np.zeros((capacity, MOST_ROWS, len(FEATURES)), np.float16)
        self._parent = np.zeros((capacity, MOST_ROWS), np.int8)
        self._rows, self.choice, self.later = np.zeros((3, capacity), np.int64)
        self.earned, self.discount = np.zeros((2, capacity), np.float32)
        self._priority, self._highest = np.zeros(capacity), 1.0

    def add_state(self, view: View) -> int:
        state, rows = self.size, len(view.parent)
        self._features[state, :rows], self._parent[state, :rows], self._rows[state] = view.features, view.parent, rows
        self.size += 1
        return state

    def settle(self, recent: list[Move], state_now: int) -> None:
        """Take from `recent`, one episode's latest moves, those whose return is known, and make them ready to draw."""
        while len(recent) >= self._steps or (recent and recent[-1].discount == 0):
            earned, discount, first = 0.0, 1.0, recent[0]
            for move in recent:
                earned, discount = earned + discount * move.reward, discount * move.discount
            self.choice[first.state], self.later[first.state] = first.choice, state_now
            self.earned[first.state], self.discount[first.state] = earned, discount
            self._priority[first.state] = self._highest
            del recent[0]

    def draw(self, count: int, correction: float, rng: np.random.Generator) -> tuple[Ints, Floats]:
        """States, and weights that undo the share `correction` of the bias in drawing them."""
        total = np.cumsum(self._priority[: self.size])
        states = np.searchsorted(total, (np.arange(count) + rng.random(count)) / count * total[-1], side="right")
        weights = self._priority[states] ** -correction
        return states, (weights / weights.mean()).astype(np.float32)

    def note_errors(self, states: Ints, errors: Floats) -> None:
        self._priority[states] = (np.abs(errors) + 0.05) ** self._skew
        self._highest = max(self._highest, self._priority[states].max())

    def inputs(self, states: Ints) -> tuple[dict[str, Floats | Ints], Ints]:
        """The states as one graph, and for each a row of indices into the network's output, padded with the last."""
        rows, parent = self._rows[states], self._parent[states]
        used = np.arange(MOST_ROWS) < rows[:, None]
        choices = (used & (parent == 0)).sum(axis=1) - 1
        outputs = (np.cumsum(choices) - choices)[:, None] + np.minimum(np.arange(choices.max()), choices[:, None] - 1)
        return network_inputs(self._features[states][used].astype(np.float32), parent[used], rows), outputs
