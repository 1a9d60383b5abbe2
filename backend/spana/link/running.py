"""Runs a ground station in a terminal until it is stopped."""

import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer
from rich.live import Live
from rich.text import Text

from spana.link import screen
from spana.link.packets import Device, Packet, Receiver, devices_heard
from spana.link.station import Station
from spana_models.errors import InputError

ROUND_S = 1.0
LISTED_DEVICES = 50


def checked_server(url: str) -> str:
    if not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./-]*)?", url):
        raise InputError("That is not a server's address. Write it like http://192.168.1.20:8000.")
    return url


def read_token() -> str:
    """From the environment or a hidden prompt. An option would show in the shell's history and the process list."""
    token = os.environ.get("SPANA_STATION_TOKEN", "")
    if not token and sys.stderr.isatty():
        token = typer.prompt("Station token", hide_input=True, err=True)
    if not re.fullmatch(r"[!-~]+", token.strip()):
        raise InputError("Set SPANA_STATION_TOKEN to the token that the dashboard showed when this station was added.")
    return token.strip()


def pick_device(receiver: Receiver, listen_s: float, tell: Callable[[str], None]) -> tuple[Device, list[Packet]]:
    """List the devices heard, on this screen only, and ask which is the phone. Also return what was heard."""
    tell("Listening for devices.")
    time.sleep(listen_s)
    packets = receiver.poll(None)
    devices = devices_heard(packets)[:LISTED_DEVICES]
    if not devices:
        raise InputError("No device has been heard yet. Name the phone with --phone or --network, or try again later.")
    for line in screen.device_lines(devices):
        tell(line)
    if not sys.stdin.isatty():
        raise InputError("Name the missing person's device with --phone ADDRESS or --network NAME.")
    choices = {str(number): device for number, device in enumerate(devices, 1)}
    while (answer := typer.prompt("Number of the missing person's device", err=True)) not in choices:
        tell(f"Type a number from 1 to {len(devices)}.")
    return choices[answer], packets


def run(station: Station, idle_exit_s: float | None) -> None:
    """Work until interrupted or, with `idle_exit_s`, until the telemetry has ended and every row is posted."""
    stop = threading.Event()
    for interruption in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interruption, lambda *_: stop.set())
    with _display() as show:
        while True:
            started_s, stopping = time.monotonic(), stop.is_set()
            station.save()
            station.exchange()
            show(station)
            if stopping or (idle_exit_s is not None and _is_idle(station, idle_exit_s)):
                return
            stop.wait(ROUND_S - (time.monotonic() - started_s))


def _is_idle(station: Station, idle_s: float) -> bool:
    aircraft = station.aircraft
    return bool(aircraft.track.latest) and time.time() - aircraft.last_arrival_s > idle_s and not len(station.outbox)


@contextmanager
def _display() -> Iterator[Callable[[Station], None]]:
    """A terminal is redrawn in place. Anything else gets one line for each change."""
    printed = ""

    def show(station: Station) -> None:
        nonlocal printed
        lines = [
            Text(screen.direction(station.advice, station.aircraft.track.latest), "bold"),
            *(Text(fault, "bold red") for fault in screen.faults(station, time.time())),
            *([Text(screen.reason(station.advice))] if station.advice else []),
            Text(screen.summary(station)),
        ]
        if live.console.is_terminal:
            live.update(Text("\n").join(lines), refresh=True)
        elif (line := Text(" | ").join(lines).plain) != printed:
            typer.echo(printed := line)

    with Live(auto_refresh=False) as live:
        yield show
