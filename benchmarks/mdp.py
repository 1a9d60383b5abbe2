"""Repeats table 4.1 of Anhammer and Lundeberg (2022) on generated areas: `python -m benchmarks.mdp`."""

import time

import numpy as np
from scipy import ndimage

from spana_models.air.mdp import mdp_route, root_square
from spana_models.air.paths import distances_m
from spana_models.air.scoring import Track, score_tracks
from spana_models.air.sensors import PHONE_RECEIVER
from spana_models.arrays import Floats
from spana_models.grid import Grid, Raster

THESIS_AREA_M2 = 15.47e6
AREAS = 5
PUBLISHED_KM = {
    "Upper left": (32.27, 44.42),
    "Upper centre": (31.77, 39.64),
    "Upper right": (32.81, 38.21),
    "Middle left": (32.17, 52.42),
    "Middle centre": (31.60, 31.73),
    "Middle right": (32.30, 32.91),
    "Lower left": (32.52, 53.21),
    "Lower centre": (32.30, 38.06),
    "Lower right": (33.29, 35.69),
}
"""Distance to detection with and without the ratings, by start cell."""


def rated_area(seed: int, area_m2: float = THESIS_AREA_M2) -> Raster:
    """Ten sectors of equal area within a ragged outline, rated 1 to 9, highest east of the centre as in the thesis."""
    rng, side_m = np.random.default_rng(seed), np.sqrt(area_m2)
    grid = Grid.covering((-side_m, -side_m, side_m, side_m), 25.0)
    xy = grid.centres_m() / side_m
    ragged = ndimage.zoom(rng.normal(0, 0.04, (9, 9)), grid.rows / 9).ravel()
    inside = np.argsort(np.hypot(*xy.T) + ragged)[: round(area_m2 / grid.cell_area_m2)]
    west_to_east = inside[np.argsort(xy[inside, 0] + ragged[inside])]
    values = np.zeros(grid.size)
    for strip, count in zip(
        np.split(west_to_east, [len(inside) * 3 // 10, len(inside) * 7 // 10]), (3, 4, 3), strict=True
    ):
        for sector in np.array_split(strip[np.argsort(xy[strip, 1] + ragged[strip])], count):
            away = np.linalg.norm(xy[sector].mean(axis=0) - (0.3, 0))
            values[sector] = np.clip(round(10 - 12 * away + rng.normal()), 1, 9) / len(sector)
    return Raster(grid, values.reshape(grid.shape) / values.sum())


def outer_centres_m(probability: Raster) -> Floats:
    """The centres of the outermost cells, in reading order."""
    root = root_square(probability)
    outer = Grid(root.west_m, root.south_m, root.cell_m * root.rows / 3, 3, 3)
    return outer.centres_m().reshape(3, 3, 2)[::-1].reshape(9, 2)


def distance_to_detection_km(truth: Raster, route_m: Floats) -> float:
    score = score_tracks(truth, [Track(route_m, distances_m(route_m), PHONE_RECEIVER)])
    if score.pos < 0.9999:
        raise RuntimeError(f"The route finds only {score.pos:.2%}.")
    return float(score.found @ score.flown_m / 1000)


def start_cell_table(rated: Raster) -> list[list[float]]:
    unrated = Raster(rated.grid, (rated.values > 0).astype(np.float64))
    return [
        [distance_to_detection_km(rated, mdp_route(belief, start_m)) for belief in (rated, unrated)]
        for start_m in outer_centres_m(rated)
    ]


def main() -> None:
    measured_km = np.array([start_cell_table(rated_area(seed)) for seed in range(AREAS)])
    table_km = np.hstack([measured_km.mean(axis=0), list(PUBLISHED_KM.values())])
    print("| Start cell | With ratings | Without | Thesis, with | Thesis, without |\n|---|---|---|---|---|")
    for name, row in zip([*PUBLISHED_KM, "Mean"], [*table_km, table_km.mean(axis=0)], strict=True):
        print(f"| {name} | {' | '.join(f'{km:.1f}' for km in row)} |")
    wins = measured_km[..., 0] < measured_km[..., 1]
    print(f"\nThe ratings shorten the search in {wins.sum()} of {wins.size} runs.\n")

    print("| Area | Solve time (CPU) | Route | Waypoints |\n|---|---|---|---|")
    for area_m2 in (THESIS_AREA_M2, 150e6):
        probability = rated_area(0, area_m2)
        began_s = time.process_time()
        route_m = mdp_route(probability, (0, 0))
        solve_s = time.process_time() - began_s
        print(
            f"| {area_m2 / 1e6:g} km² | {solve_s:.2f} s | {distances_m(route_m)[-1] / 1000:.0f} km | {len(route_m)} |"
        )


if __name__ == "__main__":
    main()
