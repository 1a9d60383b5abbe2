"""The one scorer and the one feasibility check that every planner's routes go through."""

import math
from typing import NamedTuple

import numpy as np

from spana_models.arrays import Bools, Floats, Ints
from spana_models.jit import kernel
from spana_models.streets.field import Field, Walk
from spana_models.streets.samples import Sample
from spana_models.walkers import Walkers

MOST_SCORED = 200_000

_CURVE_POINTS = 101
_SEGMENTS_PER_BOX = 24


class Track(NamedTuple):
    """A route as points (n, 2) and the distance to each; for each segment between them, its street."""

    xy_m: Floats
    along_m: Floats
    edge: Ints


def check_path(field: Field, searcher: int, path: Walk) -> None:
    """Raise if a planner's route could not be carried out. A walk in the graph obeys all traffic rules."""
    steps, fleet = field.graph.steps, field.fleet
    nodes = np.concatenate([[fleet.start[searcher]], steps.head[path]])
    if np.any(steps.tail[path] != nodes[:-1]):
        raise RuntimeError(f"Route {searcher + 1} is not a legal walk from its start.")
    if fleet.returns[searcher] and nodes[-1] != nodes[0]:
        raise RuntimeError(f"Route {searcher + 1} does not return.")
    if steps.length_m[path if fleet.returns[searcher] else path[:-1]].sum() > fleet.range_m[searcher] + 1e-3:
        raise RuntimeError(f"Route {searcher + 1} is longer than its range.")


def trace(field: Field, searcher: int, path: Walk) -> Track:
    """The checked route on the ground, ending where the range does."""
    check_path(field, searcher, path)
    pieces, snap = field.graph.pieces, field.snaps[searcher]
    if not path:
        start_m = pieces.network.lines[snap.edge].interpolate(snap.along_m).coords[0]
        return Track(np.array([start_m, start_m]), np.zeros(2), np.array([snap.edge]))
    ends_m, piece = pieces.segments
    first = np.searchsorted(piece, np.arange(len(pieces.edge) + 1))
    lanes = [divmod(lane, 2) for lane in field.graph.steps.lane[path].tolist()]
    parts = [ends_m[first[each] : first[each + 1]] for each, _ in lanes]
    segments_m = np.concatenate(
        [part[::-1, ::-1] if back else part for part, (_, back) in zip(parts, lanes, strict=True)]
    )
    edge = np.repeat(pieces.edge[[each for each, _ in lanes]], [len(part) for part in parts])
    xy_m = np.concatenate([segments_m[:1, 0], segments_m[:, 1]])
    along_m = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(xy_m, axis=0).T))])
    end_m = min(along_m[-1], field.fleet.range_m[searcher])
    kept_m = np.append(along_m[along_m < end_m], end_m) if end_m else along_m
    return Track(points_at(xy_m, along_m, kept_m), kept_m, edge[: len(kept_m) - 1])


def first_sightings(field: Field, tracks: list[Track], sample: Sample) -> tuple[Floats, Floats]:
    """When each searcher first has each person in sight, shape (searchers, people), and the people's weights.

    Times are seconds since setting out, and infinite for those never seen.
    """
    times_s = []
    for searcher, track in zip(field.problem.searchers, tracks, strict=True):
        time_s, sees = track.along_m / searcher.speed_m_s, ~field.problem.network.tunnel[track.edge]
        times_s.append(sightings_along(track.xy_m, time_s, sees, searcher.sight_m, sample))
    return np.array(times_s), np.concatenate([sample.resting_weights, sample.walker_weights])


def sightings_along(xy_m: Floats, time_s: Floats, sees: Bools, sight_m: float, sample: Sample) -> Floats:
    """One row of `first_sightings`: those at rest, then those who move."""
    resting = Walkers(np.zeros(1), sample.resting_m[None].astype(np.float32))
    return np.concatenate([_first_seen(xy_m, time_s, sees, sight_m, each) for each in (resting, sample.walkers)])


def tally(seen_s: Floats, weights: Floats, duration_s: float) -> tuple[Floats, Floats, Floats]:
    """From first sightings: the POS of each searcher, and times with the POS that all have reached by then."""
    first_s = seen_s.min(axis=0)
    found = np.isfinite(first_s)
    shares = np.bincount(seen_s.argmin(axis=0)[found], weights[found], len(seen_s)).astype(np.float64)
    time_s = np.linspace(0, duration_s, _CURVE_POINTS)
    reached = np.searchsorted(time_s, first_s[found]).clip(max=_CURVE_POINTS - 1)
    return shares, time_s, np.cumsum(np.bincount(reached, weights[found], _CURVE_POINTS), dtype=np.float64)


def points_at(xy_m: Floats, known: Floats, wanted: Floats) -> Floats:
    return np.column_stack([np.interp(wanted, known, column) for column in xy_m.T])


def _first_seen(xy_m: Floats, time_s: Floats, sees: Bools, sight_m: float, walkers: Walkers) -> Floats:
    """Cut the route at the walkers' times too, so that between two marks everybody moves in a straight line."""
    inner_s = walkers.time_s[(walkers.time_s > 0) & (walkers.time_s < time_s[-1])]
    marks_s = np.union1d(time_s, inner_s) if time_s[-1] else time_s
    sees = sees[(np.searchsorted(time_s, marks_s[:-1], side="right") - 1).clip(max=len(sees) - 1)]
    route_m = points_at(xy_m, time_s, marks_s)
    frame = walkers.step_at(marks_s)
    cuts = np.union1d(np.arange(0, len(sees), _SEGMENTS_PER_BOX), np.searchsorted(marks_s, inner_s))
    seen_s = np.full(walkers.count, np.inf)
    for begin, end in zip(cuts, [*cuts[1:], len(sees)], strict=True):
        part, before = slice(begin, end + 1), int(frame[begin])
        from_m, to_m = walkers.xy_m[before], walkers.xy_m[min(before + 1, len(walkers.time_s) - 1)]
        box_m = np.array([route_m[part].min(axis=0) - sight_m, route_m[part].max(axis=0) + sight_m])
        _meet(
            route_m[part], marks_s[part], sees[part], float(sight_m), box_m, from_m, to_m, frame[part] - before, seen_s
        )
    return seen_s


@kernel
def _meet(
    route_m: Floats,
    time_s: Floats,
    sees: Bools,
    sight_m: float,
    box_m: Floats,
    from_m: Floats,
    to_m: Floats,
    share: Floats,
    seen_s: Floats,
) -> None:
    """Note who comes into sight on a stretch of route. At point k they are `share[k]` of the way to `to_m`."""
    for person in range(len(seen_s)):
        x0, y0, x1, y1 = from_m[person, 0], from_m[person, 1], to_m[person, 0], to_m[person, 1]
        beside = (max(x0, x1) < box_m[0, 0]) | (min(x0, x1) > box_m[1, 0])
        if beside | (max(y0, y1) < box_m[0, 1]) | (min(y0, y1) > box_m[1, 1]) or seen_s[person] < math.inf:
            continue
        for k in range(len(route_m) - 1):
            x, y = x0 + share[k] * (x1 - x0) - route_m[k, 0], y0 + share[k] * (y1 - y0) - route_m[k, 1]
            dx = x0 + share[k + 1] * (x1 - x0) - route_m[k + 1, 0] - x
            dy = y0 + share[k + 1] * (y1 - y0) - route_m[k + 1, 1] - y
            # The first root of |gap + part * change| = sight, or NaN if they never come that close.
            outside, closing, change = x * x + y * y - sight_m**2, -(x * dx + y * dy), dx * dx + dy * dy
            part = 0.0 if outside <= 0 else (closing - np.sqrt(closing**2 - change * outside)) / change
            if sees[k] and 0 <= part <= 1:
                seen_s[person] = time_s[k] + part * (time_s[k + 1] - time_s[k])
                break
