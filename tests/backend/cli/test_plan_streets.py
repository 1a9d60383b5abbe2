import json
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pyproj import Geod
from typer.testing import CliRunner

from spana.cli import app
from spana.formats.osm import write_osm
from spana.geo.frame import Frame
from spana_models.errors import InputError
from spana_models.landscape import PROFILES, generate_town, street_network
from spana_models.streets.gnn_dqn import WEIGHTS
from spana_models.streets.planners import PLANNERS

FRAMES = {
    "sweden": Frame(58.4, 15.6),
    "south and west": Frame(-33.45, -70.67),
    "70 north": Frame(70.0, 23.3),
    "antimeridian": Frame(-16.8, 179.999),
}
TOWN = generate_town(1, size_m=1500)
ELLIPSOID = Geod(ellps="WGS84")


def files(folder, frame):
    write_osm(TOWN, frame, folder / "town.osm.pbf")
    people = frame.to_degrees(np.random.default_rng(0).normal((-200, 0), 200, (500, 2)))
    np.savetxt(folder / "people.csv", people[:, ::-1], "%.7f", ",", header="lat,lon", comments="")
    return [folder / "town.osm.pbf", f"--start={frame.lat},{frame.lon}", "--targets", folder / "people.csv"]


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    return files(tmp_path_factory.mktemp("town"), FRAMES["sweden"])


def plan(*arguments):
    result = CliRunner().invoke(
        app, ["plan", "streets", "--effort", "0.01", *map(str, arguments)], catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return result


def lines_m(text, frame):
    shapes = [feature["geometry"] for feature in json.loads(text)["features"]]
    return [shapely.LineString(frame.to_metres(each["coordinates"])) for each in shapes if each["type"] == "LineString"]


@pytest.fixture(scope="module", params=FRAMES.values(), ids=FRAMES)
def town_anywhere(request, tmp_path_factory):
    return request.param, files(tmp_path_factory.mktemp("town"), request.param)


@settings(max_examples=6)
@given(
    profile=st.sampled_from(sorted(PROFILES)),
    planner=st.sampled_from(PLANNERS),
    ranges_m=st.lists(st.integers(200, 2500), min_size=1, max_size=3),
    returns=st.booleans(),
    start_m=st.tuples(st.integers(-400, 200), st.integers(-300, 300)),
)
def test_routes_are_feasible_anywhere_on_earth(town_anywhere, profile, planner, ranges_m, returns, start_m):
    frame, (map_file, _, *targets) = town_anywhere
    lon, lat = frame.to_degrees(start_m)
    options = [f"--start={lat:.7f},{lon:.7f}", f"--profile={profile}", f"--planner={planner}"]
    options += [f"--range-km={range_m / 1000}" for range_m in ranges_m] + ["--no-return"] * (not returns)
    shapes = [feature["geometry"] for feature in json.loads(plan(map_file, *targets, *options).stdout)["features"]]
    routes = [np.array(shape["coordinates"]) for shape in shapes if shape["type"] == "LineString"]
    streets = shapely.STRtree(street_network(TOWN, profile).lines)
    to_street_m = streets.query_nearest(shapely.Point(start_m), return_distance=True)[1][0]
    for lon_lat, range_m in zip(routes, ranges_m, strict=True):
        assert np.all(np.abs(lon_lat) <= (180, 90))
        assert ELLIPSOID.line_length(*lon_lat.T) <= range_m + 1
        assert ELLIPSOID.inv(lon, lat, *lon_lat[0])[2] <= to_street_m + 1
        assert not returns or ELLIPSOID.inv(*lon_lat[0], *lon_lat[-1])[2] < 0.1
        along = shapely.points(shapely.LineString(frame.to_metres(lon_lat)).segmentize(10).coords)
        assert streets.query_nearest(along, return_distance=True)[1].max() < 0.1


def test_each_searcher_gets_one_line_within_their_own_range(town_anywhere):
    frame, town = town_anywhere
    result = plan(*town, "--range-km", 1, "--range-km", 0.5, "--no-return")
    lines = lines_m(result.stdout, frame)
    assert [line.length for line in lines] == pytest.approx([1000, 500], abs=30)
    assert all(np.hypot(*line.coords[0]) < 100 for line in lines)
    assert 0.1 < json.loads(result.stdout)["properties"]["pos"] < 1
    assert "POS" in result.stderr


def test_a_car_and_a_team_on_foot_share_one_plan_at_their_own_speeds(town):
    result = plan(*town, "--profile", "foot", "--profile", "car", "--minutes", 5, "--no-return")
    assert [line.length for line in lines_m(result.stdout, FRAMES["sweden"])] == pytest.approx([250, 1667], rel=0.1)


def test_with_no_targets_the_person_is_simulated_and_routes_return(town):
    result = plan(*town[:2], "--category", "dementia", "--minutes", 10)
    (line,) = lines_m(result.stdout, FRAMES["sweden"])
    assert line.is_closed
    assert 300 < line.length <= 501
    assert json.loads(result.stdout)["properties"]["pos"] > 0


def test_routes_follow_the_heading_on_which_the_person_left(town):
    options = "--category", "dementia", "--minutes", 15, "--no-return"
    north, south = (
        lines_m(plan(*town[:2], *options, "--heading", bearing).stdout, FRAMES["sweden"])[0] for bearing in (0, 180)
    )
    assert north.centroid.y > 0 > south.centroid.y


def test_a_network_trained_on_an_extract_plans_routes(town, tmp_path):
    pytest.importorskip("spana_models.streets.training.network", reason="needs the train extra")
    weights, curve = tmp_path / "ours.onnx", tmp_path / "curve.png"
    options = town[0], "--towns", 1, "--updates", 1, "-o", weights, "--curve", curve
    trained = CliRunner().invoke(app, ["train", "streets", *map(str, options)], catch_exceptions=False)
    assert "Update 1:" in trained.stderr
    assert curve.read_bytes().startswith(b"\x89PNG")
    ours, shipped = (plan(*town, "--planner", "gnn-dqn", "--weights", each).stdout for each in (weights, WEIGHTS))
    assert ours != shipped


@pytest.mark.parametrize("suffix", ["gpx", "kml"])
def test_exports_carry_the_turn_list(town, tmp_path, suffix):
    plan(*town, "--profile", "car", "--minutes", 5, "-o", tmp_path / f"routes.{suffix}")
    names = [each.text for each in ElementTree.parse(tmp_path / f"routes.{suffix}").iterfind(".//{*}name")]
    assert "Route 1" in names
    assert any(name.startswith("1. Start on") for name in names)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--vehicles", 11], "--vehicles"),
        (["--vehicles", 3, "--minutes", 5, "--minutes", 6], "2 times for 3 searchers"),
        (["--speed-km-h", 0], "--speed-km-h must be above zero"),
        (["--range-km", "nan"], "--range-km must be above zero"),
        (["--profile", "boat"], "boat"),
        (["--planner", "mdp"], "not a street planner"),
        (["--weights", WEIGHTS], "Add --planner gnn-dqn"),
        (["--planner", "gnn-dqn", "--weights", __file__], "cannot be read as a network"),
        (["--unreachable", "nowhere/streets.geojson"], "no folder nowhere"),
        (["--unreachable", "town.osm.pbf"], "ends in .geojson"),
        (["-o", "a.geojson", "--unreachable", "a.geojson"], "named twice"),
        (["-o", "routes.pdf"], "cannot be written"),
        (["--start", "15.6,58.4"], "nearest street"),
    ],
)
def test_bad_options_name_their_cause(town, options, cause):
    with pytest.raises(InputError, match=cause):
        plan(*town, *options)


def test_a_car_in_a_real_town_with_tunnels_stays_within_range(real_data):
    options = "--start=43.73256,7.41681", "--profile", "car", "--vehicles", 2, "--minutes", 15
    result = plan(real_data / "osm" / "monaco.osm.pbf", *options)
    lines = lines_m(result.stdout, Frame(43.73256, 7.41681))
    assert len(lines) == 2
    assert all(line.is_closed and 3000 < line.length < 5005 for line in lines)
