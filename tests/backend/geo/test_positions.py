import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pyproj import Geod

from spana.geo.positions import Form, Position, format_position, parse_position, query_if_far, read_position
from spana_models.errors import InputError

OLAND = Position(56.6075, 16.4398)
WRITTEN = {
    Form.DECIMAL: [
        "56.6075,16.4398",
        "56,6075 16,4398",
        "56,6075,16,4398",
        "(56,6075; 16,4398)",
        "16.4398° E, 56.6075° N",
        "n56.6075e16.4398",
        "Long: 16.4398 Lat: 56.6075",
        "geo:56.6075,16.4398",
    ],
    Form.MINUTES: ["N 56°36.45′ E 016°26.39′", "56 36,45 16 26,39", "56º 36.45' N, 16º 26.39' Ö"],
    Form.SECONDS: [
        "56°36'27.0\"N 16°26'23.3\"E",
        "56 36 27,16 26 23.3",
        "56:36:27N 16:26:23.3E",
        "56°36’27” 16°26’23,3”",
    ],
    Form.UTM: ["33V 588382 6274625", "utm 33N 0588382mE 6274625mN", "33 north 6274625 588382"],
    Form.MGRS: ["33V WC 88382 74625", "33vwc8838274625"],
    Form.NATIONAL: [
        "6274625 588382",
        "588382,6274625",
        "N 6274625, E 588382",
        "6 274 625 588 382",
        "SWEREF 99 TM X=6274625 Y=588382",
    ],
}


def distance_m(first, second):
    return Geod(ellps="WGS84").inv(*first.lon_lat, *second.lon_lat)[2]


@pytest.mark.parametrize(("form", "text"), [(form, text) for form, texts in WRITTEN.items() for text in texts])
def test_one_place_is_read_in_every_form(form, text):
    reading = read_position(text)
    assert reading.form is form
    assert distance_m(reading.position, OLAND) < 4


@pytest.mark.parametrize("text", ["−0.5, −51.25", "0.5S 51.25W", "-0 30 -51 15", "S 0°30' V 51°15'"])
def test_south_and_west_are_negative_even_at_zero_degrees(text):
    assert parse_position(text) == (-0.5, -51.25)


def test_the_letter_s_is_a_band_where_it_can_be_and_else_the_south():
    band = read_position("17S 347800 3922400")
    assert band.position.lat == pytest.approx(35.43, abs=0.01)
    assert "north of the equator" in band.how
    assert parse_position("17 south 347800 3922400").lat < -54
    assert parse_position("22S 480000 6670000") == parse_position("22J 480000 6670000")


def test_a_short_mgrs_reference_is_the_middle_of_its_square():
    reading = read_position("33V WC 883 746")
    assert distance_m(reading.position, parse_position("33V 588350 6274650")) < 1
    assert "100 m square" in reading.how


def test_the_national_grid_is_set_by_text_or_environment(monkeypatch):
    kotka = parse_position("35V 496000 6710000")
    assert distance_m(parse_position("EPSG:3067 6710000 496000"), kotka) < 1
    monkeypatch.setenv("SPANA_NATIONAL_GRID", "EPSG:3067")
    assert distance_m(parse_position("496000 6710000"), kotka) < 1
    monkeypatch.setenv("SPANA_NATIONAL_GRID", "4326")
    with pytest.raises(InputError, match="not the EPSG code of a map grid"):
        parse_position("496000 6710000")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a position"),
        ("56.6", "not a position"),
        ("56.6 16.4 12", "not a position"),
        ("56.6N 16.4N", "not a position"),
        ("nan,nan", "not a position"),
        ("147, 35", "not on Earth"),
        ("56,16,44", "two ways"),
        ("56 61 16 10", "60 or more"),
        ("-56.6N 16.4E", "both a minus sign and N"),
        ("33U 588382 6274625", "outside UTM band U"),
        ("61V 588382 6274625", "not UTM"),
        ("33V WC 8838 746", "as many digits"),
        ("33V AC 883 746", "no square AC"),
        ("627462 588382", "outside SWEREF99 TM"),
        ("1" * 200, "too long"),
    ],
)
def test_what_is_not_one_clear_position_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_position(text)


@pytest.mark.parametrize("form", [form for form in Form if form is not Form.NATIONAL])
@given(lat=st.floats(-79.9, 83.9), lon=st.floats(-180, 180))
@example(lat=59.9999999, lon=-179.9999999)
@example(lat=60.4, lon=5.3)
@example(lat=35.4, lon=-82.7)
@example(lat=-54.8, lon=-68.3)
def test_a_written_position_reads_back_within_a_metre(form, lat, lon):
    reading = read_position(format_position(Position(lat, lon), form))
    assert reading.form is form
    assert distance_m(reading.position, Position(lat, lon)) < 1


def test_the_national_grid_is_written_north_first_and_only_where_it_applies():
    assert format_position(parse_position("6274625 588382"), Form.NATIONAL) == "N 6274625 E 588382"
    with pytest.raises(InputError, match="outside SWEREF99 TM"):
        format_position(Position(-30, -51), Form.NATIONAL)


def test_a_far_position_is_queried_with_the_likely_slip():
    assert query_if_far(Position(56.7, 16.5), OLAND) is None
    assert "56.70000, 16.50000, with latitude and longitude swapped" in query_if_far(Position(16.5, 56.7), OLAND)
    assert query_if_far(Position(57.6075, 16.4398), OLAND) == "This is 111 km from the incident. Is it right?"
