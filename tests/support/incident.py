"""One incident, driven through the REST API as a coordinator's browser would."""

from datetime import UTC, datetime

import httpx

from spana.geo.frame import Frame
from tests.support.waiting import wait_for


def answer(response):
    assert response.is_success, f"{response.status_code} {response.text}"
    return response.json() if response.content else None


class Incident:
    """Positions are in metres from the place where it is opened."""

    def __init__(self, client, *, lat=58.36, lon=15.63, exercise=False, placed=True, incident_id=None):
        self.client, self.frame, self.id = client, Frame(lat, lon), incident_id
        if incident_id:
            return
        self.id = answer(client.post("/incidents", json={"name": "Test search", "is_exercise": exercise}))["id"]
        if placed:
            self.put("/last-known-point", lat=lat, lon=lon)

    def request(self, method, path="", **options):
        return self.client.request(method, f"/incidents/{self.id}{path}", **options)

    def get(self, path="", **query):
        return answer(self.request("GET", path, params=query))

    def post(self, path, **body):
        return answer(self.request("POST", path, json=body))

    def put(self, path, **body):
        return answer(self.request("PUT", path, json=body))

    def upload(self, path, filename, content, **query):
        return self.request("POST", path, params={"filename": filename, **query}, content=content)

    def place(self, x_m, y_m):
        lon, lat = self.frame.to_degrees([x_m, y_m]).tolist()
        return {"lat": lat, "lon": lon}

    def polygon(self, *corners_m):
        return {"type": "Polygon", "coordinates": [self.frame.to_degrees([*corners_m, corners_m[0]]).tolist()]}

    def box(self, west, south, east, north):
        return self.polygon((west, south), (east, south), (east, north), (west, north))

    def draw(self, *box_m, name=None):
        return self.post("/sectors", name=name, geometry=self.box(*box_m))

    def draw_row(self, count):
        """Sectors of one square kilometre from west to east. Returns their ids."""
        return [self.draw(1000 * index - 500, -500, 1000 * index + 500, 500)["id"] for index in range(count)]

    def rate(self, *sheets, method="swedish", row_is_percent=False):
        """Close a round with these sheets, each listing the sectors in order and ROW last."""
        ids = [sector["id"] for sector in self.post("/rounds", method=method)["sectors"]]
        for number, (*ratings, row) in enumerate(sheets):
            answers = {"ratings": dict(zip(ids, ratings, strict=True)), "row": row, "row_is_percent": row_is_percent}
            self.post("/rounds/open/sheets", assessor=f"Assessor {number}", answers=answers)
        return self.post("/rounds/open/close")

    def retract(self, revision):
        self.post(f"/log/{revision}/retract")

    def situation(self):
        """The situation, once it has caught up with the log."""
        revision = self.get()["revision"]
        situation = wait_for(lambda: (s := self.get("/situation"))["revision"] >= revision and s, "the map")
        assert situation["error"] is None
        return situation

    def poa_percent(self):
        odds = self.situation()["odds"]
        return [100 * sector["poa"] for sector in odds["sectors"]] + [100 * odds["row"]]

    def finished(self, job):
        ended = ("done", "failed", "cancelled")
        return wait_for(lambda: (j := self.get(f"/jobs/{job['id']}"))["state"] in ended and j, "the job", 500)

    def done(self, job):
        job = self.finished(job)
        assert job["state"] == "done", job["message"]
        return job

    def plan(self, kind="air", **request):
        return self.get(f"/plans/{self.done(self.post(f'/plans/{kind}', **request))['id']}")

    def station(self, name="Drone 1", **options):
        """The station's record, and a client that holds its token."""
        station = self.post("/stations", name=name, **options)
        headers = {"Authorization": f"Bearer {station['token']}"}
        return station, httpx.Client(base_url=self.client.base_url, headers=headers, timeout=120, trust_env=False)

    def reading(self, time_s, x_m, y_m, rss_dbm=None, **more):
        time = datetime.fromtimestamp(time_s, UTC).isoformat()
        return {"time": time, **self.place(x_m, y_m), "height_m": 40, "rss_dbm": rss_dbm, **more}
