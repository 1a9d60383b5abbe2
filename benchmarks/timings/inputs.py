"""The files of one search, at its usual size or ten times that."""

import json
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from spana.formats.osm import write_osm
from spana.geo.frame import Frame
from spana_models.landscape import generate_town
from spana_models.radio.channel import Channel
from tests.support.walks import fixes, gpx

FRAME = Frame(58.36, 15.63)
START = f"{FRAME.lat},{FRAME.lon}"
SEED = 77

Steps = Iterator[tuple[str, Callable[[], object]]]
"""Each feature with the work to time. What a generator does between two of them is not timed."""


@dataclass(frozen=True)
class Inputs:
    folder: Path
    scale: int

    @property
    def drones(self) -> int:
        return self.scale

    @property
    def teams(self) -> int:
        return min(3 * self.scale, 10)

    @property
    def sectors(self) -> int:
        return 15 * self.scale

    @property
    def proposal_radius_m(self) -> float:
        return 2200 * math.sqrt(self.scale)

    def file(self, name: str) -> Path:
        return self.folder / name


def _sectors_and_ratings(inputs: Inputs, rng: np.random.Generator) -> None:
    count = inputs.sectors
    half_m = 500 * math.sqrt(count)
    area = shapely.box(-half_m, -half_m, half_m, half_m)
    cells = shapely.voronoi_polygons(shapely.multipoints(rng.uniform(-half_m, half_m, (count, 2))), extend_to=area)
    features = [
        {
            "type": "Feature",
            "properties": {"name": f"S{number}", "poa": poa},
            "geometry": shapely.geometry.mapping(FRAME.shape_to_degrees(shapely.segmentize(cell & area, 100))),
        }
        for number, (cell, poa) in enumerate(zip(cells.geoms, rng.dirichlet(np.ones(count)).tolist(), strict=True))
    ]
    inputs.file("sectors.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    names = [*(f"S{number}" for number in range(count)), "ROW"]
    rows = [",".join([name, *map(str, rng.integers(1, 10, 5))]) for name in names]
    inputs.file("ratings.csv").write_text("\n".join(["sector,One,Two,Three,Four,Five", *rows]))


def _signal_log(inputs: Inputs) -> None:
    seconds = np.arange(1200.0 * inputs.scale)
    xy_m = (150 * np.sin(seconds / 47))[:, None] * np.c_[np.cos(seconds / 31), np.sin(seconds / 31)]
    rss_dbm = Channel.random(SEED, packets_per_s=1).listen(np.array([40.0, -25.0]), xy_m, 40.0)
    rows = [
        f"{at_s:.0f},{lat:.7f},{lon:.7f},40,{'' if np.isnan(level) else round(level)}"
        for at_s, (lon, lat), level in zip(
            seconds + time.time() - len(seconds), FRAME.to_degrees(xy_m), rss_dbm, strict=True
        )
    ]
    inputs.file("signals.csv").write_text("\n".join(["time,lat,lon,height_m,rss_dbm", *rows]))


def write_inputs(folder: Path, scale: int) -> Inputs:
    folder.mkdir()
    inputs, rng = Inputs(folder, scale), np.random.default_rng(SEED)
    _sectors_and_ratings(inputs, rng)
    _signal_log(inputs)
    write_osm(generate_town(SEED, size_m=2500 * math.sqrt(scale)), FRAME, inputs.file("town.osm.pbf"))
    lanes_m = [(500 * (turn // 2 % 2), 10 * ((turn + 1) // 2)) for turn in range(1, 20 * scale)]
    inputs.file("track.gpx").write_text(gpx(fixes(FRAME, (1, lanes_m))))
    return inputs
