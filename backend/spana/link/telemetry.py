"""Listens to MAVLink over UDP and remembers where the aircraft was. Nothing here can send."""

import math
import re
import socket
import threading
import time
from bisect import bisect_left
from typing import Any, NamedTuple

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from spana.formats.text import quote
from spana.geo.longitudes import wrapped_lon
from spana_models.errors import InputError
from spana_models.radio.readings import row_fault

LONGEST_GAP_S = 3.0
"""Across a longer gap in the telemetry, the aircraft's position counts as unknown."""

_CLOCK_IS_SET_US = 1e15  # the year 2001: until it has a satellite fix, an autopilot counts from 1970


class Position(NamedTuple):
    """`height_m` is above the take-off point."""

    time_s: float
    lat: float
    lon: float
    height_m: float


class Track:
    """Positions in order of time. One thread may add to it while another reads."""

    def __init__(self) -> None:
        self._positions: list[Position] = []

    @property
    def latest(self) -> Position | None:
        return self._positions[-1] if self._positions else None

    def began_before(self, time_s: float) -> bool:
        return bool(self._positions) and self._positions[0].time_s < time_s

    def add(self, position: Position) -> None:
        """Ignore a position that is not the newest, such as one that came by a second link."""
        if not self.latest or position.time_s > self.latest.time_s:
            self._positions.append(position)

    def at(self, time_s: float) -> Position | None:
        index = bisect_left(self._positions, (time_s,))
        if not 0 < index < len(self._positions):
            return None
        before, after = self._positions[index - 1 : index + 1]
        if after.time_s - before.time_s > LONGEST_GAP_S:
            return None
        share = (time_s - before.time_s) / (after.time_s - before.time_s)
        return Position(
            time_s,
            before.lat + share * (after.lat - before.lat),
            wrapped_lon(before.lon + share * wrapped_lon(after.lon - before.lon)),
            before.height_m + share * (after.height_m - before.height_m),
        )


class Aircraft:
    """One aircraft's state, from its messages.

    Positions are stamped when they arrive or, with `gps_clock`, by the aircraft's own satellite time. With no
    `system`, the first one to report a position is followed.
    """

    def __init__(self, system: int | None = None, *, gps_clock: bool = False) -> None:
        self.system, self.track = system, Track()
        self.other_systems: frozenset[int] = frozenset()
        self.battery_percent: int | None = None
        self.last_arrival_s = -math.inf
        self._gps_clock = gps_clock
        self._clock: Any = None

    def hear(self, message: Any, arrival_s: float) -> None:
        kind, system = message.get_type(), message.get_srcSystem()
        if kind == "GLOBAL_POSITION_INT":
            self.system = self.system or system
            if system != self.system:
                self.other_systems |= {system}
        if system != self.system:
            return
        if kind == "GLOBAL_POSITION_INT":
            time_s = self._gps_time_s(message.time_boot_ms) if self._gps_clock else arrival_s
            lat, lon, height_m = message.lat / 1e7, message.lon / 1e7, message.relative_alt / 1000
            if time_s and not row_fault(lat, lon, height_m, None):
                self.track.add(Position(time_s, lat, lon, height_m))
                self.last_arrival_s = arrival_s
        elif kind == "SYSTEM_TIME":
            self._clock = message if message.time_unix_usec > _CLOCK_IS_SET_US else None
        elif kind == "SYS_STATUS":
            self.battery_percent = message.battery_remaining if message.battery_remaining >= 0 else None

    def _gps_time_s(self, since_boot_ms: int) -> float | None:
        """None until the aircraft has told the time, and again after it restarts."""
        if not self._clock or since_boot_ms < self._clock.time_boot_ms - 5000:
            return None
        return float(self._clock.time_unix_usec / 1e6 + (since_boot_ms - self._clock.time_boot_ms) / 1000)


class Listener:
    """Feeds an aircraft from a UDP port, on a thread of its own so that arrival times are true."""

    def __init__(self, address: str, aircraft: Aircraft) -> None:
        parts = re.fullmatch(r"(?:udp(?:in)?:)?(?:([\w.-]+):)?(\d{1,5})", address)
        if not parts or int(parts[2]) > 65535:
            raise InputError(
                f"Cannot listen for MAVLink on {quote(address)}. Give a UDP port such as 127.0.0.1:14445, and have "
                "the ground control program forward its telemetry there."
            )
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
        self._socket.settimeout(0.2)
        try:
            self._socket.bind((parts[1] or "127.0.0.1", int(parts[2])))
        except OSError as error:
            self._socket.close()
            raise InputError(f"Cannot listen for MAVLink on {address}: {error.strerror}. Choose another.") from None
        self.host, self.port = self._socket.getsockname()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._listen, args=(aircraft,), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        self._socket.close()

    def _listen(self, aircraft: Aircraft) -> None:
        # A message may be split over datagrams, so each sender has a parser. None of them has a port to write to.
        parsers: dict[tuple[str, int], Any] = {}
        while not self._closed.is_set():
            try:
                data, sender = self._socket.recvfrom(1 << 16)
            except TimeoutError:
                continue
            if sender not in parsers:
                parsers[sender] = mavlink.MAVLink(file=None)
                parsers[sender].robust_parsing = True
            arrival_s = time.time()
            for message in parsers[sender].parse_buffer(data) or ():
                aircraft.hear(message, arrival_s)
