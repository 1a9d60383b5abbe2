"""Keeps the stream of situations small, since it goes to every browser several times a second."""

import base64
import io
import json
import time

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spana.server.database import Json

UNHURRIED = ("odds", "signals")
UNHURRIED_S = 1.0
"""While drones report, the parts that are read and not watched are renewed only this often."""


def _levels(png: str) -> NDArray[np.uint8]:
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(png))))


def _difference(png: str, base: NDArray[np.uint8]) -> str:
    packed = io.BytesIO()
    Image.fromarray(_levels(png) - base).save(packed, "PNG")
    return base64.b64encode(packed.getvalue()).decode()


class Pacer:
    """Turns one incident's situations into the parts that its sockets are sent, each in JSON."""

    def __init__(self) -> None:
        self._sent: Json = {}
        self._held_back: Json = {}
        self._parts: dict[str, str] = {}
        self._renewed_at = 0.0
        self._base = np.zeros((0, 0), np.uint8)
        self._sizes: list[int] = []
        """Of the last whole heatmap and of each change to it."""

    def parts(self, situation: Json | None) -> dict[str, str]:
        """`situation` is None if there is no new one."""
        news = situation | self._heatmap(situation["heatmap"]) if situation else self._held_back
        flying = not situation or news["drones"] != self._sent.get("drones", news["drones"])
        self._held_back = {}
        if flying and time.monotonic() < self._renewed_at + UNHURRIED_S:
            self._held_back = {name: news.pop(name) for name in UNHURRIED if name in news}
        elif news:
            self._renewed_at = time.monotonic()
        changed = {name: part for name, part in news.items() if name not in self._sent or self._sent[name] != part}
        if changed:
            self._sent |= changed
            self._parts = self._parts | {k: json.dumps(part, separators=(",", ":")) for k, part in changed.items()}
        return self._parts

    def _heatmap(self, heatmap: Json | None) -> Json:
        whole = self._sent.get("heatmap")
        if heatmap and whole and heatmap != whole and heatmap | {"png": ""} == whole | {"png": ""}:
            self._base = self._base if self._base.size else _levels(whole["png"])
            # A change that is larger than the mean so far costs more in the long run than starting afresh.
            if len(change := _difference(heatmap["png"], self._base)) <= np.mean(self._sizes):
                self._sizes.append(len(change))
                return {"heatmap": whole, "heatmap_change": change}
        self._base, self._sizes = np.zeros((0, 0), np.uint8), [len(heatmap["png"]) if heatmap else 0]
        return {"heatmap": heatmap, "heatmap_change": None}
