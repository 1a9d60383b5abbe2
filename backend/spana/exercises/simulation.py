"""The job that hides a person and flies a plan through the public ground-station API."""

import math
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import numpy as np
import shapely
from sqlalchemy import select

from spana.exercises.drone import SimulatedDrone
from spana.exercises.schemas import Reveal, SimulationRequest
from spana.geo.drawing import map_place
from spana.jobs.running import Attempt
from spana.log.entries import Flight
from spana.log.service import Writer
from spana.log.state import IncidentState
from spana.plans.schemas import Plan
from spana.plans.store import find_plan
from spana.server.tables import Station
from spana.server.topics import announce
from spana.situation.current import current_map
from spana.situation.schemas import Situation
from spana.situation.stored import stored_situation
from spana.stations import service as stations
from spana.stations.client import StationClient
from spana.stations.schemas import Reading
from spana_models.arrays import Floats
from spana_models.errors import InputError
from spana_models.probability.map import TRANSMITTING
from spana_models.radio.channel import Channel
from spana_models.walkers import Walkers

TICK_S = 0.25
HOMING_SPEED_UP = 10.0
LONGEST_HOMING_S = 420.0
CONFIRMING_S = 45.0
"""How long a drone stays on once the phone is pinned down."""
ADVICE_PATIENCE_S = 60.0
PACKETS_PER_S = 0.5


@dataclass
class Crew:
    drone: SimulatedDrone
    station: Station
    client: StationClient


class SimulatedSearch:
    def __init__(self, attempt: Attempt, plan: Plan, crews: list[Crew], person: Walkers, start_s: float) -> None:
        self._attempt, self._plan, self._crews, self._person, self._start_s = attempt, plan, crews, person, start_s
        self.elapsed_s = self._homed_s = self._pinned_s = 0.0

    @property
    def person_m(self) -> Floats:
        return self._person.at(self._start_s + self.elapsed_s).ravel()

    @property
    def seen(self) -> bool:
        return any(crew.drone.has_seen for crew in self._crews)

    def run(self, speed_up: float) -> None:
        duration_s, drones = max(r.start_s + r.duration_s for r in self._plan.routes), [c.drone for c in self._crews]
        while not (self.seen or self._pinned_s >= CONFIRMING_S or self._homed_s >= LONGEST_HOMING_S):
            if all(drone.finished for drone in drones):
                return
            began, homing = time.monotonic(), any(drone.homing for drone in drones)
            pace = min(speed_up, HOMING_SPEED_UP) if homing else speed_up
            seconds, pinned_down = self._tick(math.ceil(pace * TICK_S), homing)
            self._homed_s += seconds * homing
            self._pinned_s = self._pinned_s + seconds if pinned_down else 0.0
            doing = "Homing in on the phone" if homing else "Flying the route"
            self._attempt.report(min((self.elapsed_s - self._homed_s) / duration_s, 1), doing)
            time.sleep(max(seconds / pace - (time.monotonic() - began), 0))

    def _tick(self, most_seconds: int, homing: bool) -> tuple[int, bool]:
        """Fly, post and take advice. A first packet ends the tick, as a pilot would react to it at once."""
        batches: list[list[Reading]] = [[] for _ in self._crews]
        seconds, heard = 0, False
        while seconds < most_seconds and not self.seen and (homing or not heard):
            for crew in self._crews:
                if crew.drone.take_off_if_due(self.elapsed_s):
                    with self._clock_set() as log:
                        stations.assign(log, crew.station, self._plan.id, crew.drone.sortie.number)
            seconds, self.elapsed_s = seconds + 1, self.elapsed_s + 1
            now_s = self._start_s + self.elapsed_s
            for crew, batch in zip(self._crews, batches, strict=True):
                if reading := crew.drone.fly_one_second(now_s, self.person_m):
                    batch.append(reading)
                    heard |= reading.rss_dbm is not None
        with self._clock_set():
            pass
        posted = [
            (crew, batch, crew.client.post(batch)) for crew, batch in zip(self._crews, batches, strict=True) if batch
        ]
        pinned_down = False
        for crew, batch, receipt in posted:
            advice, deadline = receipt.advice, time.monotonic() + ADVICE_PATIENCE_S
            # The exercise's clock waits for the filter, so a slow machine flies the same search as a fast one.
            while (homing or heard) and receipt.accepted and not (advice and advice.as_of >= batch[-1].time):
                if time.monotonic() > deadline:
                    raise InputError("The filter worker gave no advice for a minute, so the simulated flight stopped.")
                time.sleep(0.03)
                advice = crew.client.advice()
            crew.drone.obey(advice)
            pinned_down |= bool(advice and advice.pinned_down)
        return seconds, pinned_down

    @contextmanager
    def _clock_set(self) -> Iterator[Writer]:
        with self._attempt.writing() as log:
            log.incident.clock_ahead_s += max(self._start_s + self.elapsed_s - log.incident.now, 0)
            announce(log.db, log.incident.id, "situation")
            yield log


def _clear_earlier_flights(log: Writer) -> None:
    earlier = [flight for flight in log.state.all(Flight) if flight.body.simulated]
    for flight in earlier:
        log.retract(flight.revision)
    for station in log.db.scalars(select(Station).filter_by(incident_id=log.incident.id)):
        if station.flight_id in [flight.id for flight in earlier]:
            stations.revoke(log.db, station)


def _reveal(state: IncidentState, situation: Situation, search: SimulatedSearch, flown_m: float) -> Reveal:
    truth_m = search.person_m
    sector = state.sector_at(truth_m)
    where = f"in sector {sector.body.name}" if sector else "outside every sector, in ROW"
    error_m = covered = None
    message = f"The camera saw the person {where}." if search.seen else f"Not found. The person was {where}."
    if situation.phones and not search.seen:
        fix = situation.phones[0]
        error_m = math.dist(state.frame.to_metres(fix.place.lon_lat), truth_m)
        covered = bool(shapely.contains_xy(state.metres(fix.region95), *truth_m))
        side = "inside" if covered else "outside"
        message = f"The person was {where}, {error_m:.0f} m from the estimate and {side} its 95% region."
    return Reveal(
        truth=map_place(state.frame, truth_m),
        found=search.seen or bool(covered),
        error_m=error_m,
        inside_region95=covered,
        flown_m=flown_m,
        flown_s=search.elapsed_s,
        message=message,
    )


def simulate_flight(attempt: Attempt) -> None:
    request, settings = SimulationRequest.model_validate(attempt.job.request), attempt.runtime.settings
    rng = np.random.default_rng(request.seed)
    with attempt.writing() as log:
        _clear_earlier_flights(log)
        plan = find_plan(log.db, log.incident.id, request.plan_id)
    with attempt.runtime.transaction() as db:
        replayed, now_s = current_map(db, attempt, max(route.start_s + route.duration_s for route in plan.routes))
    person = replayed.map.draw(rng, now_s, TRANSMITTING)
    channel = Channel.random(int(rng.integers(2**31)), packets_per_s=PACKETS_PER_S)
    with ExitStack() as clients:
        crews = []
        with attempt.writing() as log:
            for vehicle in sorted({route.vehicle for route in plan.routes}):
                sorties = [route for route in plan.routes if route.vehicle == vehicle]
                flight = Flight(
                    name=f"Simulated drone {vehicle + 1}", sweep_width_m=sorties[0].sweep_width_m, simulated=True
                )
                station, token = stations.enrol(log, flight)
                client = clients.enter_context(StationClient(settings.api_url or settings.local_url, token, 60))
                crews.append(Crew(SimulatedDrone(replayed.state.frame, sorties, channel, rng), station, client))
        search = SimulatedSearch(attempt, plan, crews, person, math.ceil(now_s))
        search.run(request.speed_up)
    with attempt.runtime.transaction() as db:
        situation = stored_situation(db, attempt.job.incident_id)
    reveal = _reveal(replayed.state, situation, search, sum(crew.drone.flown_m for crew in crews))
    with attempt.finishing(result=reveal.model_dump(mode="json"), message=reveal.message) as log:
        for crew in crews:
            stations.revoke(log.db, log.db.get_one(Station, crew.station.id))
