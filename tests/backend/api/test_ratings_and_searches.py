from datetime import UTC, datetime, timedelta

import pytest

from tests.support.incident import Incident, answer
from tests.support.waiting import wait_for


def test_the_consensus_is_the_mean_of_the_sheets(incident):
    incident.draw_row(3)
    rows = incident.rate([9, 5, 1, 1], [6, 7, 8, 3])["result"]["rows"]
    expected = pytest.approx([40.625, 30.208, 19.792, 9.375], abs=0.001)
    assert [100 * row["poa"] for row in rows] == expected
    assert [row["rank"] for row in rows] == [1, 2, 3, None]
    assert [row["name"] for row in rows if row["disputed"]] == ["C"]
    assert incident.poa_percent() == expected


def test_nobody_sees_a_sheet_until_the_round_is_closed(incident):
    (sector,) = incident.draw_row(1)
    incident.post("/rounds")
    links = [incident.post("/rounds/open/sheets", assessor=name) for name in ("First", "Second")]
    first, second = ({"Authorization": f"Bearer {link['token']}"} for link in links)
    answers = {"ratings": {str(sector): 7}, "row": 12.5, "row_is_percent": True}
    answer(incident.client.put("/sheet", json=answers, headers=first))
    assert answer(incident.client.get("/sheet", headers=second))["answers"] is None
    (open_round,) = incident.get("/rounds")
    assert open_round["result"] is None
    assert open_round["sheets"][0] == {"id": links[0]["id"], "assessor": "First", "submitted": True}
    assert incident.request("POST", f"/rounds/open/sheets/{links[0]['id']}/link").status_code == 409
    assert incident.post("/rounds/open/close")["result"]["rows"][1]["poa"] == 0.125
    assert incident.client.put("/sheet", json=answers, headers=second).status_code == 409


def test_a_table_is_imported_whole_or_not_at_all(incident):
    incident.draw_row(2)
    incident.post("/rounds")
    bad = incident.upload("/rounds/open/import", "ratings.csv", "sector,One\nA,5\nQ,3\nROW,1\n")
    assert "rates Q" in bad.json()["detail"]
    answer(incident.upload("/rounds/open/import", "ratings.csv", "Ratings\n\nSector;One;Two\nb;3;3\na;6;6\nrow;1;1\n"))
    incident.post("/rounds/open/close")
    assert incident.poa_percent() == pytest.approx([60, 30, 10])


@pytest.mark.parametrize(("lat", "lon"), [(58.4, 15.6), (-43.5, 172.4), (70.0, 25.0), (-16.8, 179.995)])
def test_searches_shift_the_odds_and_retracting_restores_them(coordinator, lat, lon):
    incident = Incident(coordinator, lat=lat, lon=lon)
    first, second, _ = incident.draw_row(3)
    incident.rate([45, 30, 15, 10], method="points")
    incident.post("/searches", sector_id=first, pod=0.5)
    later = [incident.post("/searches", sector_id=sector, pod=pod) for sector, pod in ((second, 0.5), (first, 0.6))]
    assert incident.poa_percent() == pytest.approx([18.37, 30.61, 30.61, 20.41], abs=0.006)
    odds = incident.situation()["odds"]
    assert [sector["pod"] for sector in odds["sectors"]] == pytest.approx([0.8, 0.5, 0])
    assert odds["cumulative_pos"] == pytest.approx(0.51)
    for search in later:
        incident.retract(search["revision"])
    assert incident.poa_percent() == pytest.approx([29.03, 38.71, 19.35, 12.90], abs=0.006)


def test_a_corrected_pod_replaces_the_first_and_a_retraction_can_be_undone(incident):
    (sector,) = incident.draw_row(1)
    search = incident.post("/searches", sector_id=sector, pod=0.5)
    corrected = incident.put(f"/searches/{search['revision']}", pod=0.3)
    incident.retract(corrected["revision"])
    incident.retract(incident.get("/log")[0]["revision"])
    assert incident.situation()["odds"]["sectors"][0]["pod"] == pytest.approx(0.3)


def test_no_search_clears_a_sector(incident):
    (sector,) = incident.draw_row(1)
    assert incident.request("POST", "/searches", json={"sector_id": sector, "pod": 1}).status_code == 422


def test_a_consensus_includes_what_its_assessors_saw_and_goes_stale_if_that_is_retracted(incident):
    first, _ = incident.draw_row(2)
    seen = incident.post("/searches", sector_id=first, pod=0.5)
    incident.rate([4, 4, 2])
    assert incident.poa_percent() == pytest.approx([40, 40, 20])
    incident.retract(seen["revision"])
    assert incident.get("/rounds")[0]["result"]["stale"]
    assert incident.poa_percent() == pytest.approx([40, 40, 20])


def test_a_search_logged_during_a_round_applies_after_it(incident):
    (sector,) = incident.draw_row(1)
    incident.post("/rounds")
    incident.post("/searches", sector_id=sector, pod=0.75)
    incident.post("/rounds/open/sheets", assessor="One", answers={"ratings": {sector: 8}, "row": 2})
    incident.post("/rounds/open/close")
    assert incident.poa_percent() == pytest.approx([50, 50])


def test_the_search_grows_out_of_row_and_old_sectors_keep_their_poa(incident):
    incident.draw_row(2)
    incident.rate([5, 3, 2])
    new = incident.draw(-500, 500, 500, 1500)["id"]
    incident.post("/rounds", new_sector_ids=[new])
    incident.post("/rounds/open/sheets", assessor="One", answers={"ratings": {new: 3}, "row": 1})
    incident.post("/rounds/open/close")
    assert incident.poa_percent() == pytest.approx([50, 30, 15, 5])


def test_a_poa_opens_into_the_entries_that_made_it_and_the_past_can_be_replayed(incident):
    first, _, _ = incident.draw_row(3)
    consensus = incident.rate([45, 30, 15, 10], method="points")["result"]["revision"]
    search = incident.post("/searches", sector_id=first, pod=0.5)
    steps = incident.get(f"/explanations/{incident.done(incident.post('/explanations'))['id']}")["steps"]
    assert [step["revision"] for step in steps] == [None, consensus, search["revision"]]
    assert [step["poa"][str(first)] for step in steps[1:]] == pytest.approx([0.45, 0.2903], abs=1e-4)
    job = incident.done(incident.post("/map-views", moments=[{"revision": consensus}]))
    assert incident.get(f"/map-views/{job['id']}")["views"][0]["odds"]["sectors"][0]["poa"] == pytest.approx(0.45)


def test_a_sighting_shifts_the_map_until_retracted_and_its_number_is_not_reused(incident):
    incident.draw_row(3)
    incident.rate([45, 30, 15, 10], method="points")
    sighting = incident.post("/clues", **incident.place(2000, 0), credibility=0.6, description="Seen by the lake")
    assert incident.poa_percent()[2] > 45
    incident.retract(sighting["revision"])
    assert incident.poa_percent() == pytest.approx([45, 30, 15, 10])
    incident.post("/clues", **incident.place(0, 0))
    assert [(clue["number"], clue["retracted"]) for clue in incident.get("/clues")] == [(1, True), (2, False)]


def test_the_explanation_ends_on_the_poa_shown_while_the_person_walks(incident):
    seen_at = (datetime.now(UTC) - timedelta(minutes=20)).isoformat()
    incident.put("/last-known-point", **incident.place(0, 0), seen_at=seen_at)
    incident.draw_row(1)

    def explained_and_shown():
        shown = incident.situation()
        steps = incident.get(f"/explanations/{incident.done(incident.post('/explanations'))['id']}")["steps"]
        return incident.situation()["time"] == shown["time"] and (steps[-1]["row"], shown["odds"]["row"])

    explained, shown = wait_for(explained_and_shown, "an explanation between two steps of the walkers")
    assert explained == pytest.approx(shown, abs=1e-9)
