"""Measures phone location: `python -m benchmarks.locate {logs,flights,speed}`."""

import argparse
import csv
import math
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import shapely

from spana.formats.signal_log import read_signal_log, stream_signal_log
from spana.geo.frame import Frame
from spana.phone.following import Briefing, Follower
from spana_models.arrays import Floats
from spana_models.radio import contacts, field, propagation, spots
from spana_models.radio.channel import Channel
from spana_models.radio.locating import locate
from spana_models.radio.readings import Readings
from spana_models.radio.silence import silence_likelihood
from spana_models.radio.steering import Drone, steer

FLIGHT_S = 300
ADVICE_EVERY_S = 8
FIRST_SEED = 5000

CHANNELS: dict[str, dict[str, Any]] = {
    "Open to wooded": {},
    "Null overhead": {"overhead_null": 3, "lobe_db": 2},
    "Two rays, body shadow": {"reflection": 0.6, "lobe_db": 3},
    "Muffled by 15 dB": {"power_dbm": -50},
    "7 dB shadows, 8 m wide": {"shadowing_db": 7, "correlation_m": 8},
    "7 dB shadows, 150 m wide": {"shadowing_db": 7, "correlation_m": 150},
}

ALTERNATIVES: dict[str, tuple[object, str, object]] = {
    "even antennas likelier": (field, "EQUIPMENT", [replace(kind, upright_share=0.35) for kind in field.EQUIPMENT]),
    "no pattern": (field, "UPRIGHT_PATTERN", ()),
    "strong lobes": (field, "UPRIGHT_PATTERN", ((1.2, 0.5), (0, 3), (0, 3))),
    "fewer spots": (contacts, "MOST_SPOTS", 48),
    "one kind of ground": (field, "CLUTTERS", {propagation.TYPICAL: 1.0}),
    "no drop-outs": (propagation, "DROPOUT_MARGIN_DB", math.inf),
    "eager drop-outs": (propagation, "DROPOUT_SLOPE_DB_M", 0.1),
    "mean of each spot": (spots, "SOFT_MAXIMUM_DB", 30.0),
    "larger spots": (spots, "FINEST_M", 30.0),
    "no stretch in height": (propagation, "VERTICAL_STRETCH", 1.0),
}


def judge(readings: Readings, truth_m: Floats, estimator: str = "field") -> list[float]:
    """Error, the loudest reading's error, whether the 95% region is right, its radius, and the log score."""
    fix = locate(readings, estimator=estimator)
    assert fix is not None
    errors_m = [math.dist(xy_m, truth_m) for xy_m in (fix.xy_m, fix.contact.loudest_xy_m)]
    surprise = -math.log(fix.belief.at(truth_m[None])[0] + 1e-9)
    return [*errors_m, shapely.intersects_xy(fix.region95, *truth_m), fix.radius_m, surprise]


def recorded_runs(folder: Path) -> Iterator[tuple[str, Frame, Readings]]:
    """Each run, in a frame whose origin is its transmitter."""
    for run in csv.DictReader((folder / "truth.csv").read_text().splitlines()):
        frame, path = Frame(float(run["lat"]), float(run["lon"])), folder / f"{run['name']}.csv"
        yield run["name"], frame, read_signal_log(path.read_bytes(), path.name).readings(frame).cleaned()


def logs(folder: Path) -> None:
    names, transmitters, runs = zip(*recorded_runs(folder), strict=True)

    def scores(estimator: str = "field", part: Callable[[Readings], Readings] = lambda run: run) -> Floats:
        return np.array([judge(part(run), np.zeros(2), estimator) for run in runs])

    def show(label: str, table: Floats) -> None:
        error_m, loudest_m, right, radius_m, _ = table.T
        figures = f"{error_m.mean():.0f} | {error_m.sum() / loudest_m.sum():.2f} | {right.sum():.0f} of {len(right)}"
        print(f"| {label} | {figures} | {np.median(radius_m):.0f} |")

    print("| Runs | Mean error (m) | Share of the loudest reading's | Region right | Median radius (m) |")
    tables = {"as shipped": scores()}
    for name, row in zip(names, tables["as shipped"], strict=True):
        show(name, row[None])
    show("Thesis's point mass filter", scores("point-mass"))
    show("60 packets of each run", scores(part=lambda run: run[:: max(1, len(run) // 60)]))
    show("First half of each run", scores(part=lambda run: run[: len(run) // 2]))
    for name, (module, constant, value) in ALTERNATIVES.items():
        with patch.object(module, constant, value):
            tables[name] = scores()
    for name, table in tables.items():
        show(f"Field model, {name}", table)
    held_out = np.empty_like(tables["as shipped"])
    for transmitter in set(transmitters):
        left_out = np.array([other == transmitter for other in transmitters])
        held_out[left_out] = min(tables.values(), key=lambda table: table[~left_out, -1].sum())[left_out]
    show("Variant chosen on the other transmitters", held_out)


def fly(channel: Channel, *, walks: bool, estimator: str, policy: str) -> tuple[Readings, Floats]:
    """Home in from a first packet 100 to 230 m away. Return the readings, and the phone's place at the last packet."""
    rng = np.random.default_rng([channel.seed, 3])
    bearing, heading = rng.uniform(0, 2 * np.pi, 2)
    xy_m = goto_m = rng.uniform(100, 230) * np.array([np.cos(bearing), np.sin(bearing)])
    height_m, pace_m_s = rng.uniform(25, 40), rng.uniform(0.5, 1.2) * walks
    headings = heading + np.cumsum(rng.normal(0, 0.08, FLIGHT_S))
    phone_m = pace_m_s * np.cumsum(np.column_stack([np.cos(headings), np.sin(headings)]), axis=0)
    readings = Readings.of(np.arange(FLIGHT_S), xy_m, height_m, np.nan)
    for second in range(FLIGHT_S):
        readings.xy_m[second] = xy_m
        readings.rss_dbm[second] = channel.listen(phone_m[second], xy_m[None], height_m)[0]
        if not second:
            readings.rss_dbm[0] = max(channel.level_dbm(phone_m[0], xy_m[None], height_m)[0], channel.sensitivity_dbm)
        if not second % ADVICE_EVERY_S or math.dist(xy_m, goto_m) < 10:
            so_far, drone = readings[: second + 1], Drone(xy_m, height_m, previous_goto_m=goto_m)
            goto_m = steer(locate(so_far, estimator=estimator), so_far, drone, policy=policy).goto_m
        xy_m = xy_m + (goto_m - xy_m) * min(1, 10 / max(math.dist(xy_m, goto_m), 1e-9))
    return readings, phone_m[readings.heard][-1]


def flights(count: int) -> None:
    cases = [(name, changes, False, "field", "information") for name, changes in CHANNELS.items()]
    cases += [(f"Walking, {name}", {}, True, name, "information") for name in ("field", "field-walking")]
    cases += [("Open to wooded, greedy steering", {}, False, "field", "greedy")]
    print("| Channel | Median error (m) | Loudest reading (m) | Region right | Median radius (m) |")
    for label, changes, walks, estimator, policy in cases:
        rows = []
        for seed in range(FIRST_SEED, FIRST_SEED + count):
            channel = replace(Channel.random(seed, 0.1 if seed % 2 else 1.0), **changes)
            rows.append(judge(*fly(channel, walks=walks, estimator=estimator, policy=policy), estimator))
        table = np.array(rows)
        error_m, loudest_m, radius_m = (
            f"{np.median(table[::2, column]):.0f} / {np.median(table[1::2, column]):.0f}" for column in (0, 1, 3)
        )
        print(f"| {label} | {error_m} | {loudest_m} | {table[:, 2].sum():.0f} of {count} | {radius_m} |", flush=True)


def speed() -> None:
    frame, channel, follower = Frame(58.4, 15.6), Channel.random(1, 0.7), Follower(Briefing())
    xy_m, waits_ms = np.array([150.0, 0.0]), []
    for second in range(3600):
        (lon, lat), rss_dbm = frame.to_degrees(xy_m), channel.listen((0, 0), xy_m[None], 30)[0]
        line = f"{second},{lat:.7f},{lon:.7f},30,{'' if math.isnan(rss_dbm) else rss_dbm}"
        began_s = time.perf_counter()
        goto = follower.answer(next(stream_signal_log(["time,lat,lon,height_m,rss_dbm", line], "bench")))["goto"]
        waits_ms.append(1000 * (time.perf_counter() - began_s))
        leg_m = frame.to_metres((goto["lon"], goto["lat"])) - xy_m
        xy_m += leg_m * min(1, 10 / max(np.hypot(*leg_m), 1e-9))
    for minute in (5, 30, 55):
        median_ms, p99_ms = np.percentile(waits_ms[60 * minute : 60 * (minute + 5)], (50, 99))
        print(f"Answer in minutes {minute} to {minute + 5}: median {median_ms:.1f} ms, p99 {p99_ms:.1f} ms", flush=True)

    time_s = np.arange(500_000.0)
    lanes_m = np.column_stack([np.abs(10 * time_s % 20_000 - 10_000), time_s / 50])
    silent, points_m = Readings.of(time_s, lanes_m, 60, np.nan), np.random.default_rng(0).uniform(0, 1e4, (300_000, 2))
    heard = replace(silent, rss_dbm=channel.listen((5000, 5000), lanes_m, 60))
    tasks: dict[str, Callable[[], object]] = {
        "Silence of 500,000 readings over 100 km², at 300,000 points": lambda: silence_likelihood(silent, points_m),
        "A fix from 500,000 readings": lambda: locate(heard),
    }
    for label, task in tasks.items():
        began_s = time.process_time()
        task()
        print(f"{label}: {time.process_time() - began_s:.2f} s (CPU)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("logs", "flights", "speed"))
    parser.add_argument("--data", type=Path, default=os.environ.get("SPANA_TEST_DATA"), help="holds rss/truth.csv")
    parser.add_argument("--flights", type=int, default=40, help="per channel")
    arguments = parser.parse_args()
    if arguments.part == "flights":
        flights(arguments.flights)
    elif arguments.part == "speed":
        speed()
    elif arguments.data:
        logs(arguments.data / "rss")
    else:
        parser.error("the recorded runs need --data or SPANA_TEST_DATA")


if __name__ == "__main__":
    main()
