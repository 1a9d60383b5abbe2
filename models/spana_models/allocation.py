"""Where searchers' time does most good.

Detection follows Koopman's random search: POD = 1 - exp(-coverage), where coverage is the effort (searchers × speed ×
time) times the sweep width, over the area. Searches are independent, and the person is taken to be at rest.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from spana_models.arrays import Floats, Ints
from spana_models.errors import InputError

UNASSIGNED = -1
MAX_TEAMS = 200
EXACT_TEAMS = 12
_GROUP_TEAMS = 8
_GROUPS_PER_TEAM = 10


@dataclass(frozen=True)
class Assignment:
    """Each team's sector index, or `UNASSIGNED` for a team that can add nothing, and the POS of them all."""

    sectors: Ints
    pos: float
    proven_best: bool


def pod_from_effort(effort_m: ArrayLike, *, sweep_width_m: ArrayLike, area_m2: ArrayLike) -> Floats:
    """Return the POD of searchers who together travel `effort_m` inside a sector."""
    return np.asarray(-np.expm1(-np.multiply(effort_m, sweep_width_m) / _positive(area_m2, "area")))


def coverage_per_h(*, sweep_width_m: ArrayLike, speed_m_s: ArrayLike, area_m2: ArrayLike) -> Floats:
    """Return the coverage that one searcher gives a sector in an hour."""
    return 3600 * _positive(sweep_width_m, "sweep width") * _positive(speed_m_s, "speed") / _positive(area_m2, "area")


def success_per_h(poa: ArrayLike, coverage_rate_per_h: ArrayLike) -> Floats:
    """Return the probable success rate: the POS that the next searcher-hour earns. Rank sectors by this, not by POA."""
    return np.asarray(np.multiply(poa, coverage_rate_per_h))


def searchers_needed(pod: ArrayLike, coverage_rate_per_h: ArrayLike, hours: float) -> Ints:
    """Return how many searchers reach `pod` in each sector within `hours`, rounded up."""
    target = np.asarray(pod, dtype=np.float64)
    if not ((target >= 0) & (target < 1)).all():
        raise InputError("The POD to reach must be from 0 to below 100%: no amount of searching is certain.")
    coverage = _positive(coverage_rate_per_h, "coverage rate") * _positive(hours, "time")
    return np.asarray(np.ceil(-np.log1p(-target) / coverage - 1e-9), dtype=np.int64)


def charnes_cooper(poa: ArrayLike, coverage_rate_per_h: ArrayLike, searcher_hours: float) -> Floats:
    """Share out searcher-hours for the highest POS, ignoring travel and whole teams (Charnes and Cooper, 1958).

    Every sector that gets time is searched until its success rate has fallen to one common level.
    """
    _positive(searcher_hours, "time")
    chance, rate = np.broadcast_arrays(np.asarray(poa, np.float64), np.asarray(coverage_rate_per_h, np.float64))
    success = success_per_h(chance, rate)
    order = np.argsort(-success, kind="stable")[: np.count_nonzero(success > 0)]
    hours = np.zeros(len(success))
    if len(order):
        log_success, hours_per_coverage = np.log(success[order]), 1 / rate[order]
        # The level if only the best sector is searched, or the best two, and so on. The true one is the highest.
        levels = (np.cumsum(log_success * hours_per_coverage) - searcher_hours) / np.cumsum(hours_per_coverage)
        hours[order] = np.maximum(log_success - levels.max(), 0) * hours_per_coverage
    return hours


def assign_teams(poa: ArrayLike, pod: ArrayLike) -> Assignment:
    """Send each team to one sector for the highest POS. Teams may share a sector.

    `pod[team, sector]` is what a team alone would reach there, after travel; 0 keeps it out. Up to `EXACT_TEAMS` teams
    get the best assignment there is. More are placed greedily, and then groups of them are reassigned exactly.
    """
    chance, detection = np.asarray(poa, dtype=np.float64), np.asarray(pod, dtype=np.float64)
    teams = len(detection)
    if not (((detection >= 0) & (detection <= 1)).all() and ((chance >= 0) & (chance <= 1)).all()):
        raise InputError("Every POA and POD must be from 0 to 100%.")
    if teams > MAX_TEAMS:
        raise InputError(f"{teams} teams are too many to assign at once. The limit is {MAX_TEAMS}.")
    if detection.size == 0:
        return Assignment(np.full(teams, UNASSIGNED), 0.0, proven_best=True)
    sectors = _best(chance, detection) if teams <= EXACT_TEAMS else _improved(chance, detection)
    sectors[chance[sectors] * detection[np.arange(teams), sectors] == 0] = UNASSIGNED
    pos = float((chance - _left(chance, detection, sectors)).sum())
    return Assignment(sectors, pos, proven_best=teams <= EXACT_TEAMS)


def _positive(values: ArrayLike, what: str) -> Floats:
    array = np.asarray(values, dtype=np.float64)
    if not (np.isfinite(array) & (array > 0)).all():
        raise InputError(f"The {what} must be a number above zero.")
    return array


def _left(poa: Floats, pod: Floats, sectors: Ints) -> Floats:
    """Return the probability in each sector that these teams would miss."""
    placed = np.flatnonzero(sectors != UNASSIGNED)
    left = poa.copy()
    np.multiply.at(left, sectors[placed], 1 - pod[placed, sectors[placed]])
    return left


def _best(poa: Floats, pod: Floats) -> Ints:
    """Solve exactly, sector by sector, keeping the best POS for every set of teams (a bit mask) used so far."""
    teams = len(pod)
    # One of a team's `teams` best sectors is always free of the others, so it never needs a worse one.
    candidates = np.unique(np.argsort(-poa * pod, axis=1, kind="stable")[:, :teams])
    missed = np.ones((len(candidates), 1))
    before = here = np.zeros(1, dtype=np.intp)
    for team in range(teams):
        missed = np.hstack([missed, missed * (1 - pod[team, candidates, None])])
        bit = 1 << team
        before, here = np.concatenate([before, before | bit, before]), np.concatenate([here, here, here | bit])
    gains, used = poa[candidates, None] * (1 - missed), before | here
    best = np.zeros((len(candidates) + 1, 1 << teams))
    for step, gain in enumerate(gains):
        np.maximum.at(best[step + 1], used, best[step][before] + gain[here])

    sectors = np.full(teams, UNASSIGNED)
    masks, free = np.arange(1 << teams), (1 << teams) - 1
    for step in reversed(range(len(candidates))):
        options = masks[masks & free == masks]
        sent = options[(best[step][free ^ options] + gains[step][options]).argmax()]
        sectors[sent >> np.arange(teams) & 1 == 1] = candidates[step]
        free ^= sent
    return sectors


def _improved(poa: Floats, pod: Floats) -> Ints:
    teams = len(pod)
    sectors = np.full(teams, UNASSIGNED)
    for _ in range(teams):
        gains = np.where(sectors[:, None] == UNASSIGNED, _left(poa, pod, sectors) * pod, -1)
        team, sector = np.unravel_index(gains.argmax(), gains.shape)
        sectors[team] = sector
    random = np.random.default_rng(0)
    for _ in range(_GROUPS_PER_TEAM * teams):
        group = random.choice(teams, _GROUP_TEAMS, replace=False)
        sectors[group] = UNASSIGNED
        sectors[group] = _best(_left(poa, pod, sectors), pod[group])
    return sectors
