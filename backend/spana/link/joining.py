"""Joins what the receiver heard with where the aircraft was. No address or network name gets past here."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any

from spana.link.packets import Packet, Phone
from spana.link.telemetry import Position, Track
from spana.stations.schemas import Reading

LONGEST_QUIET_S = 45.0
"""A receiver that gives no sign of life for longer was not listening. Kismet gives one every 30 s."""

_TIME = attrgetter("time_s")


def reading_at(position: Position, **reported: Any) -> Reading:
    time = datetime.fromtimestamp(position.time_s, UTC)
    return Reading(time=time, lat=position.lat, lon=position.lon, height_m=position.height_m, **reported)


class Joiner:
    """Either side may run ahead of the other: a row is made once both have reached its time."""

    def __init__(self, phone: Phone, track: Track) -> None:
        self._phone, self._track = phone, track
        self._waiting: list[Packet] = []
        self._heard_seconds: set[int] = set()
        self.listened_until_s = -math.inf
        self.last_heard: Packet | None = None
        self.unplaced = 0
        """How many of the phone's packets came in a gap in the telemetry."""

    def join(self, packets: Iterable[Packet]) -> list[Reading]:
        """Take new packets from anyone, and return the rows that can now be made.

        There is a row for each of the phone's packets, and a silent one for each second of listening without any.
        """
        self._waiting = sorted([*self._waiting, *packets], key=_TIME)
        latest, rows = self._track.latest, []
        reached = bisect_right(self._waiting, latest.time_s, key=_TIME) if latest else 0
        for packet in self._waiting[:reached]:
            rows += self._silence_until(packet.time_s)
            if self._phone.sent(packet):
                rows += self._heard(packet)
        del self._waiting[:reached]
        return rows

    def _silence_until(self, time_s: float) -> list[Reading]:
        since_s, self.listened_until_s = self.listened_until_s, max(self.listened_until_s, time_s)
        if time_s - since_s > LONGEST_QUIET_S:
            return []
        seconds = (second for second in range(int(since_s), int(time_s)) if second not in self._heard_seconds)
        return [reading_at(position) for second in seconds if (position := self._track.at(second + 0.5))]

    def _heard(self, packet: Packet) -> list[Reading]:
        self._heard_seconds.add(int(packet.time_s))
        if packet.rss_dbm is None:
            return []
        self.last_heard = packet
        position = self._track.at(packet.time_s)
        self.unplaced += position is None and self._track.began_before(packet.time_s)
        return [reading_at(position, rss_dbm=packet.rss_dbm)] if position else []
