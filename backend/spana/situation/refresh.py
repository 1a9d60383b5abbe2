"""The filter worker's task: bring an incident's situation up to its log."""

from functools import partial

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from spana.jobs.running import failure_message
from spana.log.service import lock_incident
from spana.log.state import IncidentState
from spana.server.database import Json
from spana.server.runtime import Runtime
from spana.server.tables import Incident, Snapshot, Station
from spana.server.topics import announce
from spana.situation import drones, views
from spana.situation.memo import Memo
from spana.situation.replay import Replayed, replayer_of
from spana.situation.schemas import Situation
from spana.stations.schemas import Advice
from spana_models.errors import InputError

WALKERS_MOVE_S = 60.0
RETRY_AFTER_S = 15.0
CONTOURS_STEP_S = 20.0


def _advice(db: Session, replayed: Replayed, before: Json, memo: Memo) -> dict[int, Advice]:
    stations = select(Station.flight_id).filter_by(incident_id=replayed.state.incident_id, revoked=False)
    advised, advice = set(db.scalars(stations)), {}
    for flown in replayed.flights:
        if (flight_id := flown.flight.id) in advised:
            earlier = Advice.model_validate(before[str(flight_id)]) if str(flight_id) in before else None
            key = flown, next(reversed(replayed.state.history))
            advice[flight_id] = memo.get(
                ("advice", flight_id), key, partial(drones.advise, db, replayed, flown, earlier, memo)
            )
    return advice


def describe_situation(db: Session, incident: Incident, advice_before: Json) -> Situation:
    replayer, now_s = replayer_of(incident.id), incident.now
    state, memo = IncidentState.load(db, incident.id, incident.revision), replayer.memo
    if state.frame_if_placed is None:
        return Situation(revision=state.revision, time=now_s)
    replayed, frame = replayer.replay(db, state, now_s), state.frame
    raster, advice = replayed.map.raster(now_s), _advice(db, replayed, advice_before, memo)
    # Contours are slow to trace and large to send, so readings alone redraw them only now and then.
    contours_key = next(reversed(state.history)), len(replayed.fixes), now_s // CONTOURS_STEP_S
    return Situation(
        revision=state.revision,
        time=now_s,
        odds=views.odds_at(replayed, now_s, memo),
        heatmap=views.heatmap_of(raster, frame),
        contours=memo.get("contours", contours_key, partial(views.contours_of, raster, frame)),
        prediction=memo.get("prediction", replayed.prior, partial(views.prediction_of, replayed.prior, frame)),
        phones=[drones.phone_fix(state, fix, chance) for fix, chance in replayed.fixes],
        signals=[drones.signal_of(flown) for flown in replayed.flights if flown.listened.heard.any()],
        drones=[drones.drone_now(flown, frame, advice.get(flown.flight.id)) for flown in replayed.flights],
        tracks=[drones.track_of(flown, frame, memo) for flown in replayed.flights],
    )


def refresh_situation(runtime: Runtime, incident_id: str) -> None:
    with runtime.transaction() as db:
        taken = update(Incident).where(Incident.id == incident_id).values(refresh_sent_at=None)
        incident = db.scalar(taken.returning(Incident))
    if incident is None:
        return
    with runtime.transaction() as db:
        before = db.get(Snapshot, incident_id)
        if before and before.revision >= incident.revision and (before.refresh_at or float("inf")) > incident.now:
            return
        try:
            situation = describe_situation(db, incident, before.advice if before else {})
            moving = situation.prediction and situation.prediction.moving
            refresh_at = incident.now + WALKERS_MOVE_S if moving else None
        except Exception as error:
            db.rollback()
            situation = Situation.model_validate(before.situation if before else {})
            situation.revision, situation.error = incident.revision, failure_message(error)
            refresh_at = None if isinstance(error, InputError) else incident.now + RETRY_AFTER_S
    _store(runtime, incident_id, situation, refresh_at)


def _store(runtime: Runtime, incident_id: str, situation: Situation, refresh_at: float | None) -> None:
    stored = situation.model_dump(mode="json")
    advice = {str(drone["flight_id"]): drone["advice"] for drone in stored["drones"] if drone["advice"]}
    with runtime.transaction() as db:
        lock_incident(db, incident_id)
        snapshot = db.get(Snapshot, incident_id) or Snapshot(incident_id=incident_id, revision=0)
        # A slow worker must not overwrite what a faster one made from a later revision.
        if snapshot.revision <= situation.revision:
            snapshot.revision, snapshot.refresh_at = situation.revision, refresh_at
            snapshot.situation, snapshot.advice = stored, advice
            db.add(snapshot)
            announce(db, incident_id, "situation")
