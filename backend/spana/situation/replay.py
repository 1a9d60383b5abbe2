"""From the log to the probability map."""

from dataclasses import dataclass
from functools import lru_cache, partial

import shapely
from sqlalchemy.orm import Session

from spana.log.entries import Clue
from spana.log.state import IncidentState
from spana.situation.airborne import what_flights_show
from spana.situation.evidence import Evidence, Steps, grounds_of, in_order
from spana.situation.flights import FlightLog, Flown, all_listened
from spana.situation.memo import Memo
from spana.situation.prior import Prior, prior_of
from spana_models.lost_person import branch
from spana_models.probability.hypotheses import Hypotheses, grid_holding
from spana_models.probability.map import ProbabilityMap
from spana_models.radio.fix import Fix
from spana_models.radio.readings import Readings

LEAST_EFFECTIVE_SHARE = 0.2
"""Walkers are drawn afresh when their effective number falls below this share of them."""
FRESH_WALKERS = 10_000
"""More than the effective number that they replace, and few enough to simulate after every entry."""


@dataclass(frozen=True, eq=False)
class Checkpoint:
    after: tuple[object, ...]
    """The keys of the steps that have been applied, in order."""
    map: ProbabilityMap


@dataclass(frozen=True, eq=False)
class Replayed:
    state: IncidentState
    prior: Prior
    steps: Steps
    map: ProbabilityMap
    flights: list[Flown]
    readings: Readings
    fixes: list[tuple[Fix, float]]
    """Each contact, with the chance that it is the missing person's phone."""


class Replayer:
    """Replays one incident. Everything it keeps between calls is a checkpoint: a new one gives the same map."""

    def __init__(self) -> None:
        self.memo = Memo()

    def replay(self, db: Session, state: IncidentState, until_s: float) -> Replayed:
        prior = prior_of(db, state, self.memo, until_s)
        log = self.memo.get("flights", state.frame, partial(FlightLog, state.frame))
        log.catch_up(db, state)
        flights = log.flown(state, state.revision)
        readings, evidence = all_listened(flights), in_order(state)
        steps = Steps(state, evidence, self._start(state, prior, evidence, readings), log, self.memo)
        typed = self._fold(db, steps)
        current = self.memo.get("fresh", typed, partial(_with_fresh_walkers, typed, prior, evidence))
        if not flights:
            return Replayed(state, prior, steps, current, flights, readings, [])
        shown = self.memo.get(
            "shown",
            (flights, current.hypotheses, next(reversed(state.history))),
            partial(what_flights_show, state, flights, readings, current.hypotheses, self.memo),
        )
        final = shown.applied_to(current)
        return Replayed(state, prior, steps, final, flights, readings, shown.located(current, final))

    def _start(
        self, state: IncidentState, prior: Prior, evidence: list[Evidence], readings: Readings
    ) -> ProbabilityMap:
        """The map before evidence, on a grid that holds every sector, clue and packet."""
        grounds_m = [ground for record in evidence for ground in grounds_of(state, record, self.memo)]
        grounds_m = [ground for ground in (*state.ground_m.values(), *grounds_m) if not ground.is_empty]
        boxes = [prior.bounds_m, *map(tuple, shapely.bounds(grounds_m).reshape(-1, 4))]
        for clue in state.all(Clue):
            xy_m = state.frame.to_metres(clue.body.lon_lat)
            boxes.append((*xy_m - clue.body.uncertainty_m, *xy_m + clue.body.uncertainty_m))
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

    def _fold(self, db: Session, steps: Steps) -> ProbabilityMap:
        """Apply the evidence in order, from the last checkpoint that still holds."""
        kept = self.memo.get("checkpoints", steps.start, lambda: [Checkpoint((), steps.start)])
        keys = steps.keys()
        while keys[: len(kept[-1].after)] != kept[-1].after:
            kept.pop()
        for done in range(len(kept[-1].after), len(keys)):
            kept.append(Checkpoint(keys[: done + 1], steps.apply(db, kept[-1].map, steps.evidence[done])))
            # A late or retracted entry is seldom far from the end, so checkpoints thin out with age.
            kept[1:] = [point for point in kept[1:] if done - len(point.after) < (len(point.after) & -len(point.after))]
        return kept[-1].map


def _with_fresh_walkers(current: ProbabilityMap, prior: Prior, evidence: list[Evidence]) -> ProbabilityMap:
    if prior.simulation is None or prior.seen_s is None:
        return current
    weights = current.probabilities()[current.hypotheses.places :]
    if weights.sum() ** 2 / (weights**2).sum() >= LEAST_EFFECTIVE_SHARE * len(weights):
        return current
    evidence_ends_s = max(record.observed_at for record in evidence) - prior.seen_s
    simulation, parents = branch(prior.simulation, weights, evidence_ends_s, count=FRESH_WALKERS, seed=0)
    walkers = prior.on_clock(simulation)
    return current.with_walkers(walkers, parents) if walkers else current


@lru_cache(maxsize=8)
def replayer_of(incident_id: str) -> Replayer:
    """This process's checkpoints for the incidents that it has worked on lately."""
    return Replayer()
