"""Freehand shapes and made-up names."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
import shapely
from numpy.random import Generator
from numpy.typing import ArrayLike

from spana_models.arrays import Floats
from spana_models.landscape.model import Tags

_STEMS = """Acorn Almanac Anvil Apricot Badger Barley Beetle Bellows Biscuit Bobbin Bramble Buckle Button Candle Caraway
Chalk Chestnut Cinder Clover Cobweb Comet Compass Copper Cricket Crumpet Damson Dewdrop Dormouse Drizzle Easel Ember
Fable Feather Fennel Fiddle Firefly Flannel Foxglove Gable Ginger Gosling Harp Hazel Hedgehog Heron Inkwell Jackdaw
Juniper Kettle Kite Ladle Lantern Lark Linnet Magpie Marble Marzipan Minnow Mitten Moth Mustard Nettle Newt Nutmeg Otter
Paddle Parsnip Pebble Pepper Pewter Pippin Plover Puddle Pumpkin Quill Quince Radish Rhubarb Ribbon Riddle Saffron
Satchel Sorrel Sparrow Spindle Sundial Tadpole Teapot Thimble Thistle Tinder Toffee Treacle Trumpet Turnip Velvet Walnut
Weasel Whistle Wicker Wren Yarrow"""
_PREFIXES = ("", "Little ", "Old ", "New ", "Upper ", "Lower ")


class Stroke(NamedTuple):
    """A street before it is joined to the others."""

    line: shapely.LineString
    tags: Tags


class Pen:
    """Draws with one seeded generator, and never gives the same name twice."""

    def __init__(self, rng: Generator) -> None:
        self.rng = rng
        self._stems = rng.permutation(_STEMS.split()).tolist()
        self._numbers: dict[str, Iterator[int]] = {}

    def name(self, *endings: str) -> str:
        ending = endings[self.rng.integers(len(endings))]
        lap, stem = divmod(next(self._numbers.setdefault(ending, count())), len(self._stems))
        prefix = _PREFIXES[lap] if lap < len(_PREFIXES) else f"{lap}th "
        # Each ending starts at another place in the list, or neighbours would all be named after one thing.
        return f"{prefix}{self._stems[(stem + 7 * sum(map(ord, ending))) % len(self._stems)]} {ending}"

    def street(self, line: shapely.LineString, kind: str, *endings: str, **tags: str) -> Stroke:
        return Stroke(line, {"highway": kind, **tags} | ({"name": self.name(*endings)} if endings else {}))

    def meander(self, start_m: ArrayLike, end_m: ArrayLike, sway: float, waves: int = 3) -> shapely.LineString:
        """A curve between two points that strays sideways by about `sway` times its length."""
        step_m = np.subtract(end_m, start_m)
        along = np.linspace(0, 1, int(np.clip(np.hypot(*step_m) / 20, 3, 10 * waves)))[:, None]
        wave = np.arange(1, waves + 1)
        aside = np.sin(np.pi * along * wave) @ (self.rng.normal(0, sway, waves) / wave**1.3)
        return shapely.LineString(np.add(start_m, along * step_m + aside[:, None] * left_of(step_m)))

    def blob(self, centre_m: ArrayLike, radii_m: ArrayLike, roughness: float, corners: int = 80) -> shapely.Polygon:
        """An uneven ellipse."""
        angle, wave = np.linspace(0, 2 * np.pi, corners, endpoint=False)[:, None], np.arange(2, 10)
        ripple = np.sin(angle * wave + self.rng.uniform(0, 7, len(wave))) @ (roughness * (2 / wave) ** 1.5)
        return shapely.Polygon(np.add(centre_m, np.exp(ripple)[:, None] * heading(angle[:, 0]) * np.asarray(radii_m)))

    def scatter(self, area: shapely.Geometry, spacing_m: float) -> Floats:
        """Points in the area, about `spacing_m` apart."""
        west, south, east, north = area.bounds
        x_m, y_m = np.meshgrid(
            np.arange(west, east + spacing_m, spacing_m), np.arange(south, north + spacing_m, spacing_m)
        )
        points_m = np.column_stack([x_m.ravel(), y_m.ravel()]) - self.rng.uniform(0, spacing_m, 2)
        points_m += self.rng.uniform(-0.33, 0.33, points_m.shape) * spacing_m
        return np.asarray(points_m[shapely.contains_xy(area, points_m)])


def heading(angle: ArrayLike) -> Floats:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def left_of(direction: Floats) -> Floats:
    return np.asarray(direction[..., ::-1] * (-1, 1))


def long_parts(lines: shapely.Geometry, shortest_m: float) -> list[shapely.LineString]:
    return [part for part in shapely.get_parts(lines) if part.length > shortest_m]
