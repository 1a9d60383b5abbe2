"""Tracks that teams and drones recorded."""

from datetime import UTC, tzinfo

from spana.formats.markup import is_xml, read_xml
from spana.formats.text import check_size
from spana.formats.tracks.flight_log import flight_log_track
from spana.formats.tracks.gpx import gpx_tracks
from spana.formats.tracks.tlog import is_tlog, tlog_tracks
from spana.formats.tracks.track import MAX_TRACK_MB, Track
from spana_models.errors import InputError

__all__ = ["Track", "read_tracks"]


def read_tracks(data: bytes, name: str, zone: tzinfo = UTC) -> list[Track]:
    """Read GPX, a flight log in CSV or a MAVLink .tlog into one or more tracks, none of them empty.

    `zone` applies to times in a CSV file that name no zone, in their cells or in their heading.
    """
    check_size(len(data), name, MAX_TRACK_MB)
    if is_tlog(data, name):
        tracks = tlog_tracks(data, name)
    elif is_xml(data):
        tracks = gpx_tracks(read_xml(data, name), name)
    else:
        tracks = [flight_log_track(data, name, zone)]
    if not any(tracks):
        raise InputError(f"{name} has no recorded positions. Give a GPX track, a flight log in CSV or a MAVLink .tlog.")
    return [track for track in tracks if track]
