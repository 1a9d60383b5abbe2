"""Drones from the settings that people type, in the units that they type them in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from spana.formats.text import quote
from spana.geo.frame import Frame
from spana.geo.positions import parse_position
from spana_models.air.limits import require_between
from spana_models.air.problem import MAX_DRONES, Airborne, Drone, Point
from spana_models.air.sensors import CAMERAS, PHONE_RECEIVER, Camera, Sensor
from spana_models.errors import InputError

_FIELDS = {
    "speed_m_s": ("speed_m_s", 1),
    "height_m": ("height_m", 1),
    "climb_m_s": ("climb_m_s", 1),
    "turn_s": ("turn_s", 1),
    "endurance_min": ("endurance_s", 60),
    "battery_change_min": ("battery_change_s", 60),
    "reserve_percent": ("reserve", 0.01),
    "range_km": ("range_m", 1000),
}
_SENSOR_SETTINGS = {"detection_radius_m": frozenset({"phone"})} | dict.fromkeys(
    ("sweep_width_m", "field_of_view_deg", "sweep_share"), frozenset(CAMERAS)
)


def read_fleet(settings: Mapping[str, Sequence[Any]], count: int | None) -> tuple[Frame, tuple[Drone, ...]]:
    """The drones, in a frame centred on the first launch point. Each setting has one value, or one for each drone."""
    count = max(map(len, settings.values())) if count is None else count
    require_between("The number of drones", count, 1, MAX_DRONES)
    for name, values in settings.items():
        if len(values) not in (1, count):
            raise InputError(
                f"--{name.replace('_', '-')} is given {len(values)} times and the number of drones is {count}. "
                "Give it once for all of them, or once for each."
            )
    named = {name.lower() for name in settings.get("sensor", ())}
    for name, sensors in _SENSOR_SETTINGS.items():
        if name in settings and named and not named & sensors:
            raise InputError(f"--{name.replace('_', '-')} applies to none of the named sensors. Leave out --sensor.")
    frame = Frame(*parse_position(settings["start"][0]))
    rows = [{name: values[index % len(values)] for name, values in settings.items()} for index in range(count)]
    return frame, tuple(_drone(row, frame) for row in rows)


def _drone(row: dict[str, Any], frame: Frame) -> Drone:
    def place_m(text: str) -> Point:
        east_m, north_m = frame.to_metres(parse_position(text).lon_lat).tolist()
        return east_m, north_m

    left_s = 60 * row["endurance_left_min"] if "endurance_left_min" in row else None
    if left_s is not None and "position" not in row:
        raise InputError("--endurance-left-min is for a drone in flight. Give its --position too.")
    airborne = None if row.get("position", "-") == "-" else Airborne(place_m(row["position"]), left_s)
    if airborne and "endurance_min" in row and left_s is None:
        raise InputError("A drone in flight has used some of its battery. Give --endurance-left-min.")
    numbers = {field: row[name] * scale for name, (field, scale) in _FIELDS.items() if name in row}
    sensor = _sensor(row)
    listens = sensor is PHONE_RECEIVER or row.get("sensor", "").lower() == "phone"
    return Drone(place_m(row["start"]), sensor, airborne=airborne, listens=listens, **numbers)


def _sensor(row: dict[str, Any]) -> Sensor | Camera:
    """The named sensor with the numbers that apply to it, or with no name the sensor that the numbers describe."""
    lens = {name: row[name] for name in ("field_of_view_deg", "sweep_share") if name in row}
    radius_m, width_m = row.get("detection_radius_m"), row.get("sweep_width_m")
    name = row.get("sensor", "").lower()
    if name in CAMERAS:
        return replace(CAMERAS[name], **lens) if width_m is None else Sensor.sweeping(width_m)
    if name == "phone":
        return PHONE_RECEIVER if radius_m is None else Sensor(radius_m)
    if name:
        raise InputError(f"There is no sensor called {quote(name)}. Choose from phone, {', '.join(CAMERAS)}.")
    if bool(lens) + (radius_m is not None) + (width_m is not None) > 1:
        raise InputError("Describe the sensor one way: by a detection radius, by a sweep width, or as a camera.")
    if lens:
        return replace(CAMERAS["wide"], **{"sweep_share": 1.0, **lens})
    if width_m is not None:
        return Sensor.sweeping(width_m)
    return PHONE_RECEIVER if radius_m is None else Sensor(radius_m)
