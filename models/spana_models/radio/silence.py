"""What listening in vain says about where a transmitting phone is not."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft, special

from spana_models.arrays import Floats
from spana_models.grid import Grid
from spana_models.jit import kernel
from spana_models.radio.readings import Readings

PACKET_INTERVALS_S = {180.0: 0.4, 60.0: 0.35, 10.0: 0.15, 1.0: 0.1}
"""Seconds between packets, and the share of phones. One with its screen off scans every 60 s, or 180 s at rest."""

REACHES_M = {60.0: 0.2, 150.0: 0.4, 300.0: 0.4}
"""The distance at which half the packets are heard, and the share of phones: buried, obstructed and in the clear."""

REACH_SPREAD = 0.4
"""The standard deviation of the logarithm of the reach from one listening place to the next."""

PLACE_M = 50.0
"""Listening places this far apart have their own luck with obstacles. Staying in one soon stops adding evidence."""

FARTHEST_M = 1000.0
HEIGHT_BAND_M = 40.0
HEIGHT_BANDS = 8
MOST_PLACES = 1_000_000


def silence_likelihood(readings: Readings, xy_m: Floats) -> Floats:
    """Return the chance of the silence recorded, if a transmitting phone lay at each point of shape (k, 2).

    The phone's packet rate and reach are unknown but the same throughout, so pass all the readings in one call.
    """
    if not len(xy_m):
        return np.ones(0)
    silent = ~readings.heard
    for axis in (0, 1):
        along_m = readings.xy_m[:, axis]
        silent &= (along_m > xy_m[:, axis].min() - FARTHEST_M) & (along_m < xy_m[:, axis].max() + FARTHEST_M)
    if not silent.any():
        return np.ones(len(xy_m))
    in_vain = readings[silent]
    grid = _places(in_vain.xy_m)
    chance = _chance_on_grid(grid, in_vain, readings.listening_s()[silent])
    return _interpolated(chance, xy_m, grid.west_m, grid.south_m, grid.cell_m)


@kernel
def _interpolated(chance: Floats, xy_m: Floats, west_m: float, south_m: float, cell_m: float) -> Floats:
    """Linear between cell centres, and 1 beyond them. Ten times faster than scipy's, on every cell of the map."""
    values = np.ones(len(xy_m))
    for point in range(len(xy_m)):
        x, y = (xy_m[point, 0] - west_m) / cell_m - 0.5, (xy_m[point, 1] - south_m) / cell_m - 0.5
        if 0 <= x < chance.shape[1] - 1 and 0 <= y < chance.shape[0] - 1:
            col, row = int(x), int(y)
            southern = chance[row, col] + (x - col) * (chance[row, col + 1] - chance[row, col])
            northern = chance[row + 1, col] + (x - col) * (chance[row + 1, col + 1] - chance[row + 1, col])
            values[point] = southern + (y - row) * (northern - southern)
    return values


def _places(xy_m: Floats) -> Grid:
    x_m, y_m = xy_m.T
    bounds_m = x_m.min() - FARTHEST_M, y_m.min() - FARTHEST_M, x_m.max() + FARTHEST_M, y_m.max() + FARTHEST_M
    crowding = Grid.covering(bounds_m, PLACE_M).size / MOST_PLACES
    return Grid.covering(bounds_m, PLACE_M * float(np.ceil(np.sqrt(crowding))))


@lru_cache(maxsize=16)
def _spectra_in_reach(shape: tuple[int, ...], cell_m: float, band: int) -> NDArray[np.complex64]:
    north_m, east_m = (fft.fftfreq(size, 1 / size) * cell_m for size in shape)
    slant_m = np.hypot(np.hypot(north_m[:, None], east_m), (band + 0.5) * HEIGHT_BAND_M)
    in_reach = special.ndtr(np.log(np.array(list(REACHES_M))[:, None, None] / slant_m) / REACH_SPREAD)
    return np.asarray(fft.rfft2(in_reach.astype(np.float32)))


def _chance_on_grid(grid: Grid, silent: Readings, seconds: Floats) -> Floats:
    """Each place misses the phone if it sent nothing during the stay, or if the place was out of its reach."""
    shape = tuple(fft.next_fast_len(size, real=True) for size in grid.shape)
    band = np.clip(silent.height_m / HEIGHT_BAND_M, 0, HEIGHT_BANDS - 1).astype(np.int64)
    intervals_s = np.array(list(PACKET_INTERVALS_S), np.float32)[:, None, None]
    spectrum = np.zeros((len(intervals_s), len(REACHES_M), shape[0], shape[1] // 2 + 1), dtype=np.complex64)
    for level in np.flatnonzero(np.bincount(band)):
        stay_s = grid.histogram(silent.xy_m, seconds * (band == level)).astype(np.float32)
        sent = fft.rfft2(-np.expm1(-stay_s / intervals_s), shape)
        spectrum += sent[:, None] * _spectra_in_reach(shape, grid.cell_m, int(level))
    chances_missed = np.maximum(fft.irfft2(spectrum, shape)[..., : grid.rows, : grid.cols], 0)
    shares = np.outer(list(PACKET_INTERVALS_S.values()), list(REACHES_M.values()))
    return np.asarray(np.clip(np.tensordot(shares, np.exp(-chances_missed)), 1e-6, 1))
