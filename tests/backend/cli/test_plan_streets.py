import json
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from typer.testing import CliRunner

from spana.cli import app
from spana.formats.osm import write_osm
from spana.geo.frame import Frame
from spana_models.errors import InputError
from spana_models.landscape import generate_town

FRAMES = {"sweden": Frame(58.4, 15.6), "antimeridian": Frame(-16.8, 179.999)}


def files(folder, frame):
    write_osm(generate_town(1, size_m=1500), frame, folder / "town.osm.pbf")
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


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_each_searcher_gets_one_line_within_their_own_range(tmp_path, frame):
    result = plan(*files(tmp_path, frame), "--range-km", 1, "--range-km", 0.5, "--no-return")
    lines = lines_m(result.stdout, frame)
    assert [line.length for line in lines] == pytest.approx([1000, 500], abs=30)
    assert all(np.hypot(*line.coords[0]) < 100 for line in lines)
    assert 0.1 < json.loads(result.stdout)["properties"]["pos"] < 1
    assert "POS" in result.stderr


def test_with_no_targets_the_person_is_simulated_and_routes_return(town):
    result = plan(*town[:2], "--category", "dementia", "--minutes", 10)
    (line,) = lines_m(result.stdout, FRAMES["sweden"])
    assert line.is_closed
    assert 300 < line.length <= 501
    assert json.loads(result.stdout)["properties"]["pos"] > 0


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
