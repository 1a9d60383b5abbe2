"""An uploaded track, given a time at every point."""

import numpy as np

from spana.formats.tracks import Track
from spana.geo.frame import Frame
from spana.log.batches import Rows, blank_rows
from spana_models.arrays import Floats
from spana_models.probability.coverage import LONGEST_GAP_S


def _nominal_s(track: Track, frame: Frame, speed_m_s: float) -> Floats:
    """When each point would be reached at a steady speed, with a gap too long to earn credit at each pause."""
    legs_s = np.hypot(*np.diff(frame.to_metres(track.lon_lat), axis=0).T) / speed_m_s + 1e-3
    return np.concatenate([[0], np.cumsum(np.where(np.diff(track.segment), LONGEST_GAP_S + 1, legs_s))])


def timed_rows(track: Track, frame: Frame, speed_m_s: float, now_s: float) -> Rows:
    """Missing times lie between their neighbours, or follow at `speed_m_s`. A track with no date ends now."""
    nominal_s, time_s = _nominal_s(track, frame, speed_m_s), track.time_s
    # A time that runs backwards comes from a clock that was not set yet, or was reset.
    known = time_s >= np.fmax.accumulate(time_s)
    if track.dated:
        known &= time_s >= np.nanmax(time_s) - 30 * 86400
    if known.any():
        nominal_s = nominal_s + np.interp(nominal_s, nominal_s[known], (time_s - nominal_s)[known])
    rows = blank_rows(len(track))
    rows["lon"], rows["lat"] = track.lon_lat.T
    rows["time_s"] = nominal_s if track.dated else nominal_s - nominal_s[-1] + now_s
    return rows
