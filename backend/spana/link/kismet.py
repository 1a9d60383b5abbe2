"""Follows the database that Kismet is writing, without changing it."""

import sqlite3
from collections import OrderedDict
from pathlib import Path

from spana.formats.text import tidy
from spana.link.packets import Packet, plain_address
from spana_models.errors import InputError

_ROWS_PER_QUERY = 5000
_WIFI, _RADIOTAP = 105, 127
_NETWORK_AT = {0x40: 24, 0x00: 28, 0x20: 34}
"""Where the network's name stands in a probe, association and reassociation request, by the frame's first byte."""

_WANTED = {
    # Kismet notes its own status every 30 s, which shows that it listens even where nothing transmits. These are
    # read first, so that none of them is newer than a packet that is still unread.
    "snapshots": ("ts_sec", "ts_usec"),
    # Bluetooth scans give no frames, only results.
    "data": ("ts_sec", "ts_usec", "signal", "devmac"),
    "packets": ("ts_sec", "ts_usec", "signal", "sourcemac", "dlt", "packet", "error", "packetid"),
}


class KismetLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._last_rows = dict.fromkeys(_WANTED, 0)
        self._recent_frames: OrderedDict[int, None] = OrderedDict()
        self._read: list[Packet] = []
        try:
            self._db = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=15)
            self._queries = {table: query for table in _WANTED if (query := self._query(table))}
        except sqlite3.Error as error:
            raise self._unreadable(error) from None
        if "packets" not in self._queries:
            raise self._unreadable("it has no table of packets")
        self._db.row_factory = sqlite3.Row
        self._db.execute("PRAGMA busy_timeout = 100")

    def poll(self, now_s: float | None) -> list[Packet]:
        try:
            for table, query in self._queries.items():
                # Short queries hold the file's lock briefly, so Kismet can go on saving.
                while rows := self._db.execute(query, (self._last_rows[table],)).fetchall():
                    self._last_rows[table] = rows[-1]["rowid"]
                    self._read += [self._packet(table, row) for row in rows]
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise self._unreadable(error) from None
            return []
        packets, self._read = self._read, []
        return packets

    def close(self) -> None:
        self._db.close()

    def _query(self, table: str) -> str | None:
        """Select the wanted columns, with NULL for those that an older version lacks."""
        present = {name for (name,) in self._db.execute("SELECT name FROM pragma_table_info(?)", (table,))}
        columns = ", ".join(name if name in present else f"NULL AS {name}" for name in _WANTED[table])
        query = f"SELECT rowid, {columns} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {_ROWS_PER_QUERY}"
        return query if "ts_sec" in present else None

    def _packet(self, table: str, row: sqlite3.Row) -> Packet:
        time_s = row["ts_sec"] + (row["ts_usec"] or 0) / 1e6
        if table == "data":
            return Packet(time_s, row["signal"] or None, plain_address(row["devmac"] or ""))
        if table == "snapshots" or row["error"] or self._is_repeat(row["packetid"]):
            return Packet(time_s)
        frame = _wifi_frame(row["dlt"], row["packet"] or b"")
        sender = _relay(frame) or row["sourcemac"] or ""
        return Packet(time_s, row["signal"] or None, plain_address(sender), _network_asked_for(frame))

    def _is_repeat(self, frame_id: int | None) -> bool:
        """Whether another adapter has already reported this frame."""
        if not frame_id:
            return False
        repeat = frame_id in self._recent_frames
        self._recent_frames[frame_id] = None
        if len(self._recent_frames) > 1024:
            self._recent_frames.popitem(last=False)
        return repeat

    def _unreadable(self, reason: object) -> InputError:
        return InputError(f"Cannot read {self._path} as a Kismet log: {reason}. Give the .kismet file that it writes.")


def _wifi_frame(link_type: int, captured: bytes) -> bytes:
    if link_type == _RADIOTAP:
        return captured[int.from_bytes(captured[2:4], "little") :]
    return captured if link_type == _WIFI else b""


def _relay(frame: bytes) -> str | None:
    """The access point that passed a frame on, if one did: the strength is then its own, not the source's."""
    return frame[10:16].hex() if len(frame) >= 16 and frame[1] & 2 else None


def _network_asked_for(frame: bytes) -> str | None:
    """Beacons name networks too, but come from routers, so only requests count."""
    at = _NETWORK_AT.get(frame[0]) if frame else None
    if at is None or len(frame) < at + 2 or frame[at] != 0:
        return None
    return tidy(frame[at + 2 : at + 2 + frame[at + 1]].decode(errors="replace")) or None
