import itertools

import numpy as np
import pytest

from spana_models import allocation
from spana_models.allocation import (
    UNASSIGNED,
    assign_teams,
    charnes_cooper,
    coverage_per_h,
    pod_from_effort,
    searchers_needed,
    success_per_h,
)
from spana_models.errors import InputError


def pos_of(poa, pod, sectors):
    missed = np.ones(len(poa))
    for team, sector in enumerate(sectors):
        if sector != UNASSIGNED:
            missed[sector] *= 1 - pod[team, sector]
    return poa @ (1 - missed)


def test_a_coverage_of_one_finds_63_percent():
    assert pod_from_effort(20_000, sweep_width_m=50, area_m2=1e6) == pytest.approx(0.632, abs=5e-4)


def test_a_small_sector_can_outrank_one_with_more_poa():
    rate = coverage_per_h(sweep_width_m=50, speed_m_s=1, area_m2=[3e6, 1e6])
    assert success_per_h([0.4, 0.2], rate) == pytest.approx([0.024, 0.036])


def test_searchers_needed_match_the_igt4sar_example():
    area_m2 = np.array([0.279, 0.366, 0.224, 0.397, 0.193, 0.425, 0.215]) * 1e6
    rate = coverage_per_h(sweep_width_m=5, speed_m_s=np.array([1.75, 1.75, 1, 1, 1, 2, 1]) / 3.6, area_m2=area_m2)
    assert searchers_needed(0.5, rate, hours=5.5).tolist() == [5, 6, 6, 11, 5, 6, 6]


def test_charnes_cooper_matches_the_soral_example():
    poa, rate = np.array([0.1935, 0.2581, 0.2903, 0.2581]), 1 / np.array([28, 30, 14, 12])
    hours = charnes_cooper(poa, rate, 40)
    assert hours == pytest.approx([1.473, 8.151, 16.120, 14.256], abs=0.001)
    assert poa @ -np.expm1(-rate * hours) == pytest.approx(0.4493, abs=5e-5)


@pytest.mark.parametrize("total_h", [0.1, 10, 10_000])
def test_searched_sectors_end_at_one_success_rate_that_no_other_exceeds(total_h):
    random = np.random.default_rng(1)
    poa, rate = np.append(random.dirichlet(np.ones(20)), 0), random.uniform(0.01, 0.3, 21)
    hours = charnes_cooper(poa, rate, total_h)
    after = success_per_h(poa * np.exp(-rate * hours), rate)
    assert hours.sum() == pytest.approx(total_h)
    assert after[hours > 0] == pytest.approx(after.max(), rel=1e-9)


def test_the_best_assignment_gives_no_team_its_own_best_first():
    poa, pod = np.array([0.3, 0.35, 0.2]), np.array([[0.5, 0.5, 0.7], [0.4, 0.35, 0.55]])
    best = assign_teams(poa, pod)
    assert (best.sectors.tolist(), best.pos, best.proven_best) == ([1, 0], pytest.approx(0.295), True)
    weaker_first = assign_teams(poa, pod[1:])
    stronger_next = assign_teams(poa * (1 - pod[1] * (np.arange(3) == weaker_first.sectors[0])), pod[:1])
    assert weaker_first.pos + stronger_next.pos == pytest.approx(0.2725)


def test_teams_share_a_sector_that_is_worth_it_and_a_team_of_no_use_stays():
    assert assign_teams([0.8, 0.1], [[0.5, 0.5], [0.5, 0.5], [0, 0]]).sectors.tolist() == [0, 0, UNASSIGNED]
    assert assign_teams([0.8, 0.1], np.empty((0, 2))).pos == 0


@pytest.mark.parametrize("seed", range(8))
def test_no_other_assignment_is_better(seed):
    random = np.random.default_rng(seed)
    poa, pod = random.dirichlet(np.full(6, 0.5)), random.uniform(0, 1, (4, 6)).round(1)
    best = assign_teams(poa, pod)
    assert best.pos == pytest.approx(max(pos_of(poa, pod, s) for s in itertools.product(range(6), repeat=4)))
    assert best.pos == pytest.approx(pos_of(poa, pod, best.sectors))


def test_many_teams_come_close_to_the_best_and_claim_no_proof(monkeypatch):
    random = np.random.default_rng(3)
    poa, pod = random.dirichlet(np.ones(15)), random.uniform(0.1, 0.8, (11, 15))
    best = assign_teams(poa, pod)
    monkeypatch.setattr(allocation, "EXACT_TEAMS", 8)
    searched = assign_teams(poa, pod)
    assert searched.pos == pytest.approx(best.pos, rel=0.002)
    assert not searched.proven_best


@pytest.mark.parametrize(
    "call",
    [
        lambda: searchers_needed(1, 0.1, hours=4),
        lambda: coverage_per_h(sweep_width_m=10, speed_m_s=1, area_m2=0),
        lambda: charnes_cooper([0.5], [0.1], -1),
        lambda: assign_teams([0.5], [[50]]),
    ],
)
def test_impossible_figures_are_refused(call):
    with pytest.raises(InputError):
        call()
