import csv
import io
import re
import shutil
import subprocess
from datetime import datetime
from xml.etree import ElementTree
from zoneinfo import ZoneInfo

import numpy as np
import pytest
import shapely

from spana.documents import wording
from spana.documents.typeset import TEMPLATES
from spana.formats.areas import read_features
from spana.formats.ratings import read_ratings
from spana.geo.positions import parse_position
from tests.support.incident import Incident, answer
from tests.support.server import browser_client
from tests.support.stories import NOTE, PERSON, full_incident

FORMATS = ["caltopo", "kml", "gpx", "geojson"]
MARKUP = '=1+1 #read("/etc/hostname") *b* $x$ <i>&amp; ]]> @a \\'
SCRIPTS = "Åsa Żółć Ελένη Людмила"


def fetch(incident, path, method="GET", **query):
    if method == "GET":
        # The server waits for the map too, but gives up sooner than a busy machine may need.
        incident.situation()
    response = incident.request(method, path, params=query)
    assert response.status_code == 200, response.text
    return response


def poppler(*command, pdf):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()


def text_of(pdf):
    return " ".join(poppler("pdftotext", "-layout", "-", "-", pdf=pdf).replace("\u200b", "").split())


def sheet(incident, task, **query):
    return fetch(incident, f"/tasks/{task['id']}/sheet", "POST", **query).content


def token_on(pdf):
    found = re.search(r"/task#(\w+)", poppler("pdfinfo", "-url", "-", pdf=pdf))
    return found and found[1]


def table(incident, what):
    return list(csv.DictReader(io.StringIO(fetch(incident, f"/tables/{what}").content.decode("utf-8-sig"))))


def exported(incident, what, format):
    return read_features(fetch(incident, f"/exports/{what}", format=format).content, "export")


def assign(incident, name="Team 1", **task):
    return incident.post("/tasks", resource_id=incident.post("/resources", name=name)["id"], **task)


@pytest.fixture(scope="module")
def story(coordinator):
    return full_incident(coordinator)


def test_a_sheet_tells_a_team_where_to_go_for_whom_and_until_when(incident):
    incident.put("", name="Test search", time_zone="Asia/Kolkata")
    incident.put("/person", name=PERSON, description=NOTE)
    task = assign(incident, sector_id=incident.draw(0, 0, 1000, 600)["id"], instructions="Check the ditches")
    text = text_of(sheet(incident, task))
    due = datetime.fromisoformat(task["due_at"]).astimezone(ZoneInfo("Asia/Kolkata"))
    for expected in (
        "Task 1",
        "Team 1",
        PERSON,
        NOTE,
        "Check the ditches",
        f"{due:%d %b %H:%M}",
        "0.60 km²",
        "Debrief",
    ):
        assert expected in text
    assert "no map data" in text
    assert "OpenStreetMap" not in text
    assert "EXERCISE" not in text


@pytest.mark.parametrize(
    ("lat", "lon", "grid", "scale", "pattern"),
    [
        (58.36, 15.63, "national", "1:5 000", r"N \d{7} E \d{6}"),
        (70.0, 25.0, "utm", "1:6 000", r"35W \d{6} \d{7}"),
        (-16.8, 179.998, "utm", "1:5 000", r"\b(?:60|1)K \d{6} \d{7}"),
        (-33.9, -70.6, "utm", "1:5 000", r"19H [A-Z]{2} \d{5} \d{5}"),
    ],
)
def test_printed_corners_read_back_as_the_corners_clockwise(coordinator, lat, lon, grid, scale, pattern):
    incident = Incident(coordinator, lat=lat, lon=lon)
    text = text_of(sheet(incident, assign(incident, sector_id=incident.draw(100, 0, 900, 600)["id"]), grid=grid))
    places_m = incident.frame.to_metres([parse_position(found).lon_lat for found in re.findall(pattern, text)])
    assert places_m == pytest.approx(np.array([(100, 600), (900, 600), (900, 0), (100, 0), (0, 0)]), abs=2)
    assert scale in text


def test_a_national_grid_that_does_not_reach_the_task_is_refused(coordinator):
    incident = Incident(coordinator, lat=-33.9, lon=-70.6)
    task = assign(incident, sector_id=incident.draw_row(1)[0])
    refusal = incident.request("POST", f"/tasks/{task['id']}/sheet", params={"grid": "national"})
    assert refusal.status_code == 422
    assert "outside SWEREF99 TM" in refusal.text


def test_every_print_opens_its_task_until_the_debrief(server, incident):
    task, phone = assign(incident, sector_id=incident.draw_row(1)[0]), browser_client(server.url)
    prints = [sheet(incident, task), sheet(incident, task, paper="letter")]
    for pdf in prints:
        assert answer(phone.get("/task", headers={"Authorization": f"Bearer {token_on(pdf)}"}))["task"] == task
    assert "No phone can open this code" in text_of(prints[0])
    incident.post(f"/tasks/{task['id']}/debrief", pod=0.4, note="Dense spruce")
    afterwards = sheet(incident, task)
    assert token_on(afterwards) is None
    assert "POD 40%, nobody found. Dense spruce" in text_of(afterwards)


def test_the_report_has_the_latest_figures_and_the_whole_story(story):
    text, odds = text_of(fetch(story, "/report").content), story.situation()["odds"]
    for row in odds["sectors"]:
        assert f"{row['name']} 1.00 {row['poa']:.1%} {row['density_per_km2']:.1%} {row['pod']:.0%} " in text
    assert f"ROW {odds['row']:.1%}" in text
    for expected in ("Period 2", PERSON, "Route 1 of plan 1", "Sighting 2", "retracted", "Probability of detection"):
        assert expected in text
    assert "behind the log" not in text
    assert "clear" not in text.lower()


def test_an_exercise_is_marked_on_every_page_and_file(coordinator):
    incident = Incident(coordinator, exercise=True)
    task = assign(incident, sector_id=incident.draw_row(1)[0])
    for pdf in (sheet(incident, task), fetch(incident, "/report").content):
        pages = poppler("pdftotext", "-", "-", pdf=pdf).split("\f")[:-1]
        assert len(pages) == 2
        assert all("EXERCISE" in page for page in pages)
    export = fetch(incident, "/exports/all", format="kml")
    assert "exercise-search.kml" in export.headers["content-disposition"]
    assert "EXERCISE" in export.text


def test_a_report_can_be_printed_from_the_first_minute_to_the_find(coordinator):
    incident = Incident(coordinator, placed=False)
    assert "No team is out" in text_of(fetch(incident, "/report").content)
    assert incident.request("GET", "/exports/all").status_code == 409
    incident.put("/last-known-point", **incident.place(0, 0))
    assert "ROW 100.0%" in text_of(fetch(incident, "/report").content)
    incident.post("/closure", outcome="found", place=incident.place(300, 300), note="Cold but well")
    assert re.search("The person was found.*Cold but well", text_of(fetch(incident, "/report").content))


def test_a_report_lists_200_sectors(incident):
    boxes = [incident.box(200 * x, 200 * y, 200 * x + 200, 200 * y + 200) for x in range(20) for y in range(10)]
    features = [{"properties": {"name": f"S{n:03}"}, "geometry": box} for n, box in enumerate(boxes)]
    answer(incident.request("POST", "/sectors/import", params={"filename": "a.json"}, json={"features": features}))
    assert len(set(re.findall(r"S\d{3} 0.04", text_of(fetch(incident, "/report").content)))) == 200


def test_names_and_notes_stay_text_everywhere(incident):
    incident.put("", name=MARKUP)
    incident.put("/person", name=SCRIPTS, description=f"{MARKUP}\x07\n{'w' * 4000}")
    task = assign(incident, MARKUP, sector_id=incident.draw(0, 0, 500, 500, name=MARKUP)["id"], instructions=MARKUP)
    incident.post("/clues", **incident.place(0, 100), description=f"{MARKUP}\x07 山田")
    for pdf in (sheet(incident, task), fetch(incident, "/report").content):
        assert MARKUP in text_of(pdf)
        assert SCRIPTS in text_of(pdf)
        assert text_of(pdf).count("w") >= 4000
    for format in FORMATS:
        found = exported(incident, "all", format)
        assert found.areas[0].name == MARKUP
        assert "山田" in found.points[1].properties["description"]
    kml = ElementTree.fromstring(fetch(incident, "/exports/all", format="kml").content)
    assert not any("<" in description.text for description in kml.iterfind(".//{*}description") if description.text)
    for what, column in (("sectors", "sector"), ("tasks", "resource"), ("clues", "description")):
        assert table(incident, what)[0][column].startswith(f"'{MARKUP}")


def test_the_templates_load_nothing_but_each_other():
    source = "".join(path.read_text() for path in TEMPLATES.iterdir())
    assert set(re.findall(r"\b(?:import|include) (\S+):", source)) == {'"common.typ"'}
    assert set(re.findall(r"\b(?:eval|read|json|image|plugin)\((\w*)", source)) == {"bytes"}


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_holds_everything_that_stands(story, format):
    found = exported(story, "all", format)
    names = list(dict.fromkeys(feature.name for feature in found.areas))
    assert names == ["A", "B", "Task 1: sector A", "25% contour", "50% contour", "75% contour"]
    assert [line.name for line in found.lines] == ["Task 2: route 1 of plan 1"]
    assert [point.name for point in found.points] == ["Last known point", "Sighting 2"]
    assert found.ipp is found.points[0]
    assert found.skipped == []
    if format != "gpx":
        assert [area.properties["poa"] for area in found.areas[:2]] == pytest.approx(
            np.array(story.poa_percent()[:2]) / 100
        )
    if format == "caltopo":
        assert [found.lines[0].properties[key] for key in ("class", "status")] == ["Assignment", "PREPARED"]


@pytest.mark.parametrize("format", FORMATS)
def test_sectors_with_holes_and_parts_come_back_whole_across_the_antimeridian(coordinator, format):
    incident = Incident(coordinator, lat=-16.8, lon=180)
    parts_m = [shapely.box(-500, 0, 500, 900) - shapely.box(-100, 300, 100, 600), shapely.box(700, 0, 900, 200)]
    drawn = shapely.transform(shapely.MultiPolygon(parts_m), lambda xy: incident.frame.to_degrees(xy) % (360, -360))
    incident.post("/sectors", geometry=drawn.__geo_interface__)
    content = fetch(incident, "/exports/sectors", format=format).content
    other = Incident(coordinator, lat=-16.8, lon=180)
    answer(other.upload("/sectors/import", "export", content))
    assert sum(sector["area_m2"] for sector in other.get("/sectors")["sectors"]) == pytest.approx(880_000, rel=1e-4)


def test_tables_agree_with_the_dashboard(story):
    sectors = table(story, "sectors")
    assert [row["sector"] for row in sectors] == ["A", "B", "ROW"]
    assert [100 * float(row["poa"]) for row in sectors] == pytest.approx(story.poa_percent())
    assert [(row["state"], row["pod"]) for row in table(story, "tasks")] == [("debriefed", "0.4"), ("assigned", "")]
    assert [row["standing"] for row in table(story, "clues")] == ["retracted", "stands"]
    assert [row["summary"] for row in table(story, "log")] == [entry["summary"] for entry in story.get("/log")[::-1]]


def test_ratings_are_exported_once_their_round_is_closed_and_read_back(incident):
    (sector,) = incident.draw_row(1)
    incident.post("/rounds")
    incident.post(
        "/rounds/open/sheets", assessor="Åsa", answers={"ratings": {sector: 7}, "row": 15, "row_is_percent": True}
    )
    assert incident.request("GET", "/tables/ratings").status_code == 409
    incident.post("/rounds/open/close")
    (read,) = read_ratings(fetch(incident, "/tables/ratings").content, "ratings.csv").sheets
    assert (read.assessor, read.ratings, read.row, read.row_is_percent) == ("Åsa", {"A": 7}, 15, True)


def test_ground_beyond_the_map_data_is_marked(incident):
    corners = [incident.place(-2000, -2000), incident.place(2000, 2000)]
    nodes = "".join(f'<node id="{n}" lat="{at["lat"]}" lon="{at["lon"]}"/>' for n, at in enumerate(corners, 1))
    road = '<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="residential"/></way>'
    extract = f'<osm version="0.6">{nodes}{road}</osm>'
    incident.done(answer(incident.upload("/map-files", "road.osm", extract, role="streets")))
    inside, across = (
        text_of(sheet(incident, assign(incident, f"Team {x_m}", sector_id=incident.draw(x_m, 0, x_m + 500, 500)["id"])))
        for x_m in (0, 1800)
    )
    assert "OpenStreetMap" in inside
    assert "No map data" not in inside
    assert "No map data" in across


def test_a_speed_is_written_with_no_exponent():
    assert [*map(wording.speed, (0.8, 10, 30))] == ["2.9 km/h", "36 km/h", "108 km/h"]
