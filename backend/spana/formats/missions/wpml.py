"""Missions for DJI's enterprise aircraft: a .kmz that holds an editable template and the wayline that is flown."""

from typing import Any
from xml.etree.ElementTree import Element

from pyproj import Geod

from spana.formats.markup import KML_NAMESPACE, add_element, xml_bytes
from spana.formats.missions.archive import zipped
from spana.formats.missions.flights import DjiModel, Mission
from spana_models.errors import InputError

MAX_SPEED_M_S = 15
MIN_RETURN_M, MAX_RETURN_M = 20, 1500

_NAMESPACE = "http://www.dji.com/wpmz/1.0.6"
# Aircraft, subtype and payload. The M300 and M350 are taken to carry an H20T.
_AIRCRAFT = {
    "m3e": (77, 0, 66),
    "m3t": (77, 1, 67),
    "m3td": (91, 1, 81),
    "m30t": (67, 1, 53),
    "m300": (60, 0, 43),
    "m350": (89, 0, 43),
}
# Curved turns would cut corners, and a corner is often there to miss a no-fly zone or a ridge.
_STOP_AND_TURN = "toPointAndStopWithDiscontinuityCurvature"
_TURN = {"waypointTurnMode": _STOP_AND_TURN, "waypointTurnDampingDist": 0}
_HEADING = {
    "waypointHeadingMode": "followWayline",
    "waypointHeadingAngle": 0,
    "waypointPoiPoint": "0.000000,0.000000,0.000000",
    "waypointHeadingPathMode": "followBadArc",
}
_CAMERA_DOWN = {
    "actionGroupId": 0,
    "actionGroupStartIndex": 0,
    "actionGroupEndIndex": 0,
    "actionGroupMode": "sequence",
    "actionTrigger": {"actionTriggerType": "reachPoint"},
    "action": {
        "actionId": 0,
        "actionActuatorFunc": "gimbalRotate",
        "actionActuatorFuncParam": {
            "gimbalHeadingYawBase": "aircraft",
            "gimbalRotateMode": "absoluteAngle",
            "gimbalPitchRotateEnable": 1,
            "gimbalPitchRotateAngle": -90,
            "gimbalRollRotateEnable": 0,
            "gimbalRollRotateAngle": 0,
            "gimbalYawRotateEnable": 0,
            "gimbalYawRotateAngle": 0,
            "gimbalRotateTimeEnable": 0,
            "gimbalRotateTime": 0,
            "payloadPositionIndex": 0,
        },
    },
}


def check_speed(speed_m_s: float) -> None:
    if speed_m_s > MAX_SPEED_M_S:
        raise InputError(
            f"DJI missions fly at {MAX_SPEED_M_S} m/s at most, and this plan counts on {speed_m_s:g} m/s. "
            "Plan again at a lower speed."
        )


def write_kmz(mission: Mission, model: DjiModel) -> bytes:
    sortie = mission.sortie
    check_speed(sortie.speed_m_s)
    if mission.safety.lost_link.height_m > MAX_RETURN_M:
        raise InputError(
            f"Sortie {sortie.number} needs a return height of {mission.safety.lost_link.height_m:.0f} m, and DJI "
            f"allows {MAX_RETURN_M} m. Launch from higher ground."
        )
    config = _config(mission, model)
    return zipped({"wpmz/template.kml": _template(mission, config), "wpmz/waylines.wpml": _waylines(mission, config)})


def return_height_m(mission: Mission) -> float:
    return max(MIN_RETURN_M, mission.safety.lost_link.height_m)


def _config(mission: Mission, model: DjiModel) -> dict[str, Any]:
    aircraft, subtype, payload = _AIRCRAFT[model]
    return {
        "flyToWaylineMode": "safely",
        "finishAction": "goHome",
        "exitOnRCLost": "goContinue" if mission.flies_on_without_link else "executeLostAction",
        "executeRCLostAction": "goBack",
        "takeOffSecurityHeight": min(20, mission.sortie.height_above_ground_m),
        "globalTransitionalSpeed": mission.sortie.speed_m_s,
        "globalRTHHeight": return_height_m(mission),
        "droneInfo": {"droneEnumValue": aircraft, "droneSubEnumValue": subtype},
        "payloadInfo": {"payloadEnumValue": payload, "payloadSubEnumValue": 0, "payloadPositionIndex": 0},
    }


def _template(mission: Mission, config: dict[str, Any]) -> bytes:
    settings = {
        "templateType": "waypoint",
        "templateId": 0,
        "waylineCoordinateSysParam": {"coordinateMode": "WGS84", "heightMode": "relativeToStartPoint"},
        "autoFlightSpeed": mission.sortie.speed_m_s,
        "globalHeight": mission.sortie.height_above_ground_m,
        "gimbalPitchMode": "manual",
        "globalWaypointHeadingParam": _HEADING,
        "globalWaypointTurnMode": _STOP_AND_TURN,
        "globalUseStraightLine": 1,
    }
    shared = {"useGlobalSpeed": 1, "useGlobalHeadingParam": 1, "useGlobalTurnParam": 1}
    return _document(
        mission, {"author": "Spana", "missionConfig": config}, settings, ("ellipsoidHeight", "height"), shared
    )


def _waylines(mission: Mission, config: dict[str, Any]) -> bytes:
    lons, lats, _ = zip(*mission.waypoints, strict=True)
    settings = {
        "templateId": 0,
        "executeHeightMode": "relativeToStartPoint",
        "waylineId": 0,
        "distance": round(Geod(ellps="WGS84").line_length(lons, lats), 1),
        "duration": round(mission.flight_time_s, 1),
        "autoFlightSpeed": mission.sortie.speed_m_s,
    }
    return _document(mission, {"missionConfig": config}, settings, ("executeHeight",), {})


def _document(
    mission: Mission,
    head: dict[str, Any],
    settings: dict[str, Any],
    height_tags: tuple[str, ...],
    extra: dict[str, Any],
) -> bytes:
    root = Element("kml", {"xmlns": KML_NAMESPACE, "xmlns:wpml": _NAMESPACE})
    folder = add_element(add_element(root, "Document", _prefixed(head)), "Folder", _prefixed(settings))
    for index, (lon, lat, height_m) in enumerate(mission.waypoints):
        fields = {
            "index": index,
            **dict.fromkeys(height_tags, height_m),
            "waypointSpeed": mission.sortie.speed_m_s,
            "waypointHeadingParam": _HEADING,
            "waypointTurnParam": _TURN,
            **extra,
            "useStraightLine": 1,
        }
        if index == 0 and mission.sortie.camera:
            fields["actionGroup"] = _CAMERA_DOWN
        add_element(folder, "Placemark", {"Point": {"coordinates": f"{lon:.7f},{lat:.7f}"}, **_prefixed(fields)})
    return xml_bytes(root)


def _prefixed(fields: dict[str, Any]) -> dict[str, Any]:
    return {f"wpml:{tag}": _prefixed(value) if isinstance(value, dict) else value for tag, value in fields.items()}
