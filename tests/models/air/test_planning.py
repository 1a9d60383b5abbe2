from dataclasses import replace

import numpy as np
import pytest
import shapely

from spana_models.air.feasibility import violations
from spana_models.air.fleet import muster
from spana_models.air.heights import ground_m
from spana_models.air.paths import distances_m, points_at
from spana_models.air.planning import PLANNERS, plan_air
from spana_models.air.problem import Airborne, AirProblem, Drone, Wind
from spana_models.air.sensors import CAMERAS, Sensor
from spana_models.errors import InputError
from spana_models.grid import Grid, Raster

NOTCH = shapely.box(700, 600, 1300, 2100)
U_SHAPE = shapely.box(0, 0, 2000, 2000) - NOTCH
every_planner = pytest.mark.parametrize("planner", PLANNERS)


def quickly(problem, planner="anneal", effort=0.03, **options):
    return plan_air(problem, planner=planner, effort=effort, **options)


def line(sortie):
    return shapely.LineString(sortie.waypoints_m)


@every_planner
@pytest.mark.parametrize("count", [1, 3])
def test_with_no_limit_each_drone_flies_one_line_round_the_notch_and_covers_99_percent(even, planner, count):
    plan = quickly(AirProblem(even(U_SHAPE), (Drone((300, 1900), Sensor(120)),) * count, no_fly=(NOTCH,)), planner)
    assert len(plan.sorties) == len({sortie.drone for sortie in plan.sorties})
    assert (shapely.union_all([line(s).buffer(120) for s in plan.sorties]) & U_SHAPE).area >= 0.99 * U_SHAPE.area
    for sortie in plan.sorties:
        assert line(sortie).distance(NOTCH) > 9.9
        assert sortie.waypoints_m[[0, -1]] == pytest.approx(np.array([[300, 1900]] * 2))


@every_planner
def test_a_mixed_fleet_keeps_to_its_batteries_and_under_the_bound(hills, planner):
    drones = (
        Drone((0, 0), CAMERAS["thermal"], endurance_s=600),
        Drone((-900, 400), Sensor(60), speed_m_s=15, endurance_s=480, reserve=0.3),
        Drone((0, 0), Sensor.sweeping(80), range_m=3000),
    )
    zone = shapely.Point(300, 250).buffer(150)
    plan = quickly(AirProblem(hills, drones, sorties=2, wind=Wind(4, 250), no_fly=(zone,)), planner)
    assert [sortie.number for sortie in plan.sorties] == list(range(1, len(plan.sorties) + 1))
    for sortie in plan.sorties:
        assert sortie.flight_time_s <= (480.01, 336.01, np.inf)[sortie.drone]
        assert sortie.length_m <= (4800, 5040, 3000.01)[sortie.drone]
        assert not line(sortie).intersects(zone)
    assert len({sortie.height_above_ground_m for sortie in plan.sorties}) == 3
    assert sum(sortie.pos for sortie in plan.sorties) == pytest.approx(plan.pos)
    assert plan.curve.pos[-1] == pytest.approx(plan.pos)
    assert (plan.curve.pos <= plan.curve.bound + 1e-3).all()
    assert plan.poa == pytest.approx(0.9)


@pytest.mark.parametrize("planner", ["anneal", "lawn-mower"])
def test_cameras_search_for_the_silent_phones_that_receivers_cannot_find(even, planner):
    probability, seen = even(shapely.box(-500, -500, 1500, 500)), []
    grid = probability.grid
    silent = Raster(grid, probability.values * (grid.axes_m()[0] < 0))
    drones = Drone((0, 0), CAMERAS["wide"], endurance_s=500), Drone((0, 0), endurance_s=1800, listens=True)
    plan = quickly(AirProblem(probability, drones, silent=silent), planner, on_improved=seen.append)
    camera, receiver = plan.sorties
    assert 0.7 < receiver.pos <= 0.75 + 1e-9
    assert camera.pos > 0.02
    assert (line(camera) & shapely.box(-600, -600, 50, 600)).length > 0.8 * camera.length_m
    assert plan.pos <= plan.curve.bound[-1] < 0.87
    assert seen[-1] is plan


def test_in_a_mixed_fleet_each_kind_flies_the_sorties_it_needs_or_stays_down_out_of_range(even):
    probability = even(shapely.box(0, 0, 600, 600))
    silent = Raster(probability.grid, probability.values / 2)
    receiver, camera = Drone((0, 0), endurance_s=900, listens=True), Drone((0, 0), Sensor(30), endurance_s=600)
    plan = quickly(AirProblem(probability, (receiver, camera), sorties=None, silent=silent))
    drones = [sortie.drone for sortie in plan.sorties]
    assert drones.count(0) == 1 < drones.count(1)
    assert plan.pos > 0.98
    plan = quickly(AirProblem(probability, (receiver, replace(camera, launch_m=(9000, 0))), silent=silent))
    assert plan.pos == pytest.approx(0.5, abs=0.01)
    assert "Drone 2 stays on the ground" in plan.warnings[-1]


def test_annealing_finds_more_than_every_pattern_with_long_legs(hills):
    problem = AirProblem(hills, (Drone((0, 0), Sensor(40), range_m=9000),))
    plans = {planner: quickly(problem, planner, effort=0.1) for planner in PLANNERS}
    best = plans.pop("anneal")
    assert best.pos > 1.02 * max(plan.pos for plan in plans.values())
    assert best.pos > 0.85 * best.curve.bound[-1]
    assert best.length_m / len(best.sorties[0].waypoints_m) > 150


def test_annealing_finds_people_in_far_less_distance_than_the_mdp(hills):
    problem = AirProblem(hills, (Drone((0, 0)),), return_to_launch=False)
    ours, theirs = (quickly(problem, planner).mean_distance_to_detection_m for planner in ("anneal", "mdp"))
    assert ours < 0.6 * theirs


@pytest.mark.parametrize("count", [1, 4])
def test_the_same_seed_gives_the_same_routes(hills, count):
    problem = AirProblem(hills, (Drone((0, 0), Sensor(50), endurance_s=500),) * count)
    first, again, other = ([s.waypoints_m.tolist() for s in quickly(problem, seed=seed).sorties] for seed in (1, 1, 2))
    assert first == again != other


def test_improving_plans_can_all_be_flown_and_end_with_the_result(hills):
    problem, seen, shares = AirProblem(hills, (Drone((0, 0), Sensor(50), endurance_s=900),)), [], []
    plan = quickly(problem, on_improved=seen.append, progress=lambda share, _: shares.append(share))
    assert seen[-1] is plan
    assert seen[0].pos < plan.pos
    assert not any(violations(muster(problem), each) for each in seen)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_progress_can_cancel(hills):
    def cancel(share, doing):
        if share > 0.2:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        quickly(AirProblem(hills, (Drone((0, 0)),)), progress=cancel)


def test_a_long_search_becomes_as_many_sorties_as_it_needs(even):
    drone = Drone((0, 0), Sensor(100), endurance_s=900)
    plan = quickly(AirProblem(even(shapely.box(-1000, -1000, 1000, 1000)), (drone,), sorties=None))
    assert 3 <= len(plan.sorties) <= 5
    assert plan.pos > 0.98
    for before, after in zip(plan.sorties, plan.sorties[1:], strict=False):
        assert after.takeoff_s == pytest.approx(before.takeoff_s + before.flight_time_s + drone.battery_change_s)


@every_planner
def test_sorties_are_added_when_hills_use_up_the_battery(even, planner):
    grid = Grid(-1500.0, -1500.0, 25.0, 120, 120)
    x, y = grid.centres_m().T
    steep = Raster(grid, 500 + 150 * (np.sin(x / 120) + np.sin(y / 120)).reshape(grid.shape))
    drone = Drone((0, 0), Sensor(100), endurance_s=1200)
    problem = AirProblem(even(shapely.box(-550, -550, 550, 550)), (drone,), sorties=None, elevation=steep)
    assert muster(problem).turns == 1
    plan = quickly(problem, planner)
    assert len(plan.sorties) > 1
    assert plan.pos >= 0.99
    assert not plan.warnings


def test_a_search_that_needs_too_many_sorties_says_so(even):
    drone = Drone((0, 0), Sensor(20), endurance_s=400)
    plan = quickly(AirProblem(even(shapely.box(-700, -700, 700, 700)), (drone,), sorties=None), "lawn-mower")
    assert len(plan.sorties) == 20
    assert f"cover only {plan.pos:.1%} of the probability in range. A plan holds at most 20" in plan.warnings[-1]


@every_planner
def test_routes_go_round_voids_in_the_terrain_and_say_what_is_left_there(even, planner):
    grid = Grid(-700.0, -700.0, 10.0, 140, 140)
    x, y = grid.centres_m().T
    void = (np.hypot(x - 250, y - 100) < 120) | (np.hypot(x + 205, y + 205) < 1) | (x + y < -1100)
    elevation = Raster(grid, np.where(void, np.nan, 300 + x / 10).reshape(grid.shape))
    problem = AirProblem(even(shapely.box(-500, -500, 500, 500)), (Drone((0, 0), Sensor(40)),), elevation=elevation)
    plan = quickly(problem, planner)
    sortie = plan.sorties[0]
    assert np.isfinite(ground_m(elevation, points_at(sortie.waypoints_m, np.arange(0, sortie.length_m, 2.0)))).all()
    assert 0.93 < plan.pos < 0.98
    assert "on ground with no elevation data" in plan.warnings[0]


def test_a_sweep_width_is_flown_again_until_99_percent(even):
    area = shapely.box(0, 0, 1000, 800)
    plan = quickly(AirProblem(even(area), (Drone((0, 0), Sensor.sweeping(100)),)))
    assert plan.pos >= 0.99
    assert 4.5 < plan.length_m * 100 / area.area < 7


def test_a_replan_starts_at_the_drone_and_fits_what_is_left(hills):
    drone = Drone((0, 0), Sensor(50), endurance_s=1500, airborne=Airborne((700, 600), 600))
    first, second = quickly(AirProblem(hills, (drone,), sorties=2)).sorties
    assert first.waypoints_m[[0, -1]] == pytest.approx(np.array([[700, 600], [0, 0]]), abs=1e-6)
    assert first.times_s[0] == 0
    assert 250 < first.flight_time_s <= 300.01 < second.flight_time_s <= 1200.01


def test_a_drone_that_is_too_far_out_is_sent_straight_home(hills):
    drone = Drone((0, 0), endurance_s=1500, airborne=Airborne((700, 600), 320))
    plan = quickly(AirProblem(hills, (drone,)))
    assert plan.sorties[0].waypoints_m == pytest.approx(np.array([[700, 600], [0, 0]]), abs=1e-6)
    assert any("reserve" in warning for warning in plan.warnings)


def test_a_drone_that_is_too_far_out_is_called_down_even_with_nothing_on_its_way(hills):
    drone = Drone((-3000, 0), endurance_s=1200, airborne=Airborne((-3000, 1500), 300))
    with pytest.raises(InputError, match="Bring it down now"):
        quickly(AirProblem(hills, (drone,)))


def test_a_drone_in_flight_does_not_get_its_whole_range_again():
    with pytest.raises(InputError, match="used some of its range"):
        Drone((0, 0), range_m=5000, airborne=Airborne((2000, 0)))


@every_planner
def test_routes_clear_a_ridge_between_waypoints_and_stay_on_the_elevation_raster(even, planner):
    grid = Grid(-100.0, -520.0, 20.0, 52, 106)
    ridge = 200 + 90 * np.exp(-(((grid.centres_m()[:, 0] - 600) / 150) ** 2)).reshape(grid.shape)
    elevation, drone = Raster(grid, ridge), Drone((0, 0), Sensor(100), endurance_s=1500)
    plan = quickly(AirProblem(even(shapely.box(1000, -500, 2000, 500)), (drone,), elevation=elevation), planner)
    sortie = plan.sorties[0]
    at_m = np.arange(0, sortie.length_m, 5.0)
    flown_m = 200 + np.interp(at_m, distances_m(sortie.waypoints_m), sortie.heights_m)
    above_m = flown_m - ground_m(elevation, points_at(sortie.waypoints_m, at_m))
    assert plan.terrain_known
    assert 59.5 < above_m.min() < above_m.max() < 70.5


def test_a_plan_says_what_it_does_not_know_or_reach(even):
    problem = AirProblem(even(shapely.box(0, 0, 2000, 2000)), (Drone((100, 100), Sensor(80)),), no_fly=(NOTCH,))
    plan = quickly(problem, "lawn-mower")
    assert not plan.terrain_known
    assert "Terrain is unknown" in plan.warnings[0]
    assert "no-fly zones" in plan.warnings[1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"no_fly": (shapely.box(-50, -50, 50, 50),)}, "launch point of drone 1 is inside a no-fly zone"),
        ({"no_fly": (shapely.box(500, 500, 3000, 3000),)}, "All of the probability is in or behind no-fly zones"),
        ({"drones": (Drone((0, 0), range_m=1500),)}, "out of range: it begins 1.4 km"),
        ({"drones": (Drone((0, 0), endurance_s=400),), "wind": Wind(8, 45)}, "out of range once climb, wind"),
        ({"drones": (Drone((0, 0), height_m=150),)}, "above the ceiling"),
        ({"drones": (Drone((0, 0)),) * 11}, "number of drones"),
        ({"wind": Wind(12, 0)}, "no safe headway"),
        ({"probability": Raster(Grid(0, 0, 10, 2, 2), np.zeros((2, 2)))}, "probability is zero"),
        ({"elevation": Raster(Grid(500, 500, 100, 20, 20), np.zeros((20, 20)))}, "off the elevation raster"),
        ({"sorties": 2, "return_to_launch": False}, "only one sortie"),
    ],
)
def test_an_impossible_request_names_its_cause(even, change, cause):
    problem = AirProblem(even(shapely.box(1000, 1000, 2000, 2000)), (Drone((0, 0)),))
    with pytest.raises(InputError, match=cause):
        quickly(replace(problem, **change))


def test_the_check_catches_a_plan_made_for_other_rules(even):
    problem = AirProblem(even(shapely.box(0, 0, 2000, 2000)), (Drone((100, 100)),), return_to_launch=False)
    stricter = AirProblem(problem.probability, (Drone((0, 0), range_m=5000),), no_fly=(NOTCH,))
    faults = " ".join(violations(muster(stricter), quickly(problem, "lawn-mower")))
    for fault in ("does not begin", "does not return", "no-fly zone", "outlasts"):
        assert fault in faults
