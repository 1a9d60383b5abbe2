import numpy as np
import pytest
import shapely

from spana.formats.rasters import write_geotiff
from spana_models.grid import Grid, Raster
from tests.support.incident import answer
from tests.support.server import browser_client

GRID = Grid.covering((-3000, -3000, 3000, 3000), 30)


def lines_of(incident, height_m):
    content = write_geotiff(Raster(GRID, height_m.reshape(GRID.shape)), incident.frame)
    incident.done(answer(incident.upload("/map-files", "dem.tif", content, role="elevation")))
    features = incident.get("/basemap", role="elevation", file=incident.get()["map_files"][-1]["file_id"])["features"]
    return {each["properties"]["height_m"]: shapely.geometry.shape(each["geometry"]) for each in features}


def test_a_cone_is_ringed_at_its_heights(incident):
    lines = lines_of(incident, 1000 - 0.3 * np.hypot(*(GRID.centres_m() - (500, -200)).T))
    assert set(np.diff(sorted(lines))) == {50}
    for height_m, radius_m in ((700, 1000), (400, 2000)):
        ring_m = shapely.get_coordinates(incident.frame.shape_to_metres(lines[height_m]))
        assert np.hypot(*(ring_m - (500, -200)).T) == pytest.approx(radius_m, abs=30)


def test_flat_ground_has_no_lines(incident):
    assert lines_of(incident, np.full(GRID.size, 12.0)) == {}
    assert incident.request("GET", "/report").content.startswith(b"%PDF")


def test_links_for_assessors_and_teams_get_the_same_map(server, incident):
    lines_of(incident, 0.1 * GRID.centres_m()[:, 0])
    (sector,) = incident.draw_row(1)
    task = incident.post("/tasks", new_resource={"name": "Team"}, sector_id=sector)
    incident.post("/rounds")
    links = {
        "sheet": incident.post("/rounds/open/sheets", assessor="One"),
        "task": incident.post(f"/tasks/{task['id']}/link"),
    }
    drawn = incident.get("/basemap", role="elevation")
    assert len(drawn["features"]) > 10
    for page, link in links.items():
        headers = {"Authorization": f"Bearer {link['token']}"}
        assert answer(browser_client(server.url).get(f"/{page}/basemap?role=elevation", headers=headers)) == drawn
