"""Recorded signal logs, taken into an incident as flights."""

import hashlib

import numpy as np

from spana.formats.signal_log import SignalLog
from spana.log.batches import blank_rows
from spana.log.entries import Flight
from spana.log.service import Writer
from spana.server.errors import ConflictError
from spana.server.fields import Model, tidy_name
from spana.stations.service import misplaced_rows, open_flight
from spana_models.errors import InputError

REASONS_SHOWN = 20


class LogImport(Model):
    accepted: int
    heard: int
    refused_count: int
    refused: list[str]
    """The first few reasons."""


def import_recording(log: Writer, name: str, recording: SignalLog) -> LogImport:
    rows = blank_rows(len(recording))
    rows["time_s"], rows["height_m"], rows["rss_dbm"] = recording.time_s, recording.height_m, recording.rss_dbm
    rows["lon"], rows["lat"], rows["listening"] = *recording.lon_lat.T, True
    misplaced = misplaced_rows(rows, log.state.frame, log.incident.now)
    if len(misplaced) == len(rows):
        raise InputError(f"No row of {name} fits this incident. The first is refused: {misplaced[0]}.")
    rows, receivers = np.delete(rows, list(misplaced)), np.delete(np.array(recording.receivers), list(misplaced))
    digest = hashlib.blake2b(np.sort(rows).tobytes(), digest_size=16).hexdigest()
    for flight in log.state.all(Flight):
        if flight.body.recording_digest == digest:
            raise ConflictError(f"These readings are already in the log, as {flight.body.name}.")
    for receiver in np.unique(receivers):
        flight_id = open_flight(log, Flight(name=tidy_name(f"{name} {receiver}"), recording_digest=digest))
        log.append_batches([(log.author, flight_id, rows[receivers == receiver])])
    reasons = [*recording.refused, *(f"Usable row {index + 1}: {why}." for index, why in misplaced.items())]
    heard = int(np.isfinite(rows["rss_dbm"]).sum())
    return LogImport(accepted=len(rows), heard=heard, refused_count=len(reasons), refused=reasons[:REASONS_SHOWN])
