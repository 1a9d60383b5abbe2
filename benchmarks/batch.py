"""Throughput of `spana batch` with one worker and two: `python -m benchmarks.batch`.

The cluster is the embedded one, or the one that SPANA_DATABASE_URL and SPANA_REDIS_URL name. Use an idle one.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from spana.geo.frame import Frame
from spana.server.serving import prepare
from spana.server.settings import Settings
from spana.server.workers import supervised_workers

JOBS = 24
ALONE = 2
FRAME = Frame(58.36, 15.63)
OPTIONS = {"start": "58.36,15.63", "range-km": 10, "detection-radius-m": 50, "effort": 0.2}


def write_inputs(folder: Path) -> None:
    ring = FRAME.to_degrees([(0, 0), (2000, 0), (2000, 2000), (0, 2000), (0, 0)]).tolist()
    sector = {"type": "Feature", "properties": {"poa": 1}, "geometry": {"type": "Polygon", "coordinates": [ring]}}
    (folder / "area.geojson").write_text(json.dumps(sector))
    job = {"command": "air", "area": "area.geojson", **OPTIONS}
    (folder / "one.json").write_text(json.dumps({"jobs": [job]}))
    (folder / "sweep.json").write_text(json.dumps({"jobs": [job | {"sweep": {"seed": list(range(JOBS))}}]}))


def wall_s(folder: Path, *arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "spana", *arguments], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def report(how: str, jobs: int, seconds: float) -> None:
    print(f"{how:<34}{jobs:>3} jobs in {seconds:5.1f} s: {60 * jobs / seconds:4.0f} a minute", flush=True)


def main(folder: Path) -> None:
    write_inputs(folder)
    alone = ["plan", "air", "area.geojson", *(f"--{name}={value}" for name, value in OPTIONS.items())]
    # Untimed, so that the kernels are compiled.
    wall_s(folder, *alone)
    report("One command after another", ALONE, sum(wall_s(folder, *alone) for _ in range(ALONE)))
    for workers in (1, 2):
        report(
            f"Local, {workers} worker(s)", JOBS, wall_s(folder, "batch", "sweep.json", "--redo", f"--workers={workers}")
        )
    settings = Settings(data_dir=folder / "data")
    prepare(settings)
    on_cluster = ["--redo", "--cluster", f"--data-dir={settings.data_dir}"]
    for workers in (1, 2):
        with supervised_workers(settings, ["batch"] * workers):
            # Untimed, so that the workers have started.
            wall_s(folder, "batch", "one.json", *on_cluster)
            report(f"Cluster, {workers} worker(s)", JOBS, wall_s(folder, "batch", "sweep.json", *on_cluster))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
