import numpy as np
import pytest
import shapely

from spana_models.streets.field import prepare_field
from spana_models.streets.patrol import best_rate_greedy
from spana_models.streets.planners import describe_plan
from spana_models.streets.problem import People
from spana_models.streets.scoring import check_path
from spana_models.walkers import Walkers
from tests.models.sketches import street
from tests.models.streets.cases import grid_streets, problem, quick_plan, searcher

ROAD = [street((0, 0), (1000, 0))]


def score_along_road(people, streets=ROAD):
    """Score a walk east at 1 m/s with 10 m of sight."""
    field = prepare_field(problem(streets, [(995, 0)], searcher()))
    return describe_plan(field, best_rate_greedy(field).paths, people)


def walker(*moments):
    return People.walking(
        Walkers(np.array([t for t, _ in moments], float), np.array([[xy] for _, xy in moments], float))
    )


def test_those_at_rest_are_found_exactly_when_they_are_within_sight_of_a_route():
    people_m = np.random.default_rng(0).uniform(0, 600, (4000, 2))
    task = problem(grid_streets(6), people_m, searcher(range_m=2500, sight=22), searcher(range_m=1500, sight=22))
    plan = quick_plan(task)
    lines = shapely.MultiLineString([route.xy_m for route in plan.routes])
    assert plan.pos == pytest.approx(shapely.dwithin(lines, shapely.points(people_m), 22).mean(), abs=3e-4)


def test_a_walker_counts_only_if_there_when_the_searcher_passes():
    assert score_along_road(walker((450, (500, -100)), (550, (500, 100)))).pos == 1
    assert score_along_road(walker((250, (500, -100)), (350, (500, 100)))).pos == 0


def test_a_walker_met_head_on_is_found_sooner_and_one_who_keeps_ahead_never():
    met = score_along_road(walker((0, (800, 0)), (800, (0, 0))))
    assert met.curve_time_s[np.argmax(met.curve_pos > 0)] == 400
    assert score_along_road(walker((0, (50, 0)), (2000, (2050, 0)))).pos == 0


def test_walkers_are_scored_as_by_stepping_through_time():
    rng = np.random.default_rng(1)
    walkers = Walkers(
        np.arange(-70.0, 1100, 130), rng.uniform(0, 400, (300, 2)) + rng.normal(0, 40, (9, 300, 2)).cumsum(0)
    )
    plan = quick_plan(problem(grid_streets(4), People.walking(walkers), searcher(sight=20)))
    route, seen = plan.routes[0], np.zeros(300, bool)
    for time_s in np.arange(0, route.time_s[-1], 0.25):
        here_m = [np.interp(time_s, route.time_s, column) for column in route.xy_m.T]
        seen |= np.hypot(*(walkers.at(time_s) - here_m).T) <= 20
    assert seen.mean() > 0.1
    assert plan.pos == pytest.approx(seen.mean(), abs=0.004)


def test_a_tunnel_sees_nothing():
    streets = [street((0, 0), (300, 0)), street((300, 0), (600, 0), tunnel="yes"), street((600, 0), (1000, 0))]
    people = People(np.array([(450.0, 0), (800, 0)]), np.array([0.5, 0.25]))
    assert score_along_road(people, streets).pos == 0.25
    assert best_rate_greedy(prepare_field(problem(streets, people, searcher()))).found == 0.25


def test_a_cell_is_credited_with_the_part_of_it_that_is_in_sight():
    cells = People(np.array([(250.0, 30), (350, 300)]), np.array([0.5, 0.3]), resting_cell_m=100)
    assert score_along_road(cells).pos == pytest.approx(0.5 * 0.2, rel=0.01)


def test_the_check_refuses_a_jump_an_overrun_and_a_missing_return():
    field = prepare_field(problem(ROAD, [(995, 0)], searcher(), searcher(range_m=100), searcher(returns=True)))
    path = best_rate_greedy(field).paths[0]
    check_path(field, 0, path)
    for who, wrong, cause in ((0, path[:3] + path[4:], "legal walk"), (1, path, "range"), (2, path[:5], "return")):
        with pytest.raises(RuntimeError, match=cause):
            check_path(field, who, wrong)


@pytest.mark.parametrize(("east_m", "action"), [(-200, "keep left"), (200, "keep right")])
def test_the_turn_list_says_which_branch_of_a_fork_to_take(east_m, action):
    streets = [street((0, 0), (0, 300)), street((0, 300), (-200, 700)), street((200, 700), (0, 300))]
    route = quick_plan(problem(streets, [(east_m, 700)], searcher(range_m=900))).routes[0]
    assert [turn.action for turn in route.turns] == ["start", action, "finish"]


def test_the_turn_list_names_streets_and_passes_over_bends():
    streets = [
        street((0, 0), (100, 0), (100, 100), (100, 200), name="Mill Lane"),
        street((100, 100), (0, 100), name="Quay"),
        street((100, 200), (100, 300), (100, 900), name="Hill Road"),
        street((100, 300), (300, 300)),
    ]
    route = quick_plan(problem(streets, [(-9, 100), (309, 300)], searcher(range_m=900))).routes[0]
    assert [turn.text for turn in route.turns] == [
        "Start on Mill Lane and go 200 m",
        "Turn left onto Quay and go 100 m",
        "Turn back along Quay and go 100 m",
        "Turn left onto Mill Lane and go 100 m",
        "Continue onto Hill Road and go 100 m",
        "Turn right onto an unnamed way and go 200 m",
        "Finish on an unnamed way",
    ]
    assert sum(turn.length_m for turn in route.turns) == pytest.approx(route.length_m)
