"""Missions for PX4 and ArduPilot: QGroundControl's .plan and Mission Planner's .waypoints."""

import json
from typing import Any, NamedTuple

from spana.formats.missions.flights import Firmware, LonLat, Mission

OTHER_ITEMS = 3
"""Home, the speed and the final return. The take-off stands in for the first waypoint."""

_WAYPOINT, _RETURN, _TAKE_OFF, _CHANGE_SPEED = 16, 20, 22, 178
_ABOVE_SEA, _NO_POSITION, _ABOVE_HOME = 0, 2, 3
_GROUND_SPEED, _KEEP_THROTTLE = 1, -1
_FIRMWARE_TYPES = {"ardupilot": 3, "px4": 12}
_QUADCOPTER = 2


class _Item(NamedTuple):
    command: int
    frame: int
    params: tuple[float | None, ...]
    """Four parameters, then latitude, longitude and altitude. A yaw of None leaves the heading to the autopilot."""


def write_plan(mission: Mission, firmware: Firmware) -> bytes:
    sortie, fence = mission.sortie, mission.safety.fence
    polygons = [
        _polygon(fence.stay_inside, inclusion=True),
        *(_polygon(ring, inclusion=False) for ring in fence.keep_out),
    ]
    document = {
        "fileType": "Plan",
        "version": 1,
        "groundStation": "QGroundControl",
        "mission": {
            "version": 2,
            "firmwareType": _FIRMWARE_TYPES[firmware],
            "vehicleType": _QUADCOPTER,
            "cruiseSpeed": sortie.speed_m_s,
            "hoverSpeed": sortie.speed_m_s,
            "globalPlanAltitudeMode": 1,
            "plannedHomePosition": _home(mission),
            "items": [_simple_item(number, item) for number, item in enumerate(_items(mission), 1)],
        },
        "geoFence": {"version": 2, "circles": [], "polygons": polygons},
        "rallyPoints": {"version": 2, "points": []},
    }
    return json.dumps(document, indent=2).encode() + b"\n"


def write_waypoints(mission: Mission) -> bytes:
    lines = ["QGC WPL 110"]
    for index, item in enumerate([_Item(_WAYPOINT, _ABOVE_SEA, (0, 0, 0, 0, *_home(mission))), *_items(mission)]):
        params = (f"{value or 0:.7f}" for value in item.params)
        lines.append("\t".join(map(str, [index, int(index == 0), item.frame, item.command, *params, 1])))
    return "\n".join([*lines, ""]).encode()


def _home(mission: Mission) -> tuple[float, float, float]:
    lon, lat = mission.sortie.home
    return lat, lon, mission.sortie.home_elevation_m or 0.0


def _items(mission: Mission) -> list[_Item]:
    first, *rest = (_Item(_WAYPOINT, _ABOVE_HOME, (0, 0, 0, None, lat, lon, up)) for lon, lat, up in mission.waypoints)
    speed = _Item(_CHANGE_SPEED, _NO_POSITION, (_GROUND_SPEED, mission.sortie.speed_m_s, _KEEP_THROTTLE, 0, 0, 0, 0))
    opening = [speed, first] if mission.airborne else [first._replace(command=_TAKE_OFF), speed]
    # The last waypoint is above the launch point. A return from there lands where the drone really took off.
    return [*opening, *rest, _Item(_RETURN, _NO_POSITION, (0,) * 7)]


def _simple_item(number: int, item: _Item) -> dict[str, Any]:
    fields = {"type": "SimpleItem", **item._asdict(), "autoContinue": True, "doJumpId": number}
    if item.frame == _ABOVE_HOME:
        fields |= {"Altitude": item.params[6], "AltitudeMode": 1, "AMSLAltAboveTerrain": None}
    return fields


def _polygon(ring: tuple[LonLat, ...], *, inclusion: bool) -> dict[str, Any]:
    return {"version": 1, "inclusion": inclusion, "polygon": [[lat, lon] for lon, lat in ring]}
