"""Moves that change the order in which ground is flown, or which drone flies it.

Cutting a gap one lane wide from two neighbouring lanes and joining them across costs only four corners.
"""

from spana_models.air.anneal.compiled import INNER
from spana_models.air.anneal.pieces import (
    BACKWARDS,
    FORWARDS,
    NO_ROUTE,
    START,
    Cut,
    along,
    at,
    cut_at,
    cut_near,
    head,
    norm,
    random_gap,
    stretch,
    tail,
)
from spana_models.air.anneal.state import State, uniform
from spana_models.jit import kernel_with


@kernel_with(**INNER)
def rejoin(state: State, first: Cut, second: Cut) -> None:
    """Join head to head within a route (2-opt), or swap the tails of two."""
    if first[0] != second[0]:
        head(state, first)
        tail(state, first[0], second)
        head(state, second)
        tail(state, second[0], first)
    elif first[1] != second[1]:
        first, second = (first, second) if first[1] < second[1] else (second, first)
        head(state, first)
        stretch(state, first[0], first, second, BACKWARDS)
        tail(state, first[0], second)


@kernel_with(**INNER)
def _transplant(state: State, first: Cut, second: Cut, opening: Cut, target: Cut) -> None:
    """Move the stretch between two cuts into a third. If `opening` lies in it, it is closed and opened there."""
    route, owner = first[0], target[0]
    if owner < 0 or (owner == route and first[1] <= target[1] <= second[1]):
        return
    looped = opening[0] >= 0
    enters = along(state, route, opening[1], opening[3]) if looped else along(state, route, first[1], first[3])
    index = min(second[1], state.routes[route].count - 1)
    leaves = along(state, route, opening[1], opening[2]) if looped else along(state, route, index, second[2])
    if index < second[1] and not looped:
        leaves = at(state, route, index)
    before, after = along(state, owner, target[1], target[2]), along(state, owner, target[1], target[3])
    backwards = norm(before - leaves) + norm(after - enters) < norm(before - enters) + norm(after - leaves)

    later = owner == route and target[1] > second[1]
    head(state, first if later else target)
    if later:
        stretch(state, route, second, target, FORWARDS)
    if not looped:
        stretch(state, owner, first, second, backwards)
    elif backwards:
        stretch(state, owner, first, opening, BACKWARDS)
        stretch(state, owner, opening, second, BACKWARDS)
    else:
        stretch(state, owner, opening, second, FORWARDS)
        stretch(state, owner, first, opening, FORWARDS)
    if later or owner != route:
        tail(state, owner, target)
    if owner != route:
        head(state, first)
    elif not later:
        stretch(state, route, target, first, FORWARDS)
    if not later:
        tail(state, route, second)


@kernel_with(**INNER)
def rewire(state: State, route: int, index: int) -> None:
    """Cut a leg and a neighbouring one, and join them up another way."""
    run, count = state.run[0], state.routes[route].count
    point, gap, kind = along(state, route, index, uniform(run)), random_gap(state, route), uniform(run)
    first = cut_at(state, route, index, point, gap)
    second = cut_near(state, route, point, gap)
    if kind < 0.4:
        if second[0] >= 0:
            rejoin(state, first, second)
    elif kind < 0.7:
        end = index + 1 + int(uniform(run) ** 3 * (count - index))
        if end < count + 1 - state.routes[route].closed:
            _transplant(state, first, (route, end, 0.0, 1.0), (NO_ROUTE, START, 0.0, 1.0), second)
    elif second[0] == route and abs(second[1] - index) > 1:
        first, second = (first, second) if first[1] < second[1] else (second, first)
        inside = first[1] + 1 + int(uniform(run) * (second[1] - first[1] - 1))
        point, gap = along(state, route, inside, uniform(run)), random_gap(state, route)
        _transplant(state, first, second, cut_at(state, route, inside, point, gap), cut_near(state, route, point, gap))
