"""What flights have shown: the ground that cameras swept, the silence that receivers met, and the packets heard."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np

from spana.log.entries import Credited, Flight, Task
from spana.log.state import IncidentState
from spana.situation.flights import Flown, merged
from spana.situation.memo import Memo
from spana_models.arrays import Floats
from spana_models.probability.coverage import TimedTrack, track_miss
from spana_models.probability.hypotheses import Hypotheses
from spana_models.probability.listening import contact_odds, silence_miss
from spana_models.probability.map import TRANSMITTING, ProbabilityMap
from spana_models.radio.fix import Fix
from spana_models.radio.locating import locate_all
from spana_models.radio.readings import Readings

type Spans = list[tuple[float, float]]
"""Each from one time to another, in seconds since 1970."""


@dataclass(frozen=True, eq=False)
class Shown:
    miss: Floats
    time_s: float
    fixes: list[Fix]
    odds: list[Floats]

    def applied_to(self, before: ProbabilityMap) -> ProbabilityMap:
        return before.after_flights(self.miss, np.sum(self.odds, axis=0) if self.odds else None, self.time_s)

    def located(self, before: ProbabilityMap, after: ProbabilityMap) -> list[tuple[Fix, float]]:
        """Each contact's fine position and its chance. The prior is the map without the flights, so they count once."""
        if not self.fixes:
            return []
        prior = before.before_flights().raster(self.time_s, TRANSMITTING)
        density = partial(prior.at, outside=float(prior.values.min()))
        return [
            (Fix.of(fix.contact, fix.evidence, density), after.chance_of_contact(odds))
            for fix, odds in zip(self.fixes, self.odds, strict=True)
        ]


def debriefed_spans(state: IncidentState) -> dict[int, Spans]:
    """For each flight that stands, by id, the times whose positions a task's debrief has replaced."""
    debriefed = {report.body.task_id for report in state.reports if report.body.task_id}
    back_s = {report.body.task_id: report.received_at for report in reversed(state.wordings(Credited))}
    flown_for = defaultdict(list)
    for task in state.ever(Task):
        if task.id in debriefed:
            flown_for[task.body.resource.flight_id].append((task.body.assigned_at.timestamp(), back_s[task.id]))
    return {
        flight.id: [(-np.inf, np.inf)] if flight.body.task_id in debriefed else flown_for[flight.id]
        for flight in state.all(Flight)
    }


def _swept_track(flown: Flown, sweep_width_m: float, left_out: Spans) -> TimedTrack:
    path, counts = flown.path, np.ones(len(flown.path), np.bool_)
    for from_s, to_s in left_out:
        counts &= (path.time_s < from_s) | (path.time_s > to_s)
    return TimedTrack(path.time_s[counts], path.xy_m[counts], sweep_width_m, flown.flight.body.max_speed_m_s)


def what_flights_show(
    state: IncidentState, flights: list[Flown], listened: Readings, hypotheses: Hypotheses, memo: Memo
) -> Shown:
    miss = silence = silence_miss(hypotheses, merged([flown.each_second for flown in flights]))
    spans = debriefed_spans(state)
    for flown in flights:
        if width_m := flown.flight.body.sweep_width_m:
            track = _swept_track(flown, width_m, spans[flown.flight.id])
            key = flown, len(track.time_s), hypotheses
            miss = miss * memo.get(("swept", flown.flight.id), key, partial(track_miss, hypotheses, track))
    fixes = locate_all(listened, estimator=state.locator.estimator)
    time_s = max(float(flown.path.time_s[-1]) for flown in flights)
    return Shown(miss, time_s, fixes, [contact_odds(hypotheses, fix, silence) for fix in fixes])
