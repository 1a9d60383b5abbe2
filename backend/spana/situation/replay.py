"""From the log to the probability map."""

from dataclasses import dataclass
from functools import lru_cache, partial

import shapely
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from spana.log.batches import lon_lat, unpack
from spana.log.entries import STATED_KINDS, Consensus, Flight, Search, Track
from spana.log.state import IncidentState, Record
from spana.server.tables import Entry, Incident
from spana.situation.airborne import sweep_width_m, what_flights_show
from spana.situation.flights import FlightLog, Flown, all_listened
from spana.situation.memo import Memo
from spana.situation.prior import Prior, prior_of
from spana_models.lost_person import branch
from spana_models.probability.coverage import TimedTrack, sector_miss, track_miss
from spana_models.probability.hypotheses import Hypotheses, grid_holding
from spana_models.probability.map import ProbabilityMap
from spana_models.radio.fix import Fix
from spana_models.radio.readings import Readings
from spana_models.sectors import mend

LEAST_EFFECTIVE_SHARE = 0.2
"""Walkers are drawn afresh when their effective number falls below this share of them."""

Evidence = Record[Search | Track | Consensus]


@dataclass(frozen=True, eq=False)
class Checkpoint:
    after: tuple[int, ...]
    """The revisions of the evidence that has been applied, in order."""
    map: ProbabilityMap


@dataclass(frozen=True, eq=False)
class Replayed:
    state: IncidentState
    prior: Prior
    map: ProbabilityMap
    flights: list[Flown]
    readings: Readings
    fixes: list[tuple[Fix, float]]
    """Each contact, with the chance that it is the missing person's phone."""


def _in_order(state: IncidentState) -> list[Evidence]:
    """A consensus comes straight after what its assessors saw, and before all that was received later."""
    evidence: list[Evidence] = [*state.reports, *state.all(Consensus)]
    return sorted(evidence, key=lambda r: (r.body.seen_revision if isinstance(r.body, Consensus) else r.id, r.id))


class Replayer:
    """Replays one incident. Everything it keeps between calls is a checkpoint: a new one gives the same map."""

    def __init__(self) -> None:
        self.memo = Memo()

    def state(self, db: Session, incident: Incident) -> IncidentState:
        """The incident's state. While only batches arrive, its sectors need not be read and cut again."""
        stated = select(func.max(Entry.revision)).where(
            Entry.incident_id == incident.id, Entry.kind.in_(STATED_KINDS), Entry.revision <= incident.revision
        )
        state = self.memo.get(
            "state", db.scalar(stated), partial(IncidentState.load, db, incident.id, incident.revision)
        )
        state.revision = incident.revision
        return state

    def replay(self, db: Session, state: IncidentState, until_s: float) -> Replayed:
        prior = prior_of(db, state, self.memo, until_s)
        log = self.memo.get("flights", state.frame, partial(FlightLog, state.frame))
        log.catch_up(db, state)
        flights = log.flown(state, state.revision)
        readings, evidence = all_listened(flights), _in_order(state)
        start = self._start(state, prior, evidence, readings)
        typed = self._fold(db, state, log, start, evidence)
        current = self.memo.get("fresh", typed, partial(_with_fresh_walkers, typed, prior, evidence))
        if not flights:
            return Replayed(state, prior, current, flights, readings, [])
        shown = self.memo.get(
            "shown",
            (flights, current.hypotheses, next(reversed(state.history))),
            partial(what_flights_show, state, flights, readings, current.hypotheses, self.memo),
        )
        final = shown.applied_to(current)
        return Replayed(state, prior, final, flights, readings, shown.located(current, final))

    def _grounds_m(self, state: IncidentState, record: Evidence) -> list[shapely.Geometry]:
        body = record.body
        areas = body.sectors if isinstance(body, Consensus) else [body] if isinstance(body, Search) else []
        name = "grounds", record.revision
        return self.memo.get(name, state.frame, lambda: [mend(state.metres(area.geometry)) for area in areas])

    def _start(
        self, state: IncidentState, prior: Prior, evidence: list[Evidence], readings: Readings
    ) -> ProbabilityMap:
        """The map before evidence, on a grid that holds every sector and every place where something was heard."""
        grounds_m = [ground for record in evidence for ground in self._grounds_m(state, record)]
        grounds_m = [ground for ground in (*state.ground_m.values(), *grounds_m) if not ground.is_empty]
        boxes = [prior.bounds_m, *map(tuple, shapely.bounds(grounds_m).reshape(-1, 4))]
        if len(heard_m := readings.xy_m[readings.heard]):
            boxes.append((*heard_m.min(axis=0), *heard_m.max(axis=0)))
        grid = grid_holding(boxes)
        typed = tuple(state.history)
        hypotheses = self.memo.get(
            "hypotheses",
            (prior, grid, typed),
            lambda: Hypotheses.for_areas(grid, grounds_m, prior.on_clock(prior.simulation)),
        )
        cells = self.memo.get("cells", (prior, grid), partial(prior.cells, grid))
        phone_transmits = state.subject.phone_transmits
        key = prior, grid, hypotheses.spots_m.tobytes(), phone_transmits
        return self.memo.get("start", key, partial(ProbabilityMap.before_evidence, hypotheses, cells, phone_transmits))

    def _fold(
        self, db: Session, state: IncidentState, log: FlightLog, start: ProbabilityMap, evidence: list[Evidence]
    ) -> ProbabilityMap:
        """Apply searches and consensuses in order, from the last checkpoint if the log has only grown since."""
        flights = [(flight.id, sweep_width_m(state, flight)) for flight in state.all(Flight)]
        kept = self.memo.get("checkpoint", (start, flights, state.locator), lambda: [Checkpoint((), start)])
        revisions = tuple(record.revision for record in evidence)
        point = kept[0] if revisions[: len(kept[0].after)] == kept[0].after else Checkpoint((), start)
        current, hypotheses = point.map, start.hypotheses
        for record in evidence[len(point.after) :]:
            body, time_s, grounds_m = record.body, record.observed_at, self._grounds_m(state, record)
            if isinstance(body, Search):
                current = current.after_search(sector_miss(hypotheses, grounds_m[0], body.pod, time_s), time_s)
            elif isinstance(body, Track):
                rows = unpack(db.get_one(Entry, (state.incident_id, record.revision)).rows or b"")
                xy_m = state.frame.to_metres(lon_lat(rows))
                track = TimedTrack(rows["time_s"], xy_m, body.sweep_width_m, body.max_speed_m_s)
                current = current.after_search(track_miss(hypotheses, track), time_s)
            else:
                if seen := log.flown(state, body.seen_revision):
                    current = what_flights_show(state, seen, all_listened(seen), hypotheses, Memo()).applied_to(current)
                current = current.after_consensus(grounds_m, [*(s.poa for s in body.sectors), body.row], time_s)
        kept[0] = Checkpoint(revisions, current)
        return current


def _with_fresh_walkers(current: ProbabilityMap, prior: Prior, evidence: list[Evidence]) -> ProbabilityMap:
    if prior.simulation is None or prior.seen_s is None:
        return current
    weights = current.probabilities()[current.hypotheses.places :]
    if weights.sum() ** 2 / (weights**2).sum() >= LEAST_EFFECTIVE_SHARE * len(weights):
        return current
    evidence_ends_s = max(record.observed_at for record in evidence) - prior.seen_s
    simulation, parents = branch(prior.simulation, weights, evidence_ends_s, count=len(weights), seed=0)
    walkers = prior.on_clock(simulation)
    return current.with_walkers(walkers, parents) if walkers else current


@lru_cache(maxsize=8)
def replayer_of(incident_id: str) -> Replayer:
    """This process's checkpoints for the incidents that it has worked on lately."""
    return Replayer()
