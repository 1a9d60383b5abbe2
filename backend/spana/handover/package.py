"""A whole incident as one file, which another installation opens.

The file is a zip: `incident.json`, each upload under `files/`, and the rows of all batches in `rows.bin`. Accounts and
tokens stay behind.
"""

import io
import json
import re
import zipfile
import zlib
from collections import defaultdict
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError
from sqlalchemy import insert, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from spana.formats.archive import read_member
from spana.incidents.schemas import IncidentCreate
from spana.incidents.service import open_incident
from spana.log.batches import ROW
from spana.log.entries import BODY, MapFile
from spana.log.rules import check_rules
from spana.log.state import IncidentState
from spana.plans.schemas import PlanContent
from spana.ratings.schemas import Answers
from spana.server import tables
from spana.server.database import Json, new_id
from spana.server.errors import TooLargeError, explain
from spana.server.fields import Key, Model, Name, Note, Serial
from spana.situation.requests import request_refresh
from spana_models.consensus import Method
from spana_models.errors import InputError

MAX_UNPACKED_MB = 1500
MAX_JSON_MB = 300

Seconds = Annotated[float, Field(ge=0, le=1e10)]


class _Entry(Model):
    revision: Serial
    body: Json
    author: Name
    observed_at: Seconds
    received_at: Seconds
    replaces: Serial | None
    fingerprint: Name | None
    row_count: Annotated[int, Field(ge=0)] = 0


class _Details(Model):
    id: Key
    name: Note
    description: Note


class _File(Model):
    id: Key
    name: Annotated[Name, Field(pattern=r"^[^./\\\x00-\x1f][^/\\\x00-\x1f]*$")]


class _Sheet(Model):
    assessor: Note
    made_at: Seconds
    answers: Answers | None


class _Round(Model):
    number: Serial
    method: Method
    seen_revision: Serial
    new_sector_ids: list[Serial] | None
    consensus_id: Serial | None
    sheets: list[_Sheet]


class _Plan(Model):
    id: Key
    number: Serial
    revision: Serial
    body: PlanContent
    flights: Json | None


class Package(IncidentCreate):
    format: Literal[1] = 1
    opened_at: Seconds
    clock_ahead_s: Seconds
    entries: list[_Entry]
    details: list[_Details]
    files: list[_File]
    rounds: list[_Round]
    plans: list[_Plan]


def pack_incident(db: Session, incident: tables.Incident) -> bytes:
    def rows_of(table: Any) -> list[Any]:
        return list(db.scalars(select(table).filter_by(incident_id=incident.id)))

    entries = sorted(rows_of(tables.Entry), key=lambda entry: entry.revision)
    logged = {entry.body.get(key) for entry in entries if entry.kind == "map_file" for key in ("file_id", "basemap_id")}
    files = [file for file in rows_of(tables.StoredFile) if file.id in logged]
    package = Package(
        **IncidentCreate.model_validate(incident).model_dump(),
        opened_at=incident.opened_at,
        clock_ahead_s=incident.clock_ahead_s,
        entries=entries,
        details=rows_of(tables.PersonalDetails),
        files=files,
        rounds=rows_of(tables.RatingRound),
        plans=rows_of(tables.Plan),
    )
    for packed, entry in zip(package.entries, entries, strict=True):
        packed.row_count = len(entry.rows or b"") // ROW.itemsize
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr("incident.json", package.model_dump_json())
        archive.writestr("rows.bin", b"".join(entry.rows or b"" for entry in entries))
        for file in files:
            archive.writestr(f"files/{file.id}", file.content)
    return content.getvalue()


def _read(archive: zipfile.ZipFile, name: str, limit_mb: int = MAX_UNPACKED_MB) -> bytes:
    member = archive.getinfo(name)
    if member.file_size > limit_mb * 1e6 or sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_MB * 1e6:
        raise TooLargeError(f"Unpacked, this file is larger than the limit of {limit_mb} MB.")
    return read_member(archive, member, "The file")


def _with_new_ids(value: Any, ids: dict[str, str], key: str = "") -> Any:
    """Every id is replaced, so a file can be opened twice and can refer to nothing outside itself."""
    if isinstance(value, dict):
        return {name: _with_new_ids(part, ids, name) for name, part in value.items()}
    if isinstance(value, list) and key != "coordinates":
        return [_with_new_ids(part, ids) for part in value]
    return ids[value] if isinstance(value, str) and re.search(r"(^|_)id$", key) else value


def _store_entries(db: Session, incident: tables.Incident, package: Package, rows: io.BytesIO) -> None:
    stored, file_ids, replaceable = [], {file.id for file in package.files}, set[int | None]()
    for revision, entry in enumerate(package.entries, 1):
        body, packed = BODY.validate_python(entry.body), rows.read(entry.row_count * ROW.itemsize)
        in_order = entry.revision == revision and (entry.replaces is None or entry.replaces in replaceable)
        has_files = not isinstance(body, MapFile) or {body.file_id, body.basemap_id or body.file_id} <= file_ids
        if not (in_order and has_files and len(packed) == entry.row_count * ROW.itemsize):
            raise InputError(f"The file is damaged at entry {revision}. Export the incident again.")
        replaceable ^= {entry.replaces, revision if body.kind != "batch" else None} - {None}
        columns = {"incident_id": incident.id, "kind": body.kind, "rows": packed or None}
        stored.append(entry.model_dump(exclude={"row_count"}) | columns)
    if stored:
        db.execute(insert(tables.Entry), stored)
    incident.revision = len(stored)


def _store(db: Session, package: Package, archive: zipfile.ZipFile, old_ids: dict[str, str]) -> tables.Incident:
    incident = open_incident(db, **package.model_dump(include=set(IncidentCreate.model_fields)))
    incident.opened_at, incident.clock_ahead_s = package.opened_at, package.clock_ahead_s * package.is_exercise
    _store_entries(db, incident, package, io.BytesIO(_read(archive, "rows.bin")))
    owner = {"incident_id": incident.id}
    db.add_all(tables.PersonalDetails(**details.model_dump(), **owner) for details in package.details)
    db.add_all(tables.Plan(**plan.model_dump(mode="json"), **owner) for plan in package.plans)
    for file in package.files:
        db.add(tables.StoredFile(**file.model_dump(), **owner, content=_read(archive, f"files/{old_ids[file.id]}")))
    for rated in package.rounds:
        sheets = [tables.Sheet(**sheet.model_dump(mode="json")) for sheet in rated.sheets]
        db.add(tables.RatingRound(**rated.model_dump(exclude={"sheets"}), **owner, sheets=sheets))
    db.flush()
    return incident


def unpack_incident(db: Session, name: str, content: bytes) -> tables.Incident:
    """Open the file as a new incident, which has no members yet."""
    ids: dict[str, str] = defaultdict(new_id)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            manifest = json.loads(_read(archive, "incident.json", MAX_JSON_MB))
            if manifest["format"] != 1:
                raise InputError(f"{name} was made by a later version of Spana. Upgrade this one to open it.")
            package = Package.model_validate(_with_new_ids(manifest, ids))
            incident = _store(db, package, archive, {new: old for old, new in ids.items()})
    except ValidationError as error:
        raise InputError(f"{name} is damaged ({explain(error.errors())}). Export the incident again.") from None
    except InputError:
        raise
    except zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RecursionError, IntegrityError:
        raise InputError(f"{name} is not a whole Spana incident file. Export the incident again.") from None
    check_rules(IncidentState.load(db, incident.id))
    request_refresh(db, incident)
    return incident
