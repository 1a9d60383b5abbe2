"""One round of a ground station's work: join, save, post, and learn where to fly."""

import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from spana.formats.text import tidy
from spana.link.joining import Joiner, reading_at
from spana.link.outbox import Outbox
from spana.link.packets import Receiver
from spana.link.telemetry import Aircraft, Position
from spana.stations.client import StationClient, UnreachableError
from spana.stations.schemas import Advice, Briefing, Reading

BATCH_ROWS = 2000
BRIEFING_EVERY_S = 30.0
RESERVE_PERCENT = 20


@dataclass
class Station:
    """`full_range_m` is how far a full battery flies. With it, the server's advice keeps the way home in hand."""

    aircraft: Aircraft
    receiver: Receiver
    joiner: Joiner
    outbox: Outbox
    client: StationClient
    warn: Callable[[str], None]
    full_range_m: float | None = None

    briefing: Briefing | None = None
    advice: Advice | None = None
    outage: str | None = None
    """Why the server could not be reached in the last round."""
    accepted: int = 0
    refused: int = 0
    _briefed_s: float = -math.inf
    _reported: Position | None = None

    def save(self) -> None:
        """Put on disk every row that can be made."""
        latest = self.aircraft.track.latest
        rows = self.joiner.join(self.receiver.poll(latest.time_s if latest else None))
        # The receiver may lag by half a minute, so the newest position goes ahead on its own.
        if latest and latest != self._reported:
            rows.append(reading_at(latest, listening=False, range_left_m=self._range_left_m()))
            self._reported = latest
        self.outbox.add(rows)

    def exchange(self) -> None:
        """Post one batch and fetch the advice. Rows leave the disk only once the server has answered for them."""
        try:
            if time.monotonic() - self._briefed_s > BRIEFING_EVERY_S:
                self.briefing, self._briefed_s = self.client.briefing(), time.monotonic()
            if batch := self.outbox.newest(BATCH_ROWS):
                self._post(list(batch.values()))
                self.outbox.remove(batch)
            else:
                self.advice = self.client.advice()
            self.outage = None
        except UnreachableError as error:
            self.outage = tidy(str(error))

    def _post(self, rows: list[Reading]) -> None:
        receipt = self.client.post(rows)
        self.advice = receipt.advice
        self.accepted += receipt.accepted
        self.refused += len(receipt.refused)
        for reason, count in Counter(refusal.reason for refusal in receipt.refused).most_common(3):
            self.warn(f"The server refused {count} of {len(rows)} rows: {tidy(reason)}.")

    def _range_left_m(self) -> float | None:
        if self.full_range_m is None or self.aircraft.battery_percent is None:
            return None
        return self.full_range_m * max(self.aircraft.battery_percent - RESERVE_PERCENT, 0) / 100
