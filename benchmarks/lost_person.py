"""The walkers on real maps, none of which they were fitted on: `python -m benchmarks.lost_person FOLDER`.

FOLDER holds `osm/` and `dem/` with the extracts and elevation files named below.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spana.formats.osm import read_landscape
from spana.formats.rasters import read_elevation
from spana.geo.frame import Frame
from spana_models.arrays import Floats
from spana_models.grid import Grid, Raster
from spana_models.landscape import Landscape
from spana_models.lost_person import RING_SHARES, Simulation, default_table, rings, simulate, warm_up, where_found
from spana_models.lost_person.behaviours import BEHAVIOURS, PLACES
from spana_models.lost_person.found import RING_FLOOR
from spana_models.lost_person.prediction import SURVEY_BOUNDS_M
from spana_models.lost_person.simulation import first_draws, local_person
from spana_models.lost_person.survey import survey

ORIGIN = np.zeros(2)


class Site(NamedTuple):
    lat: float
    lon: float
    elevation: str = ""


SITES = {
    "kotka_small": Site(60.53257, 26.95084),
    "monaco": Site(43.73256, 7.41681, "N43E007.hgt"),
    "rural_liechtenstein": Site(47.21199, 9.52318),
    "rural_andorra": Site(42.50925, 1.53536, "N42E001.hgt"),
    "oslo_east": Site(59.91508, 10.74988),
    "pikesville_suburb": Site(39.37775, -76.67980),
}


def load(folder: Path, name: str) -> tuple[Landscape, Raster | None]:
    lat, lon, heights = SITES[name]
    frame = Frame(lat, lon)
    elevation = read_elevation([folder / "dem" / heights], frame, SURVEY_BOUNDS_M) if heights else None
    return read_landscape(folder / "osm" / f"{name}.osm.pbf", frame), elevation


def distinct_rows() -> Iterator[tuple[str, str]]:
    """Every category and terrain, but for those that repeat another's figures and behaviour."""
    table, seen = default_table(), set()
    for category in table.categories:
        for terrain in table.terrains:
            figures = category, terrain == "urban", rings(category, terrain).quantiles_m
            if figures not in seen:
                seen.add(figures)
                yield category, terrain


def ring_errors(simulation: Simulation) -> Floats:
    """Percentage points by which each of the five bands between the rings is off."""
    within = (np.hypot(*simulation.end_m.T)[:, None] < simulation.rings.quantiles_m).mean(axis=0)
    return np.asarray(100 * np.abs(np.diff(within - RING_SHARES, prepend=0, append=0)))


def calibration(folder: Path, names: list[str]) -> None:
    print("| Map | Rows | Mean error | Worst error | Worst row |")
    rows = list(distinct_rows())
    for name in names:
        landscape, elevation = load(folder, name)
        ground, errors = survey(landscape, ORIGIN, elevation), []
        for seed, row in enumerate(rows, 1000):
            person = local_person(ground, ORIGIN, *row, default_table())
            errors.append(
                ring_errors(Simulation.run(ground, rings(*row), person, first_draws(2000, seed), np.zeros(0)))
            )
        worst = rows[int(np.argmax(np.max(errors, axis=1)))]
        print(
            f"| {name} | {len(rows)} | {np.mean(errors):.1f} | {np.max(errors):.1f} | {', '.join(worst)} |", flush=True
        )


def places(folder: Path, names: list[str]) -> None:
    print(f"| Who | Map | {' | '.join(PLACES)} | Hours mobile |")
    maps = {name: load(folder, name) for name in names}
    rows = ("dementia", "urban"), ("dementia", "temperate-flat"), ("despondent", "temperate-flat")
    for category, terrain in (*rows, ("hiker", "temperate-mountain")):
        published = BEHAVIOURS[category].places_in(terrain)
        print(f"| {category}, {terrain} | published | {' | '.join(f'{share:g}' for share in published)} | |")
        for name, (landscape, elevation) in maps.items():
            result = simulate(landscape, ORIGIN, category, terrain, hours=0, count=5000, seed=1, elevation=elevation)
            shares = " | ".join(f"{100 * share:.0f}" for share in result.place_shares().values())
            hours = " / ".join(f"{each:.2g}" for each in np.quantile(result.stop_s / 3600, RING_SHARES))
            print(f"| | {name} | {shares} | {hours} |", flush=True)


def smoothing(folder: Path) -> None:
    """Scores each map by the log probability that it gives to fresh walkers, against the rings alone."""
    print("| Map | Histogram | Smoothed |")
    grid = Grid.covering((-4000, -4000, 4000, 4000), 20)
    for name in ("kotka_small", "monaco", "rural_liechtenstein", "pikesville_suburb"):
        landscape, _ = load(folder, name)
        given, fresh = (simulate(landscape, ORIGIN, "dementia", "urban", hours=0, seed=seed) for seed in (1, 2))
        prior, ends_m = given.rings.probability(grid, ORIGIN), fresh.end_m[grid.index(fresh.end_m) >= 0]
        counted = grid.histogram(given.end_m, np.full(len(given.end_m), (1 - RING_FLOOR) / len(given.end_m)))
        maps = Raster(grid, counted + RING_FLOOR * prior.values), where_found(given, grid)
        gains = (np.exp(np.log(each.at(ends_m) / prior.at(ends_m)).mean()) for each in maps)
        print(f"| {name} | {' | '.join(f'{gain:.2f}' for gain in gains)} |", flush=True)


def speed(folder: Path) -> None:
    """From a landscape in memory to three hours of tracks and every walker's end."""
    print("| Map | Who | Elevation | 1,000 walkers | 100,000 walkers | Their CPU time |")
    warm_up()
    town, hills = ("dementia", "urban"), ("hiker", "temperate-mountain")
    cases = {
        "kotka_small": town,
        "oslo_east": town,
        "monaco": town,
        "rural_liechtenstein": hills,
        "rural_andorra": hills,
    }
    for name, (category, terrain) in cases.items():
        (landscape, elevation), seconds = load(folder, name), []
        for count in (1000, 100_000):
            start, start_cpu = time.perf_counter(), time.process_time()
            simulate(landscape, ORIGIN, category, terrain, hours=3, count=count, elevation=elevation)
            seconds.append(f"{time.perf_counter() - start:.1f} s")
        seconds.append(f"{time.process_time() - start_cpu:.1f} s")
        print(
            f"| {name} | {category}, {terrain} | {'yes' if elevation else 'no'} | {' | '.join(seconds)} |", flush=True
        )


def main() -> None:
    parts: dict[str, Callable[[], None]] = {
        "speed": lambda: speed(options.folder),
        "rings": lambda: calibration(options.folder, options.maps),
        "places": lambda: places(options.folder, options.maps),
        "smoothing": lambda: smoothing(options.folder),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--maps", nargs="+", choices=SITES, default=list(SITES), help="for rings and places")
    options = parser.parse_args()
    for name in [options.only] if options.only else parts:
        parts[name]()


if __name__ == "__main__":
    main()
