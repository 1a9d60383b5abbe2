"""Each kind of entry that weighs the map, as one step of a replay."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import shapely
from sqlalchemy.orm import Session

from spana.log.batches import lon_lat, unpack
from spana.log.entries import Clue, Consensus, LetteredArea, RatedSector, Search, Track
from spana.log.state import IncidentState, Record
from spana.server.tables import Entry
from spana.situation.airborne import debriefed_spans, what_flights_show
from spana.situation.flights import FlightLog, all_listened
from spana.situation.memo import Memo
from spana_models.lost_person import rings
from spana_models.probability.clues import letter_likelihood, place_likelihood
from spana_models.probability.coverage import TimedTrack, sector_miss, track_miss
from spana_models.probability.map import ProbabilityMap
from spana_models.sectors import mend

Evidence = Record[Search | Track | Clue | Consensus]


def in_order(state: IncidentState) -> list[Evidence]:
    """A consensus comes straight after what its assessors saw, and before all that was received later.

    Between two, entries come by the time observed. POA is the same in any order, but the POS that a search earns
    depends on the clues before it, and must not depend on which was typed in first.
    """
    seen = sorted(record.body.seen_revision for record in state.all(Consensus))

    def place(record: Evidence) -> tuple[int, float, int]:
        if isinstance(record.body, Consensus):
            return bisect_left(seen, record.body.seen_revision), math.inf, record.id
        return bisect_left(seen, record.id), record.observed_at, record.id

    return sorted([*state.reports, *state.all(Clue), *state.all(Consensus)], key=place)


def _areas(body: Search | Track | Clue | Consensus) -> Sequence[Search | RatedSector | LetteredArea]:
    if isinstance(body, Consensus):
        return body.sectors
    if isinstance(body, Clue):
        return body.lettered or []
    return [body] if isinstance(body, Search) else []


def grounds_of(state: IncidentState, record: Evidence, memo: Memo) -> list[shapely.Geometry]:
    name = "grounds", record.revision
    return memo.get(name, state.frame, lambda: [mend(state.metres(area.geometry)) for area in _areas(record.body)])


@dataclass(frozen=True, eq=False)
class Steps:
    state: IncidentState
    evidence: list[Evidence]
    start: ProbabilityMap
    flight_log: FlightLog
    memo: Memo

    def keys(self) -> tuple[object, ...]:
        """For each step, all that `apply` reads besides the map before it and what `start` was made from."""
        spans = debriefed_spans(self.state)

        def key(record: Evidence) -> object:
            if not isinstance(record.body, Consensus):
                return record.revision
            # A flight's rows come after its first entry, and a correction changes only its assignment.
            seen = {flight_id: its for flight_id, its in spans.items() if flight_id <= record.body.seen_revision}
            return record.revision, seen, self.state.locator if seen else None

        return tuple(map(key, self.evidence))

    def apply(self, db: Session, current: ProbabilityMap, record: Evidence) -> ProbabilityMap:
        state, hypotheses, body, time_s = self.state, self.start.hypotheses, record.body, record.observed_at
        grounds_m = grounds_of(state, record, self.memo)
        match body:
            case Search():
                return current.after_search(sector_miss(hypotheses, grounds_m[0], body.pod, time_s), time_s)
            case Track():
                rows = unpack(db.get_one(Entry, (state.incident_id, record.revision)).rows or b"")
                xy_m = state.frame.to_metres(lon_lat(rows))
                track = TimedTrack(rows["time_s"], xy_m, body.sweep_width_m, body.max_speed_m_s)
                return current.after_search(track_miss(hypotheses, track), time_s)
            case Clue(lettered=list(lettered)):
                letters = "".join(area.letter for area in lettered) + body.row_letter
                likelihood = letter_likelihood(hypotheses, grounds_m, letters, time_s, authenticity=body.credibility)
                return current.after_observation(likelihood)
            case Clue():
                likelihood = place_likelihood(
                    self.start,
                    state.frame.to_metres(body.lon_lat),
                    time_s,
                    uncertainty_m=body.uncertainty_m,
                    credibility=body.credibility,
                    onward=rings(state.subject.category, state.subject.terrain),
                )
                return current.after_observation(likelihood)
            case Consensus():
                if seen := self.flight_log.flown(state, body.seen_revision):
                    current = what_flights_show(state, seen, all_listened(seen), hypotheses, Memo()).applied_to(current)
                poa = [*(sector.poa for sector in body.sectors), body.row]
                return current.after_consensus(grounds_m, poa, time_s, body.kept and mend(state.metres(body.kept)))
