"""The situation that the filter worker stored last."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from spana.server.tables import Snapshot
from spana.situation.schemas import Situation


def stored_situation(db: Session, incident_id: str) -> Situation:
    return Situation.model_validate(db.scalar(select(Snapshot.situation).filter_by(incident_id=incident_id)) or {})
