"""An incident's stored map data, read into its frame."""

from sqlalchemy.orm import Session

from spana.formats.osm import read_landscape
from spana.formats.rasters import read_elevation
from spana.log.state import IncidentState
from spana.mapdata.files import file_of, files_of, on_disk
from spana.server.tables import StoredFile
from spana.situation.memo import Memo
from spana_models.grid import Bounds, Raster
from spana_models.landscape import Landscape

LANDSCAPE_RADIUS_M = 15_000.0


def landscape_of(db: Session, state: IncidentState, memo: Memo) -> Landscape | None:
    streets = file_of(state, "streets")
    if streets is None:
        return None

    def read() -> Landscape:
        with on_disk(db, streets.file_id) as path:
            return read_landscape(path, state.frame, LANDSCAPE_RADIUS_M)

    return memo.get("landscape", (streets.file_id, state.frame), read)


def elevation_of(db: Session, state: IncidentState, bounds_m: Bounds) -> Raster | None:
    files = [db.get_one(StoredFile, file.file_id) for file in reversed(files_of(state, "elevation"))]
    return read_elevation([(file.name, file.content) for file in files], state.frame, bounds_m) if files else None
