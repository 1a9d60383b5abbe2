"""Good patterns for the annealer to start from."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from spana_models.air import paths, patterns
from spana_models.air.anneal.rounds import Annealer
from spana_models.air.assembly import Searches
from spana_models.air.fleet import Fleet
from spana_models.air.flight import Slot
from spana_models.arrays import Floats

_SIDES = 10


def families(annealer: Annealer, first: Searches, rng: np.random.Generator) -> list[Iterator[Searches]]:
    """Lanes in several directions, spirals, and greedy routes. `first` shows how long an unlimited route will be."""
    fleet = annealer.fleet
    headings_rad = np.linspace(0, np.pi, 8, endpoint=False)
    lanes = (patterns.share_out(fleet, patterns.lawn_mower_path(fleet, each, rng.random())) for each in headings_rad)
    datum_m = patterns.datum_m(fleet)
    spirals = (
        _spirals(fleet, centre_m, hole, rng.uniform(0, 2 * np.pi))
        for centre_m, hole in ((fleet.slots[0].start_m, 0), (datum_m, 0), (datum_m, 0.08), (datum_m, 0.16))
    )
    usual_m = np.mean([paths.length_m(search_m) for search_m in first])
    lengths_m = np.array([min(slot.reach_m, 1.5 * usual_m if slot.drone.limited else usual_m) for slot in fleet.slots])
    return [lanes, spirals, (annealer.grown(rng, lengths_m) for _ in range(max(1, 12 // len(fleet.slots))))]


def _spirals(fleet: Fleet, centre_m: Floats, hole: float, phase_rad: float) -> Searches:
    """One arm for each drone, interleaved, round a hole of that share of the outer radius."""
    drones, outer_m = len(fleet.problem.drones), patterns.outer_radius_m(fleet, centre_m)
    pitch_m = drones * 2 * fleet.radius_m
    searches: dict[Slot, Floats] = {}
    for index in range(drones):
        # All arms have their sides on the same bearings, or the lanes would not lie parallel.
        side = index * _SIDES // drones
        arm_m = patterns.spiral(
            centre_m,
            inner_m=hole * outer_m + pitch_m * (0.2 + side / _SIDES - index / drones),
            outer_m=outer_m,
            pitch_m=pitch_m,
            sides=_SIDES,
            phase_rad=phase_rad + 2 * np.pi * side / _SIDES,
        )
        slots = [slot for slot in fleet.slots if slot.index == index]
        own = patterns.share_out(replace(fleet, slots=slots), slots[0].airspace.thread(arm_m))
        searches |= dict(zip(slots, own, strict=True))
    return [searches[slot] for slot in fleet.slots]
