"""The API's background round, which makes up for whatever the broker or a worker dropped, and clears up."""

import asyncio
import logging
import time
from collections.abc import Callable

from sqlalchemy import and_, delete, func, or_, select
from sqlalchemy.orm import Session

from spana.jobs.service import UNFINISHED, kinds_in, rescue_lost_jobs
from spana.log.service import lock_incident
from spana.server.runtime import Runtime
from spana.server.tables import Incident, Job, Snapshot, StoredFile
from spana.situation.requests import request_refresh

SWEEP_EVERY_S = 2.0
VIEWS_KEPT_S = 3600.0

logger = logging.getLogger(__name__)


def _clear_leftovers(db: Session) -> None:
    """Delete old views, and uploads that never came into use. It looks first, since a DELETE takes SQLite's lock."""
    ended = Job.state.not_in(UNFINISHED), Job.heartbeat_at < time.time() - VIEWS_KEPT_S
    views = select(Job.id).where(Job.kind.in_(kinds_in("view")), *ended)
    given_up = Job.kind == "map_file", Job.state.in_(("failed", "cancelled"))
    files = select(StoredFile.id).where(StoredFile.id.in_(select(Job.request["file_id"].as_string()).where(*given_up)))
    for table, leftovers in ((Job, views), (StoredFile, files)):
        if ids := db.scalars(leftovers.limit(100)).all():
            db.execute(delete(table).where(table.id.in_(ids)))


def sweep(runtime: Runtime, watched: set[str]) -> None:
    with runtime.transaction() as db:
        rescue_lost_jobs(db)
    behind = func.coalesce(Snapshot.revision, 0) < Incident.revision
    outdated = and_(Incident.id.in_(watched), Snapshot.refresh_at < time.time() + Incident.clock_ahead_s)
    with runtime.transaction() as db:
        incident_ids = db.scalars(select(Incident.id).outerjoin(Snapshot).where(or_(behind, outdated))).all()
    for incident_id in incident_ids:
        with runtime.transaction() as db:
            request_refresh(db, lock_incident(db, incident_id))
    with runtime.transaction() as db:
        _clear_leftovers(db)
    runtime.broker.prune()


async def sweep_for_ever(runtime: Runtime, watched: Callable[[], set[str]]) -> None:
    while True:
        try:
            await asyncio.to_thread(sweep, runtime, watched())
        except Exception:
            logger.exception("The sweep failed, and will be tried again")
        await asyncio.sleep(SWEEP_EVERY_S)
