"""Random requests, checked from the exported missions alone with geodesics that share nothing with the planner."""

import json

import numpy as np
import pytest
import shapely
from pyproj import Geod
from typer.testing import CliRunner

from spana.cli import app
from spana.formats.rasters import write_geotiff
from spana.geo.frame import Frame
from spana_models.air.planning import PLANNERS
from spana_models.grid import Grid, Raster

EARTH = Geod(ellps="WGS84")
PLACES = {
    "north": (46.5, 8.0),
    "south": (-43.5, -72.4),
    "equator": (0.001, -0.001),
    "arctic": (70.0, 23.0),
    "antimeridian": (-16.8, 179.999),
    "arctic-antimeridian": (70.9, -179.995),
}
TAKE_OFF, WAYPOINT = 22, 16


def ground_m(east_m, north_m):
    return 400 + 45 * np.sin(east_m / 300) + 30 * np.sin(north_m / 200)


def write_polygon(path, shape_m, lat, lon):
    east_m, north_m = shapely.get_coordinates(shape_m).T
    origin = np.full_like(east_m, lon), np.full_like(east_m, lat)
    lons, lats, _ = EARTH.fwd(*origin, np.degrees(np.arctan2(east_m, north_m)), np.hypot(east_m, north_m))
    geometry = {"type": "Polygon", "coordinates": [np.column_stack([lons, lats]).tolist()]}
    path.write_text(json.dumps({"type": "Feature", "properties": {"poa": 0.8}, "geometry": geometry}))
    return path


def read_mission_m(path, lat, lon):
    """East, north and height above launch."""
    items = json.loads(path.read_text())["mission"]["items"]
    lats, lons, heights_m = np.array(
        [item["params"][4:] for item in items if item["command"] in (TAKE_OFF, WAYPOINT)]
    ).T
    assert (np.abs(lons) <= 180).all()
    bearing, _, away_m = EARTH.inv(np.full_like(lons, lon), np.full_like(lons, lat), lons, lats)
    return np.column_stack([away_m * np.sin(np.radians(bearing)), away_m * np.cos(np.radians(bearing)), heights_m])


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize("place", PLACES)
def test_every_mission_can_be_flown(tmp_path, place, planner):
    rng = np.random.default_rng([list(PLACES).index(place), list(PLANNERS).index(planner)])
    (lat, lon), turn_deg = PLACES[place], rng.uniform(0, 360)
    notch = shapely.box(100, -200, rng.uniform(200, 400), 700)
    notch, area = (
        shapely.affinity.rotate(shape, turn_deg, origin=(0, 0))
        for shape in (notch, shapely.box(-300, -500, 800, rng.uniform(300, 600)) - notch)
    )
    grid = Grid(-1500, -1500, 30, 100, 100)
    terrain = tmp_path / "ground.tif"
    terrain.write_bytes(write_geotiff(Raster(grid, ground_m(*grid.centres_m().T).reshape(grid.shape)), Frame(lat, lon)))
    speed_m_s, endurance_min = rng.uniform(8, 15), rng.uniform(8, 15)
    options = {
        "start": f"{lat},{lon}",
        "avoid": write_polygon(tmp_path / "notch.geojson", notch, lat, lon),
        "elevation": terrain,
        "vehicles": rng.integers(1, 4),
        "sorties": rng.integers(1, 3),
        "sensor": rng.choice(["phone", "wide", "thermal"]),
        "speed-m-s": speed_m_s,
        "endurance-min": endurance_min,
        "wind-m-s": rng.uniform(0, 5),
        "wind-from-deg": rng.uniform(0, 360),
        "planner": planner,
        "effort": 0.01,
        "out": tmp_path / "flight.plan",
    }
    sector = write_polygon(tmp_path / "sector.geojson", area, lat, lon)
    arguments = ["plan", "air", str(sector), *(f"--{name}={value}" for name, value in options.items())]
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0

    missions_m = [read_mission_m(path, lat, lon) for path in tmp_path.glob("flight*.plan")]
    assert missions_m
    for route_m in missions_m:
        line = shapely.LineString(route_m)
        assert np.abs(route_m[[0, -1], :2]).max() < 0.1
        assert line.intersects(area.buffer(-50))
        assert line.distance(notch) > 9.5
        assert line.length / speed_m_s + route_m[0, 2] / 3 + route_m[-1, 2] / 2 < 0.8 * 60 * endurance_min
        east_m, north_m, height_m = shapely.get_coordinates(line.segmentize(5), include_z=True).T
        above_m = height_m + ground_m(0, 0) - ground_m(east_m, north_m)
        assert 59 < above_m.min() < above_m.max() < 120
