"""The map, as the table of odds and the heatmap that people see."""

import base64
import io

import numpy as np
from PIL import Image

from spana.geo.drawing import map_degrees, map_geometry, map_place
from spana.geo.frame import Frame
from spana.log.entries import Consensus, Sector
from spana.situation.memo import Memo
from spana.situation.prior import START_M, Prior
from spana.situation.replay import Replayed
from spana.situation.schemas import Contour, Hazard, Heatmap, Odds, Prediction, Ring, SectorOdds
from spana_models.grid import Raster
from spana_models.lost_person import RING_SHARES, contours, hazards_near
from spana_models.lost_person.found import CONTOUR_SHARES

HEATMAP_LEVELS = 32
HEATMAP_RANGE = 300.0
"""The ratio of the brightest level's density to the faintest's."""
BRIGHTEST_SHARE = 0.05
"""The densest cells that hold this much all get the top level, so that one sharp peak does not dim the rest."""


def odds_at(replayed: Replayed, time_s: float, memo: Memo) -> Odds:
    state, probability = replayed.state, replayed.map
    sectors, hypotheses = state.all(Sector), probability.hypotheses
    # Fresh walkers leave the places as they were at the start.
    key = replayed.steps.start.hypotheses, [sector.revision for sector in sectors]
    area_of_place = memo.get("sector of place", key, lambda: hypotheses.area_of_place(state.ground_m.values()))
    odds = probability.odds(area_of_place, len(sectors), time_s)
    poa = odds.poa[:-1].round(9)
    ranks = 1 + (poa > poa[:, None]).sum(axis=1)
    rows = [
        SectorOdds(
            sector_id=sector.id,
            name=sector.body.name,
            poa=odds.poa[index],
            density_per_km2=odds.poa[index] * 1e6 / max(state.ground_m[sector.id].area, 1),
            rank=ranks[index],
            pod=odds.pod[index],
            pos=odds.pos[index],
        )
        for index, sector in enumerate(sectors)
    ]
    return Odds(
        sectors=rows,
        row=odds.poa[-1],
        off_map=probability.probabilities()[hypotheses.place_at(time_s) == hypotheses.off_map].sum(),
        cumulative_pos=probability.cumulative_pos,
        rated=bool(state.all(Consensus)),
    )


def heatmap_of(raster: Raster, frame: Frame) -> Heatmap:
    grid = raster.grid
    log_density = np.log2(np.maximum(raster.values, 1e-30) / grid.cell_area_m2 * 1e6)
    # The top of the scale moves in steps, so that the legend holds still and most of the image stays the same.
    steps = np.maximum(np.ceil(2 * log_density).astype(np.int64).ravel() + 200, 0)
    mass_above = np.cumsum(np.bincount(steps, raster.values.ravel())[::-1])
    high = (len(mass_above) - 1 - np.searchsorted(mass_above, BRIGHTEST_SHARE * mass_above[-1]) - 200) / 2
    low = high - np.log2(HEATMAP_RANGE)
    levels = np.rint(np.clip((log_density - low) / (high - low), 0, 1) * (HEATMAP_LEVELS - 1))
    png = io.BytesIO()
    Image.fromarray(np.rint(levels[::-1] * (255 / (HEATMAP_LEVELS - 1))).astype(np.uint8)).save(png, "PNG")
    west, south, east, north = grid.bounds_m
    return Heatmap(
        png=base64.b64encode(png.getvalue()).decode(),
        corners=map_degrees(frame, [(west, north), (east, north), (east, south), (west, south)]).tolist(),
        low_per_km2=2**low,
        high_per_km2=2**high,
    )


def contours_of(raster: Raster, frame: Frame) -> list[Contour]:
    shapes = zip(CONTOUR_SHARES, contours(raster, CONTOUR_SHARES), strict=True)
    return [
        Contour(share=share, geometry=map_geometry(frame, shape, 5)) for share, shape in shapes if not shape.is_empty
    ]


def basis_of(prior: Prior) -> str:
    if prior.rings is None:
        return "There is no last known point, so all ground starts equally likely."
    people = f"people in the category “{prior.category}” ({prior.terrain})"
    if prior.simulation is None:
        return f"Published distances for {people}. Map data and a time would sharpen it. {prior.rings.note}".strip()
    ground = "the incident's streets and terrain" if prior.landscape else "featureless ground, as there is no map data"
    when = "until they stop" if prior.seen_s is None else "since the time last seen"
    return f"Simulated {people} walk {ground} {when}, fitted to published distances. {prior.rings.note}".strip()


def prediction_of(prior: Prior, frame: Frame) -> Prediction:
    quantiles = zip(RING_SHARES, prior.rings.quantiles_m, strict=True) if prior.rings else ()
    hazards = hazards_near(prior.landscape, START_M) if prior.landscape else []
    return Prediction(
        basis=basis_of(prior),
        moving=prior.seen_s is not None,
        rings=[Ring(share=share, radius_m=radius_m) for share, radius_m in quantiles],
        hazards=[
            Hazard(
                kind=hazard.kind or hazard.layer,
                name=hazard.name,
                place=map_place(frame, hazard.nearest_m),
                distance_m=hazard.distance_m,
            )
            for hazard in hazards
        ],
    )
