import json
from xml.etree.ElementTree import fromstring

import pytest

from spana.formats.routes import NamedPoint, Route, write_routes
from spana_models.errors import InputError

LINE = [(179.9995, -16.8), (-179.9995, -16.81)]
AWKWARD = 'Åsa <b>&"team"\x00 🚁'
ROUTES = [
    Route("Drone", LINE, [260, 275.5], {"length_m": 1112}),
    Route(AWKWARD, LINE, properties={"note": AWKWARD}, points=[NamedPoint("Turn left", *LINE[1], AWKWARD)]),
]


def test_geojson_has_one_flat_line_per_route_and_heights_in_properties():
    collection = json.loads(write_routes(ROUTES, ".GeoJSON", properties={"pos": 0.5}))
    drone, team, turn = collection["features"]
    assert drone["geometry"] == team["geometry"] == {"type": "LineString", "coordinates": list(map(list, LINE))}
    assert drone["properties"] == {"name": "Drone", "length_m": 1112, "elevation_m": [260, 275.5]}
    assert turn["geometry"]["type"] == "Point"
    assert turn["properties"]["route"] == AWKWARD
    assert collection["properties"] == {"pos": 0.5}


def test_gpx_has_tracks_after_waypoints_as_its_schema_demands():
    root = fromstring(write_routes(ROUTES, "gpx"))
    assert [child.tag.split("}")[1] for child in root] == ["metadata", "wpt", "trk", "trk"]
    drone, team = root.findall("{*}trk")
    assert [(float(p.get("lon")), float(p.get("lat"))) for p in drone.iterfind(".//{*}trkpt")] == LINE
    assert [float(ele.text) for ele in root.iterfind(".//{*}ele")] == [260, 275.5]
    assert team.findtext("{*}name") == AWKWARD.replace("\x00", " ")


def test_kml_floats_only_routes_with_elevations_and_shows_text_as_text():
    drone, team, turn = fromstring(write_routes(ROUTES, "kml")).iterfind(".//{*}Placemark")
    assert drone.findtext(".//{*}altitudeMode") == "absolute"
    assert drone.findtext(".//{*}coordinates").split()[1] == "-179.9995000,-16.8100000,275.5"
    assert team.find(".//{*}altitudeMode") is None
    assert "<b>" not in turn.findtext("{*}description")


def test_route_that_stays_put_is_still_a_valid_line():
    (feature,) = json.loads(write_routes([Route("Still", [(1, 2)])], "geojson"))["features"]
    assert feature["geometry"]["coordinates"] == [[1, 2], [1, 2]]


def test_unknown_format_names_the_known_ones():
    with pytest.raises(InputError, match=r"\.gpx"):
        write_routes(ROUTES, "shp")
