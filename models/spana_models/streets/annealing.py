"""The optimiser's inner loops: one that raises the probability seen, and one that brings the finds forward.

Both stop after a given amount of counted work, which follows the time they take but does not depend on the clock.
"""

import math
from typing import NamedTuple

from spana_models.arrays import Floats, Ints
from spana_models.jit import kernel_with
from spana_models.streets.field import Fleet
from spana_models.streets.graph import Steps
from spana_models.streets.moves import Draft, Neighbours, Routes, propose, uniform
from spana_models.streets.sightings import HOT, INLINED, Sightings, Tally, count_pass, rows_seen, slot_at

UNCOUNTED = -1
"""The slot of a step that `retime` has yet to count."""

_WORK_PER_MOVE = 300
_WORK_PER_STEP = 6
_MOVES_PER_REPRICING = 200
_PRICE_GAIN = 0.02
_LEAST_PRICE = 1e-3
"""The price of a metre when there is range to spare, as a share of the mean probability per metre."""
_LATENESS = 0.03
"""A find at the very end of the search is worth this much less than one at its start."""


class Chain(NamedTuple):
    """One annealing run. `price` is what a metre of each route costs at the end of its range, in probability."""

    routes: Routes
    tally: Tally
    price: Floats
    random: Ints
    work: Ints


class Scales(NamedTuple):
    """The mean probability per metre of a fair plan, and the distance that one turn-back is as bad as."""

    rate: float
    turn_back_m: float


@kernel_with(**INLINED)
def _count(steps: Steps, sightings: Sightings, chain: Chain, layer: int, step: int, slot: int, change: int) -> float:
    piece = steps.lane[step] >> 1
    for row in rows_seen(sightings, layer, piece, slot):
        is_read = chain.tally.passes[row] == (change < 0)
        chain.work[0] += _WORK_PER_STEP + is_read * (sightings.first[row + 1] - sightings.first[row])
    return count_pass(sightings, chain.tally, layer, piece, slot, change)


@kernel_with(**HOT)
def _recount(
    steps: Steps, sightings: Sightings, fleet: Fleet, chain: Chain, draft: Draft, edits: int, needed: float
) -> bool:
    """Count the draft in place of the spans it replaces if that gains at least `needed`. Otherwise change nothing."""
    routes, gain, removed = chain.routes, 0.0, 0
    for edit in range(edits):
        layer = fleet.layer[draft.span[edit, 0]]
        for k in range(draft.count[edit]):
            gain += _count(steps, sightings, chain, layer, draft.step[edit, k], draft.slot[edit, k], 1)
    for edit in range(edits):
        route = draft.span[edit, 0]
        for k in range(draft.span[edit, 1], draft.span[edit, 2]):
            if gain < needed:
                break
            gain += _count(
                steps, sightings, chain, fleet.layer[route], routes.step[route, k], routes.slot[route, k], -1
            )
            removed += 1
    if gain >= needed:
        return True
    for edit in range(edits):
        route = draft.span[edit, 0]
        for k in range(draft.span[edit, 1], min(draft.span[edit, 2], draft.span[edit, 1] + removed)):
            _count(steps, sightings, chain, fleet.layer[route], routes.step[route, k], routes.slot[route, k], 1)
            removed -= 1
    for edit in range(edits):
        layer = fleet.layer[draft.span[edit, 0]]
        for k in range(draft.count[edit]):
            _count(steps, sightings, chain, layer, draft.step[edit, k], draft.slot[edit, k], -1)
    return False


@kernel_with(**HOT)
def _measure(
    steps: Steps, sightings: Sightings, fleet: Fleet, routes: Routes, draft: Draft, edit: int
) -> tuple[float, int]:
    """Give an edit's steps their slots. Returns the route's new length, and how many more turn-backs it has."""
    route, begin, end = draft.span[edit, 0], draft.span[edit, 1], draft.span[edit, 2]
    along_m, turn_backs = routes.along_m[route, begin], 0
    before = steps.lane[routes.step[route, begin - 1]] if begin else -2
    after = steps.lane[routes.step[route, end]] if end < routes.count[route] else -2
    old = new = before
    for k in range(begin, end):
        lane = steps.lane[routes.step[route, k]]
        turn_backs, old = turn_backs - (lane == old ^ 1), lane
    for k in range(draft.count[edit]):
        step = draft.step[edit, k]
        draft.slot[edit, k] = slot_at(sightings, (along_m + steps.length_m[step] / 2) / fleet.speed_m_s[route])
        along_m += steps.length_m[step]
        turn_backs, new = turn_backs + (steps.lane[step] == new ^ 1), steps.lane[step]
    turn_backs += int(after == new ^ 1) - int(after == old ^ 1)
    return along_m + routes.along_m[route, routes.count[route]] - routes.along_m[route, end], turn_backs


@kernel_with(**INLINED)
def _swap_span(row: Ints, count: int, begin: int, end: int, new: Ints, new_count: int) -> None:
    """Exchange `row[begin:end]` with `new[:new_count]`, moving what follows it."""
    grown = new_count - (end - begin)
    for k in range(count - 1, end - 1 if grown > 0 else count, -1):
        row[k + grown] = row[k]
    for k in range(max(new_count, end - begin)):
        row[begin + k], new[k] = new[k], row[begin + k]
    for k in range(end, count if grown < 0 else 0):
        row[k + grown] = row[k]


@kernel_with(**HOT)
def _commit(steps: Steps, sightings: Sightings, fleet: Fleet, chain: Chain, draft: Draft, edits: int) -> None:
    """Put a counted draft into the routes. The draft is left holding the move that undoes it."""
    routes = chain.routes
    for edit in range(edits):
        route, begin, end, count = draft.span[edit, 0], draft.span[edit, 1], draft.span[edit, 2], draft.count[edit]
        _swap_span(routes.step[route], routes.count[route], begin, end, draft.step[edit], count)
        _swap_span(routes.slot[route], routes.count[route], begin, end, draft.slot[edit], count)
        routes.count[route] += count - (end - begin)
        draft.span[edit, 2], draft.count[edit] = begin + count, end - begin
        retime(steps, sightings, fleet, chain, route)


@kernel_with(**HOT)
def retime(steps: Steps, sightings: Sightings, fleet: Fleet, chain: Chain, route: int) -> None:
    """Bring a route's nodes, distances and slots into line with its steps.

    A move is judged as if the rest of the route kept its times. Judging the shift too would add the sampling noise of
    every later slot to each decision, and the search would freeze on lucky timings.
    """
    routes, along_m = chain.routes, 0.0
    routes.place[routes.node[route, 0]] = route << 24
    for k in range(routes.count[route]):
        step = routes.step[route, k]
        slot = slot_at(sightings, (along_m + steps.length_m[step] / 2) / fleet.speed_m_s[route])
        if slot != routes.slot[route, k]:
            _count(steps, sightings, chain, fleet.layer[route], step, slot, 1)
            if routes.slot[route, k] != UNCOUNTED:
                _count(steps, sightings, chain, fleet.layer[route], step, routes.slot[route, k], -1)
            routes.slot[route, k] = slot
        along_m += steps.length_m[step]
        routes.node[route, k + 1], routes.along_m[route, k + 1] = steps.head[step], along_m
        routes.place[steps.head[step]] = route << 24 | k + 1
    chain.work[0] += _WORK_PER_STEP * routes.count[route]


@kernel_with(**INLINED)
def _cost(length_m: float, range_m: float, price: float, give_m: float, scales: Scales) -> float:
    """A soft limit, which lets a route borrow about `give_m`, and a slight wish for short routes of equal length."""
    soft_limit = price * give_m * math.exp((length_m - range_m) / give_m)
    return soft_limit + _LEAST_PRICE * scales.rate * length_m**2 / range_m


@kernel_with(**HOT)
def anneal(
    steps: Steps,
    sightings: Sightings,
    fleet: Fleet,
    scales: Scales,
    chain: Chain,
    near: Neighbours,
    draft: Draft,
    heat_m: float,
    give_m: float,
    work: int,
) -> None:
    """Metropolis moves at a temperature of `heat_m` metres' worth of probability.

    The prices follow the routes' lengths, so that on average each route uses exactly its range.
    """
    routes, stop = chain.routes, chain.work[0] + work
    while chain.work[0] < stop:
        unit = 0.0
        for route in range(len(fleet.start)):
            over = (routes.along_m[route, routes.count[route]] - fleet.range_m[route]) / give_m
            price = chain.price[route] * math.exp(_PRICE_GAIN * min(max(over, -1.0), 1.0))
            chain.price[route] = min(max(price, _LEAST_PRICE * scales.rate), 10 * scales.rate)
            unit += min(chain.price[route], scales.rate) / len(fleet.start)
        for _ in range(_MOVES_PER_REPRICING):
            chain.work[0] += _WORK_PER_MOVE
            edits = propose(steps, fleet, routes, near, draft, chain.random)
            if not edits:
                continue
            needed = unit * heat_m * math.log(1 - uniform(chain.random))
            for edit in range(edits):
                route = draft.span[edit, 0]
                length_m, turn_backs = _measure(steps, sightings, fleet, routes, draft, edit)
                old_m, range_m, price = (
                    routes.along_m[route, routes.count[route]],
                    fleet.range_m[route],
                    chain.price[route],
                )
                needed += _cost(length_m, range_m, price, give_m, scales) - _cost(old_m, range_m, price, give_m, scales)
                needed += turn_backs * scales.turn_back_m * unit
                chain.work[0] += _WORK_PER_STEP * draft.count[edit]
            if _recount(steps, sightings, fleet, chain, draft, edits, needed):
                _commit(steps, sightings, fleet, chain, draft, edits)


@kernel_with(**HOT)
def worth(steps: Steps, sightings: Sightings, fleet: Fleet, scales: Scales, chain: Chain, loss: Floats) -> float:
    """The probability seen, less a little for lateness, length and turn-backs. `loss` is working space per group."""
    routes, total = chain.routes, 0.0
    duration_s = sightings.slot_s * max(sightings.slots, 1)
    for group in range(len(loss)):
        loss[group] = 1.0
    for route in range(len(fleet.start)):
        previous, unit = -2, min(chain.price[route], scales.rate)
        for k in range(routes.count[route]):
            lane = steps.lane[routes.step[route, k]]
            late = _LATENESS * routes.along_m[route, k + 1] / fleet.speed_m_s[route] / duration_s
            for row in rows_seen(sightings, fleet.layer[route], lane >> 1, routes.slot[route, k]):
                for entry in range(sightings.first[row], sightings.first[row + 1]):
                    group = sightings.group[entry]
                    gained = max(loss[group] - late, 0.0)
                    total += sightings.weight[group] * gained
                    loss[group] -= gained
                chain.work[0] += _WORK_PER_STEP + 2 * (sightings.first[row + 1] - sightings.first[row])
            total -= (lane == previous ^ 1) * scales.turn_back_m * unit
            previous = lane
        total -= _LEAST_PRICE * scales.rate * routes.along_m[route, routes.count[route]]
    chain.work[0] += len(loss) // 4
    return total


@kernel_with(**HOT)
def hasten(
    steps: Steps,
    sightings: Sightings,
    fleet: Fleet,
    scales: Scales,
    chain: Chain,
    near: Neighbours,
    draft: Draft,
    loss: Floats,
    work: int,
) -> float:
    """Take every move that raises `worth` and keeps within range. Returns the worth."""
    routes, stop = chain.routes, chain.work[0] + work
    best = worth(steps, sightings, fleet, scales, chain, loss)
    while chain.work[0] < stop:
        chain.work[0] += _WORK_PER_MOVE
        edits = propose(steps, fleet, routes, near, draft, chain.random)
        allowed = edits > 0
        for edit in range(edits):
            route = draft.span[edit, 0]
            limit_m = max(
                fleet.range_m[route], 0.0 if fleet.returns[route] else routes.along_m[route, routes.count[route]]
            )
            allowed &= _measure(steps, sightings, fleet, routes, draft, edit)[0] <= limit_m
        # Only a move that loses next to nothing can pay for itself in time, so most never need the full count.
        if not (allowed and _recount(steps, sightings, fleet, chain, draft, edits, -0.01 * _LATENESS * best)):
            continue
        _commit(steps, sightings, fleet, chain, draft, edits)
        value = worth(steps, sightings, fleet, scales, chain, loss)
        if value >= best:
            best = value
        else:
            _recount(steps, sightings, fleet, chain, draft, edits, -math.inf)
            _commit(steps, sightings, fleet, chain, draft, edits)
    return best
