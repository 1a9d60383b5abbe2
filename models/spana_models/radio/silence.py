"""What listening in vain says about where a transmitting phone is not."""

import numpy as np
from scipy import fft, ndimage, special

from spana_models.arrays import Floats
from spana_models.grid import Grid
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
    grid = _places(readings.xy_m[silent])
    chance = _chance_on_grid(grid, readings[silent], readings.listening_s()[silent])
    row_col = (xy_m[:, ::-1] - (grid.south_m, grid.west_m)).T / grid.cell_m - 0.5
    return np.asarray(ndimage.map_coordinates(chance, row_col, order=1, cval=1.0))


def _places(xy_m: Floats) -> Grid:
    x_m, y_m = xy_m.T
    bounds_m = x_m.min() - FARTHEST_M, y_m.min() - FARTHEST_M, x_m.max() + FARTHEST_M, y_m.max() + FARTHEST_M
    crowding = Grid.covering(bounds_m, PLACE_M).size / MOST_PLACES
    return Grid.covering(bounds_m, PLACE_M * float(np.ceil(np.sqrt(crowding))))


def _chance_on_grid(grid: Grid, silent: Readings, seconds: Floats) -> Floats:
    """Each place misses the phone if it sent nothing during the stay, or if the place was out of its reach."""
    shape = [fft.next_fast_len(size, real=True) for size in grid.shape]
    north_m, east_m = (fft.fftfreq(size, 1 / size) * grid.cell_m for size in shape)
    ground_m = np.hypot(north_m[:, None], east_m)
    band = np.clip(silent.height_m / HEIGHT_BAND_M, 0, HEIGHT_BANDS - 1).astype(np.int64)
    intervals_s, reaches_m = (np.array(list(kinds))[:, None, None] for kinds in (PACKET_INTERVALS_S, REACHES_M))
    spectrum = np.zeros((len(intervals_s), len(reaches_m), shape[0], shape[1] // 2 + 1), dtype=np.complex128)
    for level in np.flatnonzero(np.bincount(band)):
        stay_s = grid.histogram(silent.xy_m, seconds * (band == level))
        slant_m = np.hypot(ground_m, (level + 0.5) * HEIGHT_BAND_M)
        in_reach = special.ndtr(np.log(reaches_m / slant_m) / REACH_SPREAD)
        spectrum += fft.rfft2(-np.expm1(-stay_s / intervals_s), shape)[:, None] * fft.rfft2(in_reach)
    chances_missed = np.maximum(fft.irfft2(spectrum, shape)[..., : grid.rows, : grid.cols], 0)
    shares = np.outer(list(PACKET_INTERVALS_S.values()), list(REACHES_M.values()))
    return np.asarray(np.clip(np.tensordot(shares, np.exp(-chances_missed)), 1e-6, 1))
