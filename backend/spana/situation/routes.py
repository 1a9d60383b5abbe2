"""The probability map and the live picture."""

from fastapi import APIRouter
from sqlalchemy import select

from spana.api.access import Db, Viewer
from spana.jobs.service import JobRead, find_job, submit
from spana.server.errors import NotFoundError
from spana.server.fields import Key
from spana.server.tables import Snapshot
from spana.situation.schemas import MapViews, MapViewsRequest, Situation

router = APIRouter(prefix="/incidents/{incident_id}", tags=["Situation"])


@router.get("/situation")
def read_situation(db: Db, member: Viewer) -> Situation:
    """The latest that the filter worker has made. It is current when its revision equals the incident's."""
    stored = db.scalar(select(Snapshot.situation).where(Snapshot.incident_id == member.incident_id))
    return Situation.model_validate(stored or {})


@router.post("/map-views", status_code=202)
def request_map_views(db: Db, member: Viewer, request: MapViewsRequest) -> JobRead:
    """Ask for the map at other times, or as it stood at earlier revisions."""
    return submit(db, member.incident_id, member.account.name, "map_views", request)


@router.get("/map-views/{job_id}")
def read_map_views(db: Db, member: Viewer, job_id: Key) -> MapViews:
    job = find_job(db, member.incident_id, job_id)
    if job.kind != "map_views" or job.result is None:
        raise NotFoundError("That job has no map views, or has not finished.")
    return MapViews.model_validate(job.result)
