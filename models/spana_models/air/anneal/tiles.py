"""The ground as square tiles of 64 points, so that what a leg sees of a tile is one 64-bit mask.

Lengths are in tiles. Masks come from tables of half-planes and discs, as in an A-buffer, and are weighed by counting
bits.
"""

import math
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numba.extending import intrinsic

from spana_models.air.anneal.compiled import INNER
from spana_models.arrays import Floats
from spana_models.jit import kernel, kernel_with

Table = np.ndarray[Any, Any]
"""An array of masks or records."""


ANGLES = 256
OFFSETS = 128
DISC_STEPS = 96
_REACH = 0.75
"""Every point of a tile is nearer than this to its centre."""

TILE = np.dtype(
    [("planes", "u8", 3), ("base", "f4"), ("step", "f4"), ("stamp", "i8"), ("count", "i4"), ("scratch", "i4")],
    align=True,
)
"""A point holds `base` plus `step` times a number from 0 to 7, whose bits are in `planes`."""


def _scatter() -> Floats:
    """A scrambled Hammersley set about the origin: even in all directions, with no rows for a lane to hide between."""
    index, rng = np.arange(64), np.random.default_rng(0)
    mirrored = np.zeros(64, dtype=np.int64)
    for bit in range(6):
        flips = rng.integers(2, size=1 << bit)[index % (1 << bit)]
        mirrored |= ((index >> bit & 1) ^ flips) << (5 - bit)
    return (np.column_stack([index, mirrored]) + 0.5) / 64 - 0.5


POINTS = _scatter()


def _packed(inside: Table) -> Table:
    return np.packbits(np.ascontiguousarray(inside), axis=-1, bitorder="little").view("<u8")[..., 0].copy()


@cache
def half_planes() -> Table:
    """By angle and offset, the points that lie less than that offset from the centre in that direction."""
    quarter, share = np.divmod(4 * np.arange(ANGLES) / ANGLES, 1)
    angle = quarter * np.pi / 2 + np.arctan2(share, 1 - share)
    along = np.column_stack([np.cos(angle), np.sin(angle)]) @ POINTS.T
    offset = ((np.arange(OFFSETS) + 0.5) / OFFSETS * 2 - 1) * _REACH
    return _packed(along[:, None] < offset[:, None])


@lru_cache(maxsize=64)
def discs(radius: float) -> Table:
    """By the y and x of a disc's centre, the points inside it. The outermost entries are empty."""
    centre = (np.arange(DISC_STEPS) + 0.5 - DISC_STEPS / 2) / ((DISC_STEPS / 2 - 1) / (radius + 0.5))
    across, up = ((centre[:, None] - axis) ** 2 for axis in POINTS.T)
    return _packed(up[:, None] + across[None] <= radius**2)


@kernel_with(**INNER)
def angle_of(east: float, north: float) -> int:
    """A direction in even steps round a diamond, which takes no arctangent. It may exceed `ANGLES`."""
    rise = north / (abs(east) + abs(north) + 1e-12)
    return int((4 + rise if east >= 0 else 2 - rise) * ANGLES / 4 + 0.5)


@kernel_with(**INNER)
def in_disc(table: Table, radius: float, x: float, y: float) -> Any:
    scale, last = ((DISC_STEPS / 2 - 1) / (radius + 0.5)), DISC_STEPS - 1.0
    row, col = min(max(y * scale + DISC_STEPS / 2, 0.0), last), min(max(x * scale + DISC_STEPS / 2, 0.0), last)
    return table[np.uint32(row), np.uint32(col)]


@kernel_with(**INNER)
def between(table: Table, low: float, high: float) -> Any:
    """The points between two offsets, given the half-planes of one angle."""
    scale, last = OFFSETS / 2 / _REACH, OFFSETS - 1.0
    first, second = min(max(low * scale + OFFSETS / 2, 0.0), last), min(max(high * scale + OFFSETS / 2, 0.0), last)
    return table[np.uint32(second)] & ~table[np.uint32(first)]


def _population_count(context: Any, mask: Any) -> Any:
    from numba import int64, uint64

    return int64(uint64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_count_bits: Any = intrinsic(_population_count)


@kernel_with(**INNER)
def weigh(tile: Any, mask: Any) -> float:
    """The probability at the points of a mask."""
    planes = tile.planes
    steps = _count_bits(mask & planes[0]) + 2 * _count_bits(mask & planes[1]) + 4 * _count_bits(mask & planes[2])
    weight: float = tile.base * _count_bits(mask) + tile.step * steps
    return weight


@kernel
def fill_tiles(tiles: Table, values: Floats, west: float, south: float, cells_per_tile: float) -> None:
    """Sample a raster into tiles whose corner lies `west` and `south` cells from the raster's own."""
    weights = np.empty(64)
    for row in range(tiles.shape[0]):
        for col in range(tiles.shape[1]):
            low, high, total = np.inf, 0.0, 0.0
            for point in range(64):
                x = west + (col + 0.5 + POINTS[point, 0]) * cells_per_tile
                y = south + (row + 0.5 + POINTS[point, 1]) * cells_per_tile
                inside = 0 <= x < values.shape[1] and 0 <= y < values.shape[0]
                weight = values[int(y), int(x)] * cells_per_tile**2 / 64 if inside else 0.0
                weights[point], low, high, total = weight, min(low, weight), max(high, weight), total + weight
            tile, steps = tiles[row, col], 0
            if high > low:
                for point in range(64):
                    level = int((weights[point] - low) / (high - low) * 7 + 0.5)
                    steps += level
                    for plane in range(3):
                        tile.planes[plane] |= np.uint64(level >> plane & 1) << np.uint64(point)
            tile.base, tile.step = low, max(total - 64 * low, 0.0) / max(steps, 1)


@kernel_with(**INNER)
def columns_under(x0: float, y0: float, x1: float, y1: float, radius: float, row: int) -> tuple[int, int]:
    """The first column, and the one past the last, that a leg may see in a row of tiles."""
    west, east = min(x0, x1) - radius, max(x0, x1) + radius
    if abs(y1 - y0) > 1e-6:
        slope = (x1 - x0) / (y1 - y0)
        middle, half = x0 + (row + 0.5 - y0) * slope, radius * math.sqrt(1 + slope**2) + abs(slope) / 2
        west, east = max(west, middle - half), min(east, middle + half)
    return int(max(west, 0.0)), int(east + 1)
