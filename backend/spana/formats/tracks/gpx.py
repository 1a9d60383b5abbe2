"""Tracks in GPX 1.0 and 1.1."""

from collections.abc import Sequence
from datetime import UTC, datetime
from math import nan
from xml.etree.ElementTree import Element

import numpy as np

from spana.formats.text import quote, tidy
from spana.formats.tracks.track import EARLIEST_DATE_S, Track
from spana_models.arrays import Floats
from spana_models.errors import InputError


def gpx_tracks(root: Element, name: str) -> list[Track]:
    """Return every track, even one with no positions."""
    tracks = []
    for number, element in enumerate(root.findall("trk"), 1):
        segments = [segment.findall("trkpt") for segment in element.findall("trkseg")]
        points = [point for segment in segments for point in segment]
        track = Track(
            name=tidy(element.findtext("name", "")) or f"Track {number}",
            lon_lat=gpx_positions(points, name),
            time_s=np.array([_time_s(point.findtext("time", "")) for point in points]),
            height_m=np.full(len(points), nan),
            segment=np.repeat(np.arange(len(segments)), [len(segment) for segment in segments]),
        )
        tracks.append(track.with_fix())
    return tracks


def gpx_positions(points: Sequence[Element], name: str) -> Floats:
    """Return the (lon, lat) of waypoints, route points or track points."""
    texts = [point.get(axis, "") for point in points for axis in ("lon", "lat")]
    degrees = []
    for text in texts:
        try:
            degrees.append(float(text.replace(",", ".")))
        except ValueError:
            raise InputError(
                f"{name} has a point whose latitude or longitude is {quote(text)}, not a number."
            ) from None
    return np.array(degrees).reshape(-1, 2)


def _time_s(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        return nan
    seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    return seconds if seconds >= EARLIEST_DATE_S else nan
