import os
import sqlite3
import time
from contextlib import closing

import pytest

from spana.link.kismet import KismetLog
from spana.link.packets import Packet
from spana.link.stream import THE_PHONE, CsvStream
from spana_models.errors import InputError
from tests.backend.link.kit import PHONE, ROUTER, START_S, Kismet, frame, network_element
from tests.support.waiting import wait_for


@pytest.fixture
def kismet(tmp_path):
    return Kismet(tmp_path / "flight #1?.kismet")


def gathered(stream, count):
    packets = []
    wait_for(lambda: packets.extend(stream.poll(None)) or len(packets) >= count)
    return packets


def test_each_kismet_row_is_read_once_as_the_log_grows(kismet):
    log = KismetLog(kismet.path)
    kismet.probe(START_S + 0.25, PHONE, -70, "Home")
    assert log.poll(None) == [Packet(START_S + 0.25, -70, PHONE, "Home")]
    kismet.note_status(START_S + 30)
    kismet.db.execute("INSERT INTO data VALUES (?, 0, 'Bluetooth', ?, -88)", (START_S + 31, PHONE))
    assert log.poll(None) == [Packet(START_S + 30), Packet(START_S + 31, -88, PHONE)]
    assert log.poll(None) == []


def test_damaged_repeated_relayed_and_beacon_frames_are_not_taken_for_the_phone(kismet):
    kismet.hear(START_S, PHONE, -70, frame_id=7)
    kismet.hear(START_S, PHONE, -75, frame_id=7)
    kismet.hear(START_S, PHONE, -60, error=1)
    kismet.hear(START_S, PHONE, -40, frame(0x08, ROUTER, flags=2))
    kismet.hear(START_S, ROUTER, -41, frame(0x80, ROUTER, bytes(12) + network_element("Home")))
    kismet.hear(START_S, PHONE, 0, frame(0x40, PHONE)[:20])
    assert [packet[1:] for packet in KismetLog(kismet.path).poll(None)] == [
        (-70, PHONE, None),
        (None, None, None),
        (None, None, None),
        (-40, ROUTER, None),
        (-41, ROUTER, None),
        (None, PHONE, None),
    ]


def test_a_log_that_kismet_has_locked_is_read_later(kismet):
    log = KismetLog(kismet.path)
    kismet.db.execute("BEGIN EXCLUSIVE")
    kismet.hear(START_S, PHONE, -70)
    assert log.poll(None) == []
    kismet.db.execute("COMMIT")
    assert log.poll(None) == [Packet(START_S, -70, PHONE)]


def test_an_old_log_with_fewer_columns_and_tables_is_read(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.kismet", isolation_level=None)) as db:
        db.execute("CREATE TABLE packets (signal, sourcemac, ts_sec)")
        db.execute("INSERT INTO packets VALUES (-70, ?, 5)", (PHONE.lower(),))
    assert KismetLog(tmp_path / "old.kismet").poll(None) == [Packet(5, -70, PHONE)]


@pytest.mark.parametrize("content", [None, b"", b"time,rss_dbm\n" * 20])
def test_a_file_that_is_no_kismet_log_is_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "log").write_bytes(content)
    with pytest.raises(InputError, match="as a Kismet log"):
        KismetLog(tmp_path / "log")


def test_a_growing_csv_file_is_followed_past_bad_and_unfinished_lines(tmp_path):
    path, warnings = tmp_path / "heard.csv", []
    path.write_bytes(f"\ufeffTime;MAC;RSSI\r\n{START_S};{PHONE};loud\r\n{START_S + 1};{PHONE};-7".encode())
    with closing(CsvStream(path, warnings.append, names_senders=True)) as stream:
        wait_for(lambda: warnings)
        assert stream.poll(START_S + 9) == []
        with path.open("ab") as file:
            file.write(f"1,5\r\n{START_S + 2};;\r\n".encode())
        assert gathered(stream, 2) == [Packet(START_S + 1, -71.5, PHONE), Packet(START_S + 2)]
    assert "line 2" in warnings[0]


def test_rows_with_no_time_that_were_already_in_the_file_are_skipped(tmp_path):
    (path := tmp_path / "heard.csv").write_text("rss_dbm\n-50\n-51\n")
    with closing(CsvStream(path, print, names_senders=False)) as stream:
        with path.open("a") as file:
            file.write("-70\n")
        assert [packet[1] for packet in gathered(stream, 1)] == [-70]


def test_a_header_may_come_a_while_after_a_banner(tmp_path):
    path, warnings = tmp_path / "heard.csv", []
    path.write_text("Receiver 2.1 ready\n")
    with closing(CsvStream(path, warnings.append, names_senders=False)) as stream:
        wait_for(lambda: warnings)
        with path.open("a") as file:
            file.write("date,time,rss_dbm\n2025-03-14,15:09:26,-70\n")
        assert gathered(stream, 1) == [Packet(1741964966, -70, THE_PHONE)]
    assert "Waiting for a header" in warnings[0]


@pytest.fixture
def pipe(tmp_path):
    if not hasattr(os, "mkfifo"):
        pytest.skip("this system has no named pipes")
    os.mkfifo(tmp_path / "pipe")
    return tmp_path / "pipe"


def test_a_pipe_whose_clock_is_an_hour_out_does_not_count_as_listening(pipe):
    receiver = os.open(pipe, os.O_RDWR)
    with closing(CsvStream(pipe, print, names_senders=False)) as stream:
        os.write(receiver, f"time,rss_dbm\n{START_S + 3600},-70\n".encode())
        wait_for(lambda: Packet(START_S + 3600, -70, THE_PHONE) in stream.poll(START_S))
        assert stream.poll(START_S + 1) == []
        os.close(receiver)


def test_a_pipe_counts_as_listening_until_it_closes_and_its_rows_are_stamped_on_arrival(pipe):
    receiver, before_s = os.open(pipe, os.O_RDWR), time.time()
    with closing(CsvStream(pipe, print, names_senders=False)) as stream:
        os.write(receiver, b"rss_dbm\n-70\n")
        (packet,) = gathered(stream, 1)
        assert before_s <= packet.time_s <= time.time()
        assert packet[1:3] == (-70, THE_PHONE)
        assert stream.poll(START_S) == [Packet(START_S - 2)]
        os.close(receiver)
        wait_for(lambda: stream.poll(START_S) == [])


@pytest.mark.parametrize(
    ("text", "names_senders", "message"),
    [
        ("rss_dbm\n", True, "no address or network column"),
        (f"address,rss_dbm\n{PHONE},-70\n", False, "Say which is the phone"),
        pytest.param("time,volts\n" + "1,2\n" * 50, False, "no 'rss_dbm' column", id="no header in 50 lines"),
    ],
)
def test_a_stream_in_which_the_phone_cannot_be_told_apart_is_refused(tmp_path, text, names_senders, message):
    (tmp_path / "heard.csv").write_text(text)
    stream = CsvStream(tmp_path / "heard.csv", print, names_senders=names_senders)
    with closing(stream), pytest.raises(InputError, match=message):
        gathered(stream, 1)
