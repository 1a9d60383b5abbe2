"""The map that a job works from."""

from sqlalchemy.orm import Session

from spana.jobs.running import Attempt
from spana.log.state import IncidentState
from spana.server.tables import Incident
from spana.situation.replay import Replayed, replayer_of


def current_map(db: Session, attempt: Attempt, ahead_s: float = 0.0) -> tuple[Replayed, float]:
    """The incident's map with walkers recorded `ahead_s` into the future, and the time now."""
    attempt.report(0, "Reading the map")
    incident, replayer = db.get_one(Incident, attempt.job.incident_id), replayer_of(attempt.job.incident_id)
    now_s = incident.now
    return replayer.replay(db, IncidentState.load(db, incident.id, incident.revision), now_s + ahead_s), now_s
