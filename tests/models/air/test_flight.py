import numpy as np
import pytest
import shapely

from spana_models.air.fleet import muster, stack_heights
from spana_models.air.problem import AirProblem, Drone, Wind
from spana_models.errors import InputError

CALM = Wind()
OUT_AND_BACK = np.array([[0.0, 0], [1000, 0], [0, 0]])


@pytest.fixture
def problem(even):
    def make(count=1, wind=CALM, separation_m=10, **drone):
        area = even(shapely.box(0, 0, 1000, 1000))
        return AirProblem(area, (Drone((0, 0), **drone),) * count, wind=wind, separation_m=separation_m)

    return make


def test_flight_time_counts_climb_turns_and_descent(problem):
    flight = muster(problem(endurance_s=1200)).slots[0].fly(OUT_AND_BACK)
    assert flight.duration_s == pytest.approx(60 / 3 + 100 + 3 + 100 + 60 / 2)


def test_a_headwind_costs_time_and_a_tailwind_gains_none(problem):
    flight = muster(problem(wind=Wind(5, from_deg=90), turn_s=0)).slots[0].fly(OUT_AND_BACK)
    assert np.diff(flight.times_s) == pytest.approx([200, 100])


def test_a_crosswind_costs_the_crab_angle(problem):
    flight = muster(problem(wind=Wind(6, from_deg=0), turn_s=0)).slots[0].fly(OUT_AND_BACK)
    assert np.diff(flight.times_s) == pytest.approx([125, 125])


def test_a_drone_turns_for_home_in_time_to_keep_its_reserve(problem):
    slot = muster(problem(endurance_s=600, reserve=0.25)).slots[0]
    assert slot.affordable_m(np.array([[0.0, 0], [9000, 0]])) == pytest.approx((450 - 53) * 10 / 2, abs=2)


def test_a_range_is_plain_length(problem):
    slot = muster(problem(range_m=3000, wind=Wind(5, 90))).slots[0]
    assert slot.affordable_m(np.array([[0.0, 0], [9000, 0]])) == pytest.approx(1500, abs=2)


def test_drones_stack_upwards_until_the_ceiling_pushes_them_down(problem):
    assert stack_heights(problem(3))[0] == [60, 70, 80]
    assert stack_heights(problem(10))[0] == list(range(30, 121, 10))
    with pytest.raises(InputError, match="do not fit under the ceiling"):
        stack_heights(problem(10, separation_m=20))
