"""Files, sector geometry and team assignment, beside the usual ways: `python -m benchmarks.formats`."""

import importlib
import io
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import shapely
from pymavlink import mavutil
from pymavlink.dialects.v10 import ardupilotmega

from spana.formats.tables import LAT_LON, TIME, read_table
from spana.formats.tracks import read_tracks
from spana_models.allocation import assign_teams
from spana_models.arrays import Floats
from spana_models.sectors import exclusive_ground, find_faults

START_S = 1_741_953_600


def cpu_s(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def import_s(module: str) -> float:
    def children_s() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = children_s()
    subprocess.run([sys.executable, "-c", f"import {module}"], check=True)
    return children_s() - start


def tables(rows: int) -> None:
    random = np.random.default_rng(0)
    times = np.datetime_as_string(np.datetime64(START_S, "s") + np.arange(rows) * np.timedelta64(100, "ms"))
    values = random.normal((58, 15, 40, -70), (0.01, 0.01, 5, 8), (rows, 4)).tolist()
    lines = (f"{t}Z,{a:.7f},{b:.7f},{c:.1f},{d:.2f}\n" for t, (a, b, c, d) in zip(times, values, strict=True))
    data = ("time,lat,lon,height_m,rss_dbm\n" + "".join(lines)).encode()
    swedish = data.replace(b",", b";").replace(b".", b",")
    totalled = data + b"Total,,,,\n"
    pandas = importlib.import_module("pandas")

    def read(content: bytes) -> object:
        table = read_table(content, "log.csv", {**TIME, **LAT_LON, "height_m": (), "rss_dbm": ()})
        return table.times(), table.lon_lat(), table.numbers("height_m"), table.numbers("rss_dbm", low=-150, high=30)

    peer_s = cpu_s(lambda: pandas.read_csv(io.BytesIO(data), parse_dates=["time"], date_format="ISO8601"))
    print(
        f"Log of {rows:,} rows: {cpu_s(lambda: read(data)):.3f} s, with decimal commas "
        f"{cpu_s(lambda: read(swedish), 1):.3f} s, with a totals row {cpu_s(lambda: read(totalled), 1):.3f} s; "
        f"pandas {peer_s:.3f} s"
    )


def tlog(positions: int) -> None:
    link = ardupilotmega.MAVLink(None, srcSystem=1)
    position = link.global_position_int_encode(0, 580_000_000, 150_000_000, 0, 40_000, 0, 0, 0, 0).pack(link)
    attitude = link.attitude_encode(0, 0.1, 0.2, 0.3, 0, 0, 0).pack(link)
    stamp = (START_S * 10**6).to_bytes(8, "big")
    data = (stamp + position + (stamp + attitude) * 19) * positions
    with TemporaryDirectory() as folder:
        path = Path(folder, "flight.tlog")
        path.write_bytes(data)
        log = mavutil.mavlink_connection(str(path))
        peer_s = cpu_s(lambda: [*iter(lambda: log.recv_match(type="GLOBAL_POSITION_INT"), None)], 1)
        log.close()
    own_s = cpu_s(lambda: read_tracks(data, "flight.tlog"))
    print(f"Telemetry log of {len(data) / 1e6:.1f} MB: {own_s:.3f} s; pymavlink {peer_s:.3f} s")


def sectors(count: int) -> None:
    side_m = 1000 * count**0.5
    seeds = shapely.multipoints(np.random.default_rng(0).uniform(0, side_m, (count, 2)))
    cells = shapely.clip_by_rect(shapely.get_parts(shapely.voronoi_polygons(seeds)), 0, 0, side_m, side_m)
    shapes = [*shapely.segmentize(shapely.buffer(cells, 20), 100)]

    def running_union() -> None:
        taken = shapely.Polygon()
        for shape in shapes:
            shape.difference(taken)
            taken = taken.union(shape)

    print(
        f"{count} overlapping sectors: own ground {cpu_s(lambda: exclusive_ground(shapes)):.3f} s, faults "
        f"{cpu_s(lambda: find_faults(shapes), 1):.3f} s; a running union {cpu_s(running_union, 1):.3f} s"
    )


def greedy_pos(poa: Floats, pod: Floats) -> float:
    left, free = poa.copy(), pod.copy()
    for _ in pod:
        team, sector = np.unravel_index((left * free).argmax(), pod.shape)
        left[sector] *= 1 - free[team, sector]
        free[team] = 0
    return float((poa - left).sum())


def teams(count: int, sector_count: int, cases: int = 10) -> None:
    random = np.random.default_rng(0)
    gains, start = [], time.process_time()
    for _ in range(cases):
        poa = random.dirichlet(np.ones(sector_count))
        coverage = np.outer(random.uniform(0.3, 1.5, count), random.uniform(0.5, 2, sector_count))
        pod = -np.expm1(-coverage * random.uniform(0.5, 1, coverage.shape))
        gains.append(assign_teams(poa, pod).pos / greedy_pos(poa, pod) - 1)
    each_s = (time.process_time() - start) / cases
    print(f"{count} teams, {sector_count} sectors: {each_s:.3f} s; POS {np.mean(gains):.1%} above best team first")


if __name__ == "__main__":
    print(f"Start and import: {import_s('spana.formats.tables'):.2f} s; pandas {import_s('pandas'):.2f} s")
    for rows in (2000, 500_000):
        tables(rows)
    tlog(3000)
    for count in (20, 200, 1000):
        sectors(count)
    for count, sector_count in ((4, 10), (12, 40), (30, 100)):
        teams(count, sector_count)
