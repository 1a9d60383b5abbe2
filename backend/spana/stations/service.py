"""Enrolling ground stations, and taking their readings into the log."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
from pydantic import ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from spana.accounts.tokens import new_token
from spana.geo.frame import Frame
from spana.incidents.service import CLOCK_SLACK_S
from spana.log.batches import ROW, Rows, lon_lat
from spana.log.entries import Assignment, Flight
from spana.log.rules import REACH_M
from spana.log.service import Writer
from spana.plans.store import find_flyable_plan, find_route
from spana.server.database import Json
from spana.server.errors import NotFoundError, TooLargeError, explain
from spana.server.tables import Snapshot, Station
from spana.server.topics import announce
from spana.stations.schemas import Reading, Refusal
from spana_models.errors import InputError
from spana_models.radio.readings import row_fault

MAX_FLIGHTS = 200


def open_flight(log: Writer, flight: Flight) -> int:
    if len(log.state.all(Flight)) >= MAX_FLIGHTS:
        raise TooLargeError(f"An incident holds up to {MAX_FLIGHTS} flights.")
    return log.append(flight)


def enrol(log: Writer, flight: Flight) -> tuple[Station, str]:
    """A station for one drone, and its token."""
    token, hashed = new_token()
    station = Station(
        incident_id=log.incident.id, flight_id=open_flight(log, flight), name=flight.name, token_hash=hashed
    )
    log.db.add(station)
    log.db.flush()
    return station, token


def find_station(db: Session, incident_id: str, station_id: str) -> Station:
    station = db.get(Station, station_id)
    if station is None or station.incident_id != incident_id:
        raise NotFoundError("There is no such ground station in this incident.")
    return station


def revoke(db: Session, station: Station) -> None:
    station.revoked = True
    announce(db, station.incident_id, "stations")


def assign(log: Writer, station: Station, plan_id: str, route_number: int) -> None:
    find_route(find_flyable_plan(log.db, log.incident.id, plan_id), route_number)
    flight = log.state.find(Flight, station.flight_id)
    now = datetime.fromtimestamp(log.incident.now, UTC)
    assignment = Assignment(plan_id=plan_id, route_number=route_number, assigned_at=now)
    log.append(flight.body.model_copy(update={"assignment": assignment}), replaces=flight.revision)


def _packed(candidate: object) -> tuple[object, ...]:
    """One row's fields, in the order of `ROW`."""
    try:
        reading = Reading.model_validate(candidate)
    except ValidationError as error:
        raise InputError(explain(error.errors())) from None
    if fault := row_fault(reading.lat, reading.lon, reading.height_m, reading.rss_dbm):
        raise InputError(fault)
    rss_dbm, range_left_m = (np.nan if value is None else value for value in (reading.rss_dbm, reading.range_left_m))
    listening = reading.listening or reading.rss_dbm is not None
    return reading.time.timestamp(), reading.lon, reading.lat, reading.height_m, rss_dbm, range_left_m, listening


def misplaced_rows(rows: Rows, frame: Frame, now_s: float) -> dict[int, str]:
    """By index, the rows that cannot belong to this incident, and why."""
    far = ~(np.hypot(*frame.to_metres(lon_lat(rows)).T) <= REACH_M)
    future = rows["time_s"] > now_s + CLOCK_SLACK_S
    reasons = dict.fromkeys(np.flatnonzero(far).tolist(), f"more than {REACH_M / 1000:.0f} km from the incident")
    return reasons | dict.fromkeys(np.flatnonzero(future).tolist(), "its time is in the future")


def screen(candidates: Sequence[object], frame: Frame, now_s: float) -> tuple[Rows, list[Refusal]]:
    """The rows to keep, and the reasons for refusing the others."""
    packed, reasons = {}, {}
    for index, candidate in enumerate(candidates):
        try:
            packed[index] = _packed(candidate)
        except InputError as error:
            reasons[index] = str(error)
    rows, indices = np.array(list(packed.values()), ROW), list(packed)
    misplaced = misplaced_rows(rows, frame, now_s)
    reasons |= {indices[place]: reason for place, reason in misplaced.items()}
    refusals = [Refusal(index=index, reason=reason) for index, reason in sorted(reasons.items())]
    return np.delete(rows, list(misplaced)), refusals


def latest_advice(db: Session, incident_id: str) -> Json:
    """By flight id."""
    return db.scalar(select(Snapshot.advice).where(Snapshot.incident_id == incident_id)) or {}
