"""Tracks in MAVLink telemetry logs, where each packet follows the microsecond at which it was received.

Only GLOBAL_POSITION_INT matters here. Searching for its header and checking its checksum skips the decoding of every
other packet, and a corrupt stretch costs only the packets inside it.
"""

import re
import struct
from collections.abc import Iterator
from pathlib import PurePath

import numpy as np

from spana.formats.text import tidy
from spana.formats.tracks.track import EARLIEST_DATE_S, Track

_STAMP_BYTES = 8
_PAYLOAD_BYTES = 28
_CRC_EXTRA = bytes([104])
# Message 33 in MAVLink 1 and 2. The group is the sender's system id.
_HEADER = re.compile(rb"\xfe\x1c.(.).\x21|\xfd[\x01-\x1c][\x00\x01]..(.).\x21\x00\x00", re.DOTALL)
_LONGEST_LOG_S = 7 * 86_400


def is_tlog(data: bytes, name: str) -> bool:
    return name.lower().endswith(".tlog") or (data[:1] == b"\x00" and data[8:9] in (b"\xfe", b"\xfd"))


def tlog_tracks(data: bytes, name: str) -> list[Track]:
    """Return a track for each vehicle in the log."""
    rows = np.array([*_positions(data)], dtype=np.float64).reshape(-1, 5)
    systems = np.unique(rows[:, 0])
    tracks = []
    for system in systems:
        _, time_s, lon, lat, height_m = rows[rows[:, 0] == system].T
        # The checksum does not cover the time.
        time_s[(abs(time_s - np.median(time_s)) > _LONGEST_LOG_S) | (time_s < EARLIEST_DATE_S)] = np.nan
        label = tidy(PurePath(name).stem) + (f", vehicle {system:.0f}" if len(systems) > 1 else "")
        track = Track(label, np.column_stack([lon, lat]), time_s, height_m, np.zeros(len(lon), dtype=np.int64))
        tracks.append(track.with_fix())
    return tracks


def _positions(data: bytes) -> Iterator[tuple[int, float, float, float, float]]:
    """Yield the system id, time, longitude, latitude and height above home of each sound packet."""
    from pymavlink.generator.mavcrc import x25crc

    for header in _HEADER.finditer(data, _STAMP_BYTES):
        start, payload_start = header.span()
        end = payload_start + data[start + 1]
        if x25crc(data[start + 1 : end] + _CRC_EXTRA).crc.to_bytes(2, "little") == data[end : end + 2]:
            # MAVLink 2 leaves out the zeros at a payload's end.
            payload = data[payload_start:end].ljust(_PAYLOAD_BYTES, b"\x00")
            _, lat_e7, lon_e7, _, height_mm = struct.unpack_from("<Iiiii", payload)
            time_us = int.from_bytes(data[start - _STAMP_BYTES : start], "big")
            yield (header[1] or header[2])[0], time_us / 1e6, lon_e7 / 1e7, lat_e7 / 1e7, height_mm / 1e3
