"""The API's background round, which makes up for whatever the broker or a worker dropped."""

import asyncio
import logging
import time
from collections.abc import Callable

from sqlalchemy import and_, func, or_, select

from spana.jobs.service import rescue_lost_jobs
from spana.log.service import lock_incident
from spana.server.runtime import Runtime
from spana.server.tables import Incident, Snapshot
from spana.situation.requests import request_refresh

SWEEP_EVERY_S = 2.0

logger = logging.getLogger(__name__)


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
    runtime.broker.prune()


async def sweep_for_ever(runtime: Runtime, watched: Callable[[], set[str]]) -> None:
    while True:
        try:
            await asyncio.to_thread(sweep, runtime, watched())
        except Exception:
            logger.exception("The sweep failed, and will be tried again")
        await asyncio.sleep(SWEEP_EVERY_S)
