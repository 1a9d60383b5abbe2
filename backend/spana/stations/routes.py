"""Ground stations and recorded logs, as a coordinator manages them."""

from fastapi import APIRouter
from sqlalchemy import select

from spana.api.access import Coordinator, CoordinatorWriter, Db, ViewedState, writer_for
from spana.api.uploads import SmallUpload
from spana.formats.signal_log import read_signal_log
from spana.log.entries import Assignment, Flight, Locator, SweepWidth
from spana.log.state import IncidentState
from spana.server.fields import Key, Model, Name, Serial
from spana.server.tables import Station
from spana.stations import service
from spana.stations.recordings import LogImport, import_recording
from spana_models.errors import InputError
from spana_models.radio.locating import ESTIMATORS
from spana_models.radio.steering import POLICIES

router = APIRouter(prefix="/incidents/{incident_id}", tags=["Stations"])


class StationCreate(Model):
    name: Name
    sweep_width_m: SweepWidth | None = None
    """Given for a drone with a camera, whose track then counts as a search."""


class StationRead(StationCreate):
    id: Key
    flight_id: int
    revoked: bool
    simulated: bool
    retracted: bool
    """Its flight has been retracted from the log, so its readings do not count."""
    assignment: Assignment | None


class StationToken(StationRead):
    token: str
    """For `Authorization: Bearer`. It is shown only once."""


class RouteChoice(Model):
    plan_id: Key
    route_number: Serial


class LocatorChoice(Model):
    estimator: Name
    policy: Name


def _describe(state: IncidentState, station: Station) -> StationRead:
    flight = state.last_wording(station.flight_id)
    return StationRead(
        **flight.body.model_dump(),
        id=station.id,
        flight_id=station.flight_id,
        revoked=station.revoked,
        retracted=state.heads[station.flight_id] is not flight,
    )


@router.get("/stations")
def list_stations(db: Db, state: ViewedState) -> list[StationRead]:
    enrolled = select(Station).where(Station.incident_id == state.incident_id, Station.flight_id <= state.revision)
    return [_describe(state, station) for station in db.scalars(enrolled.order_by(Station.flight_id))]


@router.post("/stations", status_code=201)
def enrol_station(log: CoordinatorWriter, new: StationCreate) -> StationToken:
    station, token = service.enrol(log, Flight(**new.model_dump()))
    return StationToken(**_describe(log.state, station).model_dump(), token=token)


@router.post("/stations/{station_id}/revoke", status_code=204)
def revoke_station(log: CoordinatorWriter, station_id: Key) -> None:
    """Stop the token from working. What the station has sent still counts."""
    service.revoke(log.db, service.find_station(log.db, log.incident.id, station_id))


@router.put("/stations/{station_id}/assignment", status_code=204)
def assign_route(log: CoordinatorWriter, station_id: Key, choice: RouteChoice) -> None:
    station = service.find_station(log.db, log.incident.id, station_id)
    service.assign(log, station, choice.plan_id, choice.route_number)


@router.get("/locator")
def read_locator(state: ViewedState) -> LocatorChoice:
    return LocatorChoice.model_validate(state.locator)


@router.put("/locator", status_code=204)
def choose_locator(log: CoordinatorWriter, choice: LocatorChoice) -> None:
    for name, known in ((choice.estimator, ESTIMATORS), (choice.policy, POLICIES)):
        if name not in known:
            raise InputError(f"There is no method called {name!r}. Choose from {', '.join(known)}.")
    log.state_anew(Locator(**choice.model_dump()))


@router.post("/signal-logs", status_code=201)
def import_signal_log(upload: SmallUpload, db: Db, member: Coordinator) -> LogImport:
    """A recorded log with the columns `time,lat,lon,height_m,rss_dbm`. It becomes a flight of its own."""
    recording = read_signal_log(upload.content, upload.name)
    return import_recording(writer_for(db, member), upload.name, recording)
