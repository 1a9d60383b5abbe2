"""Erasing for good."""

from functools import partial

from sqlalchemy import Engine, delete, select, update
from sqlalchemy.orm import Session

from spana.log.entries import Closure, Erasure
from spana.log.service import Writer
from spana.server.database import after_commit
from spana.server.errors import ConflictError
from spana.server.runtime import runtime_of
from spana.server.tables import Incident, PersonalDetails, RatingRound, Sheet, Station, TaskLink
from spana_models.errors import InputError

ERASED_NAME = "Erased incident"


def _overwrite_old_pages(engine: Engine) -> None:
    """A deleted row stays in the database's files until they are rewritten.

    On PostgreSQL, a rewrite locks its table against every incident's readers, and first waits for the longest of them.
    Workers hold the incidents and the log for a whole replay, so only the table of names and notes is rewritten.
    """
    sqlite = engine.dialect.name == "sqlite"
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)" if sqlite else "VACUUM FULL personal_details")


def _confirm(log: Writer, typed_name: str) -> Session:
    if not (log.incident.is_exercise or log.state.latest(Closure)):
        raise ConflictError("Close the incident first. Nothing is erased while a search is going on.")
    if typed_name != log.incident.name:
        raise InputError("That is not the incident's name. Type it exactly, to show that you mean it.")
    after_commit(log.db, partial(_overwrite_old_pages, runtime_of(log.db).engine))
    return log.db


def erase_personal_data(log: Writer, typed_name: str) -> None:
    """Erase the incident's name, the person's name and description, and every note. Places and numbers stay.

    Task links, rating links and station tokens stop working, since each of them shows places.
    """
    db = _confirm(log, typed_name)
    for table in (PersonalDetails, TaskLink):
        db.execute(delete(table).filter_by(incident_id=log.incident.id))
    rounds = select(RatingRound.id).filter_by(incident_id=log.incident.id)
    db.execute(update(Sheet).where(Sheet.round_id.in_(rounds)).values(token_hash=None))
    db.execute(update(Station).filter_by(incident_id=log.incident.id).values(revoked=True))
    log.incident.name = ERASED_NAME
    log.append(Erasure())


def delete_incident(log: Writer, typed_name: str) -> None:
    """Erase everything, for when the places themselves would identify the person."""
    _confirm(log, typed_name).execute(delete(Incident).filter_by(id=log.incident.id))
