"""GPX waypoints as points, and routes and tracks as lines."""

from xml.etree.ElementTree import Element

import shapely

from spana.formats.areas.features import Import
from spana.formats.tracks.gpx import gpx_positions, gpx_tracks


def read_gpx(root: Element, found: Import) -> None:
    waypoints = root.findall("wpt")
    for waypoint, lon_lat in zip(waypoints, gpx_positions(waypoints, found.source), strict=True):
        found.add(shapely.Point(lon_lat), _properties(waypoint))
    for route in root.findall("rte"):
        lon_lat = gpx_positions(route.findall("rtept"), found.source)
        found.add(shapely.LineString(lon_lat) if len(lon_lat) > 1 else shapely.MultiPoint(lon_lat), _properties(route))
    for element, track in zip(root.findall("trk"), gpx_tracks(root, found.source), strict=True):
        found.add(track.shape, _properties(element) | {"name": track.name})


def _properties(element: Element) -> dict[str, str]:
    tags = {"name": "name", "description": "desc", "comment": "cmt", "symbol": "sym", "time": "time"}
    return {key: text for key, tag in tags.items() if (text := element.findtext(tag, "").strip())}
