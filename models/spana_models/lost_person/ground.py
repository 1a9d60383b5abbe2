"""The ground as the compiled walkers see it: what covers each cell, how high it lies, and the routes across it."""

from math import floor, nan
from typing import NamedTuple

from spana_models.arrays import Bools, Floats, Ints
from spana_models.jit import kernel_with

# The first nine are behaviours.PLACES, in order. Open water lies some way from any bank.
STRUCTURE, ROAD, LINEAR, DRAINAGE, WATER, BRUSH, WOODS, FIELD, ROCK, UNMAPPED, OPEN_WATER = range(11)
PLACE_COUNT = 9

# These kernels allocate nothing. Handing on their many arrays, and counting references to them, would cost more than
# the work itself. Only other kernels can call them.
lean_kernel = kernel_with(
    _nrt=False,
    forceinline=True,
    no_cpython_wrapper=True,
    no_cfunc_wrapper=True,
    fastmath={"contract", "arcp", "nsz", "afn"},
)


class Lattice(NamedTuple):
    """Where a raster lies. Row 0 is the southernmost."""

    west_m: float
    south_m: float
    cell_m: float


class Routes(NamedTuple):
    """Streets, paths, streams, railways and power lines, as nodes a few steps apart.

    The links that leave node n are `first_link[n]:first_link[n + 1]`; `link` holds each one's unit vector, length and
    log appeal. Nobody joins or leaves a route at an `enclosed` node, on a bridge or in a tunnel. `entry` names one
    node in each cell of `entry_lattice`, or -1.
    """

    xy_m: Floats
    place: Ints
    enclosed: Bools
    first_link: Ints
    link_to: Ints
    link: Floats
    entry: Ints
    entry_lattice: Lattice


class Ground(NamedTuple):
    """The outermost cells of `cover` stand for all that lies beyond: unmapped ground, or more of a sea."""

    cover: Ints
    cover_lattice: Lattice
    height_m: Floats
    height_lattice: Lattice
    routes: Routes


@lean_kernel
def cover_at(ground: Ground, x_m: float, y_m: float) -> int:
    west_m, south_m, cell_m = ground.cover_lattice
    rows, cols = ground.cover.shape
    row, col = floor((y_m - south_m) / cell_m), floor((x_m - west_m) / cell_m)
    cover = int(ground.cover[min(max(row, 0), rows - 1), min(max(col, 0), cols - 1)])
    return WATER if cover == OPEN_WATER else cover


@lean_kernel
def entry_at(routes: Routes, x_m: float, y_m: float) -> int:
    west_m, south_m, cell_m = routes.entry_lattice
    rows, cols = routes.entry.shape
    row, col = floor((y_m - south_m) / cell_m), floor((x_m - west_m) / cell_m)
    return int(routes.entry[row, col]) if 0 <= row < rows and 0 <= col < cols else -1


@lean_kernel
def height_at(ground: Ground, x_m: float, y_m: float) -> float:
    """NaN where the height is unknown."""
    if ground.height_m.size == 0:
        return nan
    west_m, south_m, cell_m = ground.height_lattice
    y, x = (y_m - south_m) / cell_m - 0.5, (x_m - west_m) / cell_m - 0.5
    row, col, heights = floor(y), floor(x), ground.height_m
    if not (0 <= row < heights.shape[0] - 1 and 0 <= col < heights.shape[1] - 1):
        return nan
    south = heights[row, col] + (x - col) * (heights[row, col + 1] - heights[row, col])
    north = heights[row + 1, col] + (x - col) * (heights[row + 1, col + 1] - heights[row + 1, col])
    return float(south + (y - row) * (north - south))
