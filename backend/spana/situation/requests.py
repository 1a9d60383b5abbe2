"""Asking the filter worker for a new situation."""

import time

from sqlalchemy.orm import Session

from spana.server.broker import REFRESH_TASK
from spana.server.database import after_commit
from spana.server.runtime import runtime_of
from spana.server.tables import Incident

RESEND_AFTER_S = 10.0


def request_refresh(db: Session, incident: Incident) -> None:
    """Send one message for any number of changes, and another only if that one seems lost."""
    if incident.refresh_sent_at is None or incident.refresh_sent_at < time.time() - RESEND_AFTER_S:
        incident.refresh_sent_at = time.time()
        after_commit(db, lambda: runtime_of(db).broker.send(REFRESH_TASK, "filter", incident.id))
