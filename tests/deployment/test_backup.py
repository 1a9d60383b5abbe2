import gzip
import io
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import event, inspect, select, text
from sqlalchemy.orm import Session

from spana.accounts.service import first_account_token
from spana.exercises.demo import ensure_demo
from spana.server import backup, database
from spana.server.backup import restore_backup, write_backup
from spana.server.bundled import bundled
from spana.server.database import Table, connect
from spana.server.serving import prepare
from spana.server.settings import Settings
from spana.server.tables import Account, Incident, Job, Member
from spana_models.errors import InputError

KINDS = ["sqlite", "postgres"]

LATER_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "later", {head!r}

def upgrade():
    with op.batch_alter_table("incidents") as incidents:
        incidents.alter_column("name", new_column_name="title")
    op.create_table("notes", sa.Column("id", sa.Integer, primary_key=True), sa.Column("text", sa.String))
    op.execute("INSERT INTO notes (text) SELECT title FROM incidents")
"""


def execute(url, statement):
    engine = connect(url)
    with engine.begin() as connection:
        result = connection.execute(text(statement))
        rows = result.all() if result.returns_rows else None
    engine.dispose()
    return rows


def everything(url):
    engine = connect(url)
    with engine.connect() as connection:
        tables = Table.metadata.sorted_tables
        rows = {table.name: connection.execute(select(table).order_by(*table.primary_key)).all() for table in tables}
    engine.dispose()
    return rows


def saved(url):
    write_backup(url, stream := io.BytesIO())
    return stream.getvalue()


def restored(content, url):
    restore_backup(url, io.BytesIO(content))
    return url


def altered(content, folder, statement):
    (path := folder / "altered.db").write_bytes(gzip.decompress(content))
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)
    return gzip.compress(path.read_bytes(), 1)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    runtime = prepare(Settings(data_dir=tmp_path_factory.mktemp("original"), database_url=None, redis_url=None))
    with runtime.transaction() as db:
        db.add(Account(username="åsa", name="Åsa 捜索 '; --", password_hash="hash"))
        ensure_demo(db)
        db.add(Job(incident_id=db.scalar(select(Incident.id)), kind="air_plan", author="Åsa", request={"n": [0.1]}))
    return runtime.settings


@pytest.fixture(scope="module")
def content(original):
    return saved(original.database)


def test_one_command_saves_and_one_restores(spana, original, tmp_path):
    file = tmp_path / "monday.spana"
    assert "Saved 1 incident" in spana("backup", file, "--data-dir", original.data_dir).stderr
    assert file.stat().st_mode & 0o077 == 0
    assert "exists already" in spana("backup", file, "--data-dir", original.data_dir).stderr
    assert spana("restore", file, "--data-dir", tmp_path / "new").returncode == 0
    assert everything(f"sqlite:///{tmp_path}/new/spana.db") == everything(original.database)


def test_a_mistyped_data_folder_gives_no_empty_backup(spana, tmp_path):
    assert "There is no database" in spana("backup", tmp_path / "file", "--data-dir", tmp_path / "typo").stderr
    assert not any(tmp_path.iterdir())


def test_every_row_survives_a_trip_to_postgres_and_back(original, content, empty_database):
    there = restored(content, empty_database("postgres"))
    back = restored(saved(there), empty_database("sqlite"))
    assert everything(original.database)["files"]
    assert everything(there) == everything(back) == everything(original.database)
    for url in (there, back):
        assert execute(url, "SELECT count(*) FROM jobs WHERE result IS NULL AND kind = 'air_plan'") == [(1,)]


@pytest.mark.parametrize("kind", KINDS)
def test_a_backup_is_of_one_moment_and_does_not_hold_up_writers(kind, content, empty_database, monkeypatch):
    url = restored(content, empty_database(kind))
    before, writer, reader = everything(url), connect(url), connect(url)

    @event.listens_for(reader, "before_cursor_execute")
    def write_midway(_connection, _cursor, statement, *_):
        if "FROM members" in statement:
            with Session(writer) as db:
                db.add(Member(incident_id=before["incidents"][0].id, role="viewer", account=late))
                db.commit()

    late = Account(username="late", name="Late", password_hash="hash")
    with monkeypatch.context() as patch:
        patch.setattr(backup, "connect", lambda _: reader)
        snapshot = saved(url)
    assert len(everything(url)["members"]) == len(before["members"]) + 1
    assert everything(restored(snapshot, empty_database("sqlite"))) == before


@pytest.mark.parametrize("kind", KINDS)
def test_a_database_in_use_is_refused_and_left_alone(kind, content, empty_database):
    url = restored(content, empty_database(kind))
    execute(url, "UPDATE incidents SET name = 'Newer work'")
    before = everything(url)
    with pytest.raises(InputError, match="not empty"):
        restored(content, url)
    assert everything(url) == before


def test_a_server_that_was_only_started_counts_as_empty(original, content, empty_database, tmp_path):
    url = empty_database("sqlite")
    with prepare(Settings(data_dir=tmp_path, database_url=url)).transaction() as db:
        assert first_account_token(db)
    assert everything(restored(content, url)) == everything(original.database)


def with_one_bit_changed(content):
    """The bit is changed before packing, since two packed streams can unpack alike. The old checksum is kept."""
    unpacked = bytearray(gzip.decompress(content))
    unpacked[9000] ^= 1
    return gzip.compress(unpacked)[:-8] + content[-8:]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: b"sector,rating\n",
        lambda content: gzip.compress(b"sector,rating\n" * 100),
        lambda content: content[:-1],
        with_one_bit_changed,
    ],
)
def test_a_bad_file_does_not_touch_the_database(damage, content, empty_database):
    url = empty_database("sqlite")
    with pytest.raises(InputError, match="not a whole backup"):
        restored(damage(content), url)
    assert inspect(connect(url)).get_table_names() == []


@pytest.mark.parametrize("kind", KINDS)
def test_a_restore_that_fails_midway_leaves_the_database_empty(kind, original, content, empty_database, tmp_path):
    url = empty_database(kind)
    with pytest.raises(InputError, match="Nothing was restored"):
        restored(altered(content, tmp_path, "UPDATE members SET account_id = 'nobody'"), url)
    assert not any(everything(url).values())
    assert everything(restored(content, url)) == everything(original.database)


def test_a_backup_from_a_later_version_says_so(content, empty_database, tmp_path):
    later = altered(content, tmp_path, "UPDATE alembic_version SET version_num = 'unknown'")
    with pytest.raises(InputError, match="later version"):
        restored(later, empty_database("sqlite"))


@pytest.mark.parametrize("kind", KINDS)
def test_an_older_schema_is_saved_as_it_is_and_restored_through_the_migrations(
    kind, original, empty_database, tmp_path, monkeypatch
):
    [(head,)], [(name,)] = (
        execute(original.database, f"SELECT {q}") for q in ("* FROM alembic_version", "name FROM incidents")
    )
    migrations = shutil.copytree(bundled("alembic"), tmp_path / "alembic")
    (migrations / "versions/later.py").write_text(LATER_MIGRATION.format(head=head))
    monkeypatch.setattr(database, "bundled", lambda _: migrations)

    url = restored(saved(original.database), empty_database(kind))
    assert execute(original.database, "SELECT * FROM alembic_version") == [(head,)]
    assert execute(url, "SELECT title FROM incidents") == [(name,)]
    assert execute(url, "SELECT count(*) FROM entries") == execute(original.database, "SELECT count(*) FROM entries")
    execute(url, "INSERT INTO notes (text) VALUES ('next')")
    assert execute(url, "SELECT * FROM notes ORDER BY id") == [(1, name), (2, "next")]
