import time

import numpy as np
import pytest

from spana.log.state import IncidentState
from spana.server.runtime import Runtime
from spana.server.settings import Settings
from spana.situation.evidence import Steps
from spana.situation.replay import Replayer
from tests.support.incident import answer


@pytest.fixture
def steps_taken(server, incident, monkeypatch):
    """Replays from checkpoints, checks the map against a replay from the start, and counts the steps."""
    runtime, replayer, taken = Runtime(Settings(data_dir=server.log.parent / "data")), Replayer(), []
    apply, now_s = Steps.apply, time.time()
    monkeypatch.setattr(Steps, "apply", lambda *arguments: taken.append(1) or apply(*arguments))

    def replay():
        with runtime.transaction() as db:
            state = IncidentState.load(db, incident.id)
            afresh = Replayer().replay(db, state, now_s)
            taken.clear()
            resumed = replayer.replay(db, state, now_s)
        np.testing.assert_array_equal(resumed.map.probabilities(), afresh.map.probabilities())
        return len(taken)

    return replay


def fly(incident, name, sector_id):
    """A camera drone on a task. Returns the ids of its flight and the task."""
    record, station = incident.station(name, sweep_width_m=60)
    drone = {"name": name, "type": "drone", "flight_id": record["flight_id"]}
    task = incident.post("/tasks", new_resource=drone, sector_id=sector_id)
    now_s = time.time()
    readings = [incident.reading(now_s - seconds, 10 * seconds, 0) for seconds in range(30)]
    answer(station.post("/station/readings", json={"readings": readings}))
    return record["flight_id"], task["id"]


def test_only_flights_that_a_consensus_saw_have_it_replayed(incident, steps_taken):
    (sector,) = incident.draw_row(1)
    seen_flight, seen_task = fly(incident, "Drone 1", sector)
    incident.rate([6, 1])
    incident.post("/searches", sector_id=sector, pod=0.3)
    assert steps_taken() == 2

    _, later_task = fly(incident, "Drone 2", sector)
    assert steps_taken() == 0
    incident.post(f"/tasks/{later_task}/debrief", pod=0.2, searched_at=incident.get()["now"])
    assert steps_taken() == 1

    incident.post(f"/tasks/{seen_task}/debrief", pod=0.2, searched_at=incident.get()["now"])
    assert steps_taken() == 4
    incident.retract(seen_flight)
    assert steps_taken() == 4
