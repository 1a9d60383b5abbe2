import json
import os
import subprocess
import sys
from contextlib import contextmanager

from spana.batch.jobs_file import read_batch

QUICK = {"command": "air", "area": "area.geojson", "start": "58.36,15.63", "planner": "lawn-mower"}
SLOW = QUICK | {"planner": "anneal", "effort": 20, "detection-radius-m": 10}


def write_jobs(folder, **jobs):
    path = folder / "jobs.json"
    path.write_text(json.dumps({"jobs": [{"name": name} | job for name, job in jobs.items()]}))
    return path


def batch_of(folder, **jobs):
    return read_batch(write_jobs(folder, **jobs))


@contextmanager
def running(arguments, folder, environment):
    """A process in the background. `spana` and `python` are those under test."""
    ours = {"spana": [sys.executable, "-m", "spana"], "python": [sys.executable]}
    command = [*ours.get(arguments[0], arguments[:1]), *map(str, arguments[1:])]
    process = subprocess.Popen(command, cwd=folder, env=os.environ | environment)
    try:
        yield process
    finally:
        process.terminate()
        process.wait(60)
