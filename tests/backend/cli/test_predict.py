import json

import numpy as np
import pytest
import rasterio
import shapely
from pyproj import Geod, Transformer

from spana.formats.osm import write_osm
from spana.geo.frame import Frame
from spana_models.landscape import generate_town

LAT, LON = -30.03, -51.22
PREDICT = ("predict", f"--start={LAT},{LON}", "--category", "dementia", "--terrain", "urban")


def shares_within(path, *rings_m):
    with rasterio.open(path) as file:
        assert file.crs.is_projected
        values = file.read(1).ravel()
        x_m, y_m = file.xy(*np.indices(file.shape).reshape(2, -1))
        lon, lat = Transformer.from_crs(file.crs, 4326, always_xy=True).transform(x_m, y_m)
    distance_m = Geod(ellps="WGS84").inv(lon, lat, np.full_like(lon, LON), np.full_like(lat, LAT))[2]
    assert values.min() > 0
    assert values.sum() < 1
    return [values[distance_m < ring_m].sum() for ring_m in rings_m]


@pytest.fixture(scope="module")
def town_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("map") / "town.osm.pbf"
    write_osm(generate_town(60, size_m=2000), Frame(LAT, LON), path)
    return path


def test_with_no_map_the_prediction_is_the_rings(spana, tmp_path):
    result = spana(*PREDICT, "--cell-m", 60, "-o", tmp_path / "p.tif")
    assert "Koester" in result.stderr
    assert shares_within(tmp_path / "p.tif", 300, 1100, 3200, 12_600) == pytest.approx(
        [0.25, 0.5, 0.75, 0.95], abs=0.01
    )


def test_with_a_map_the_rings_keep_their_shares_and_water_is_named(spana, tmp_path, town_file):
    outputs = "-o", tmp_path / "p.tif", "--shapes", tmp_path / "p.geojson"
    result = spana(*PREDICT, "--map", town_file, "--walkers", 5000, "--radius-km", 3.5, *outputs)
    assert "Mere (water)" in result.stderr
    assert shares_within(tmp_path / "p.tif", 300, 1100, 3200) == pytest.approx([0.25, 0.5, 0.75], abs=0.03)
    shapes = {
        each["properties"]["name"]: Frame(LAT, LON).shape_to_metres(shapely.geometry.shape(each["geometry"]))
        for each in json.loads((tmp_path / "p.geojson").read_text())["features"]
    }
    assert shapes["50% ring"].distance(shapely.Point(0, 0)) == pytest.approx(1100, abs=2)
    assert shapes["25% contour"].area < shapes["50% contour"].area < 1.05 * np.pi * 1100**2
    assert shapes["Cobweb Mere (water)"].geom_type == "Point"


def test_an_edited_table_and_a_time_change_the_prediction(spana, tmp_path):
    table = tmp_path / "table.csv"
    spana("categories", "-o", table)
    table.write_bytes(table.read_bytes().replace(b"12.6", b"3.5"))
    result = spana(*PREDICT, "--table", table, "--hours", 0.1, "--walkers", 2000, "-o", tmp_path / "p.tif")
    assert "0.3, 1.1, 3.2, 3.5 km" in result.stderr
    assert shares_within(tmp_path / "p.tif", 500)[0] > 0.9


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (("--terrain", "moon"), "not a terrain"),
        (("--map", "missing.osm"), "missing.osm"),
        (("-o", "p.png"), ".tif"),
        (("-o", "dem.tif", "--elevation", "dem.tif"), "would be overwritten"),
    ],
)
def test_bad_input_gives_one_message_and_no_file(spana, tmp_path, extra, cause):
    result = spana(*PREDICT, "-o", tmp_path / "p.tif", *extra)
    assert result.returncode != 0
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
    assert not list(tmp_path.iterdir())
