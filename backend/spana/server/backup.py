"""Backups. One is a gzipped SQLite database, whichever database it was taken from.

So a backup carries its schema's revision, and an old one is brought up to date by the ordinary migrations. Tables are
found by asking the database, since the code may be newer than the schema that is being saved.
"""

import gzip
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from alembic.runtime.migration import MigrationContext
from alembic.util import CommandError
from sqlalchemy import (
    JSON,
    Connection,
    Engine,
    LargeBinary,
    MetaData,
    NullPool,
    Table,
    create_engine,
    event,
    func,
    inspect,
    make_url,
    select,
)
from sqlalchemy.exc import DBAPIError

from spana.server.database import connect, require_database, upgrade_schema
from spana_models.errors import InputError

# Merely starting a server fills these, so they do not count against a database being empty.
_EXPENDABLE = {"invitations", "sign_in_attempts"}
_CHUNK_ROWS = 1000
_CHUNK_BYTES = 20_000_000


def write_backup(database_url: str, out: IO[bytes]) -> str:
    """Write the database as it stands at one moment, without holding up its writers. Return what was saved."""
    require_database(database_url)
    with _scratch_database() as (path, copy):
        with _opened(database_url, "No backup was made") as engine, _snapshot(engine) as source:
            if (revision := _revision(source)) is None:
                raise InputError("Spana has never used this database, so there is nothing to save.")
            _upgrade(copy, revision, "The database")
            with copy.begin() as target:
                contents = _copy_rows(source, target, _tables(target))
        with path.open("rb") as plain, gzip.GzipFile("spana.db", "wb", compresslevel=1, fileobj=out) as packed:
            shutil.copyfileobj(plain, packed)
    return contents


def restore_backup(database_url: str, backup: IO[bytes]) -> str:
    """Fill an empty database in one transaction, after checking the whole backup. Return what was restored."""
    with _scratch_database() as (path, copy):
        _unpack(backup, path, copy)
        with _opened(database_url, "Nothing was restored") as engine, copy.connect() as source:
            tables = _tables(source)
            # Checked first, so that a database in use is not even migrated, and again once nobody else can write.
            with engine.connect() as target:
                _refuse_unless_empty(target, tables)
            upgrade_schema(engine)
            with engine.begin() as target:
                _lock(target, tables)
                _refuse_unless_empty(target, tables)
                contents = _copy_rows(source, target, tables)
                _advance_sequences(target, tables)
    return contents


@contextmanager
def _scratch_database() -> Iterator[tuple[Path, Engine]]:
    with tempfile.TemporaryDirectory(prefix="spana-backup-") as folder:
        path = Path(folder, "spana.db")
        yield path, create_engine(make_url("sqlite://").set(database=str(path)), poolclass=NullPool)


@contextmanager
def _opened(database_url: str, consequence: str) -> Iterator[Engine]:
    engine = connect(database_url)
    try:
        yield engine
    except DBAPIError as error:
        raise InputError(f"{consequence}, because the database said: {error.orig}") from error
    finally:
        engine.dispose()


@contextmanager
def _snapshot(engine: Engine) -> Iterator[Connection]:
    with engine.connect() as connection:
        sqlite = engine.dialect.name == "sqlite"
        connection.exec_driver_sql("BEGIN" if sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield connection


def _revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def _upgrade(copy: Engine, revision: str, what: str) -> None:
    try:
        upgrade_schema(copy, revision)
    except CommandError as error:
        raise InputError(f"{what} comes from a later version of Spana. Upgrade Spana first.") from error


def _unpack(backup: IO[bytes], path: Path, copy: Engine) -> None:
    unusable = InputError("This is not a whole backup from `spana backup`. Nothing was restored.")
    try:
        # gzip's checksum finds a file that is damaged or cut short.
        with gzip.GzipFile(fileobj=backup, mode="rb") as packed, path.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        with copy.connect() as connection:
            if _revision(connection) is None:
                raise unusable
    except gzip.BadGzipFile, EOFError, zlib.error, DBAPIError:
        raise unusable from None
    _upgrade(copy, "head", "The backup")


def _tables(connection: Connection) -> list[Table]:
    """Each comes after those that it refers to."""

    def keep_null_apart_from_json(_inspector: object, _table: Table, column: dict[str, Any]) -> None:
        if isinstance(column["type"], JSON):
            column["type"] = JSON(none_as_null=True)

    metadata = MetaData()
    event.listen(metadata, "column_reflect", keep_null_apart_from_json)
    metadata.reflect(connection, only=lambda name, _: name != "alembic_version")
    return metadata.sorted_tables


def _lock(target: Connection, tables: list[Table]) -> None:
    names = ", ".join(target.dialect.identifier_preparer.format_table(table) for table in tables)
    target.exec_driver_sql("BEGIN IMMEDIATE" if target.dialect.name == "sqlite" else f"LOCK {names} IN EXCLUSIVE MODE")


def _refuse_unless_empty(target: Connection, tables: list[Table]) -> None:
    present = set(inspect(target).get_table_names()) - _EXPENDABLE
    for table in tables:
        if table.name in present and target.scalar(select(1).select_from(table).limit(1)):
            raise InputError(
                f"The database is not empty: it has {table.name}. Restore into a new --data-dir or a new database."
            )


def _copy_rows(source: Connection, target: Connection, tables: list[Table]) -> str:
    counts = dict.fromkeys((table.name for table in tables), 0)
    for table in tables:
        target.execute(table.delete())
        # An uploaded map is one row of up to hundreds of megabytes.
        blobs = [column for column in table.columns if isinstance(column.type, LargeBinary)]
        widest = sum(source.scalar(select(func.max(func.length(column)))) or 0 for column in blobs)
        chunk_rows = max(1, min(_CHUNK_ROWS, _CHUNK_BYTES // (widest + 1)))
        for rows in source.execute(select(table).execution_options(yield_per=chunk_rows)).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])
            counts[table.name] += len(rows)
    return (
        f"{counts['incidents']:,} incident(s), {counts['entries']:,} log entries and {counts['accounts']:,} account(s)"
    )


def _advance_sequences(target: Connection, tables: list[Table]) -> None:
    """PostgreSQL would otherwise number new rows from 1 again. A column with no sequence is left alone."""
    for table in tables if target.dialect.name == "postgresql" else ():
        if (column := table.autoincrement_column) is not None:
            target.execute(select(func.setval(func.pg_get_serial_sequence(table.name, column.name), func.max(column))))
