"""One search through the REST API. A change is timed until the map holds it."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from benchmarks.timings.inputs import Inputs, Steps
from tests.support.incident import Incident, answer


def missing_for_an_hour(client: Any) -> Any:
    incident = Incident(client)
    incident.put("/person", category="dementia", terrain="urban")
    seen_at = (datetime.now(UTC) - timedelta(hours=1)).isoformat()
    incident.put("/last-known-point", **incident.place(0, 0), seen_at=seen_at)
    incident.situation()
    return incident


def upload(incident: Any, inputs: Inputs, path: str, name: str, **query: str) -> Any:
    return answer(incident.upload(path, name, inputs.file(name).read_bytes(), **query))


def requests(client: Any, inputs: Inputs) -> Steps:
    incident = missing_for_an_hour(client)
    send = partial(upload, incident, inputs)

    def to_map(change: Callable[[], object]) -> Callable[[], object]:
        return lambda: (change(), incident.situation())

    def fetch(path: str, method: str = "GET") -> Callable[[], Any]:
        return lambda: incident.request(method, path).raise_for_status()

    yield "Predict on map data", to_map(lambda: incident.done(send("/map-files", "town.osm.pbf", role="streets")))
    yield "Plan street routes", partial(incident.plan, "streets", searchers=[{}] * inputs.teams)
    yield "Import sectors", to_map(partial(send, "/sectors/import", "sectors.geojson"))
    incident.post("/rounds")
    send("/rounds/open/import", "ratings.csv")
    yield "Ratings to the map", to_map(partial(incident.post, "/rounds/open/close"))
    yield "Plan drone routes", partial(incident.plan, drones=[{"endurance_min": 30}] * inputs.drones, sorties=1)
    yield "Export a flight plan", fetch(f"/plans/{incident.get('/plans')[0]['id']}/export?format=geojson")
    teams = [incident.post("/resources", name=f"Team {number}")["id"] for number in range(3 * inputs.scale)]
    yield "What next?", fetch("/what-next")
    sectors = incident.get("/sectors")["sectors"]
    typed, tracked = (incident.post("/tasks", resource_id=teams[n], sector_id=sectors[n]["id"])["id"] for n in (0, 1))
    incident.situation()
    yield "Task sheet", fetch(f"/tasks/{typed}/sheet", "POST")
    yield "Debrief to the map", to_map(partial(incident.post, f"/tasks/{typed}/debrief", pod=0.5))
    yield "Track to the map", to_map(partial(send, f"/tasks/{tracked}/debrief/track", "track.gpx"))
    yield "Sighting to the map", to_map(partial(incident.post, "/clues", **incident.place(600, 300)))
    yield "Locate from a log", to_map(partial(send, "/signal-logs", "signals.csv"))
    yield "Why this number?", lambda: incident.done(incident.post("/explanations"))
    yield "Report", fetch("/report")
    yield "Export shapes", fetch("/exports/all?format=kml")
    yield (
        "Hand over",
        lambda: answer(client.post("/incidents/import?filename=a.spana", content=fetch("/package")().content)),
    )
    other = missing_for_an_hour(client)
    other.done(upload(other, inputs, "/map-files", "town.osm.pbf", role="streets"))
    other.situation()
    yield "Propose sectors", lambda: other.done(other.post("/sectors/proposals", radius_m=inputs.proposal_radius_m))
