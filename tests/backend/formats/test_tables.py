import csv
import io
import subprocess
import sys
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spana.formats.tables import LAT_LON, TIME, Table, read_table, stream_table, write_csv
from spana.formats.tables.packed import PackedColumn
from spana_models.errors import InputError

COLUMNS = {**TIME, **LAT_LON, "rss_dbm": ("rssi",)}
HEADER = "time,lat,lon,rss_dbm\n"
ROWS = "2025-03-14T15:09:26Z,58.36,-15.63,-71.5\n2025-03-14T15:09:27Z,58.361,-15.631,\n"
CLEAN = HEADER + ROWS
START_S = datetime(2025, 3, 14, 15, 9, 26, tzinfo=UTC).timestamp()
SAVED = {
    "clean": CLEAN,
    "swedish excel": "\ufeff" + CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "old mac": CLEAN.replace("\n", "\r"),
    "spaces": CLEAN.replace(",", " , "),
    "other headings": "Timestamp,LATITUDE,Lng,RSS (dBm)\n" + ROWS,
    "line breaks in headings": '"Time\n(UTC)",lat,lon,"RSS\n\n(dBm)"\n' + ROWS,
    "stray quote in a title": '"Flight 3\n' + CLEAN,
    "stray quote above quoted headings": '"Flight 3\n"time","lat","lon","rss_dbm"\n' + ROWS,
    "title rows": "sep=,\nFlight 3, north forest\n,,,\n" + CLEAN,
    "units and totals": HEADER + "UTC,°,°,dBm\n" + ROWS + ",,,\n\nTotal,116.7,-31.2,-71.5\n",
    "empty last column": CLEAN.replace("\n", ",\n"),
    "joined logs": HEADER + ROWS.replace("\n", "\n" + HEADER, 1),
    "typed": CLEAN.replace(",-", ",−").replace("71.5", "71.5 dBm"),
}


def column(*cells, separator=";"):
    return read_table("\n".join(f"{cell}{separator}x" for cell in ("v", *cells)).encode(), "t.csv", {"v": ()})


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_was_saved_or_streamed(text):
    whole = [read_table(text.encode(), "log.csv", COLUMNS)]
    streamed = list(stream_table(io.StringIO(text, newline=None), "input", COLUMNS))
    for tables in (whole, streamed):
        rows = [
            np.column_stack([t.times(), t.lon_lat(), t.numbers("rss_dbm", unit="dBm", blank_ok=True)]) for t in tables
        ]
        expected = [[START_S, -15.63, 58.36, -71.5], [START_S + 1, -15.631, 58.361, np.nan]]
        np.testing.assert_array_equal(np.vstack(rows), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (HEADER, "no rows"),
        ("Title\ntime,lat,rss_dbm\n1,2,3", "no 'lon' column.*line 2 has: time, lat, rss_dbm"),
        ("time,lat,lat,lon,rss_dbm\n1,2,3,4,5", "two columns are called 'lat'"),
        ("Title\n\n" + CLEAN.replace("58.361", "north"), "line 5, column lat: 'north' is not a number"),
        (CLEAN.replace("58.361", "158.3"), "line 3, column lat: '158.3' is outside the range -90 to 90"),
        (CLEAN.replace("58.361", ""), "line 3, column lat: the empty cell must be a number"),
        (CLEAN.replace("58.361", "inf"), "not a finite number"),
        (CLEAN.replace("58.36,", "58,36,"), "line 2: there are 5 values under 4 headings"),
        (CLEAN.replace("-71.5", '"-71.5'), "quote .* never closed"),
    ],
)
def test_a_fault_is_named_with_its_line_and_value(text, message):
    with pytest.raises(InputError, match=message):
        read_table(text.encode(), "log.csv", COLUMNS).lon_lat()


def test_other_encodings_are_refused_only_where_they_are_read():
    table = read_table("lat,lon,place\n58,15,Sjön".encode("cp1252"), "t.csv", {**LAT_LON, "place": ()})
    assert table.lon_lat().tolist() == [[15, 58]]
    with pytest.raises(InputError, match=r"line 2, column place.*not UTF-8"):
        table.texts("place")
    with pytest.raises(InputError, match="not UTF-8"):
        read_table(CLEAN.encode("utf-16"), "t.csv", COLUMNS)


def test_too_many_lines_are_refused():
    with pytest.raises(InputError, match="more than 2,000,000 lines"):
        read_table(CLEAN.encode() + b"\n" * 2_000_000, "t.csv", COLUMNS)


def test_a_stream_answers_each_row_before_the_next_and_outlives_a_bad_one():
    lines = iter([HEADER, "1,58,1,15,6,-70\n", "2,58.1,15.6,-70\n", "unread"])
    rows = stream_table(lines, "input", COLUMNS)
    with pytest.raises(InputError, match="line 2"):
        next(rows).lon_lat()
    assert next(rows).lon_lat().tolist() == [[15.6, 58.1]]
    assert next(lines) == "unread"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234,5", "1\u00a0234,5", "0,25"], [1234.5, 1234.5, 0.25]),
        (["1,234.5", "2,000,000"], [1234.5, 2e6]),
        (["1,234"], [1.234]),
        (["(5)", "5-", "1E2"], [-5, -5, 100]),
    ],
)
def test_numbers_are_read_with_either_decimal_mark(cells, expected):
    assert column(*cells).numbers("v").tolist() == expected


def test_a_mark_that_could_be_for_thousands_is_refused_unless_the_range_settles_it():
    with pytest.raises(InputError, match=r"'1\.234' could be 1234"):
        column("1.234", "2,5").numbers("v")
    quoted = column('"58,361"', separator=",")
    with pytest.raises(InputError, match="could be 58361"):
        quoted.numbers("v")
    assert quoted.numbers("v", low=-90, high=90) == 58.361


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-14 16:09:26+0100",
        "2025/03/14 15:09:26.000",
        "14.03.2025 15:09:26",
        "14/3/2025 15:09:26 UTC",
        "3/14/2025 3:09:26 PM",
        "1741964966",
        "1741964966000",
        "1741964966000000",
    ],
)
def test_times_are_read_in_many_forms(cell):
    assert column(cell).times("v") == START_S


def test_a_time_with_no_zone_is_in_the_given_one():
    assert column("2025-03-14 16:09:26").times("v", zone=ZoneInfo("Europe/Stockholm")) == START_S


def test_a_spreadsheets_day_numbers_are_dates():
    assert column("45730,631550926", "45730,6315625").times("v") - START_S == pytest.approx([0, 1], abs=0.01)


def test_times_of_day_run_on_past_midnight():
    assert np.diff(column("23:59:59", "00:00:01").times("v")) == 2


def test_another_row_settles_whether_the_day_comes_first():
    assert np.diff(column("12/03/2025 23:00", "13/03/2025 01:00").times("v")) == 7200


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("01/02/2025 10:00", "day or the month first"),
        ("25-03-14 10:00", "four-digit year"),
        ("09:26.4", "not a date and time"),
        ("2025-02-30 10:00", "not a date and time"),
        ("20250314150926", "not a count of seconds"),
    ],
)
def test_an_unclear_time_is_refused(cell, message):
    with pytest.raises(InputError, match=f"line 2.*{message}"):
        column(cell).times("v")


@given(st.text(alphabet='0159,.;:-/ "\n\r\tTZe#\x00', max_size=60))
def test_any_rows_are_read_or_refused_with_a_message(rows):
    try:
        table = read_table((HEADER + rows).encode(), "log.csv", COLUMNS)
        assert np.isfinite(table.times()).all()
        assert np.isfinite(table.lon_lat()).all()
    except InputError as error:
        assert str(error).startswith("log.csv")  # noqa: PT017


def outcome(text):
    readings = []
    for read in (Table.times, Table.lon_lat, lambda t: t.numbers("rss_dbm", blank_ok=True), lambda t: t.lines):
        try:
            readings.append(np.asarray(read(read_table(text.encode(), "log.csv", COLUMNS))).tobytes())
        except InputError as error:
            readings.append(str(error))
    return readings


@pytest.mark.parametrize("saved", ["clean", "swedish excel", "tabs", "title rows", "line breaks in headings"])
def test_the_short_cut_for_long_logs_changes_no_value_and_no_message(saved, monkeypatch):
    random, clean = np.random.default_rng(0), SAVED[saved].replace("27Z", "27.25Z")
    edits = zip(
        random.integers(len(clean) - 85, len(clean), 250), random.choice([*"09-.,;:Z+ \n", ""], 250), strict=True
    )
    texts = [clean, *(clean[:at] + character + clean[at + at % 2 :] for at, character in edits)]
    general = [outcome(text) for text in texts]
    monkeypatch.setattr("spana.formats.tables.reader.PACK_FROM_BYTES", 0)
    assert isinstance(read_table(clean.encode(), "log.csv", COLUMNS).cells["lat"], PackedColumn)
    for text, expected in zip(texts, general, strict=True):
        assert outcome(text) == expected, text


def test_written_text_never_becomes_a_formula_and_numbers_stay_numbers():
    data = write_csv(["=name", "rss"], [["=1+1", -70.5], [" @x", None], ["Sjön;-1", 2]])
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    assert rows == [["'=name", "rss"], ["'=1+1", "-70.5"], ["' @x", ""], ["Sjön;-1", "2"]]
    assert '"Sjön;-1"'.encode() in data


def test_tables_geojson_and_degrees_need_no_heavy_library():
    script = """
import sys
from spana.formats import areas, ratings
from spana.geo.positions import parse_position
areas.read_features(b'{"type": "Point", "coordinates": [15, 58]}', "a.json")
parse_position("58,15")
print(sys.modules.keys() & {"pyproj", "pyogrio", "pandas", "openpyxl", "numba", "scipy", "pymavlink"})
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
