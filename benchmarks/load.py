"""Ten drones and fifty browsers on a real server while it plans: `python -m benchmarks.load`."""

import asyncio
import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import typer
from websockets.asyncio.client import ClientConnection, connect

from spana_models.arrays import Floats
from spana_models.radio.channel import Channel
from tests.support.incident import Incident, answer
from tests.support.server import BACKENDS, backend_settings, running_server

DRONES = 10
READINGS_PER_S = 10
BROWSERS = 50
TIMED_BROWSERS = 3
"""The others take everything that is sent, but do not parse it on the server's cores."""
PHONE_M = np.array([700.0, 400.0])
WARM_UP_S = 10


def rated_incident(client: Any, side: int, rows: int) -> Any:
    """Square sectors over 4 by 4 km, and a hiker who set out two hours ago."""
    incident, size_m = Incident(client), 4000 / side
    seen_at = datetime.fromtimestamp(time.time() - 7200, UTC).isoformat()
    incident.put("/last-known-point", **incident.place(0, 0), seen_at=seen_at)
    incident.put("/person", category="hiker")
    corners_m = [(size_m * (index % side) - 2000, size_m * (index // side) - 2000) for index in range(side * rows)]
    boxes = [incident.box(x_m, y_m, x_m + size_m, y_m + size_m) for x_m, y_m in corners_m]
    features = [{"type": "Feature", "properties": {}, "geometry": box} for box in boxes]
    answer(
        incident.upload("/sectors/import", "s.json", json.dumps({"type": "FeatureCollection", "features": features}))
    )
    incident.rate([*np.random.default_rng(0).integers(1, 10, len(boxes)).tolist(), 2])
    return incident


def readings_of(incident: Any, drone: int, time_s: Floats) -> list[dict[str, Any]]:
    """Each drone flies lanes of its own at 10 m/s, but the first circles the phone, which is switched on half-way.

    Silence keeps the heatmap large and changing, and a contact gives the filter the most to do.
    """
    flown_m = 10 * (time_s - time_s[0])
    xy_m = np.column_stack([abs(flown_m % 8000 - 4000) - 2000, 400 * drone - 2000 + flown_m / 40 % 400])
    if drone == 0:
        xy_m = PHONE_M + (100 + 50 * np.sin(flown_m / 330))[:, None] * np.c_[np.cos(flown_m / 99), np.sin(flown_m / 99)]
    rss_dbm = Channel(seed=drone).listen(PHONE_M, xy_m, 40.0)
    rss_dbm[: len(rss_dbm) // 2] = np.nan
    return [
        {"time": at_s, "lat": lat, "lon": lon, "height_m": 40, "rss_dbm": None if np.isnan(level) else level}
        for at_s, (lon, lat), level in zip(
            time_s.tolist(), incident.frame.to_degrees(xy_m).tolist(), rss_dbm.tolist(), strict=True
        )
    ]


def fly(incident: Any, token: str, readings: list[dict[str, Any]]) -> int:
    """Post each reading as it is taken, with any that were taken during the last request. Returns those accepted."""
    url, time_s = incident.client.base_url, [reading["time"] for reading in readings]
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    sent = accepted = 0
    time.sleep(max(time_s[0] - time.time(), 0))
    with closing(HTTPConnection(url.host, url.port)) as server:
        while sent < len(readings):
            time.sleep(max(time_s[sent] - time.time(), 0))
            taken = max(int(np.searchsorted(time_s, time.time())), sent + 1)
            server.request(
                "POST", f"{url.path}station/readings", json.dumps({"readings": readings[sent:taken]}), headers
            )
            sent, accepted = taken, accepted + json.load(server.getresponse())["accepted"]
    return accepted


class Browser(ClientConnection):
    received_bytes = 0

    def data_received(self, data: bytes) -> None:
        self.received_bytes += len(data)
        super().data_received(data)


async def watch(incident: Any, until_s: float, timed: bool) -> tuple[int, list[list[float]]]:
    """The bytes received, and for each new map: when it came, and the last reading in it from each drone."""
    url = f"{incident.client.base_url.copy_with(scheme='ws')}incidents/{incident.id}/socket"
    cookie = {"Cookie": "; ".join(f"{name}={value}" for name, value in incident.client.cookies.items())}
    maps = []
    async with connect(url, additional_headers=cookie, proxy=None, max_size=None, create_connection=Browser) as socket:
        while time.time() < until_s:
            message = await socket.recv(decode=False)
            if timed and len(drones := json.loads(message).get("situation", {}).get("drones", ())) == DRONES:
                maps.append([time.time(), *(datetime.fromisoformat(d["reported_at"]).timestamp() for d in drones)])
    assert isinstance(socket, Browser)
    return socket.received_bytes, maps


async def watch_all(incident: Any, until_s: float) -> list[tuple[int, list[list[float]]]]:
    return await asyncio.gather(*(watch(incident, until_s, number < TIMED_BROWSERS) for number in range(BROWSERS)))


def plan_until(incident: Any, server: Any, until_s: float) -> list[float]:
    """Ask for one five-drone plan after another. Returns the server's memory in MB after each."""
    process, memory_mb = psutil.Process(server.process.pid), []
    while time.time() < until_s:
        job = incident.post("/plans/air", drones=[{"endurance_min": 30}] * 5, sorties=1)
        while incident.get(f"/jobs/{job['id']}")["state"] in ("queued", "running") and time.time() < until_s:
            time.sleep(0.5)
        memory_mb.append(sum(each.memory_info().rss for each in [process, *process.children()]) / 1e6)
    incident.request("POST", f"/jobs/{job['id']}/cancel")
    return memory_mb


def live_load(server: Any, client: Any, seconds: int) -> None:
    incident = rated_incident(client, 4, 4)
    tokens = [incident.station(f"Drone {drone}")[0]["token"] for drone in range(DRONES)]
    incident.situation()
    incident.plan(effort=0.01)
    start_s = time.time() + 3
    phase_s = np.arange(DRONES)[:, None] / DRONES / READINGS_PER_S
    times_s = start_s + phase_s + np.arange((WARM_UP_S + seconds) * READINGS_PER_S) / READINGS_PER_S
    with ThreadPoolExecutor(DRONES + 1) as pool:
        flights = [pool.submit(fly, incident, tokens[d], readings_of(incident, d, times_s[d])) for d in range(DRONES)]
        planning = pool.submit(plan_until, incident, server, times_s.max())
        watched = asyncio.run(watch_all(incident, times_s.max() + 3))
    delays_s = []
    for maps in (np.array(maps) for _, maps in watched[:TIMED_BROWSERS]):
        for drone, taken_s in enumerate(times_s[:, WARM_UP_S * READINGS_PER_S :]):
            delays_s.append(
                np.append(maps[:, 0], np.inf)[np.searchsorted(maps[:, 1 + drone], taken_s - 1e-3)] - taken_s
            )
    median_ms, p95_ms = 1000 * np.percentile(delays_s, [50, 95], method="higher")
    lost = times_s.size - sum(flight.result() for flight in flights) + int(np.isinf(delays_s).sum())
    memory_mb = [f"{np.median(part):.0f}" for part in np.array_split(planning.result(), 4) if len(part)]
    print(f"  reading to heatmap: median {median_ms:.0f} ms, p95 {p95_ms:.0f} ms; {lost} of {times_s.size} lost")
    print(f"  per browser: {max(size for size, _ in watched) / (WARM_UP_S + seconds) / 1000:.1f} kB/s")
    print(f"  memory of API and workers, by quarter: {', '.join(memory_mb)} MB; {len(planning.result())} plans")


def large_incident(client: Any) -> Any:
    """200 sectors and 500,000 readings."""
    incident = rated_incident(client, 20, 10)
    for drone in range(DRONES):
        readings = readings_of(incident, drone, time.time() - 5100 + np.arange(50_000) / READINGS_PER_S)
        _, station = incident.station(f"Drone {drone}")
        for first in range(0, len(readings), 5000):
            answer(station.post("/station/readings", json={"readings": readings[first : first + 5000]}))
    incident.situation()
    return incident


def time_opening(incident: Any) -> None:
    began = time.perf_counter()
    for path in ("", "/sectors", "/rounds", "/plans", "/stations", "/log", "/situation"):
        incident.get(path)
    print(f"  200 sectors and 500,000 readings, after a restart: opens in {time.perf_counter() - began:.2f} s")
    for which in ("first", "next"):
        began = time.perf_counter()
        incident.post("/searches", sector_id=incident.get("/sectors")["sectors"][0]["id"], pod=0.3)
        incident.situation()
        print(f"    the {which} debrief reaches the map in {time.perf_counter() - began:.2f} s")


def main(seconds: int = 600, backend: list[str] = list(BACKENDS), large: bool = True) -> None:  # noqa: B006
    for name in backend:
        print(name)
        with tempfile.TemporaryDirectory() as folder, backend_settings(name) as (settings, _):
            with running_server(Path(folder), **settings) as server:
                live_load(server, client := server.sign_in(), seconds)
                incident = large_incident(client) if large else None
            if incident:
                with running_server(Path(folder), **settings) as server:
                    incident.client = server.sign_in()
                    time_opening(incident)


if __name__ == "__main__":
    typer.run(main)
