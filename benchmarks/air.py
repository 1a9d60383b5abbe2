"""The air planners side by side on generated maps: `python -m benchmarks.air [sectors] [landscapes] [large]`."""

import argparse
import resource
import time
from dataclasses import dataclass

import numpy as np

from benchmarks.air_cases import landscape, rated_sectors
from spana_models.air.plan import AirPlan
from spana_models.air.planning import PLANNERS, plan_air, warm_up
from spana_models.air.problem import AirProblem, Drone
from spana_models.air.sensors import CAMERAS, PHONE_RECEIVER, Sensor

FIRST_SEED = 100
"""The annealer was developed on the seeds below this."""

_TIME_COLUMNS = ("Mean leg (m)", "First plan (s)", "Time (s)", "CPU (s)")


@dataclass(frozen=True)
class Run:
    plan: AirPlan
    first_s: float
    wall_s: float
    cpu_s: float

    @property
    def times(self) -> tuple[float, ...]:
        legs = sum(len(sortie.waypoints_m) - 1 for sortie in self.plan.sorties)
        return self.plan.length_m / legs, self.first_s, self.wall_s, self.cpu_s


def timed_run(problem: AirProblem, planner: str) -> Run:
    improved_s: list[float] = []
    began_s, began_cpu_s = time.perf_counter(), time.process_time()
    plan = plan_air(problem, planner=planner, on_improved=lambda _: improved_s.append(time.perf_counter()))
    return Run(plan, improved_s[0] - began_s, time.perf_counter() - began_s, time.process_time() - began_cpu_s)


def least_distance_m(problem: AirProblem) -> float:
    """A lower bound on the mean distance to detection: the densest ground first, with no overlap or transit."""
    best_first = np.sort(problem.probability.values, axis=None)[::-1]
    swept_m2 = (np.arange(len(best_first)) + 0.5) * problem.probability.grid.cell_area_m2
    return float((swept_m2 - np.pi * PHONE_RECEIVER.radius_m**2).clip(min=0) @ best_first / PHONE_RECEIVER.swath_m)


def distance_m(plan: AirPlan) -> float:
    """The mean distance to detection, with twice the route's length for whoever is missed."""
    return plan.pos * plan.mean_distance_to_detection_m + (1 - plan.pos) * 2 * plan.length_m


def _heading(*columns: str) -> None:
    print(f"\n| {' | '.join((*columns, *_TIME_COLUMNS))} |\n{'|---' * (len(columns) + len(_TIME_COLUMNS))}|")


def _row(runs: list[Run], *cells: object) -> None:
    leg_m, *seconds = np.mean([run.times for run in runs], axis=0)
    print(f"| {' | '.join(map(str, cells))} | {leg_m:.0f} | {' | '.join(f'{s:.2f}' for s in seconds)} |", flush=True)


def sectors(seeds: range) -> None:
    """One receiver with no limit over ten rated sectors."""
    cases = map(rated_sectors, seeds)
    problems = [AirProblem(rated, (Drone(launch_m),), return_to_launch=False) for rated, launch_m in cases]
    bounds_m = [least_distance_m(problem) for problem in problems]
    _heading("Planner", "Distance to detection (km)", "Over the bound", "Worst")
    for planner in PLANNERS:
        runs = [timed_run(problem, planner) for problem in problems]
        distances_m = np.array([distance_m(run.plan) for run in runs])
        over = distances_m / bounds_m
        _row(runs, planner, f"{distances_m.mean() / 1000:.1f}", f"{over.mean():.3f}", f"{over.max():.3f}")


def landscapes(seeds: range) -> None:
    """Cameras with a 66 m swath and 20 km each, too little to cover the map."""
    drone = Drone((0, 0), Sensor(33), range_m=20_000)
    _heading("Drones", "Planner", "Share of the bound", "Worst")
    for count in (1, 5):
        problems = [AirProblem(landscape(seed), (drone,) * count, return_to_launch=False) for seed in seeds]
        for planner in PLANNERS:
            runs = [timed_run(problem, planner) for problem in problems]
            shares = [run.plan.pos / run.plan.curve.bound[-1] for run in runs]
            _row(runs, count, planner, f"{np.mean(shares):.3f}", f"{min(shares):.3f}")


def large(seeds: range) -> None:
    """150 km² for ten drones of 35 minutes: receivers until all is covered, and cameras for three sorties each."""
    rated, launch_m = rated_sectors(seeds[0], 150e6)
    _heading("Sensor", "Planner", "Sorties", "POS", "Bound", "Mean time to find (min)")
    for name, sensor, sorties in (("phone", PHONE_RECEIVER, None), ("wide", CAMERAS["wide"], 3)):
        drones = (Drone(launch_m, sensor, speed_m_s=15, endurance_s=35 * 60),) * 10
        for planner in ("anneal", "lawn-mower"):
            run = timed_run(AirProblem(rated, drones, sorties=sorties), planner)
            found = f"{run.plan.pos:.1%}", f"{run.plan.curve.bound[-1]:.1%}"
            _row([run], name, planner, len(run.plan.sorties), *found, round(run.plan.mean_time_to_detection_s / 60))
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB")


def main() -> None:
    tables = {table.__name__: table for table in (sectors, landscapes, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(tables))
    parser.add_argument("--cases", type=int, default=4)
    options = parser.parse_args()
    if set(options.tables) - set(tables):
        parser.error(f"choose from {', '.join(tables)}")
    warm_up()
    for name in options.tables:
        tables[name](range(FIRST_SEED, FIRST_SEED + options.cases))


if __name__ == "__main__":
    main()
