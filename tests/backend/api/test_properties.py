"""Random evidence, in both hemispheres, at 70° north and across the antimeridian."""

import time
from datetime import UTC, datetime

import numpy as np
import pytest

from tests.support.incident import Incident, answer

PLACES = {"north": (58.36, 15.63), "south": (-41.3, -72.9), "arctic": (70.0, 25.0), "antimeridian": (-16.8, 179.995)}


def random_evidence(rng, incident, sector_ids, start_s):
    """Functions that each report one thing, observed at a time of its own."""
    _, station = incident.station(sweep_width_m=60)
    xy_m = np.cumsum(rng.normal(6, 4, (300, 2)), axis=0) * (1, 0.1)
    rows = [incident.reading(start_s + second, *at_m) for second, at_m in enumerate(xy_m)]
    batches = [{"readings": rows[first : first + 100]} for first in range(0, len(rows), 100)]
    times = (datetime.fromtimestamp(start_s + 60 * minute, UTC).isoformat() for minute in range(6))
    searches = [
        {"sector_id": int(rng.choice(sector_ids)), "pod": rng.uniform(0.05, 0.9), "searched_at": next(times)}
        for _ in range(3)
    ]
    clues = [
        {**incident.place(*rng.uniform(-400, 400, 2) * (4, 1)), "credibility": rng.random(), "seen_at": next(times)}
        for _ in range(3)
    ]
    return [
        *(lambda batch=batch: answer(station.post("/station/readings", json=batch)) for batch in batches),
        *(lambda search=search: incident.post("/searches", **search) for search in searches),
        *(lambda clue=clue: incident.post("/clues", **clue) for clue in clues),
    ]


@pytest.mark.parametrize(("seed", "place"), list(enumerate(PLACES.values())), ids=list(PLACES))
def test_probability_sums_to_one_whatever_the_order_of_arrival(coordinator, seed, place):
    start_s, outcomes = time.time() - 600, []
    for shuffled in (False, True):
        rng, incident = np.random.default_rng(seed), Incident(coordinator, lat=place[0], lon=place[1])
        sector_ids = incident.draw_row(3)
        incident.rate(rng.integers(1, 10, 4).tolist())
        rated, reports = incident.poa_percent(), random_evidence(rng, incident, sector_ids, start_s)
        for index in rng.permutation(len(reports)) if shuffled else range(len(reports)):
            reports[index]()
            if shuffled:
                assert sum(incident.poa_percent()) == pytest.approx(100)
        outcomes.append([*incident.poa_percent(), incident.situation()["odds"]["cumulative_pos"]])
        assert outcomes[-1][:-1] != pytest.approx(rated, abs=0.1)
    assert outcomes[1] == pytest.approx(outcomes[0])
