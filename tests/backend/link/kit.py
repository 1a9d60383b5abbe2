"""Stand-ins for an aircraft and for Kismet."""

import sqlite3

from pymavlink.dialects.v20 import ardupilotmega as mavlink

START_S = 1_700_000_000.0
PHONE, STRANGER, ROUTER = "3C:28:6D:12:AB:9F", "DA:A1:19:00:11:22", "00:1F:33:44:55:66"


def telemetry(second, lat, lon, height_m=30.0, *, system=1, start_s=START_S, battery_percent=70):
    """What an aircraft sends in one second, `second` seconds after it started."""
    sender, since_boot_ms = mavlink.MAVLink(None, srcSystem=system, srcComponent=1), round(second * 1000)
    place = round(lat * 1e7), round(lon * 1e7), 0, round(height_m * 1000)
    messages = (
        sender.system_time_encode(round((start_s + second) * 1e6), since_boot_ms),
        sender.sys_status_encode(0, 0, 0, 0, 0, 0, battery_percent, 0, 0, 0, 0, 0, 0),
        sender.global_position_int_encode(since_boot_ms, *place, 0, 0, 0, 0),
    )
    return b"".join(message.pack(sender) for message in messages)


def frame(first_byte, sender, body=b"", flags=0):
    """An 802.11 frame behind an empty radiotap header."""
    header = bytes([first_byte, flags, 0, 0]) + b"\xff" * 6 + bytes.fromhex(sender.replace(":", "")) + b"\xff" * 6
    return b"\x00\x00\x08\x00\x00\x00\x00\x00" + header + b"\x00\x00" + body


def network_element(name):
    return bytes([0, len(name.encode())]) + name.encode()


class Kismet:
    """Writes a log with the columns of version 10 that matter here."""

    def __init__(self, path):
        self.path, self.db = path, sqlite3.connect(path, isolation_level=None)
        self.db.executescript("""
            PRAGMA synchronous = OFF;
            CREATE TABLE packets (ts_sec, ts_usec, phyname, sourcemac, signal, dlt, packet, error, packetid);
            CREATE TABLE data (ts_sec, ts_usec, phyname, devmac, signal);
            CREATE TABLE snapshots (ts_sec, ts_usec, snaptype);
        """)

    def hear(self, time_s, source, signal, packet=b"", error=0, frame_id=0):
        row = int(time_s), round(time_s % 1 * 1e6), source, signal, packet, error, frame_id
        self.db.execute("INSERT INTO packets VALUES (?, ?, 'IEEE802.11', ?, ?, 127, ?, ?, ?)", row)

    def probe(self, time_s, source, signal, network):
        self.hear(time_s, source, signal, frame(0x40, source, network_element(network)))

    def note_status(self, time_s):
        self.db.execute("INSERT INTO snapshots VALUES (?, 0, 'SYSTEM')", (int(time_s),))
