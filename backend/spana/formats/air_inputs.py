"""The files that an air plan is made from when there is no incident: the area, its limits and the terrain."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely

from spana.formats.areas import Feature, read_areas, read_no_fly_zones
from spana.formats.text import quote
from spana.geo.frame import Frame
from spana_models.air.limits import require_between
from spana_models.air.problem import Point
from spana_models.errors import InputError
from spana_models.grid import Grid, Raster
from spana_models.probability.hypotheses import cells_in
from spana_models.sectors import mend

_MAX_CELLS = 1_000_000
_TERRAIN_MARGIN_M = 2000


def read_area(path: Path, frame: Frame, *, radius_m: float, chosen: Sequence[str] = (), even: bool = False) -> Raster:
    """Read a probability GeoTIFF, or sectors with a `poa`, finely enough for a sensor of that radius.

    Only the `chosen` sectors are kept, if any are named. `even` spreads the probability by area instead.
    """
    if path.suffix.lower() in (".tif", ".tiff"):
        from spana.formats.rasters import read_probability

        if chosen or even:
            raise InputError(f"{path.name} is a raster and has no sectors. Limit it with a file of polygons instead.")
        raster = read_probability(path, frame)
        return Raster(raster.grid, raster.values / max(1.0, float(raster.values.sum())))

    sectors = read_areas(path.read_bytes(), path.name)
    shapes_m = [mend(frame.shape_to_metres(sector.shape)) for sector in sectors]
    poa = shapely.area(shapes_m) / shapely.area(shapes_m).sum() if even else _shares(sectors, path.name)
    names = [sector.name.casefold() for sector in sectors]
    for name in chosen:
        if name.casefold() not in names:
            known = ", ".join(sector.name for sector in sectors[:30])
            raise InputError(f"{path.name} has no sector called {quote(name)}. It has {known}.")
    if chosen:
        poa = poa * np.isin(names, [name.casefold() for name in chosen])
    wanted = [(shape_m, share) for shape_m, share in zip(shapes_m, poa, strict=True) if share > 0 and shape_m.area]
    if not wanted:
        raise InputError(f"The sectors to search in {path.name} have zero probability, so there is nothing to search.")
    return _spread(wanted, radius_m)


def _shares(sectors: list[Feature], file_name: str) -> np.ndarray:
    """Each sector's `poa`, given as shares of 1 or as percentages."""
    texts, values = [str(sector.properties.get("poa", "")).strip() for sector in sectors], []
    for sector, text in zip(sectors, texts, strict=True):
        try:
            values.append(float(text.removesuffix("%").replace(",", ".")))
        except ValueError:
            values.append(math.nan)
        if not 0 <= values[-1] <= 100:
            raise InputError(
                f"Sector {quote(sector.name)} in {file_name} needs a 'poa' property from 0 to 1, and has "
                f"{quote(text) if text else 'none'}. Give every sector one, or search them evenly with --even."
            )
    shares = np.array(values) / (100 if max(values) > 1 or any(text.endswith("%") for text in texts) else 1)
    if shares.sum() > 1.05:
        raise InputError(f"The sectors' POA in {file_name} adds up to {shares.sum():.0%}. It cannot exceed 100%.")
    return np.asarray(shares / max(1.0, shares.sum()))


def _spread(sectors: list[tuple[shapely.Geometry, float]], radius_m: float) -> Raster:
    west, south, east, north = shapely.total_bounds([shape_m for shape_m, _ in sectors])
    fine_m = min(radius_m / 10, math.sqrt(sum(shape_m.area for shape_m, _ in sectors)) / 100)
    coarse_m = max(math.sqrt((east - west) * (north - south) / _MAX_CELLS), (east - west + north - south) / 10_000)
    grid = Grid.covering((west, south, east, north), float(math.ceil(max(fine_m, coarse_m))))
    values = np.zeros(grid.size)
    for shape_m, share in sectors:
        cells = cells_in(grid, shape_m)
        if not len(cells):
            cells = grid.index(shapely.get_coordinates(shape_m.point_on_surface()))
        values[cells] += share / len(cells)
    return Raster(grid, values.reshape(grid.shape))


def read_polygons(paths: Sequence[Path], frame: Frame) -> tuple[shapely.Geometry, ...]:
    areas = [area for path in paths for area in read_areas(path.read_bytes(), path.name)]
    return tuple(mend(frame.shape_to_metres(area.shape)) for area in areas)


def read_no_fly(paths: Sequence[Path], frame: Frame) -> tuple[shapely.Geometry, ...]:
    zones = [zone for path in paths for zone in read_no_fly_zones(path.read_bytes(), path.name)]
    return tuple(mend(frame.shape_to_metres(zone.shape)) for zone in zones)


def limited_to(probability: Raster, polygons_m: Sequence[shapely.Geometry]) -> Raster:
    values, cells = np.zeros(probability.grid.size), cells_in(probability.grid, shapely.union_all(polygons_m))
    values[cells] = probability.values.ravel()[cells]
    return Raster(probability.grid, values.reshape(probability.grid.shape))


def silent_part(probability: Raster, phone_on_percent: float) -> Raster:
    require_between("The chance that the phone can be heard", phone_on_percent, 0, 100, "percent")
    return Raster(probability.grid, probability.values * (1 - phone_on_percent / 100))


def read_terrain(paths: Sequence[Path], frame: Frame, probability: Raster, places_m: Sequence[Point]) -> Raster:
    """Elevations under the map and the places, with room round them for turns and detours."""
    from spana.formats.rasters import read_elevation

    corners_m = np.vstack([np.reshape(probability.grid.bounds_m, (2, 2)), places_m])
    (west, south), (east, north) = corners_m.min(0) - _TERRAIN_MARGIN_M, corners_m.max(0) + _TERRAIN_MARGIN_M
    return read_elevation(paths, frame, (west, south, east, north))
