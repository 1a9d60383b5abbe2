import json

import pytest
import shapely

from tests.support.incident import Incident, answer


def sectors(incident):
    return incident.get("/sectors")["sectors"]


def collection(*features):
    described = [{"type": "Feature", "geometry": geometry, "properties": {"name": name}} for name, geometry in features]
    return json.dumps({"type": "FeatureCollection", "features": described})


def test_sectors_get_letters_that_are_not_used_again(incident):
    incident.draw_row(2)
    incident.retract(sectors(incident)[1]["revision"])
    drawn = incident.draw(0, 1000, 2000, 2000)
    assert (drawn["name"], drawn["area_m2"]) == ("C", pytest.approx(2e6))
    incident.done(incident.post("/sectors/proposals", area=incident.box(0, -3000, 1000, -2000)))
    assert [sector["name"] for sector in sectors(incident)] == ["A", "C", "D"]


def test_letters_begin_again_if_all_sectors_go_before_any_is_used(incident):
    incident.retract(incident.draw(0, 0, 500, 500)["revision"])
    second = incident.draw(0, 0, 500, 500)
    incident.post("/searches", sector_id=second["id"], pod=0.5)
    incident.retract(second["revision"])
    assert [second["name"], incident.draw(0, 0, 500, 500)["name"]] == ["A", "B"]


def test_the_label_of_a_bent_sector_stands_clear_of_its_edges(incident):
    corners_m = (0, 0), (1000, 0), (1000, 440), (440, 440), (440, 1000), (0, 1000)
    label = incident.post("/sectors", geometry=incident.polygon(*corners_m))["label_point"]
    label_m = shapely.Point(incident.frame.to_metres([label["lon"], label["lat"]]))
    assert shapely.Polygon(corners_m).contains(label_m.buffer(150))


def test_an_overlap_counts_once_and_is_mended_in_one_call(incident):
    incident.draw(0, 0, 1000, 1000)
    incident.draw(500, 0, 1500, 1000)
    (fault,) = incident.get("/sectors")["faults"]
    assert "B overlaps A by 0.50 km²" in fault["message"]
    assert [sector["area_m2"] for sector in sectors(incident)] == pytest.approx([1e6, 5e5], rel=1e-4)
    incident.post("/sectors/mend")
    assert incident.get("/sectors")["faults"] == []
    assert [sector["area_m2"] for sector in sectors(incident)] == pytest.approx([1e6, 5e5], rel=1e-4)


def test_a_bow_tie_is_shown_and_keeps_both_halves(incident):
    incident.post("/sectors", geometry=incident.polygon((0, 0), (1000, 1000), (1000, 0), (0, 1000)))
    assert [fault["kind"] for fault in incident.get("/sectors")["faults"]] == ["crossing"]
    incident.post("/sectors/mend")
    assert incident.get("/sectors")["faults"] == []
    assert sectors(incident)[0]["area_m2"] == pytest.approx(5e5, rel=1e-4)


def test_split_and_merge_keep_probability_and_history(incident):
    first, _ = incident.draw_row(2)
    incident.rate([6, 3, 1])
    incident.post("/searches", sector_id=first, pod=0.5)
    before = incident.poa_percent()
    cut = {"type": "LineString", "coordinates": incident.frame.to_degrees([(100, -600), (100, 600)]).tolist()}
    incident.post(f"/sectors/{first}/split", revision=first, line=cut)
    _, *parts = incident.situation()["odds"]["sectors"]
    assert [part["name"] for part in parts] == ["A1", "A2"]
    assert 100 * sum(part["poa"] for part in parts) == pytest.approx(before[0])
    assert [part["pod"] for part in parts] == pytest.approx([0.5, 0.5])
    incident.post("/sectors/merge", sector_ids=[part["sector_id"] for part in parts])
    assert incident.poa_percent()[1] == pytest.approx(before[0])


@pytest.mark.parametrize("count", [1, 2])
def test_split_and_merge_leave_the_ground_in_place_with_no_last_known_point(coordinator, count):
    incident = Incident(coordinator, placed=False)

    def bounds_m():
        shapes = {each["name"]: shapely.geometry.shape(each["geometry"]) for each in sectors(incident)}
        return [incident.frame.shape_to_metres(shape).bounds for name, shape in shapes.items() if name != "B"]

    first, *others = incident.draw_row(count)
    cut = {"type": "LineString", "coordinates": incident.frame.to_degrees([(100, -600), (100, 600)]).tolist()}
    incident.post(f"/sectors/{first}/split", revision=first, line=cut)
    assert sorted(west for west, *_ in bounds_m()) == pytest.approx([-500, 100], abs=0.1)
    incident.post("/sectors/merge", sector_ids=[each["id"] for each in sectors(incident)])
    assert bounds_m() == [pytest.approx((-500, -500, 500 + 1000 * len(others), 500), abs=0.1)]


def test_an_edit_of_what_someone_else_has_changed_is_refused(incident):
    seen = incident.draw(0, 0, 1000, 1000)
    edit = {"revision": seen["revision"], "geometry": seen["geometry"]}
    incident.put(f"/sectors/{seen['id']}", name="Mine", **edit)
    late = incident.request("PUT", f"/sectors/{seen['id']}", json={"name": "Theirs", **edit})
    assert late.status_code == 409
    assert "Coordinator changed this" in late.json()["detail"]
    assert sectors(incident)[0]["name"] == "Mine"


def test_moving_the_last_known_point_keeps_the_work_and_notices_a_rival(incident):
    incident.draw_row(2)
    incident.rate([6, 3, 1])
    seen = incident.get()["revision"]
    incident.put("/last-known-point", **incident.place(1200, 300))
    assert incident.poa_percent() == pytest.approx([60, 30, 10])
    late = incident.request("PUT", "/last-known-point", params={"seen_revision": seen}, json=incident.place(0, 0))
    assert late.status_code == 409


@pytest.mark.parametrize(
    ("box_m", "name", "complaint"),
    [
        ((0, 0, 1, 1), None, "less than 10 m²"),
        ((2e5, 0, 2.1e5, 1e4), None, "limit is 100 km"),
        ((0, 0, 99, 99), "row", "reserved"),
    ],
)
def test_a_bad_sector_is_refused_with_the_cause_and_leaves_no_trace(incident, box_m, name, complaint):
    refusal = incident.request("POST", "/sectors", json={"name": name, "geometry": incident.box(*box_m)})
    assert complaint in refusal.json()["detail"]
    assert incident.get()["revision"] == 1


def test_an_import_is_previewed_and_importing_twice_adds_nothing(incident):
    content = collection(("North", incident.box(0, 0, 900, 900)), ("Far", incident.box(3e5, 0, 3.1e5, 1e4)))
    preview = answer(incident.upload("/sectors/import/preview", "areas.geojson", content))
    assert [area["name"] for area in preview["areas"]] == ["North"]
    assert "Far: it reaches more than 100 km" in preview["skipped"][0]
    assert sectors(incident) == []
    assert answer(incident.upload("/sectors/import", "areas.geojson", content))["sectors"] == ["North"]
    assert "already a sector" in incident.upload("/sectors/import", "areas.geojson", content).json()["detail"]


def test_no_fly_zones_are_not_imported_without_the_files_lines_and_points(incident):
    airfield = "Airfield", incident.box(0, 0, 900, 900)
    mast = "Mast", {"type": "Point", "coordinates": [15.63, 58.36]}
    cable = "Cable", {"type": "LineString", "coordinates": [[15.63, 58.36], [15.64, 58.36]]}
    refusal = incident.upload("/no-fly-zones/import", "zones.geojson", collection(airfield, mast, cable))
    assert "Cable" in refusal.json()["detail"]
    answer(incident.upload("/no-fly-zones/import", "zones.geojson", collection(airfield)))
    assert [zone["name"] for zone in incident.get("/no-fly-zones")] == ["Airfield"]


def test_a_caltopo_export_brings_its_regions_and_its_ipp(coordinator, real_data):
    incident = Incident(coordinator, placed=False)
    content = (real_data / "areas" / "caltopo_ipp_and_regions.json").read_bytes()
    assert answer(incident.upload("/sectors/import", "export.json", content))["sectors"] == ["RegA", "RegB"]
    assert incident.get()["last_known_point"]["lat"] == pytest.approx(35.43385)


def test_proposed_sectors_tile_only_ground_that_has_none(incident):
    incident.draw(-500, -500, 500, 500)
    incident.done(incident.post("/sectors/proposals", radius_m=1500))
    listed = incident.get("/sectors")
    assert listed["faults"] == []
    assert sum(sector["area_m2"] for sector in listed["sectors"]) == pytest.approx(7e6, rel=0.02)


def test_only_sectors_on_new_ground_are_unrated_and_the_past_can_be_listed(incident):
    first, second = incident.draw_row(2)
    incident.rate([6, 3, 1])
    before = incident.get()["revision"]
    incident.post("/sectors/merge", sector_ids=[first, second])
    added = incident.draw(-500, 500, 500, 1500)["id"]
    assert incident.get("/sectors")["unrated_ids"] == [added]
    assert [sector["id"] for sector in incident.get("/sectors", as_of=before)["sectors"]] == [first, second]
