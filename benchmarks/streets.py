"""Compares the street planners: `python -m benchmarks.streets generated | thesis | towns | walking | command`."""

import csv
import resource
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import numpy as np
import typer

from spana.formats.osm import read_landscape
from spana.geo.frame import Frame
from spana_models.arrays import Floats
from spana_models.landscape import Landscape, street_network
from spana_models.landscape.model import Ways
from spana_models.lost_person import simulate
from spana_models.streets.field import Field, Walk, prepare_field
from spana_models.streets.gnn_dqn import WEIGHTS, best_of_rollouts, follow_policy, network_policy
from spana_models.streets.optimiser import optimise
from spana_models.streets.patrol import best_rate_greedy, next_street_greedy
from spana_models.streets.planners import describe_plan
from spana_models.streets.problem import SEARCH_SPEED_M_S, People, Searcher, StreetProblem
from spana_models.streets.training.episodes import validation_searches
from spana_models.streets.views import FEATURES, View
from spana_models.walkers import Walkers

app = typer.Typer(help=__doc__, add_completion=False)
Data = Annotated[Path, typer.Option(envvar="SPANA_TEST_DATA", help="Holds osm/towns.csv (file,lat,lon) and its maps.")]

SIDE, BLOCK_M, STEPS = 10, 100.0, 30
PEOPLE = 20_000


def one_feature(view: View) -> Floats:
    """No network: the street with the best discounted path beyond it, or else the one towards distant probability."""
    choices = view.features[view.choices]
    return np.asarray(choices[:, FEATURES.index("best path 400 m")] + 1e-3 * choices[:, FEATURES.index("towards 2 km")])


def one_pass_planners(field: Field) -> dict[str, list[Walk]]:
    return {
        "next-street greedy": next_street_greedy(field).paths,
        "best-rate greedy": best_rate_greedy(field).paths,
        "one feature, no network": follow_policy(field, one_feature).paths,
        "gnn-dqn, one pass": follow_policy(field, network_policy()).paths,
    }


def show(title: str, rows: Sequence[Mapping[str, tuple[float, ...]]]) -> None:
    """Print each figure's mean over the cases, with its standard error."""
    print(title)
    for name in rows[0]:
        figures = np.array([row[name] for row in rows]).T
        print(f"  {name:40}", *(f"{each.mean():8.3f} ± {each.std() / np.sqrt(len(each) - 1):.3f}" for each in figures))


@app.command()
def generated(searches: int = 160, weights: Path = WEIGHTS) -> None:
    """One pass in generated towns that served neither to train the network nor to choose it."""
    policies = {"one feature": one_feature, "gnn-dqn": network_policy(weights)}
    fields = validation_searches(searches, first_town=2_000_000)
    baseline = np.array([best_rate_greedy(field).found for field in fields])
    print("Found over best-rate greedy: the geometric mean with its standard error, and the share of searches ahead")
    for name, policy in policies.items():
        logs = np.log([follow_policy(field, policy).found for field in fields] / baseline)
        print(
            f"  {name:20} {np.exp(logs.mean()):.3f} ± {logs.std() / np.sqrt(searches - 1):.3f} {np.mean(logs > 0):.0%}"
        )


def grid_search(designed: bool, rng: np.random.Generator) -> Field:
    """A grid with people mid-block. Designed: a small lure beside the start and a larger prize past empty streets."""
    index = np.arange(SIDE**2).reshape(SIDE, SIDE)
    xy_m = BLOCK_M * np.column_stack(np.divmod(index.ravel(), SIDE)).astype(float)
    nodes, tags = np.concatenate([index, index.T]).ravel(), {"highway": "residential"}
    ways = Ways(xy_m, nodes, SIDE * np.arange(2 * SIDE + 1), np.arange(2 * SIDE), [tags] * (2 * SIDE))
    network = street_network(Landscape(ways, []), "foot")
    middles_m, start_m = network.junction_xy_m[network.ends].mean(axis=1), xy_m[rng.integers(len(xy_m))]
    weights = rng.random(len(middles_m))
    if designed:
        prize_m = rng.choice(xy_m[np.abs(xy_m - start_m).sum(axis=1) >= 7 * BLOCK_M])
        lure, prize = (np.hypot(*(middles_m - centre_m).T) / BLOCK_M for centre_m in (start_m, prize_m))
        weights *= 0.2 + 3 * (lure < 1.2) + 6 * (prize < 2)
    searcher = Searcher((start_m[0], start_m[1]), 1.0, STEPS * BLOCK_M, 10.0)
    return prepare_field(StreetProblem(network, People(middles_m, weights / weights.sum()), (searcher,)))


@app.command()
def thesis(graphs: int = 50) -> None:
    """Kim's comparison: designed and random graphs, 30 steps."""
    for kind in ("designed", "random"):
        rows = []
        for seed in range(graphs):
            field, row = grid_search(kind == "designed", np.random.default_rng(seed)), {}
            for name, paths in one_pass_planners(field).items():
                nodes = np.unique(field.graph.steps.head[paths[0]])
                row[name] = (100 * describe_plan(field, paths).pos, float(field.graph.at_junction[nodes].sum()))
            rows.append(row)
        show(f"{graphs} {kind} graphs: distinct people found (%), distinct junctions visited", rows)


def real_towns(data: Path) -> Iterator[Landscape]:
    with (data / "osm" / "towns.csv").open() as table:
        for town in csv.DictReader(table):
            yield read_landscape(data / "osm" / town["file"], Frame(float(town["lat"]), float(town["lon"])), 3000)


def simulated_halves(town: Landscape, time_s: Floats) -> tuple[Walkers, Walkers]:
    """People with dementia who leave the origin: some to plan for, and as many to score on."""
    xy_m = simulate(town, (0, 0), "dementia", "urban", hours=0.1, count=2 * PEOPLE).replay(time_s).xy_m
    return Walkers(time_s, xy_m[:, :PEOPLE]), Walkers(time_s, xy_m[:, PEOPLE:])


@app.command()
def towns(data: Data, effort: float = 0.25) -> None:
    """Every planner in real towns, for a person at rest, and whether the network's routes help the optimiser."""
    rows = []
    for town in real_towns(data):
        given, unseen = (People.at_rest(half.at(7200)) for half in simulated_halves(town, np.array([0.0, 7200])))
        field = prepare_field(StreetProblem(street_network(town, "foot"), given, (Searcher((0, 0), 1, 8000, 25),)))
        routes = one_pass_planners(field)
        routes["gnn-dqn"] = best_of_rollouts(field, network_policy(), effort, 0).paths
        routes["optimiser"] = optimise(field, effort, 0)
        routes["optimiser from the network's route"] = optimise(
            field, effort, 0, first=follow_policy(field, network_policy())
        )
        plans = {name: describe_plan(field, paths, unseen) for name, paths in routes.items()}
        baseline = plans["best-rate greedy"]
        rows.append(
            {
                name: (
                    *(plan.curve_pos / baseline.curve_pos.clip(1e-9))[[25, 50, 100]],
                    describe_plan(field, routes[name]).pos / plan.pos,
                )
                for name, plan in plans.items()
            }
        )
    show("Unseen people found after 2, 4 and 8 km over best-rate greedy's; stated POS over unseen", rows)


@app.command()
def walking(data: Data, effort: float = 0.05, missing_min: float = 10, towns: int = 5) -> None:
    """Three teams on foot for an hour: plans that follow the walkers against plans that take them to be at rest."""
    begin_s, rows = 60 * missing_min, []
    teams = (Searcher((0, 0), SEARCH_SPEED_M_S["foot"], 3600, 25),) * 3
    for town in islice(real_towns(data), towns):
        given, unseen = simulated_halves(town, begin_s + np.arange(0, 3601.0, 30))
        beliefs = {
            "at rest where they are at the start": People.at_rest(given.at(begin_s)),
            "at rest where they are half-way": People.at_rest(given.at(begin_s + 1800)),
            "walking": People.walking(given),
        }
        network, found = street_network(town, "foot"), {}
        for name, people in beliefs.items():
            field = prepare_field(StreetProblem(network, people, teams, begin_s))
            found[name] = describe_plan(field, optimise(field, effort, 0), People.walking(unseen)).pos
        print(*(f"{pos:.3f}" for pos in found.values()), flush=True)
        rows.append({name: (100 * pos, found["walking"] / pos) for name, pos in found.items()})
    show("Unseen walkers found (%), and the walking plan's multiple of that", rows)


@app.command()
def command(data: Data) -> None:
    """From the largest extract to three routes for a person who may be walking, in a new process."""
    search = "--start", "41.14568,-8.60729", "--category", "dementia", "--vehicles", "3"
    with TemporaryDirectory() as scratch:
        began_s, out = time.perf_counter(), Path(scratch) / "routes.geojson"
        subprocess.run(["spana", "plan", "streets", data / "osm/porto_large.osm.pbf", *search, "-o", out], check=True)
        wall_s, used = time.perf_counter() - began_s, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{wall_s:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss / 1e6:.2f} GB at the peak")


if __name__ == "__main__":
    app()
