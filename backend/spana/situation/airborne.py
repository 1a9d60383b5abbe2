"""What flights have shown: the ground that cameras swept, the silence that receivers met, and the packets heard."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from spana.log.entries import Credited, Task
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


def _swept_track(state: IncidentState, flown: Flown, sweep_width_m: float) -> TimedTrack:
    """The flight's positions, less those of any task whose debrief has replaced them."""
    path, flight, counts = flown.path, flown.flight, np.ones(len(flown.path), np.bool_)
    for report in state.reports:
        task = state.last_wording(report.body.task_id).body if report.body.task_id else None
        if flight.body.task_id and flight.body.task_id == report.body.task_id:
            counts[:] = False
        elif isinstance(task, Task) and task.resource.flight_id == flight.id:
            back_s = next(r.received_at for r in state.wordings(Credited) if r.body.task_id == report.body.task_id)
            counts &= (path.time_s < task.assigned_at.timestamp()) | (path.time_s > back_s)
    return TimedTrack(path.time_s[counts], path.xy_m[counts], sweep_width_m, flight.body.max_speed_m_s)


def what_flights_show(
    state: IncidentState, flights: list[Flown], listened: Readings, hypotheses: Hypotheses, memo: Memo
) -> Shown:
    miss = silence = silence_miss(hypotheses, merged([flown.each_second for flown in flights]))
    for flown in flights:
        if width_m := flown.flight.body.sweep_width_m:
            track = _swept_track(state, flown, width_m)
            key = flown, len(track.time_s), hypotheses
            miss = miss * memo.get(("swept", flown.flight.id), key, partial(track_miss, hypotheses, track))
    fixes = locate_all(listened, estimator=state.locator.estimator)
    time_s = max(float(flown.path.time_s[-1]) for flown in flights)
    return Shown(miss, time_s, fixes, [contact_odds(hypotheses, fix, silence) for fix in fixes])
