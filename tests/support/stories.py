"""An incident with something of everything in it."""

import time

from tests.support.incident import Incident, answer

PERSON = "Zzyzx Placeholder"
NOTE = "Quetzal-coloured coat"


def full_incident(client, exercise=False):
    incident = Incident(client, exercise=exercise)
    incident.put("/person", name=PERSON, description=NOTE, category="hiker")
    first, second = incident.draw_row(2)
    incident.post("/no-fly-zones", geometry=incident.box(600, 600, 800, 800))
    incident.rate([6, 3, 1], [5, 4, 1])
    plan = incident.plan(planner="lawn-mower", sector_ids=[first, second], drones=[{"endurance_min": 30}])
    record, station = incident.station()
    incident.put(f"/stations/{record['id']}/assignment", plan_id=plan["id"], route_number=1)
    readings = [incident.reading(time.time() - 100 + second, 10 * second, 0) for second in range(100)]
    answer(station.post("/station/readings", json={"readings": readings}))
    team = incident.post("/resources", name="Team 1")["id"]
    task = incident.post("/tasks", resource_id=team, sector_id=first, instructions=NOTE)
    incident.post(f"/tasks/{task['id']}/debrief", pod=0.4, note=NOTE)
    incident.post("/tasks", resource_id=team, plan_id=plan["id"])
    incident.retract(incident.post("/clues", **incident.place(0, 400), description=NOTE)["revision"])
    incident.post("/clues", **incident.place(900, 0), description=NOTE)
    incident.post("/searches", sector_id=second, pod=0.2, note=NOTE)
    incident.done(answer(incident.upload("/map-files", "map.pmtiles", b"PMTiles\x03 tiles", role="tiles")))
    incident.post("/periods", note=NOTE)
    return incident
