import csv
import json
import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor

from spana.batch.local import run_locally
from spana.formats.osm.write import write_osm
from spana.geo.frame import Frame
from spana_models.landscape.town.generate import generate_town
from tests.deployment.kit import QUICK, SLOW, batch_of, running, write_jobs
from tests.support.waiting import wait_for


def summary(folder):
    with (folder / "jobs-results/summary.csv").open(encoding="utf-8-sig") as file:
        return {row["job"]: row for row in csv.DictReader(file)}


def states(folder):
    return {name: row["state"] for name, row in summary(folder).items()}


def outcomes(batch, timeout_s=500):
    return dict(run_locally(batch.orders, batch.read_input, timeout_s=timeout_s, workers=1))


def test_every_command_runs_past_bad_jobs_and_gives_what_it_gives_alone(spana, inputs):
    write_osm(generate_town(1, size_m=1500), Frame(58.36, 15.63), inputs / "town.osm.pbf")
    (inputs / "people.csv").write_text("lat,lon\n58.36,15.629\n58.361,15.628\n")
    start = {"start": "58.36,15.63"}
    jobs = write_jobs(
        inputs,
        nowhere=QUICK | {"start": "nowhere"},
        wordy=QUICK | {"seed": "seven"},
        air=QUICK,
        streets=start | {"command": "streets", "map": "town.osm.pbf", "targets": "people.csv", "planner": "greedy"},
        predict=start | {"command": "predict", "category": "hiker", "terrain": "urban", "walkers": 2000},
        locate={"command": "locate", "log": "flight.csv"},
    )
    result = spana("batch", jobs, "--workers", 2)
    assert result.returncode == 1
    assert "4 done, 2 failed" in result.stderr, result.stdout
    assert "] wordy failed: Invalid value for '--seed'" in result.stderr
    assert [name for name, row in summary(inputs).items() if row["pos_percent"]] == ["air", "streets"]
    assert f"POS {summary(inputs)['air']['pos_percent']}%" in result.stdout
    expected = {"nowhere": "nowhere", "wordy": "--seed", "air": "POS", "streets": "POS", "locate": "Estimate 58.3"}
    for name, words in (expected | {"predict": "prediction.tif holds"}).items():
        assert words in summary(inputs)[name]["result"]
        assert words in result.stdout
    options = ["--start=58.36,15.63", "--planner=lawn-mower", "-o", inputs / "plan.geojson"]
    spana("plan", "air", inputs / "area.geojson", *options)
    assert (inputs / "jobs-results/air/plan.geojson").read_bytes() == (inputs / "plan.geojson").read_bytes()


def test_a_second_run_redoes_only_what_changed_or_went_missing(spana, inputs):
    area = json.loads((inputs / "area.geojson").read_text())
    for name in ("edited", "spoilt"):
        (inputs / f"{name}.geojson").write_text(json.dumps(area))
    jobs = dict.fromkeys(("same", "option", "deleted"), QUICK)
    jobs |= {name: QUICK | {"area": f"{name}.geojson"} for name in ("edited", "spoilt")}
    assert spana("batch", write_jobs(inputs, **jobs), "--workers", 1).returncode == 0

    area["features"][0]["properties"]["poa"] = 0.5
    (inputs / "edited.geojson").write_text(json.dumps(area))
    (inputs / "spoilt.geojson").write_text("{")
    (inputs / "jobs-results/deleted/plan.geojson").unlink()
    os.utime(inputs / "area.geojson", (0, 0))
    spana("batch", write_jobs(inputs, **jobs | {"option": QUICK | {"seed": 1}}), "--workers", 1)
    assert states(inputs) == {"same": "kept", "option": "done", "deleted": "done", "edited": "done", "spoilt": "failed"}
    assert not (inputs / "jobs-results/spoilt/plan.geojson").exists()


def test_a_killed_batch_leaves_no_scratch_and_resumes(spana, inputs):
    (scratch := inputs / "scratch").mkdir()
    jobs = write_jobs(inputs, first=QUICK, second=SLOW)
    with running(["spana", "batch", jobs, "--workers", 1], inputs, {"TMPDIR": str(scratch)}) as process:
        record = inputs / "jobs-results/first/job.json"
        wait_for(lambda: record.exists() and record.read_text(), "the first job")
        process.kill()
    wait_for(lambda: not any(scratch.iterdir()), "the job's process to tidy up and leave")
    assert spana("batch", write_jobs(inputs, first=QUICK, second=QUICK)).returncode == 0
    assert states(inputs) == {"first": "kept", "second": "done"}


def test_a_job_whose_process_dies_does_not_stop_the_rest(inputs):
    with ThreadPoolExecutor(1) as thread:
        others = set(multiprocessing.active_children())
        ended = thread.submit(outcomes, batch_of(inputs, doomed=SLOW, next=QUICK))
        wait_for(lambda: set(multiprocessing.active_children()) - others, "the job's process").pop().kill()
    assert "died with status -9" in ended.result()["doomed"].message
    assert not ended.result()["next"].failed


def test_a_job_that_overruns_is_stopped(inputs):
    assert "--timeout-min" in outcomes(batch_of(inputs, slow=SLOW), timeout_s=0.05)["slow"].message


def test_an_input_edited_during_the_run_is_not_recorded_as_the_old_one(inputs):
    batch = batch_of(inputs, job=QUICK)
    (inputs / "area.geojson").write_text("{}")
    assert "changed after the batch began" in outcomes(batch)["job"].message
