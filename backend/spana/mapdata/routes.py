"""Uploading and serving an incident's map data."""

import re
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response
from sqlalchemy.orm import Session

from spana.api.access import CoordinatorWriter, Db, ViewedState
from spana.api.uploads import LargeUpload
from spana.formats.media import MEDIA_TYPES
from spana.jobs.service import JobRead, submit_as
from spana.log.entries import FileRole, MapFile
from spana.log.state import IncidentState
from spana.mapdata.files import file_of, files_of, read_part, store_file
from spana.mapdata.schemas import BasemapChoice, MapDownload
from spana.server.errors import NotFoundError
from spana.server.tables import StoredFile
from spana_models.errors import InputError

router = APIRouter(prefix="/incidents/{incident_id}", tags=["Map data"])

GEOJSON = MEDIA_TYPES[".geojson"]


@router.post("/map-files", status_code=202)
def upload_map_file(upload: LargeUpload, log: CoordinatorWriter, role: FileRole) -> JobRead:
    """`streets`: an OSM extract. `elevation`: a GeoTIFF or SRTM tile. `tiles`: a Protomaps PMTiles file.

    The job reads the file, and puts it in use if it is sound.
    """
    file_id = store_file(log.db, log.incident.id, upload.name, upload.content)
    return submit_as(log, "map_file", MapFile(role=role, file_id=file_id, name=upload.name))


@router.post("/map-downloads", status_code=202)
def download_map_data(log: CoordinatorWriter, request: MapDownload) -> JobRead:
    """Fetch streets and terrain round the last known point from OpenStreetMap."""
    return submit_as(log, "map_download", request)


Drawn = Annotated[BasemapChoice, Query()]


def basemap_response(db: Session, state: IncidentState, choice: BasemapChoice, request: Request) -> Response:
    file = next((each for each in reversed(files_of(state, choice.role)) if choice.file in (None, each.file_id)), None)
    if file is None or file.basemap_id is None:
        return Response('{"type":"FeatureCollection","features":[]}', media_type=GEOJSON)
    headers = {"ETag": f'"{file.basemap_id}"', "Cache-Control": "private, no-cache"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    content = db.get_one(StoredFile, file.basemap_id).content
    return Response(content, media_type=GEOJSON, headers=headers | {"Content-Encoding": "gzip"})


@router.get("/basemap")
def read_basemap(db: Db, state: ViewedState, choice: Drawn, request: Request) -> Response:
    """The incident's own streets and terrain, or its height lines, as GeoJSON for drawing with no internet."""
    return basemap_response(db, state, choice, request)


@router.get("/tiles.pmtiles", status_code=206)
def read_tiles(db: Db, state: ViewedState, byte_range: Annotated[str, Header(alias="range")]) -> Response:
    """One range of bytes of the incident's PMTiles file."""
    tiles, asked = file_of(state, "tiles"), re.fullmatch(r"bytes=(\d{1,9})-(\d{1,9})", byte_range)
    if tiles is None:
        raise NotFoundError("This incident has no PMTiles file.")
    if asked is None or int(asked[1]) > int(asked[2]):
        raise InputError("Ask for one range of bytes, such as `Range: bytes=0-16383`.")
    first, last = map(int, asked.groups())
    content, size = read_part(db, tiles.file_id, first, last - first + 1)
    headers = {"Content-Range": f"bytes {first}-{first + len(content) - 1}/{size}", "ETag": f'"{tiles.file_id}"'}
    return Response(content, 206, headers, "application/octet-stream")
