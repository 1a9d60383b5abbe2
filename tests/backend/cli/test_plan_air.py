import json

import numpy as np
import pytest
import shapely
from typer.testing import CliRunner

from spana.cli import app
from spana.formats.rasters import write_geotiff
from spana.geo.frame import Frame
from spana_models.errors import InputError
from spana_models.grid import Grid, Raster

HOME = Frame(58.36, 15.63)
WEST, EAST = shapely.box(-1200, -500, -200, 500), shapely.box(200, -500, 1200, 500)


def write_areas(path, *areas, frame=HOME):
    features = [
        {"type": "Feature", "properties": about, "geometry": shapely.geometry.mapping(frame.shape_to_degrees(shape))}
        for shape, about in areas
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


@pytest.fixture
def sectors(tmp_path):
    return write_areas(tmp_path / "s.geojson", (WEST, {"name": "A", "poa": 0.1}), (EAST, {"name": "B", "poa": 0.7}))


def run(area, *options, frame=HOME):
    arguments = ["plan", "air", area, f"--start={frame.lat},{frame.lon}", "--effort", 0.02, *options]
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def routes(text, frame=HOME):
    shapes = [shapely.geometry.shape(feature["geometry"]) for feature in json.loads(text)["features"]]
    return [frame.shape_to_metres(shape) for shape in shapes if shape.geom_type == "LineString"]


@pytest.mark.parametrize("frame", [HOME, Frame(-43.5, 172.4), Frame(70.2, 23.0), Frame(-16.8, 179.999)])
def test_one_line_covers_the_sectors_likeliest_first_anywhere_on_earth(tmp_path, frame):
    area = write_areas(tmp_path / "s.geojson", (WEST, {"poa": 0.1}), (EAST, {"poa": 0.7}), frame=frame)
    (route,) = routes(run(area, "--detection-radius-m", 100, "--no-return", frame=frame).stdout, frame)
    assert route.coords[0] == pytest.approx((0, 0), abs=0.1)
    assert np.dot([(route.buffer(100) & side).area / side.area for side in (WEST, EAST)], [1 / 8, 7 / 8]) >= 0.99
    assert route.interpolate(2000).x > 0


def test_each_drone_keeps_its_own_range_and_out_of_the_zones(sectors, tmp_path):
    wall = shapely.box(50, -300, 150, 300)
    avoid, out = write_areas(tmp_path / "zones.geojson", (wall, {})), tmp_path / "out.geojson"
    run(sectors, "--range-km", 2.5, "--range-km", 4, "--sensor", "thermal", "--avoid", avoid, "-o", out)
    short, long = routes(out.read_text())
    assert short.length <= 2501 < long.length <= 4001
    assert not wall.intersects(short | long)


def test_a_plan_can_be_limited_to_a_sector(sectors):
    result = run(sectors, "--sector", "a")
    assert routes(result.stdout)[0].bounds[2] < 100
    assert "of the 10.0% in the area" in result.stderr


def test_a_geotiff_can_be_limited_to_polygons(tmp_path):
    area = tmp_path / "map.tif"
    area.write_bytes(write_geotiff(Raster(Grid(-1200, -500, 50, 20, 48), np.full((20, 48), 0.48 / 960)), HOME))
    result = run(area, "--within", write_areas(tmp_path / "east.geojson", (EAST, {})))
    assert routes(result.stdout)[0].bounds[0] > -100
    assert "of the 20.0% in the area" in result.stderr


@pytest.mark.parametrize("poa", [(10, 70), ("10 %", "70%"), ("0,1", "0,7")])
def test_percentages_and_decimal_commas_give_the_same_plan(sectors, tmp_path, poa):
    area = write_areas(tmp_path / "other.geojson", (WEST, {"poa": poa[0]}), (EAST, {"poa": poa[1]}))
    assert routes(run(area, "--planner", "mdp").stdout) == routes(run(sectors, "--planner", "mdp").stdout)


def test_a_mission_is_written_for_each_sortie_over_known_terrain(sectors, tmp_path):
    terrain = tmp_path / "ground.tif"
    terrain.write_bytes(write_geotiff(Raster(Grid(-2000, -2000, 100, 40, 40), np.full((40, 40), 120.0)), HOME))
    result = run(sectors, "--endurance-min", 8, "--sorties", 2, "--elevation", terrain, "-o", tmp_path / "day.plan")
    assert len(list(tmp_path.glob("day-sortie-*.plan"))) == 2
    assert "Terrain is unknown" not in result.stderr


def test_files_of_an_earlier_plan_are_pointed_out(sectors, tmp_path):
    options = "--endurance-min", 8, "--accept-unknown-terrain", "--planner", "lawn-mower", "-o", tmp_path / "day.plan"
    assert "earlier plan" not in run(sectors, "--sorties", 3, *options).stderr
    assert run(sectors, "--sorties", 2, *options).stderr.endswith("Do not fly them: day-sortie-03-drone-1.plan\n")


def test_a_camera_flies_beside_a_receiver_for_a_phone_that_may_be_off(sectors):
    result = run(sectors, "--sensor", "phone", "--sensor", "thermal", "--range-km", 12, "--phone-on-percent", 25)
    receiver, camera = (feature["properties"]["pos"] for feature in json.loads(result.stdout)["features"])
    assert 0.17 < receiver <= 0.25 * 0.8
    assert camera > 0.1


def test_a_replan_begins_where_the_drone_is(sectors):
    lon, lat = HOME.to_degrees((700, 100))
    flying = "--position", f"{lat},{lon}", "--endurance-min", 25, "--endurance-left-min", 10
    first = routes(run(sectors, *flying).stdout)[0]
    assert first.coords[0] == pytest.approx((700, 100), abs=0.1)
    assert first.length < 3000


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "a.plan"], "needs an endurance"),
        (["-o", "a.plan", "--endurance-min", 20], "Terrain is unknown"),
        (["-o", "a.pdf"], "a.pdf cannot be written"),
        (["--sector", "Q"], "no sector called"),
        (["--planner", "magic"], "no air planner called"),
        (["--sensor", "sonar"], "no sensor called"),
        (["--sensor", "thermal", "--detection-radius-m", 50], "--detection-radius-m applies to none"),
        (["--vehicles", 0], "number of drones"),
        (["--vehicles", 3, "--speed-m-s", 8, "--speed-m-s", 9], "once for each"),
        (["--range-km", 5, "--endurance-min", 20], "either an endurance or a range"),
        (["--range-km", "nan"], "The range must be"),
    ],
)
def test_bad_options_name_the_cause(sectors, options, cause):
    with pytest.raises(InputError, match=cause):
        run(sectors, *options)


def test_sectors_with_no_poa_are_refused_unless_searched_evenly(tmp_path, spana):
    area = write_areas(tmp_path / "plain.geojson", (EAST, {"name": "Wood"}))
    refused = spana("plan", "air", area, "--start", "58.36,15.63")
    assert refused.returncode == 1
    assert "needs a 'poa' property" in refused.stderr
    assert "Traceback" not in refused.stderr
    assert routes(run(area, "--even").stdout)


def test_too_fast_a_dji_plan_is_refused_before_the_area_is_read(tmp_path):
    options = "--speed-m-s", 10, "--speed-m-s", 16, "--endurance-min", 20, "--accept-unknown-terrain"
    with pytest.raises(InputError, match="15 m/s at most"):
        run(tmp_path / "unread.geojson", *options, "-o", tmp_path / "day.kmz")


def test_a_caltopo_export_is_planned_from_despite_its_period_and_its_marker(tmp_path):
    area = write_areas(tmp_path / "caltopo.json", (EAST, {"poa": 0.7}), (shapely.Point(0, 0), {"title": "IPP"}))
    export = json.loads(area.read_text())
    export["features"].append({"type": "Feature", "geometry": None, "properties": {"class": "OperationalPeriod"}})
    area.write_text(json.dumps(export))
    assert routes(run(area, "--planner", "lawn-mower").stdout)


@pytest.mark.parametrize("shape", [shapely.Point(100, 0), shapely.LineString([(100, -300), (100, 300)])])
def test_a_no_fly_file_with_a_line_or_a_point_is_refused(sectors, tmp_path, shape):
    avoid = write_areas(tmp_path / "zones.geojson", (shapely.box(0, 600, 100, 700), {}), (shape, {"name": "Wires"}))
    with pytest.raises(InputError, match=r"'Wires' in zones\.geojson is a line or a point"):
        run(sectors, "--avoid", avoid)
