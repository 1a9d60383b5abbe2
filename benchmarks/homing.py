"""Tables 4.2, 4.4 and 4.5 of the RSS thesis, and the filters' speed: `python -m benchmarks.homing`."""

import argparse
import importlib.util
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from spana_models.arrays import Floats
from spana_models.homing.channel import NOISE_DB, PATH_LOSS_EXPONENT, POWER_AT_1M_DBM, ranges_m
from spana_models.homing.filters import Belief, ParticleFilter, PointMassFilter
from spana_models.homing.mdp import AREA, Search, centre_m
from spana_models.homing.policies import POLICIES, likeliest_cell
from spana_models.homing.ranging import gauss_newton, trilateration
from spana_models.homing.resampling import RESAMPLERS

EVERY_STEPS = 10
Published = Mapping[int, float]

TABLE_4_2: dict[str, Published] = {
    "point mass": {50: 45.0, 100: 11.7, 200: 5.5, 400: 5.0, 800: 4.9, 900: 4.8},
    "particle": {50: 30.1, 100: 12.5, 200: 9.7, 400: 8.1, 800: 7.2, 900: 6.9},
}
TABLE_4_4: dict[str, Published] = {
    "dqn": {100: 10.3, 300: 4.2, 500: 3.7, 700: 3.6, 900: 3.5},
    "greedy": {100: 12.1, 300: 4.8, 500: 4.1, 700: 4.0, 900: 4.0},
    "lawn-mower": {100: 57.4, 300: 22.4, 500: 12.96, 700: 9.6, 900: 7.9},
    "random": {100: 53.9, 300: 25.4, 500: 15.0, 700: 9.6, 900: 7.4},
}
TABLE_4_5: dict[str, Published] = {
    "point mass": {50: 80.0, 100: 15.3, 200: 1.9, 400: 1.9, 800: 2.2, 900: 2.2},
    "Gauss-Newton": {100: 49.7, 200: 21.3, 400: 11.9, 800: 8.5, 900: 8.1},
    "trilateration": {100: 13.0, 200: 7.0, 400: 7.0, 800: 7.0, 900: 7.0},
}


@dataclass(frozen=True)
class Study:
    """Run `n` has the same start, person and noise whichever policy and filter fly it."""

    runs: int
    seed: int


@cache
def errors_m(study: Study, policy: str, resampler: str | None = None) -> dict[str, Floats]:
    """For each way of estimating, the error in every run at every tenth step, shape (runs, steps / 10)."""
    runs = [_fly(study, run, policy, resampler) for run in range(study.runs)]
    return {name: np.array([run[name] for run in runs]) for name in runs[0]}


def _fly(study: Study, run: int, policy_name: str, resampler: str | None) -> dict[str, Floats]:
    world, particles, choices = np.random.default_rng([study.seed, run]).spawn(3)
    belief = (
        ParticleFilter(AREA, rng=particles, resampler=RESAMPLERS[resampler]) if resampler else PointMassFilter(AREA)
    )
    search, policy = Search.at_random(belief, world), POLICIES[policy_name](choices)
    rss_dbm, track_m, means_m, cells_m = [], [], [], []
    for step in range(1, AREA.size + 1):
        rss_dbm.append(search.step(policy(belief, search.cell)))
        track_m.append(centre_m(AREA, search.cell))
        if step % EVERY_STEPS == 0:
            means_m.append(belief.mean_m())
            cells_m.append(centre_m(AREA, likeliest_cell(belief)))
    estimates_m = {"mean": np.array(means_m), "cell": np.array(cells_m)}
    if policy_name == "greedy":
        for name, estimator in {"Gauss-Newton": gauss_newton, "trilateration": trilateration}.items():
            every_step_m = estimator(AREA, np.array(track_m), ranges_m(np.array(rss_dbm)))
            estimates_m[name] = every_step_m[EVERY_STEPS - 1 :: EVERY_STEPS]
    return {name: np.linalg.norm(xy_m - search.person_m, axis=1) for name, xy_m in estimates_m.items()}


def mean_and_margin_m(errors: Floats) -> tuple[Floats, Floats]:
    """The mean over the runs that have an estimate, and half the width of its 95% confidence interval."""
    known = np.ma.masked_invalid(errors)
    return known.mean(axis=0).filled(np.nan), (1.96 * known.std(axis=0) / known.count(axis=0) ** 0.5).filled(np.nan)


def print_table(
    title: str, rows: Mapping[str, Floats], published: Mapping[str, Published], steps: Sequence[int]
) -> None:
    print(f"\n### {title}\n\n| Steps | {' | '.join(map(str, steps))} |\n|{'---|' * (len(steps) + 1)}")
    for name, errors in rows.items():
        cells = []
        for column in (step // EVERY_STEPS - 1 for step in steps):
            mean_m, margin_m = (values[column] for values in mean_and_margin_m(errors))
            digits, known = (2 if mean_m < 3 else 1), np.isfinite(errors[:, column])
            share = "" if known.all() else f" ({known.sum()} runs)"
            cells.append(f"{mean_m:.{digits}f} ± {margin_m:.{digits}f}{share}")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
        if name in published:
            print(f"| *{name}, thesis* | {' | '.join(str(published[name].get(step, '')) for step in steps)} |")


def plot(path: Path, title: str, rows: Mapping[str, Floats], published: Mapping[str, Published]) -> None:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, errors in rows.items():
        mean_m, margin_m = mean_and_margin_m(errors)
        steps = EVERY_STEPS * np.arange(1, len(mean_m) + 1)
        colour = axes.plot(steps, mean_m, label=name)[0].get_color()
        axes.fill_between(steps, mean_m - margin_m, mean_m + margin_m, color=colour, alpha=0.2, linewidth=0)
        if name in published:
            axes.plot(list(published[name]), list(published[name].values()), "o", color=colour, mfc="white")
    axes.plot([], [], "o", color="black", mfc="white", label="as published")
    axes.set(title=title, xlabel="Steps", ylabel="Mean error (m), with 95% interval", yscale="log", xlim=(0, 910))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3, which="both")
    axes.legend(ncols=2)
    figure.savefig(path, dpi=100)


def accuracy(runs: int, seed: int, images: Path) -> None:
    study = Study(runs, seed)
    filters = {"point mass": errors_m(study, "dqn")["mean"], "particle": errors_m(study, "dqn", "stratified")["mean"]}
    policies = {name: errors_m(study, name)["mean"] for name in POLICIES}
    greedy = errors_m(study, "greedy")
    estimators = {"point mass": greedy["mean"]} | {name: greedy[name] for name in ("Gauss-Newton", "trilateration")}
    for name, title, rows, published in (
        ("filters", "Table 4.2: filters, steered by the DQN", filters, TABLE_4_2),
        ("policies", "Table 4.4: policies, with the point mass filter", policies, TABLE_4_4),
        ("estimators", "Table 4.5: estimators, on the greedy policy's path", estimators, TABLE_4_5),
    ):
        print_table(title, rows, published, sorted({50, *next(iter(published.values()))}))
        plot(images / f"homing-{name}.png", title, rows, published)

    steered = ("information", "dqn", "greedy")
    by_cell = {name: errors_m(study, name)["cell"] for name in steered}
    print_table("Error to the centre of the likeliest cell", by_cell, TABLE_4_4, (50, 100, 300, 900))


def _stone_soup_update(belief: Belief, at_m: tuple[float, float], rss_dbm: float) -> Callable[[], Any]:
    """Stone Soup's update of the same points by the same reading, without resampling."""
    from stonesoup.models.measurement.nonlinear import NonLinearGaussianMeasurement
    from stonesoup.types import array, detection, hypothesis, prediction
    from stonesoup.updater.particle import ParticleUpdater

    class Strength(NonLinearGaussianMeasurement):  # type: ignore[misc]
        ndim_meas = 1

        def function(self, state: Any, noise: bool = False, **options: Any) -> Any:
            x_m, y_m = np.asarray(state.state_vector)
            squares_m2 = (x_m - at_m[0]) ** 2 + (y_m - at_m[1]) ** 2
            return (POWER_AT_1M_DBM - 5 * PATH_LOSS_EXPONENT * np.log10(squares_m2))[None].view(array.StateVectors)

    model = Strength(ndim_state=2, mapping=(0, 1), noise_covar=np.array([[NOISE_DB**2]]))
    points = array.StateVectors(np.array([belief.x_m, belief.y_m], np.float64))
    prior = prediction.ParticleStatePrediction(points, log_weight=np.log(belief.weights.astype(np.float64)))
    updater, pair = ParticleUpdater(model), hypothesis.SingleHypothesis(prior, detection.Detection([[rss_dbm]]))
    return lambda: updater.update(pair)


def speed(repeats: int = 200) -> None:
    """Time the first update of fresh filters, when no point is dead, taking turns so that all meet the same load."""
    if not importlib.util.find_spec("stonesoup"):
        print("\nThe speed comparison needs Stone Soup: pip install stonesoup")
        return
    at_m, rss_dbm, rng = (105.0, 205.0), -85.0, np.random.default_rng(0)
    seconds: dict[str, list[float]] = {"Stone Soup, particle": [], "point mass": [], "particle": []}
    for _ in range(repeats):
        masses, particles = PointMassFilter(AREA), ParticleFilter(AREA, rng=rng)
        update = _stone_soup_update(particles, at_m, rss_dbm)
        start_s = time.process_time()
        theirs = update()
        seconds["Stone Soup, particle"].append(time.process_time() - start_s)
        for name, belief in {"point mass": masses, "particle": particles}.items():
            start_s = time.process_time()
            belief.update(*at_m, rss_dbm)
            seconds[name].append(time.process_time() - start_s)
    print("\n### One update of 90,000 points\n\n| Filter | Median CPU time | Times faster |\n|---|---|---|")
    for name, times_s in seconds.items():
        ratio = np.median(seconds["Stone Soup, particle"]) / np.median(times_s)
        print(f"| {name} | {1000 * np.median(times_s):.3f} ms | {ratio:.0f} |")
    gap_m = np.linalg.norm(np.ravel(theirs.mean) - particles.mean_m())
    print(f"\nThe two particle filters' means are {1000 * gap_m:.2f} mm apart.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, help="0 measures speed alone")
    parser.add_argument("--seed", type=int, default=2022)
    parser.add_argument("--images", type=Path, default=Path("docs/images"))
    arguments = parser.parse_args()
    if arguments.runs:
        accuracy(arguments.runs, arguments.seed, arguments.images)
    speed()


if __name__ == "__main__":
    main()
