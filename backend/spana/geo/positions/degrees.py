"""Latitude and longitude in degrees, with or without minutes and seconds."""

import re
from typing import NamedTuple

from spana.geo.positions.position import Form, Position, Reading, UnreadableError

_FORMS = {
    Form.DECIMAL: "decimal degrees",
    Form.MINUTES: "degrees and minutes",
    Form.SECONDS: "degrees, minutes and seconds",
}
_NUMBER = r"\d{1,3}(?:[.,]\d+)?"
_ANGLE = re.compile(
    rf"(?P<before>[NSEW])? ?(?P<sign>[-+])? ?(?P<degrees>{_NUMBER})"
    rf"(?:(?: ?° ?|[ :-])(?P<minutes>{_NUMBER})"
    rf"(?:(?: ?' ?|[ :-])(?P<seconds>{_NUMBER})(?: ?\")?|(?: ?')?)|(?: ?°)?)"
    r" ?(?P<after>[NSEW])?"
)
_BETWEEN_ANGLES = re.compile(r" ?[,;/] ?| |(?<=[NSEW])|(?=[NSEW])")
_LATITUDE, _LONGITUDE = r"LAT(?:ITUDE?)?\.? ?[:=]? ?", r"LO?NG?(?:ITUDE?)?\.? ?[:=]? ?"
_LABELLED = (
    re.compile(rf"{_LATITUDE}(?P<lat>.+?)[ ,;]*{_LONGITUDE}(?P<lon>.+)"),
    re.compile(rf"{_LONGITUDE}(?P<lon>.+?)[ ,;]*{_LATITUDE}(?P<lat>.+)"),
)


class _Angle(NamedTuple):
    parts: list[float]
    letter: str
    sign: str
    marked: bool


def read_degrees(text: str) -> Reading | None:
    """Read latitude, then longitude, unless letters or labels give the other order.

    A comma can be a decimal mark or stand between the two, so every place to cut the text is tried.
    """
    if labelled := _LABELLED[0].fullmatch(text) or _LABELLED[1].fullmatch(text):
        text = f"{labelled['lat']}; {labelled['lon']}"
    pairs = []
    for cut in _BETWEEN_ANGLES.finditer(text):
        first, second = _angle(text[: cut.start()]), _angle(text[cut.end() :])
        if first and second and _belong_together(first, second):
            pairs.append((second, first) if first.letter in ("E", "W") else (first, second))
    if not pairs:
        return None
    positions = {Position(_degrees(lat), _degrees(lon)) for lat, lon in pairs}
    if len(positions) > 1:
        raise UnreadableError("can be read in two ways. Put a semicolon between latitude and longitude")
    position = positions.pop()
    if abs(position.lat) > 90 or abs(position.lon) > 180:
        raise UnreadableError(
            "is not on Earth: latitude comes first and runs from -90 to 90, longitude from -180 to 180"
        )
    form = [*_FORMS][max(len(angle.parts) for angle in pairs[0]) - 1]
    return Reading(position, form, _FORMS[form])


def write_degrees(position: Position, form: Form) -> str:
    """Write a position to within about a metre."""
    if form is Form.DECIMAL:
        return f"{position.lat:z.5f}, {position.lon:z.5f}"
    return f"{_written(position.lat, 'NS', form)} {_written(position.lon, 'EW', form)}"


def _angle(text: str) -> _Angle | None:
    match = _ANGLE.fullmatch(text.strip())
    if not match or (match["before"] and match["after"]):
        return None
    numbers = [number for number in match.group("degrees", "minutes", "seconds") if number]
    if not all(map(str.isdigit, numbers[:-1])):
        return None
    letter = match["before"] or match["after"] or ""
    parts = [float(number.replace(",", ".")) for number in numbers]
    return _Angle(parts, letter, match["sign"] or "", marked=bool(letter) or "°" in text)


def _belong_together(first: _Angle, second: _Angle) -> bool:
    lettered_well = "".join(sorted(first.letter + second.letter)) in ("", "EN", "ES", "NW", "SW")
    return lettered_well and (len(first.parts) == len(second.parts) or (first.marked and second.marked))


def _degrees(angle: _Angle) -> float:
    if any(part >= 60 for part in angle.parts[1:]):
        raise UnreadableError("has minutes or seconds of 60 or more. Check whether they are decimals of a degree")
    if angle.sign == "-" and angle.letter in ("N", "E"):
        raise UnreadableError(f"has both a minus sign and {angle.letter}. Give only the one that is right")
    size = sum(part / 60**place for place, part in enumerate(angle.parts))
    return -size if angle.sign == "-" or angle.letter in ("S", "W") else size


def _written(degrees: float, letters: str, form: Form) -> str:
    # Rounded before it is divided up, or 59.9999 minutes would be written as 60.
    per_minute = 1000 if form is Form.MINUTES else 6000
    whole, rest = divmod(round(abs(degrees) * 60 * per_minute), 60 * per_minute)
    letter = letters[degrees < 0]
    if form is Form.MINUTES:
        return f"{whole}°{rest / 1000:06.3f}'{letter}"
    return f"{whole}°{rest // 6000:02}'{rest % 6000 / 100:05.2f}\"{letter}"
