"""Follows a receiver that prints CSV, through a pipe or a growing file."""

import math
import os
import stat
import sys
import threading
import time
from collections.abc import Callable, Container, Iterator
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from spana.formats.signal_log import SIGNAL
from spana.formats.tables import DATE, TIME, Table, stream_table
from spana.formats.text import quote, tidy
from spana.link.packets import Packet, plain_address
from spana_models.errors import InputError
from spana_models.radio.readings import RSS_LIMITS_DB

THE_PHONE = "the phone"
"""The sender of rows in a stream that names no senders: its receiver has already picked the phone out."""

_OPTIONAL = {**TIME, **DATE, "address": ("mac", "mac_address", "sourcemac", "device"), "network": ("ssid",)}
_LONGEST_DELAY_S = 2.0
_CLOCK_SLACK_S = 30.0


class CsvStream:
    """Reads on its own thread, so that rows with no time are stamped as they arrive. `-` is standard input."""

    def __init__(self, path: Path, warn: Callable[[str], None], *, names_senders: bool) -> None:
        self._names_senders = names_senders
        piped = str(path) == "-"
        self._name = "standard input" if piped else str(path)
        # A buffered reader holds a lock while it waits, which would stop Python from exiting.
        self._file: BinaryIO = open(sys.stdin.fileno() if piped else path, "rb", buffering=0, closefd=not piped)  # noqa: SIM115
        status = os.fstat(self._file.fileno())
        self._is_pipe = not stat.S_ISREG(status.st_mode)
        self._backlog_bytes = 0 if self._is_pipe else status.st_size
        self._in_backlog = False
        self._warn = warn
        self._arrived: SimpleQueue[Packet | InputError] = SimpleQueue()
        self._has_header, self._on_time = False, True
        self._closed = threading.Event()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def poll(self, now_s: float | None) -> list[Packet]:
        # An open pipe shows that the receiver runs. A file that has stopped growing shows nothing.
        listening = self._is_pipe and self._has_header and self._reader.is_alive()
        packets = []
        for _ in range(self._arrived.qsize()):
            arrival = self._arrived.get()
            if isinstance(arrival, InputError):
                raise arrival
            packets.append(arrival)
        if not now_s:
            return packets
        if packets:
            # With a wrong clock the phone's packets match no position, and must not be reported as silence.
            self._on_time = any(abs(packets[-1].time_s - clock_s) < _CLOCK_SLACK_S for clock_s in (now_s, time.time()))
        return [*packets, Packet(now_s - _LONGEST_DELAY_S)] if listening and self._on_time else packets

    def close(self) -> None:
        self._closed.set()

    def _read(self) -> None:
        with self._file:
            try:
                self._read_rows()
            except InputError as error:
                self._arrived.put(error)

    def _read_rows(self) -> None:
        for row in stream_table(self._lines(), self._name, SIGNAL, _OPTIONAL, on_header=self._accept_header):
            # Stamped now, an old row would be placed where the drone is now.
            if self._in_backlog and "time" not in row:
                continue
            try:
                self._arrived.put(_packet(row))
            except InputError as error:
                self._warn(f"Skipped: {error}")

    def _accept_header(self, columns: Container[str]) -> None:
        """Refuse a stream in which other people's devices could pass for the phone."""
        if self._names_senders and not _has_senders(columns):
            raise InputError(
                f"{self._name} has no address or network column, so the phone cannot be told from other devices. Add "
                "one, or leave out --phone, --network and --pick if every row is from the phone."
            )
        if not self._names_senders and _has_senders(columns):
            raise InputError(f"{self._name} names its senders. Say which is the phone: --phone, --network or --pick.")
        self._has_header = True

    def _lines(self) -> Iterator[str]:
        """Yield each line as it arrives, with `_in_backlog` saying whether it began before the file was opened."""
        start, warned = 0, False
        for raw in self._raw_lines():
            self._in_backlog, start = start < self._backlog_bytes, start + len(raw) + 1
            line = raw.decode(errors="replace")
            yield f"{line}\n"
            if not (self._has_header or warned) and line.strip():
                warned = True
                self._warn(f"Waiting for a header with rss_dbm. {self._name} begins with {quote(tidy(line))}.")

    def _raw_lines(self) -> Iterator[bytes]:
        unfinished = b""
        while not self._closed.is_set():
            data = self._file.read(1 << 16)
            if not data and self._is_pipe:
                yield unfinished
                return
            if not data:
                self._closed.wait(0.1)
            *lines, unfinished = (unfinished + data).split(b"\n")
            yield from lines


def _has_senders(columns: Container[str]) -> bool:
    return "address" in columns or "network" in columns


def _packet(row: Table) -> Packet:
    time_s = float(row.times()[0]) if "time" in row else time.time()
    rss_dbm = float(row.numbers("rss_dbm", low=RSS_LIMITS_DB[0], high=RSS_LIMITS_DB[1], unit="dBm", blank_ok=True)[0])
    if math.isnan(rss_dbm):
        return Packet(time_s)
    if not _has_senders(row):
        return Packet(time_s, rss_dbm, THE_PHONE)
    address, network = (row.texts(column)[0] if column in row else "" for column in ("address", "network"))
    if address and not plain_address(address):
        raise row.error(0, "address", "is not a hardware address")
    return Packet(time_s, rss_dbm, plain_address(address), network or None)
