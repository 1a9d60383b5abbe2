"""Files kept with an incident."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Integer, LargeBinary, func, literal_column, select
from sqlalchemy.orm import Session

from spana.log.entries import FileRole, MapFile
from spana.log.service import Writer
from spana.log.state import IncidentState
from spana.server.tables import StoredFile


def store_file(db: Session, incident_id: str, name: str, content: bytes) -> str:
    file = StoredFile(incident_id=incident_id, name=name, content=content)
    db.add(file)
    db.flush()
    return file.id


@contextmanager
def on_disk(db: Session, file_id: str) -> Iterator[Path]:
    """A stored file under its own name, for readers that take only paths."""
    file = db.get_one(StoredFile, file_id)
    with TemporaryDirectory() as folder:
        path = Path(folder) / file.name
        path.write_bytes(file.content)
        yield path


def read_part(db: Session, file_id: str, first: int, count: int) -> tuple[bytes, int]:
    """Up to `count` bytes of a stored file, and the size of the whole."""
    connection = db.connection().connection.driver_connection
    if isinstance(connection, sqlite3.Connection):
        # SQLite's substr would load the whole file first.
        row = db.execute(select(literal_column("rowid", Integer)).where(StoredFile.id == file_id)).scalar_one()
        with connection.blobopen(StoredFile.__tablename__, "content", row, readonly=True) as blob:
            blob.seek(min(first, len(blob)))
            return blob.read(count), len(blob)
    part = func.substr(StoredFile.content, first + 1, count, type_=LargeBinary)
    content, size = db.execute(select(part, func.length(StoredFile.content)).filter_by(id=file_id)).one()
    return content, size


def files_of(state: IncidentState, role: FileRole) -> list[MapFile]:
    """Those in use, oldest first."""
    return [record.body for record in state.all(MapFile) if record.body.role == role]


def file_of(state: IncidentState, role: FileRole) -> MapFile | None:
    return next(reversed(files_of(state, role)), None)


def is_fictional(state: IncidentState) -> bool:
    return any(file.fictional for file in files_of(state, "streets"))


def put_in_use(log: Writer, file: MapFile) -> None:
    """Elevation tiles add to each other. An extract or a tile set replaces the one in use."""
    before = [r.revision for r in log.state.all(MapFile) if r.body.role == file.role != "elevation"]
    log.append(file, replaces=before[-1] if before else None)
