"""Rows wait on disk until the server has them, so neither a dead network nor a restart loses any."""

import hashlib
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_data_path

from spana.stations.schemas import Reading
from spana_models.errors import InputError


def default_path(token: str) -> Path:
    """Each token has a file of its own, so one search's rows can never be posted to another."""
    return user_data_path("spana") / "link" / f"{hashlib.sha256(token.encode()).hexdigest()[:16]}.sqlite"


class Outbox:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        self._db = sqlite3.connect(path)
        try:
            self._db.execute("CREATE TABLE IF NOT EXISTS waiting (reading TEXT NOT NULL)")
        except sqlite3.Error as error:
            raise InputError(f"Cannot keep waiting readings in {path}: {error}. Name a new file.") from None

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM waiting").fetchone()[0])

    def add(self, rows: Iterable[Reading]) -> None:
        with self._db:
            self._db.executemany("INSERT INTO waiting VALUES (?)", ((row.model_dump_json(),) for row in rows))

    def newest(self, count: int) -> dict[int, Reading]:
        """Rows by their keys, in the order they were added. The newest go first, as steering needs them most."""
        found = self._db.execute("SELECT rowid, * FROM waiting ORDER BY rowid DESC LIMIT ?", (count,)).fetchall()
        return {key: Reading.model_validate_json(text) for key, text in reversed(found)}

    def remove(self, keys: Iterable[int]) -> None:
        with self._db:
            self._db.executemany("DELETE FROM waiting WHERE rowid = ?", ((key,) for key in keys))

    def close(self) -> None:
        self._db.close()
