"""Reading and writing a position in any form. The projection libraries load only for a grid."""

import re
import unicodedata

from spana.geo.positions.degrees import read_degrees, write_degrees
from spana.geo.positions.position import Form, Position, Reading, UnreadableError
from spana_models.errors import InputError

FAR_M = 50_000
MAX_LENGTH = 120

_MARKS = {"°": "º˚", "'": "′’\u2018\u00b4`", '"': "″”“", "-": "−–"}
_PLAIN_MARKS = str.maketrans({variant: mark for mark, variants in _MARKS.items() for variant in variants})
# Swedish writes öst and väst. A plain O is east in Swedish and west in French, so it is not guessed at.
_LETTERS = {"NORTH": "N", "SOUTH": "S", "EAST": "E", "WEST": "W", "Ö": "E", "V": "W"}
_HEMISPHERE = re.compile("|".join(_LETTERS))
_EXAMPLES = "Write it like 56.6075, 16.4398 or 56°36.45'N 16°26.39'E, or in UTM, MGRS or the national grid"


def parse_position(text: str) -> Position:
    return read_position(text).position


def read_position(text: str) -> Reading:
    """Read a position, and say how it was read."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"{text[:30]!r}... is too long to be a position. {_EXAMPLES}.")
    plain = unicodedata.normalize("NFKC", text.translate(_PLAIN_MARKS)).upper().replace("''", '"')
    plain = " ".join(plain.split()).removeprefix("GEO:").strip("() .")
    try:
        reading = read_degrees(_HEMISPHERE.sub(lambda word: _LETTERS[word[0]], plain))
        if reading is None:
            from spana.geo.positions import grids

            reading = grids.read_mgrs(plain) or grids.read_utm(plain) or grids.read_national(plain)
    except UnreadableError as problem:
        raise InputError(f"{text!r} {problem}.") from None
    if reading is None:
        raise InputError(f"{text!r} is not a position. {_EXAMPLES}.")
    return reading


def format_position(position: Position, form: Form = Form.DECIMAL) -> str:
    """Write a position so that `parse_position` reads it back to within about a metre.

    Raises InputError for a position that the grid does not cover.
    """
    if form in (Form.DECIMAL, Form.MINUTES, Form.SECONDS):
        return write_degrees(position, form)
    from spana.geo.positions import grids

    if form is Form.NATIONAL:
        return grids.write_national(position)
    return grids.write_utm(position) if form is Form.UTM else grids.write_mgrs(position)


def query_if_far(position: Position, incident: Position) -> str | None:
    """Return a question to ask about a position far from the incident, with the slip that would explain it."""
    from pyproj import Geod

    def distance_m(other: Position) -> float:
        return float(Geod(ellps="WGS84").inv(*incident.lon_lat, *other.lon_lat)[2])

    if distance_m(position) <= FAR_M:
        return None
    far = f"This is {distance_m(position) / 1000:,.0f} km from the incident."
    lat, lon = position
    slips = {
        Position(lon, lat): "with latitude and longitude swapped",
        Position(lat, -lon): "with east and west swapped",
        Position(-lat, lon): "with north and south swapped",
        Position(-lat, -lon): "with both signs changed",
    }
    for meant, slip in slips.items():
        if distance_m(meant) <= FAR_M:
            return f"{far} Did you mean {format_position(meant)}, {slip}?"
    return f"{far} Is it right?"
