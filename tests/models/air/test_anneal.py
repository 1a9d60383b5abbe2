import numpy as np
import pytest

from spana_models.air import patterns
from spana_models.air.anneal.rounds import Annealer, Heat
from spana_models.air.assembly import schedule, score
from spana_models.air.fleet import muster
from spana_models.air.problem import AirProblem, Drone
from spana_models.air.sensors import Sensor


@pytest.mark.parametrize("returns", [True, False])
@pytest.mark.parametrize("sensor", [Sensor(60), Sensor.sweeping(120)])
def test_the_books_still_agree_with_the_scorer_after_many_moves(hills, sensor, returns):
    fleet = muster(AirProblem(hills, (Drone((0, 0), sensor, range_m=8000, turn_s=0),) * 3, return_to_launch=returns))
    annealer, rng = Annealer(fleet), np.random.default_rng(0)
    annealer.learn_scale(400, 800)
    start = annealer.appraised(patterns.share_out(fleet, patterns.lawn_mower_path(fleet, 0.3)), rng)
    end = annealer.round(start, Heat(0.2, 0.04, 5, 20, 1.5), 1_000_000, rng, np.ones(3, bool))
    scored = score(fleet, schedule(fleet, end.searches))
    assert not any(np.array_equal(*pair) for pair in zip(start.searches, end.searches, strict=True))
    # For a sweep width the books leave out the round ends of legs, and average what earlier passes missed.
    assert end.found == pytest.approx(scored.pos / fleet.poa, rel=0.015 if sensor.pass_pod == 1 else 0.03)
    assert end.time_s == pytest.approx(scored.found @ scored.flown_m / scored.pos / 10, rel=0.04)


def test_a_frozen_route_is_left_alone(hills):
    fleet = muster(AirProblem(hills, (Drone((0, 0), Sensor(60), range_m=8000),) * 2, return_to_launch=False))
    annealer, rng = Annealer(fleet), np.random.default_rng(0)
    annealer.learn_scale(400, 800)
    start = annealer.appraised(annealer.grown(rng, np.full(2, 8000.0)), rng)
    end = annealer.round(start, Heat(0.2, 0.04, 5, 20, 2), 300_000, rng, np.array([True, False]))
    assert end.searches[1] == pytest.approx(start.searches[1], abs=1e-6)
    assert not np.array_equal(end.searches[0], start.searches[0])
