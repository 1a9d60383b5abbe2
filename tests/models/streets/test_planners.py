from itertools import pairwise

import numpy as np
import pytest
import shapely

from benchmarks.streets import grid_search
from spana_models.errors import InputError
from spana_models.streets.field import prepare_field
from spana_models.streets.gnn_dqn import follow_policy, network_policy
from spana_models.streets.patrol import best_rate_greedy, next_street_greedy
from spana_models.streets.planners import PLANNERS, plan_streets
from spana_models.streets.problem import People
from spana_models.walkers import Walkers
from tests.models.sketches import street
from tests.models.streets.cases import grid_streets, problem, quick_plan, searcher

every_planner = pytest.mark.parametrize("planner", PLANNERS)
ROAD = [street((-1000, 0), (1000, 0), name="High Street")]


def crowd(seed=0, count=3000):
    return np.random.default_rng(seed).normal(400, 220, (count, 2))


@every_planner
def test_a_mixed_fleet_keeps_to_its_streets_starts_and_limits(planner):
    fleet = (
        searcher((30, 4), 900),
        searcher((500, 470), 1500, speed=3, sight=30, returns=True),
        searcher((800, 800), 333, sight=20),
    )
    task = problem(grid_streets(8), crowd(), *fleet)
    plan = quick_plan(task, planner)
    streets = shapely.union_all(task.network.lines).buffer(0.01)
    for route, each in zip(plan.routes, fleet, strict=True):
        line = shapely.LineString(route.xy_m)
        assert streets.contains(line)
        assert np.hypot(*(route.xy_m[0] - each.start_m)) < 4.1
        assert 0.8 * each.range_m < line.length <= each.range_m + 0.01
        assert route.time_s[-1] == pytest.approx(line.length / each.speed_m_s)
    assert plan.routes[1].xy_m[-1] == pytest.approx(plan.routes[1].xy_m[0])
    assert plan.pos == pytest.approx(sum(route.pos for route in plan.routes))
    assert plan.curve_pos[-1] == pytest.approx(plan.pos)
    assert np.all(np.diff(plan.curve_pos) >= 0)


@every_planner
def test_the_same_seed_gives_the_same_routes(planner):
    task = problem(grid_streets(8), crowd(), searcher(range_m=2000), searcher(range_m=2000))
    first, second = (quick_plan(task, planner, seed=3, effort=0.02) for _ in range(2))
    assert all(np.array_equal(a.xy_m, b.xy_m) for a, b in zip(first.routes, second.routes, strict=True))


@every_planner
def test_a_route_begins_and_ends_part_way_along_a_street(planner):
    route = quick_plan(problem(ROAD, [(x, 0) for x in range(150, 900, 5)], searcher((123, 7), 250)), planner).routes[0]
    assert route.xy_m[[0, -1]] == pytest.approx(np.array([(123, 0), (373, 0)]), abs=0.01)


@every_planner
@pytest.mark.parametrize("returns", [False, True])
def test_nobody_in_sight_gives_a_plan_that_finds_nothing(planner, returns):
    plan = quick_plan(problem(ROAD, [(0, 5000)], searcher(returns=returns)), planner)
    assert plan.pos == 0
    assert len(plan.routes[0].xy_m) >= 2


@every_planner
@pytest.mark.parametrize("seed", range(3))
def test_cars_obey_one_way_streets_and_banned_turns(planner, seed):
    rng, marks = np.random.default_rng(seed), range(0, 600, 100)
    blocks = [((x, y), (x + 100, y)) for x in marks[:-1] for y in marks] + [
        ((x, y), (x, y + 100)) for x in marks for y in marks[:-1]
    ]
    blocks = [block[:: rng.choice([1, -1])] for block in blocks]
    one_way = rng.random(len(blocks)) < 0.25
    streets = [street(*block, oneway="yes" if flag else "no") for block, flag in zip(blocks, one_way, strict=True)]
    turns = [
        (a, via, b)
        for a, first in enumerate(blocks)
        for b, last in enumerate(blocks)
        for via in first
        if a != b and via in last
    ]
    banned = [turn for turn in turns if rng.random() < 0.15]
    restrictions = [(*turn, {"restriction": "no_left_turn"}) for turn in banned]
    fleet = searcher((250, 200), 4000), searcher((300, 300), 3000, returns=True)
    plan = quick_plan(problem(streets, crowd() * 0.6, *fleet, profile="car", restrictions=restrictions), planner)

    wrong_way = {block[::-1] for block, flag in zip(blocks, one_way, strict=True) if flag}
    wrong_turns = {(*set(blocks[a]) - {via}, via, *set(blocks[b]) - {via}) for a, via, b in banned}
    assert plan.routes[0].length_m > 2000
    for route in plan.routes:
        corners = [(round(x), round(y)) for x, y in route.xy_m.round(2) if x % 100 == 0 and y % 100 == 0]
        assert wrong_way.isdisjoint(pairwise(corners))
        assert wrong_turns.isdisjoint(zip(corners, corners[1:], corners[2:], strict=False))


@every_planner
def test_a_restriction_across_two_junctions_is_obeyed(planner):
    streets = [street((0, -300), (0, 0), oneway="yes"), street((0, 0), (100, 0), oneway="yes")]
    streets += [street((100, 0), (100, -300)), street((100, 0), (200, 0))]
    task = problem(
        streets,
        [(100, -150)],
        searcher((0, -100), 400),
        profile="car",
        restrictions=[(0, [1], 2, {"restriction": "no_u_turn"})],
    )
    assert quick_plan(task, planner).pos == 0


def test_those_on_foot_turn_back_part_way_but_cars_drive_on_to_the_junction():
    streets = [*ROAD, street((0, 0), (0, 300))]
    streets[0] = street((-1000, 0), (0, 0), (1000, 0))
    people = [(0, 60), (500, 0)]
    on_foot, by_car = (
        quick_plan(problem(streets, people, searcher((-50, 0), 1400), profile=profile)) for profile in ("foot", "car")
    )
    assert on_foot.pos == by_car.pos == 1
    assert on_foot.routes[0].xy_m[:, 1].max() < 80
    assert by_car.routes[0].xy_m[:, 1].max() == pytest.approx(300)


def test_with_range_to_spare_the_likelier_place_comes_first_and_the_route_stops():
    people = People(np.array([(-300.0, 0), (300, 0)]), np.array([0.1, 0.8]))
    plan = quick_plan(problem(ROAD, people, searcher(range_m=5000)))
    assert plan.pos == pytest.approx(0.9)
    assert np.interp(400, plan.curve_time_s, plan.curve_pos) == pytest.approx(0.8)
    assert plan.routes[0].length_m < 950


@every_planner
def test_a_route_that_returns_does_not_pace_the_stub_at_its_start(planner):
    streets = [street((0, 0), (500, 0)), street((0, 0), (0, 500))]
    plan = quick_plan(problem(streets, [(400, 0), (0, 400)], searcher(range_m=1010, returns=True)), planner)
    assert len(plan.routes[0].xy_m) < 200


def test_two_searchers_part_company():
    plan = quick_plan(
        problem(ROAD, [(x, 0) for x in range(-500, 501, 10)], searcher(range_m=500), searcher(range_m=500))
    )
    assert plan.pos == pytest.approx(1)


def test_the_optimiser_beats_both_greedy_planners():
    task = problem(grid_streets(8), crowd(count=20_000), searcher(range_m=4000, sight=20))
    field = prepare_field(task)
    thesis = next_street_greedy(field).found
    assert quick_plan(task, effort=0.05).pos > 1.02 * max(best_rate_greedy(field).found, thesis)


def test_the_network_passes_a_lure_that_holds_the_thesis_baseline():
    fields = [grid_search(True, np.random.default_rng(seed)) for seed in range(10)]
    by_network = sum(follow_policy(field, network_policy()).found for field in fields)
    assert by_network > 2 * sum(next_street_greedy(field).found for field in fields)


def test_the_searcher_goes_where_the_walker_will_be():
    # Now 200 m west, but running east past the start, and stopping 400 m east of it.
    walkers = Walkers(np.array([900.0, 1000, 1050, 1100]), np.array([[(-200, 0)], [(-200, 0)], [(0, 300)], [(400, 0)]]))
    plan = quick_plan(problem(ROAD, People.walking(walkers), searcher(range_m=500), start_time_s=1000))
    assert plan.pos == 1
    assert plan.routes[0].xy_m[-1, 0] > 380


def test_streets_with_no_legal_way_in_are_reported():
    streets = [street((0, 0), (3000, 0)), street((0, 400), (0, 0), oneway="yes"), street((0, 500), (90, 500))]
    task = {profile: problem(streets, [(50, 0)], searcher((100, 0)), profile=profile) for profile in ("foot", "car")}
    assert quick_plan(task["foot"]).unreachable.length == 90
    assert quick_plan(task["car"]).unreachable.length == 490


@every_planner
def test_progress_can_cancel_a_plan(planner):
    def cancel(share_done, doing):
        if 0 < share_done < 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        quick_plan(problem(grid_streets(8), crowd(), searcher()), planner, effort=1, progress=cancel)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: plan_streets(problem(ROAD, [(0, 0)], searcher()), planner="magic"), "not a street planner"),
        (lambda: plan_streets(problem(ROAD, [(0, 0)], searcher()), effort=float("nan")), "effort"),
        (lambda: plan_streets(problem(ROAD, [(0, 0)], searcher((0, 9000)))), "9.0 km from the nearest street"),
        (lambda: problem(ROAD, [(0, 0)], *[searcher()] * 11), "1 to 10 searchers"),
        (lambda: searcher(range_m=0), "above zero"),
        (lambda: searcher(range_m=1e7), "past the limit"),
        (lambda: searcher(sight=5000), "sight range"),
        (lambda: People(np.zeros((2, 2)), np.array([0.9, 0.9])), "probabilities"),
    ],
)
def test_bad_requests_name_their_cause(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()
