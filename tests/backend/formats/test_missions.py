import json
import socket
import threading
from dataclasses import replace
from io import BytesIO
from itertools import pairwise
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import numpy as np
import pytest
import shapely
from pydantic import TypeAdapter
from pymavlink import mavutil, mavwp

from spana.formats.missions import FLIGHT_FORMATS, ExportOptions, FlightPlan, export_plan, flight_plan
from spana.geo.frame import Frame
from spana_models.air.heights import ground_m
from spana_models.air.planning import plan_air
from spana_models.air.problem import Airborne, AirProblem, Drone
from spana_models.air.sensors import CAMERAS, Sensor
from spana_models.errors import InputError
from spana_models.grid import Grid, Raster

FRAME = Frame(-43.53, 172.45)
GROUND = Grid(-1500.0, -1500.0, 30.0, 140, 140)
X_M, _ = np.meshgrid(*GROUND.axes_m())
RIDGE = Raster(GROUND, 200 + 90 * np.clip(1 - np.abs(X_M - 495) / 300, 0, 1))
ZONE = shapely.box(300, 300, 700, 700)
DRONE = Drone((0.0, 0.0), Sensor(70), endurance_s=3600)


def planned(drones=(DRONE,), frame=FRAME, **rules):
    probability = Raster(Grid(0.0, 0.0, 50.0, 24, 24), np.full((24, 24), 1 / 576))
    problem = AirProblem(probability, drones, **rules)
    return flight_plan(plan_air(problem, planner="lawn-mower"), problem, frame)


@pytest.fixture(scope="module")
def hilly():
    return planned(elevation=RIDGE, no_fly=(ZONE,))


@pytest.fixture(scope="module")
def open_ground():
    return planned((replace(DRONE, sensor=CAMERAS["wide"]),))


def export(plan, format, **options):
    return export_plan(plan, ExportOptions(format, **options))


def only_file(plan, format, **options):
    (content,) = export(plan, format, **options).files.values()
    return content


def waylines(kmz):
    return fromstring(ZipFile(BytesIO(kmz)).read("wpmz/waylines.wpml"))


def read_back(name, content):
    """The file's count of items, and its positions as metres east, north and above launch."""
    if name.endswith(".kmz"):
        items = waylines(content).findall(".//{*}Placemark")
        places = [[*mark.findtext(".//{*}coordinates").split(","), mark.findtext("{*}executeHeight")] for mark in items]
    elif name.endswith(".plan"):
        items = json.loads(content)["mission"]["items"]
        places = [[item["params"][n] for n in (5, 4, 6)] for item in items if item["frame"] == 3]
    else:
        items = [line.split("\t") for line in content.decode().splitlines()[1:]]
        places = [[row[n] for n in (9, 8, 10)] for row in items if row[2] == "3"]
    places = np.array(places, dtype=float)
    return len(items), np.column_stack([FRAME.to_metres(places[:, :2]), places[:, 2]])


@pytest.mark.parametrize("cap", [None, 30])
@pytest.mark.parametrize("format", FLIGHT_FORMATS)
def test_every_file_is_a_whole_safe_flight_and_together_they_fly_the_route(hilly, format, cap):
    files, lines = export(hilly, format, max_waypoints=cap).files, []
    assert (len(files) > 1) == bool(cap)
    for name, content in files.items():
        count, route_m = read_back(name, content)
        assert count <= (cap or 500)
        assert np.abs(route_m[[0, -1], :2]).max() < 0.02
        assert np.linalg.norm(np.diff(route_m, axis=0), axis=1).min() > 0.9
        lines.append(shapely.LineString(route_m[:, :2]))
        assert lines[-1].distance(ZONE) > 9
        flown_m = np.linspace(route_m[:-1], route_m[1:], 100)
        above_m = 200 + flown_m[..., 2] - ground_m(RIDGE, flown_m[..., :2])
        assert 59.5 < above_m.min() <= above_m.max() < 70.5
    whole = shapely.LineString(FRAME.to_metres(np.array(hilly.sorties[0].waypoints)[:, :2]))
    assert shapely.union_all(shapely.buffer(lines, 0.05)).covers(whole)


def test_parts_that_would_outlast_the_battery_are_refused(hilly):
    (sortie,) = hilly.sorties
    tired = replace(hilly, sorties=(replace(sortie, safety=replace(sortie.safety, usable_s=200)),))
    for plan, cap in ((tired, 30), (hilly, 8)):
        with pytest.raises(InputError, match="Raise the cap"):
            export(plan, "plan", max_waypoints=cap)


@pytest.mark.parametrize(("firmware", "number"), [("px4", 12), ("ardupilot", 3)])
def test_plan_file_names_its_firmware_and_fences_the_route(hilly, firmware, number):
    content = only_file(hilly, "plan", firmware=firmware)
    document = json.loads(content)
    assert (document["mission"]["firmwareType"], document["mission"]["vehicleType"]) == (number, 2)
    assert document["mission"]["plannedHomePosition"] == [FRAME.lat, FRAME.lon, 200]
    polygons = document["geoFence"]["polygons"]
    assert [polygon["inclusion"] for polygon in polygons] == [True, False]
    inside, keep_out = (shapely.Polygon(FRAME.to_metres(np.flip(each["polygon"], axis=1))) for each in polygons)
    assert inside.contains(shapely.LineString(read_back(".plan", content)[1][:, :2]).buffer(90))
    assert keep_out.hausdorff_distance(ZONE) < 0.02
    assert not inside.exterior.is_ccw
    assert not keep_out.exterior.is_ccw


def test_launch_in_the_hole_of_a_zone_is_fenced_into_that_hole():
    hole = shapely.box(-60, -60, 900, 900)
    fence = planned(no_fly=(shapely.box(-3000, -3000, 3000, 3000) - hole,)).sorties[0].safety.fence
    assert fence.keep_out == ()
    assert hole.buffer(0.02).contains(shapely.Polygon(FRAME.to_metres(fence.stay_inside)))


@pytest.fixture(scope="module")
def mission_raw():
    """MAVSDK's mission importer, which needs a vehicle: here, heartbeats on loopback."""
    from mavsdk import ComponentType, Configuration, Mavsdk
    from mavsdk.plugins.mission_raw import MissionRaw

    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with Mavsdk(Configuration.create_with_component_type(ComponentType.GROUND_STATION)) as ground_station:
        ground_station.add_any_connection(f"udpin://127.0.0.1:{port}")
        vehicle = mavutil.mavlink_connection(f"udpout:127.0.0.1:{port}", source_system=1, source_component=1)
        done = threading.Event()

        def beat():
            while not done.wait(0.1):
                vehicle.mav.heartbeat_send(
                    mavutil.mavlink.MAV_TYPE_QUADROTOR, mavutil.mavlink.MAV_AUTOPILOT_PX4, 0, 0, 3
                )

        heart = threading.Thread(target=beat, daemon=True)
        heart.start()
        yield MissionRaw(ground_station.first_autopilot(30))
        done.set()
        heart.join()
        vehicle.close()


def assert_flies(items, sortie, degrees_per_unit):
    assert [item.command for item in items] == [22, 178, *[16] * (len(sortie.waypoints) - 1), 20]
    assert items[1].param2 == sortie.speed_m_s
    places = [(item.y * degrees_per_unit, item.x * degrees_per_unit, item.z) for item in items if item.frame in (3, 6)]
    assert np.array(places) == pytest.approx(np.array(sortie.waypoints), abs=2e-5)


def test_mavsdk_loads_both_mavlink_formats(hilly, mission_raw):
    loaded = mission_raw.import_qgroundcontrol_mission_from_string(only_file(hilly, "plan").decode())
    assert_flies(loaded.mission_items, hilly.sorties[0], 1e-7)
    assert {item.command for item in loaded.geofence_items} == {5001, 5002}
    loaded = mission_raw.import_mission_planner_mission_from_string(only_file(hilly, "waypoints").decode())
    assert_flies(loaded.mission_items[-len(hilly.sorties[0].waypoints) - 2 :], hilly.sorties[0], 1e-7)


def test_pymavlink_loads_the_waypoints_file(hilly, tmp_path):
    (path,) = export(hilly, "waypoints").save(tmp_path / "a.waypoints")
    loader = mavwp.MAVWPLoader()
    loader.load(str(path))
    home, *items = loader.wpoints
    assert (home.x, home.y, home.z, home.frame) == (FRAME.lat, FRAME.lon, 200, 0)
    assert_flies(items, hilly.sorties[0], 1)


@pytest.mark.parametrize("member", ["wpmz/template.kml", "wpmz/waylines.wpml"])
def test_wpml_has_the_elements_of_a_real_file_in_the_same_order(open_ground, real_data, member):
    def children(element, path=()):
        yield path, list(dict.fromkeys(child.tag for child in element))
        for child in element:
            yield from children(child, (*path, child.tag))

    real_file = ZipFile(real_data / "missions" / "dji_wpml_waypoint_m3t.kmz")
    our_file = ZipFile(BytesIO(only_file(open_ground, "kmz", accept_unknown_terrain=True)))
    assert our_file.namelist() == real_file.namelist()
    real = list(children(fromstring(real_file.read(member))))
    for path, tags in children(fromstring(our_file.read(member))):
        assert any(path == at and [tag for tag in theirs if tag in tags] == tags for at, theirs in real), path


def test_dji_flies_on_when_a_straight_return_could_cross_a_zone(hilly, open_ground):
    def config(plan):
        root = waylines(only_file(plan, "kmz", accept_unknown_terrain=True))
        assert [int(index.text) for index in root.iterfind(".//{*}index")] == [*range(len(plan.sorties[0].waypoints))]
        return root.findtext(".//{*}exitOnRCLost"), float(root.findtext(".//{*}globalRTHHeight"))

    assert config(hilly) == ("goContinue", 150)
    assert config(planned(elevation=RIDGE)) == ("executeLostAction", 150)
    assert config(open_ground) == ("executeLostAction", 60)


@pytest.mark.parametrize("format", FLIGHT_FORMATS)
def test_notes_give_the_height_reference_the_fence_and_the_lost_link_dangers(hilly, format):
    *_, last = written = export(hilly, format).notes
    assert last.file.endswith(format)
    assert "cross a no-fly zone" in last.warning
    notes = " ".join(map(str, written))
    assert "Heights are above the launch point" in notes
    assert ("carries no geofence" in notes) == (format != "plan")
    assert "150 m" in notes
    assert "WARNING: A straight return" in notes
    assert "ceiling 120 m" in notes


@pytest.mark.parametrize("format", FLIGHT_FORMATS)
def test_unknown_terrain_must_be_accepted(open_ground, format):
    with pytest.raises(InputError, match="Terrain is unknown"):
        export(open_ground, format)
    assert "Terrain is unknown" in export(open_ground, format, accept_unknown_terrain=True).notes[0].text


@pytest.mark.parametrize(
    ("drone", "rules", "cause"),
    [
        (replace(DRONE, endurance_s=None), {}, "needs an endurance"),
        (replace(DRONE, endurance_s=None, range_m=9000), {}, "needs an endurance"),
        (DRONE, {"return_to_launch": False}, "needs a way home"),
        (replace(DRONE, speed_m_s=18), {}, "15 m/s at most"),
    ],
)
def test_plan_that_cannot_be_flown_can_still_be_shown(drone, rules, cause):
    plan = planned((drone,), **rules)
    with pytest.raises(InputError, match=cause):
        export(plan, "kmz", accept_unknown_terrain=True)
    (feature,) = json.loads(only_file(plan, "geojson"))["features"]
    assert feature["geometry"]["coordinates"][0] == [FRAME.lon, FRAME.lat]


def test_replanned_sortie_has_no_take_off_but_its_later_parts_do():
    plan = planned((replace(DRONE, airborne=Airborne((900.0, 100.0))),), elevation=RIDGE)
    first, *later = export(plan, "plan", max_waypoints=20).files.values()
    assert read_back(".plan", first)[1][0, :2] == pytest.approx([900, 100], abs=0.02)
    take_offs = [[i["command"] for i in json.loads(part)["mission"]["items"]].count(22) for part in (first, *later)]
    assert take_offs == [0] + [1] * len(later)
    assert later


def test_several_sorties_are_zipped_with_their_notes_under_a_harmless_name(tmp_path):
    plan = planned((DRONE, DRONE))
    result = export(plan, "plan", name="../Åsa_7", accept_unknown_terrain=True)
    name, media_type, content = result.download()
    names = ["Åsa-7-sortie-01-drone-1.plan", "Åsa-7-sortie-02-drone-2.plan"]
    assert (name, media_type) == ("Åsa-7.zip", "application/zip")
    assert ZipFile(BytesIO(content)).namelist() == ["notes.txt", *names]
    assert result.save(tmp_path / "out.plan") == [tmp_path / name for name in names]


def test_plan_kept_as_json_exports_the_same_bytes(hilly):
    adapter = TypeAdapter(FlightPlan)
    stored = adapter.validate_json(adapter.dump_json(hilly))
    for format in ("plan", "waypoints", "kmz", "gpx", "kml", "geojson"):
        assert export(stored, format, max_waypoints=30).download() == export(hilly, format, max_waypoints=30).download()


def test_mission_crosses_the_antimeridian_in_short_legs():
    frame = Frame(70.0, 179.99)
    items = json.loads(only_file(planned(frame=frame), "plan", accept_unknown_terrain=True))["mission"]["items"]
    lon_lat = np.array([item["params"][5:3:-1] for item in items if item["frame"] == 3])
    assert -180 <= lon_lat[:, 0].min() < 0 < lon_lat[:, 0].max() <= 180
    assert max(np.linalg.norm(b - a) for a, b in pairwise(frame.to_metres(lon_lat))) < 2000


@pytest.mark.parametrize("options", [{"format": "shp"}, {"firmware": "inav"}, {"dji_model": "x"}, {"max_waypoints": 0}])
def test_unknown_options_are_refused(hilly, options):
    with pytest.raises(InputError, match=r"Choose from|must be from"):
        export(hilly, **{"format": "plan", **options})
