"""What flights have shown: the ground that cameras swept, the silence that receivers met, and the packets heard."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from spana.log.entries import Flight
from spana.log.state import IncidentState, Record
from spana.situation.flights import Flown
from spana.situation.memo import Memo
from spana_models.arrays import Floats
from spana_models.probability.coverage import TimedTrack, track_miss
from spana_models.probability.hypotheses import Hypotheses
from spana_models.probability.listening import contact_odds, silence_miss
from spana_models.probability.map import TRANSMITTING, ProbabilityMap
from spana_models.radio.fix import Fix
from spana_models.radio.locating import locate_all
from spana_models.radio.readings import TOP_SPEED_M_S, Readings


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


def sweep_width_m(state: IncidentState, flight: Record[Flight]) -> float | None:
    """The camera's sweep width, unless a track or a typed POD has taken over the flight's credit."""
    taken_over = any(report.body.credit == f"flight {flight.id}" for report in state.reports)
    return None if taken_over else flight.body.sweep_width_m


def what_flights_show(
    state: IncidentState, flights: list[Flown], listened: Readings, hypotheses: Hypotheses, memo: Memo
) -> Shown:
    miss = silence = silence_miss(hypotheses, listened)
    for flown in flights:
        if width_m := sweep_width_m(state, flown.flight):
            track = TimedTrack(flown.path.time_s, flown.path.xy_m, width_m, TOP_SPEED_M_S)
            miss = miss * memo.get(
                ("camera", flown.flight.id), (flown, hypotheses), partial(track_miss, hypotheses, track)
            )
    fixes = locate_all(listened, estimator=state.locator.estimator)
    time_s = max(float(flown.path.time_s[-1]) for flown in flights)
    return Shown(miss, time_s, fixes, [contact_odds(hypotheses, fix, silence) for fix in fixes])
