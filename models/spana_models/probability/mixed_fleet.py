"""An honest POS for a fleet in which some drones listen for the phone and others look."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spana_models.air.plan import AirPlan
from spana_models.air.scoring import Track, score_tracks
from spana_models.grid import Raster


def rescored_for_silent_phones(plan: AirPlan, whole: Raster, silent: Raster, hears: Sequence[bool]) -> AirPlan:
    """Take away what the receivers were credited with for people whose phones are silent.

    `silent` is that part of the `whole` map, and `hears` says of each drone whether it carries a receiver.
    """
    transmitting = Raster(whole.grid, np.maximum(whole.values - silent.values, 0))
    everyone = np.arange(len(plan.sorties))
    looking = np.flatnonzero([not hears[sortie.drone] for sortie in plan.sorties])
    tracks = [Track(sortie.waypoints_m, sortie.times_s, sortie.sensor) for sortie in plan.sorties]
    by_sortie, by_time, seconds = np.zeros(len(tracks)), np.zeros(len(plan.curve.time_s)), 0.0
    for people, finders in ((transmitting, everyone), (silent, looking)):
        if len(finders):
            score = score_tracks(people, [tracks[index] for index in finders])
            by_sortie += np.bincount(finders[score.track], score.found, len(tracks))
            order = np.argsort(score.time_s)
            by_time += np.interp(plan.curve.time_s, score.time_s[order], np.cumsum(score.found[order]), left=0)
            seconds += float(score.found @ score.time_s)
    pos = float(by_sortie.sum())
    return replace(
        plan,
        sorties=tuple(replace(sortie, pos=float(own)) for sortie, own in zip(plan.sorties, by_sortie, strict=True)),
        pos=pos,
        curve=replace(plan.curve, pos=by_time),
        mean_time_to_detection_s=seconds / max(pos, 1e-12),
    )
