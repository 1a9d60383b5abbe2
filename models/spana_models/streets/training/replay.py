"""Prioritised replay of n-step returns (Schaul et al., 2016; Sutton and Barto, chapter 7)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from spana_models.arrays import Floats, Ints
from spana_models.streets.training.network import Graphs
from spana_models.streets.views import FEATURES, MOST_ROWS, View


class Move(NamedTuple):
    """The row that was chosen in a view. The last move of a search has a discount of 0."""

    view: View
    row: int
    reward: float
    discount: float


class Experience(NamedTuple):
    """Stacked views, each with the row chosen there, the return over the next steps and the view after them."""

    features: Floats
    parent: Ints
    rows: Ints
    chosen: Ints
    earned: Floats
    discount: Floats
    later: Ints


def stack(views: Sequence[View]) -> tuple[Floats, Ints, Ints]:
    """The features and parents of all rows, and the number of rows in each view."""
    features, parents, _ = zip(*views, strict=True)
    return np.concatenate(features), np.concatenate(parents), np.array([len(each) for each in parents])


def experience(moves: Sequence[Move], steps: int) -> Experience:
    """Add up returns over `steps` moves, in whole searches that follow one another."""
    views, chosen, rewards, discounts = zip(*moves, strict=True)
    earned, discount, later = np.zeros(len(moves)), np.ones(len(moves)), np.arange(len(moves))
    for _ in range(steps):
        earned, discount = earned + discount * np.take(rewards, later), discount * np.take(discounts, later)
        later += discount > 0
    features, parent, rows = stack(views)
    return Experience(features.astype(np.float16), parent, rows, np.array(chosen), earned, discount, later)


class Replay:
    """The latest `capacity` states.

    A state is drawn in proportion to its last error to the power `skew`; with 0, all are equally likely.
    """

    def __init__(self, capacity: int, skew: float) -> None:
        self._skew, self._added = skew, 0
        self._features = torch.empty((capacity, MOST_ROWS, len(FEATURES)), dtype=torch.float16)
        self._parent = torch.empty((capacity, MOST_ROWS), dtype=torch.int8)
        self._rows, self.chosen, self.later = torch.zeros((3, capacity), dtype=torch.int64)
        self.earned, self.discount = torch.zeros((2, capacity))
        self._priority, self._highest = torch.zeros(capacity, dtype=torch.float64), torch.ones(())
        self._row = torch.arange(MOST_ROWS)

    def add(self, played: Experience) -> None:
        """Overwrite the oldest states. A state's `later` one is younger, so it is never lost first."""
        features, parent, rows, chosen, earned, discount, later = map(torch.as_tensor, played)
        states = (self._added + torch.arange(len(rows))) % len(self._rows)
        state, row = self._places(rows)
        self._features[states[state], row], self._parent[states[state], row] = features, parent.to(torch.int8)
        self._rows[states], self.chosen[states], self.later[states] = rows, chosen, states[later]
        self.earned[states], self.discount[states] = earned.float(), discount.float()
        self._priority[states] = self._highest.double()
        self._added += len(rows)

    def draw(self, count: int, correction: float) -> tuple[Tensor, Tensor]:
        """States, and weights that undo the share `correction` of the bias in drawing them."""
        total = self._priority[: self._added].cumsum(0)
        shares = torch.arange(count) + total.new_empty(count).uniform_()
        states = torch.searchsorted(total, shares / count * total[-1]).clamp(max=len(total) - 1)
        weights = self._priority[states] ** -correction
        return states, (weights / weights.mean()).float()

    def note_errors(self, states: Tensor, errors: Tensor) -> None:
        priority = (errors.abs() + 0.05) ** self._skew
        self._priority[states], self._highest = priority.double(), self._highest.maximum(priority.max())

    def graphs(self, states: Tensor) -> tuple[Graphs, Tensor]:
        """The states as one graph, and the row at which each begins."""
        rows = self._rows[states]
        state, row = self._places(rows)
        place = states[state], row
        return Graphs.join(self._features[place], self._parent[place], rows), rows.cumsum(0) - rows

    def best_rows(self, states: Tensor, first: Tensor, ratings: Tensor) -> Tensor:
        """The row of each state's best choice, given the `ratings` of their graph."""
        is_choice = (self._parent[states] == 0) & (self._row > 0) & (self._row < self._rows[states, None])
        rated = ratings[(first[:, None] + self._row) * is_choice]
        return first + rated.masked_fill(~is_choice, -torch.inf).argmax(dim=1)

    def _places(self, rows: Tensor) -> tuple[Tensor, ...]:
        """For every row of stacked views, the number of its view and its number within that."""
        return (self._row < rows[:, None]).nonzero(as_tuple=True)
