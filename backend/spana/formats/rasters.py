"""Probability and elevation rasters, to and from the grid of one search."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import ArrayLike
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader, MemoryFile
from rasterio.transform import Affine
from rasterio.windows import Window

from spana.geo.frame import Frame
from spana_models.arrays import Floats
from spana_models.errors import InputError
from spana_models.grid import Bounds, Grid, Raster

Source = Path | tuple[str, bytes]
"""A file on disk, or an upload's name and content."""

MAX_PROBABILITY_CELLS = 16_000_000
MAX_ELEVATION_CELLS = 100_000_000
"""The most cells read from an elevation file. Only the part under the search counts."""
MAX_GRID_CELLS = 4_000_000
MAX_DISTANCE_M = 150_000.0
ELEVATION_CELLS_M = (5.0, 12.0)
"""Finer cells slow planning down, and coarser ones shave the crests of a 90 m SRTM tile by more than 2 m or so."""

_TILE_NAME = re.compile(r"[NS]\d\d[EW]\d\d\d", re.IGNORECASE)
_FEET = {"ft": 0.3048, "foot": 0.3048, "feet": 0.3048, "us survey foot": 1200 / 3937}
_LATTICE_M = 200.0


def read_probability(source: Source, frame: Frame) -> Raster:
    """Read a GeoTIFF of probability per cell. Each cell's mass is kept, and stays on the ground that the cell covers.

    Cells are a third as wide as the file's, so that its edges survive reprojection.
    """
    with _opened(source, frame) as file:
        values = file.read(Window(0, 0, file.dataset.width, file.dataset.height), MAX_PROBABILITY_CELLS)
    values[np.isnan(values)] = 0
    if values.min() < 0 or not np.isfinite(values.max()):
        raise InputError(f"{file.name} holds negative or infinite values. Give a probability for each cell.")
    rows, cols = np.nonzero(values)
    if not len(rows):
        raise InputError(f"{file.name} has zero probability everywhere, so there is nowhere to search.")

    corner_cols, corner_rows = np.meshgrid(
        np.linspace(cols.min(), cols.max() + 1, 9), np.linspace(rows.min(), rows.max() + 1, 9)
    )
    outline_m = file.to_metres(corner_cols.ravel(), corner_rows.ravel())
    reach_m = np.linalg.norm(outline_m, axis=1).max()
    if not reach_m <= MAX_DISTANCE_M:
        raise InputError(
            f"{file.name} reaches {reach_m / 1000:.0f} km from {frame.lat:.4f}, {frame.lon:.4f}, and the limit is "
            f"{MAX_DISTANCE_M / 1000:.0f} km. Check the position (latitude comes first), or crop the file."
        )
    (west, south), (east, north) = outline_m.min(axis=0), outline_m.max(axis=0)
    bounds_m = (west, south, east, north)
    grid = _fitting_grid(bounds_m, file.cell_m(cols[0], rows[0]) / 3)

    col, row = np.floor(file.pixels(grid)).reshape(2, -1)
    inside = (col >= 0) & (col < values.shape[1]) & (row >= 0) & (row < values.shape[0])
    owner = (row[inside] * values.shape[1] + col[inside]).astype(np.int64)
    sharers = np.bincount(owner, minlength=values.size).reshape(values.shape)
    mass = np.zeros(grid.size)
    mass[inside] = values.ravel()[owner] / sharers.ravel()[owner]
    # A cell of the file that is too small to hold a centre of ours goes whole to the cell that it lies in.
    rows, cols = np.nonzero((sharers == 0) & (values > 0))
    strays = grid.histogram(file.to_metres(cols + 0.5, rows + 0.5), values[rows, cols].astype(np.float64))
    return Raster(grid, mass.reshape(grid.shape) + strays)


def read_elevation(sources: Sequence[Source], frame: Frame, bounds_m: Bounds) -> Raster:
    """Read metres above sea level from GeoTIFF and SRTM files. Earlier files win, and later ones fill their gaps.

    Ground that no file knows is NaN. Coarse files are interpolated; fine ones give the highest point of each cell.
    """
    with ExitStack() as stack:
        files = [stack.enter_context(_opened(source, frame)) for source in sources]
        finest_m = min(file.cell_m(file.dataset.width / 2, file.dataset.height / 2) for file in files)
        grid = _fitting_grid(bounds_m, float(np.clip(finest_m / 3, *ELEVATION_CELLS_M)), margin_cells=2)
        values = np.full(grid.shape, np.nan)
        for file in files:
            values = np.where(np.isnan(values), _elevation(file, grid), values)
    if np.isnan(values).all():
        lon, lat = frame.to_degrees(np.reshape(bounds_m, (2, 2)).mean(axis=0))
        tile = f"{'NS'[int(lat < 0)]}{abs(np.floor(lat)):02.0f}{'EW'[int(lon < 0)]}{abs(np.floor(lon)):03.0f}.hgt"
        raise InputError(
            f"{', '.join(file.name for file in files)} holds no elevation around {lat:.4f}, {lon:.4f}. "
            f"Give a file that covers the search, such as the SRTM tile {tile}."
        )
    return Raster(grid, values)


def write_geotiff(raster: Raster, frame: Frame, tags: Mapping[str, object] | None = None) -> bytes:
    """Write the cells as they are, in the frame's own projection."""
    grid = raster.grid
    transform = Affine(grid.cell_m, 0, grid.west_m, 0, -grid.cell_m, grid.bounds_m[3])
    layout = {"width": grid.cols, "height": grid.rows, "count": 1, "dtype": "float32", "compress": "deflate"}
    nodata = np.nan if np.isnan(raster.values).any() else None
    with MemoryFile() as memory:
        with memory.open(driver="GTiff", crs=frame.crs, transform=transform, nodata=nodata, **layout) as dataset:
            dataset.write(raster.values[::-1].astype(np.float32), 1)
            dataset.update_tags(**(tags or {}))
        return bytes(memory.read())


@dataclass(frozen=True)
class _File:
    """An open raster, and the way between its pixels and a frame."""

    name: str
    dataset: DatasetReader
    from_frame: Transformer
    full_turn: float | None
    """Once round the Earth in the file's units, if they are angles."""

    def read(self, window: Window, limit: int) -> Floats:
        """Values with the file's scale applied, and NaN for no data."""
        dataset = self.dataset
        cells = max(window.width * window.height, np.prod(dataset.block_shapes[0], dtype=float))
        if cells > limit:
            raise InputError(
                f"{self.name} has {cells / 1e6:.0f} million cells to read, and the limit is {limit / 1e6:.0f} million. "
                "Crop it or give it larger cells."
            )
        try:
            values = dataset.read(1, window=window, masked=True)
        except RasterioError as error:
            raise InputError(f"{self.name} is damaged or cut short. Copy or download it again.") from error
        floats = values.astype(np.result_type(values.dtype, np.float32), copy=False).filled(np.nan)
        return np.asarray(floats * dataset.scales[0] + dataset.offsets[0])

    def to_metres(self, col: Floats, row: Floats) -> Floats:
        # Lists, because pyproj takes an array of one element for a scalar.
        x, y = (axis.tolist() if axis.size == 1 else axis for axis in _apply(self.dataset.transform, col, row))
        return np.column_stack(self.from_frame.transform(x, y, direction="INVERSE"))

    def cell_m(self, col: float, row: float) -> float:
        """The shorter side of one cell on the ground."""
        corners_m = self.to_metres(col + np.array([0.0, 1, 0]), row + np.array([0.0, 0, 1]))
        return float(np.linalg.norm(corners_m[1:] - corners_m[0], axis=1).min())

    def pixels(self, grid: Grid) -> Floats:
        """The column and row in the file of each cell centre, shape (2, rows, cols); -1 where the file's CRS ends."""
        # Projecting a coarse lattice and interpolating is true to millimetres, and far quicker.
        step = max(1, int(_LATTICE_M / grid.cell_m))
        along_x, along_y = (np.arange(0, count + step, step) for count in (grid.cols, grid.rows))
        lattice_m = np.meshgrid(
            grid.west_m + (along_x + 0.5) * grid.cell_m, grid.south_m + (along_y + 0.5) * grid.cell_m
        )
        x, y = self.from_frame.transform(*lattice_m)
        if not np.isfinite([x, y]).all():
            return np.full((2, *grid.shape), -1.0)
        if self.full_turn:
            # Longitudes are unwrapped across the grid, then moved by whole turns to the side that the file uses.
            x -= np.round((x - x[0, 0]) / self.full_turn) * self.full_turn
            middle, _ = _apply(self.dataset.transform, self.dataset.width / 2, self.dataset.height / 2)
            x -= np.round((x.mean() - middle) / self.full_turn) * self.full_turn
        pixels = _apply(~self.dataset.transform, x, y)
        for count in (grid.cols, grid.rows):
            before, beyond = np.divmod(np.arange(count), step)
            pixels = (pixels[..., before] + np.diff(pixels)[..., before] * beyond / step).swapaxes(1, 2)
        return pixels


def _apply(transform: Affine, x: ArrayLike, y: ArrayLike) -> Floats:
    return np.tensordot(np.reshape(transform[:6], (2, 3)), np.broadcast_arrays(x, y, 1.0), axes=1)


@contextmanager
def _opened(source: Source, frame: Frame) -> Iterator[_File]:
    """Open one file with one driver and without its side files, any of which could point at other files or hosts."""
    name = source.name if isinstance(source, Path) else source[0]
    with ExitStack() as stack:
        stack.enter_context(rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR", GDAL_PAM_ENABLED="NO"))
        try:
            with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
                dataset = stack.enter_context(_dataset(source, name, stack))
        except RasterioError as error:
            raise InputError(
                f"{name} is not a GeoTIFF or a whole SRTM .hgt tile. If it is an archive, unpack it first."
            ) from error
        if not dataset.crs or dataset.transform.is_identity or dataset.transform.is_degenerate:
            raise InputError(f"{name} does not say where on Earth it lies. Export it as a GeoTIFF with its CRS.")
        if dataset.count > 2 or dataset.dtypes[0].startswith("complex"):
            raise InputError(f"{name} has {dataset.count} bands, like a picture. Give one band of plain values.")
        try:
            crs = CRS.from_wkt(dataset.crs.to_wkt()).to_2d()
            from_frame = Transformer.from_crs(frame.crs, crs, always_xy=True)
        except ProjError as error:
            raise InputError(f"The CRS of {name} cannot be tied to WGS84. Export it in UTM or WGS84.") from error
        full_turn = 2 * np.pi / crs.axis_info[0].unit_conversion_factor if crs.is_geographic else None
        yield _File(name, dataset, from_frame, full_turn)


def _dataset(source: Source, name: str, stack: ExitStack) -> DatasetReader:
    driver, plain_name = "GTiff", "raster.tif"
    if name.lower().endswith(".hgt"):
        tile = _TILE_NAME.search(name)
        if not tile:
            raise InputError(f"{name} has lost its position, which an SRTM tile keeps in a name such as N42E001.hgt.")
        driver, plain_name = "SRTMHGT", f"{tile[0].upper()}.hgt"
    if isinstance(source, Path):
        if not source.is_file():
            raise InputError(f"There is no file {source}.")
        if driver == "GTiff":
            return rasterio.open(source.resolve(), driver=driver)
    content = source.read_bytes() if isinstance(source, Path) else source[1]
    if not content:
        raise InputError(f"{name} is empty.")
    return stack.enter_context(MemoryFile(content, filename=plain_name)).open(driver=driver)


def _fitting_grid(bounds_m: Bounds, cell_m: float, margin_cells: int = 0) -> Grid:
    """A grid over the bounds, with cells of the wanted size unless there would be too many."""
    west, south, east, north = map(float, bounds_m)
    cell_m = max(round(cell_m, 1), float(np.ceil(np.sqrt((east - west) * (north - south) / MAX_GRID_CELLS))), 1.0)
    margin_m = margin_cells * cell_m
    return Grid.covering((west - margin_m, south - margin_m, east + margin_m, north + margin_m), cell_m)


def _elevation(file: _File, grid: Grid) -> Floats:
    from scipy import ndimage

    dataset = file.dataset
    col, row = file.pixels(grid)
    inside = (col >= 0) & (col <= dataset.width) & (row >= 0) & (row <= dataset.height)
    elevation_m = np.full(grid.shape, np.nan)
    if not inside.any():
        return elevation_m
    col, row = col[inside], row[inside]
    span = round(grid.cell_m / file.cell_m(col[0], row[0]))
    left, top = (max(0, int(axis.min()) - span - 1) for axis in (col, row))
    right, bottom = min(dataset.width, int(col.max()) + span + 2), min(dataset.height, int(row.max()) + span + 2)
    values = file.read(Window(left, top, right - left, bottom - top), MAX_ELEVATION_CELLS)
    values *= _metres_per_unit(dataset)
    # Files often mark voids with -9999 or the like and do not declare it.
    values[(values < -500) | (values > 9000)] = np.nan
    if span > 1:
        values = ndimage.maximum_filter(np.nan_to_num(values, nan=-np.inf, copy=False), span | 1, mode="nearest")
        values[np.isinf(values)] = np.nan
    elevation_m[inside] = ndimage.map_coordinates(values, [row - top - 0.5, col - left - 0.5], order=1, mode="nearest")
    return elevation_m


def _metres_per_unit(dataset: DatasetReader) -> float:
    upward = [axis for axis in CRS.from_wkt(dataset.crs.to_wkt()).axis_info if axis.direction == "up"]
    return upward[0].unit_conversion_factor if upward else _FEET.get((dataset.units[0] or "").lower(), 1.0)
