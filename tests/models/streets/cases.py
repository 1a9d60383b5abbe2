"""Small street problems that can be checked by eye."""

import numpy as np

from spana_models.landscape import street_network
from spana_models.streets.planners import plan_streets
from spana_models.streets.problem import People, Searcher, StreetProblem
from tests.models.sketches import sketch, street


def grid_streets(blocks, block_m=100, **tags):
    marks = range(0, (blocks + 1) * block_m, block_m)
    rows = [street(*((x, y) for x in marks), name=f"Row {y}", **tags) for y in marks]
    return rows + [street(*((x, y) for y in marks), name=f"Column {x}", **tags) for x in marks]


def searcher(start=(0, 0), range_m=1000, *, speed=1.0, sight=10, returns=False):
    return Searcher(start, speed, range_m / speed, sight, returns)


def problem(streets, people, *searchers, profile="foot", start_time_s=0.0, **more):
    people = people if isinstance(people, People) else People.at_rest(np.array(people, dtype=float))
    return StreetProblem(street_network(sketch(*streets, **more), profile), people, searchers, start_time_s)


def quick_plan(problem, planner="optimiser", **options):
    return plan_streets(problem, planner=planner, **{"effort": 0.01} | options)
