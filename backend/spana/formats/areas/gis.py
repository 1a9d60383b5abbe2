"""Shapefiles and GeoPackages, through GDAL.

GDAL picks its driver by content, and some drivers follow paths and addresses. It sees only copies with names of our
choosing, in a folder of their own, that begin as a shapefile or a SQLite database does.
"""

import re
import sqlite3
import warnings
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import shapely

from spana.formats.areas.features import MAX_FEATURES, Import, check_amount
from spana_models.errors import InputError

SHAPEFILE_START = b"\x00\x00\x27\x0a"
SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
SQLITE_START = b"SQLite format 3\x00"
MAX_LAYERS = 100

_NO_SHAPES = "The layer has no shapes."
_NAMES_A_FILE = re.compile(r"PARAMETERFILE|GEOIDMODEL|(?:_|\b|nad|geoid)grids\b|\b(?:init|file)\s*=|PROJ-based", re.I)


def read_shapefile(parts: Mapping[str, bytes], layer: str, found: Import) -> None:
    """Read one shapefile from its parts, given by extension."""
    if ".shx" not in parts or not parts[".shp"].startswith(SHAPEFILE_START):
        raise InputError(f"{found.source}: {layer} is not a whole shapefile. Zip its .shp, .shx, .dbf and .prj files.")
    _check_crs(parts.get(".prj", b"").decode("latin-1"), found.source)
    with TemporaryDirectory() as folder:
        for extension in parts.keys() & SHAPEFILE_PARTS:
            Path(folder, f"layer{extension}").write_bytes(parts[extension])
        _read_layer(Path(folder, "layer.shp"), "layer", layer, found)


def read_geopackage(data: bytes, found: Import) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "layers.gpkg")
        path.write_bytes(data)
        for layer, reason_to_skip in _layers(path, found.source).items():
            if reason_to_skip:
                found.skip({"name": layer}, reason_to_skip, harmless=reason_to_skip == _NO_SHAPES)
            else:
                _read_layer(path, layer, layer, found)


def _check_crs(definition: str, source: str) -> None:
    """A definition can name grid files, which PROJ would open."""
    if _NAMES_A_FILE.search(definition):
        raise InputError(f"The coordinate system of {source} depends on another file. Export it as WGS84.")


def _layers(path: Path, source: str) -> dict[str, str]:
    """Return each layer's name and any reason to skip it. Views and virtual tables run the file's own SQL."""
    try:
        with closing(sqlite3.connect(path)) as database:
            schema = database.execute("SELECT lower(name), rootpage FROM sqlite_master WHERE type IN ('table', 'view')")
            stored = dict(schema.fetchall())
            if "gpkg_contents" not in stored or not all(page for name, page in stored.items() if name[:4] == "gpkg"):
                raise sqlite3.DatabaseError("its list of layers is missing")
            contents = database.execute("SELECT table_name, data_type FROM gpkg_contents").fetchmany(MAX_LAYERS + 1)
            _check_crs(str(database.execute("SELECT * FROM gpkg_spatial_ref_sys").fetchall()), source)
    except (sqlite3.Error, UnicodeError) as error:
        raise InputError(f"{source} cannot be read as a GeoPackage: {error}. Export it again.") from None
    if len(contents) > MAX_LAYERS:
        raise InputError(f"{source} has more than {MAX_LAYERS} layers. Export only those of the search.")
    reasons = {str(layer): "" if kind == "features" else _NO_SHAPES for layer, kind in contents}
    view = "The layer is a view. Save it as a layer of its own."
    return {layer: reason if stored.get(layer.lower()) else view for layer, reason in reasons.items()}


def _read_layer(path: Path, layer: str, label: str, found: Import) -> None:
    import pyogrio.raw

    from spana.formats.areas.crs import to_degrees

    try:
        with warnings.catch_warnings(action="ignore"):
            meta, _, wkb, columns = pyogrio.raw.read(
                path, layer=layer, force_2d=True, max_features=MAX_FEATURES + 1, datetime_as_string=True
            )
    except Exception:  # besides its own errors, pyogrio raises assorted built-in ones on damaged files
        raise InputError(f"{found.source}: the layer {label!r} is damaged. Export it again.") from None
    if wkb is None:
        found.skip({"name": label}, _NO_SHAPES, harmless=True)
        return
    shapes = shapely.from_wkb(wkb, on_invalid="fix")
    check_amount(found.source, features=len(shapes), vertices=int(shapely.get_num_coordinates(shapes).sum()))
    if meta["crs"] and "Undefined" not in meta["crs"]:
        shapes = to_degrees(shapes, meta["crs"], found.source)
    elif (abs(shapely.get_coordinates(shapes)) > 360).any():
        found.skip({"name": label}, "The layer does not declare its coordinate system (a shapefile's .prj file).")
        return
    for shape, *values in zip(shapes, *(column.tolist() for column in columns), strict=True):
        found.add(shape, dict(zip(meta["fields"], values, strict=True)), label)
