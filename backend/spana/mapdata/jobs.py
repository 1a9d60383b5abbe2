"""The jobs that take in map data."""

import gzip
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from spana.formats.osm import basemap, download_osm, extract_extent, read_landscape
from spana.formats.rasters import read_elevation
from spana.geo.frame import Frame
from spana.jobs.running import Attempt
from spana.log.entries import MapFile
from spana.log.rules import REACH_M
from spana.log.service import Writer
from spana.log.state import IncidentState
from spana.mapdata.files import on_disk, put_in_use, store_file
from spana.mapdata.height_lines import height_lines
from spana.mapdata.schemas import MapDownload
from spana.server.database import Json
from spana.server.tables import StoredFile
from spana.situation.terrain import LANDSCAPE_RADIUS_M
from spana_models.errors import InputError
from spana_models.grid import Bounds

_PMTILES_MAGIC = b"PMTiles\x03"


class Drawing:
    """What the map shows of a file. It is made before the transaction that stores it, which it would hold up."""

    def __init__(self, geojson: Json, bounds: Bounds | None = None) -> None:
        self._packed, self._bounds = gzip.compress(json.dumps(geojson, separators=(",", ":")).encode(), 4), bounds

    def put_in_use(self, log: Writer, file: MapFile) -> None:
        basemap_id = store_file(log.db, log.incident.id, "basemap.geojson.gz", self._packed)
        put_in_use(log, MapFile(**dict(file) | {"bounds": self._bounds, "basemap_id": basemap_id}))


def draw_extract(path: Path, frame: Frame | None) -> Drawing:
    extent = extract_extent(path)
    frame = frame or Frame(extent.lat, extent.lon)
    drawn = basemap(read_landscape(path, frame, LANDSCAPE_RADIUS_M), frame)
    if not drawn["features"]:
        raise InputError(
            f"{path.name} has nothing within {LANDSCAPE_RADIUS_M / 1000:.0f} km of the last known point. "
            f"It is centred on {extent.lat:.3f}, {extent.lon:.3f}."
        )
    return Drawing(drawn, extent.bounds)


def _read(attempt: Attempt, file: MapFile) -> Drawing | None:
    with attempt.runtime.transaction() as db:
        state = IncidentState.load(db, attempt.job.incident_id)
        if file.role == "streets":
            with on_disk(db, file.file_id) as path:
                return draw_extract(path, state.frame_if_placed)
        content = db.get_one(StoredFile, file.file_id).content
    if file.role == "elevation":
        bounds_m = -REACH_M / 5, -REACH_M / 5, REACH_M / 5, REACH_M / 5
        return Drawing(height_lines(read_elevation([(file.name, content)], state.frame, bounds_m), state.frame))
    if not content.startswith(_PMTILES_MAGIC):
        raise InputError(f"{file.name} is not a PMTiles file of version 3.")
    return None


def take_in_map_file(attempt: Attempt) -> None:
    file = MapFile.model_validate(attempt.job.request)
    attempt.report(0.1, f"Reading {file.name}")
    drawing = _read(attempt, file)
    with attempt.finishing() as log:
        if drawing:
            drawing.put_in_use(log, file)
        else:
            put_in_use(log, file)


def download_map(attempt: Attempt) -> None:
    radius_m = MapDownload.model_validate(attempt.job.request).radius_m
    with attempt.runtime.transaction() as db:
        frame = IncidentState.load(db, attempt.job.incident_id).frame
    with TemporaryDirectory() as folder:
        path = Path(folder) / "openstreetmap.osm.pbf"
        url, offline = attempt.runtime.settings.overpass_url, attempt.runtime.settings.offline
        download_osm(frame.lat, frame.lon, radius_m, path, offline=offline, url=url, progress=attempt.report)
        drawing = draw_extract(path, frame)
        with attempt.finishing() as log:
            file_id = store_file(log.db, log.incident.id, path.name, path.read_bytes())
            drawing.put_in_use(log, MapFile(role="streets", file_id=file_id, name=path.name))
