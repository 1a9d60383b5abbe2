"""Runs migrations on the connection that Spana hands over or, for `alembic revision`, on the configured database."""

from alembic import context
from sqlalchemy import Connection

from spana.batch.tables import Table  # brings the other tables with it
from spana.server.database import connect
from spana.server.settings import Settings


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=Table.metadata, render_as_batch=True)
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    with connect(Settings().database).begin() as own:
        migrate(own)
