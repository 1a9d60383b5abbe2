"""The connection to SQLite or PostgreSQL, and the schema's upgrades."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar
from uuid import uuid4

from sqlalchemy import JSON, Double, Engine, MetaData, create_engine, event, make_url
from sqlalchemy.orm import DeclarativeBase, Session

from spana.server.bundled import bundled
from spana_models.errors import InputError

Json = dict[str, Any]


class Table(DeclarativeBase):
    """Times are stored as seconds since 1970, which both databases read alike."""

    type_annotation_map: ClassVar[dict[Any, Any]] = {Json: JSON(none_as_null=True), float: Double}
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )


def new_id() -> str:
    return uuid4().hex


def after_commit(db: Session, action: Callable[[], None]) -> None:
    """Run `action` once this transaction is safely stored, and not at all if it fails."""
    db.info.setdefault("after_commit", []).append(action)


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def require_database(database_url: str) -> None:
    """Connecting would make an empty SQLite file, and a command would then seem to succeed in the wrong folder."""
    url = make_url(database_url)
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").is_file():
        raise InputError(f"There is no database at {url.database}. Give the server's --data-dir.")


def connect(database_url: str) -> Engine:
    url = make_url(database_url)
    # A request keeps its connection while it waits for a thread, so a capped pool could deadlock.
    options: Json = {"hide_parameters": True, "pool_size": 10, "max_overflow": -1}
    if url.get_backend_name() != "sqlite":
        return create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, **options)
    Path(url.database or "").parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    engine = create_engine(url, connect_args={"timeout": 30}, **options)
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def upgrade_schema(engine: Engine, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(bundled("alembic")).replace("%", "%%"))
    with engine.begin() as connection:
        # Processes that start together take turns, and an interrupted upgrade leaves nothing half made.
        if engine.dialect.name == "sqlite":
            # Alembic alters a table by copying and dropping it, and a drop would cascade to the rows that refer to it.
            connection.detach()
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(1)")
        config.attributes["connection"] = connection
        command.upgrade(config, revision)
