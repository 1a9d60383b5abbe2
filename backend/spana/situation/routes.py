"""The probability map and the live picture."""

from base64 import b64decode

from fastapi import APIRouter, Response
from sqlalchemy.orm import Session

from spana.api.access import Db, Viewer
from spana.api.uploads import download
from spana.jobs.service import JobKind, JobRead, find_job, submit
from spana.server.database import Json
from spana.server.errors import NotFoundError
from spana.server.fields import Key, Model
from spana.server.tables import Member
from spana.situation.schemas import Explanation, MapViews, MapViewsRequest, Situation
from spana.situation.stored import stored_situation

router = APIRouter(prefix="/incidents/{incident_id}", tags=["Situation"])


@router.get("/situation")
def read_situation(db: Db, member: Viewer) -> Situation:
    """The latest that the filter worker has made. It is current when its revision equals the incident's."""
    return stored_situation(db, member.incident_id)


@router.post("/map-views", status_code=202)
def request_map_views(db: Db, member: Viewer, request: MapViewsRequest) -> JobRead:
    """Ask for the map at other times, or as it stood at earlier revisions."""
    return submit(db, member.incident_id, member.account.name, "map_views", request)


def _result(db: Session, member: Member, job_id: str, kind: JobKind) -> Json:
    job = find_job(db, member.incident_id, job_id)
    if job.kind != kind or job.result is None:
        raise NotFoundError("That job has not finished, or made something else.")
    return job.result


@router.get("/map-views/{job_id}")
def read_map_views(db: Db, member: Viewer, job_id: Key) -> MapViews:
    return MapViews.model_validate(_result(db, member, job_id, "map_views"))


@router.post("/explanations", status_code=202)
def request_explanation(db: Db, member: Viewer) -> JobRead:
    """Ask how each entry has changed every sector's POA."""
    return submit(db, member.incident_id, member.account.name, "explanation", Model())


@router.get("/explanations/{job_id}")
def read_explanation(db: Db, member: Viewer, job_id: Key) -> Explanation:
    return Explanation.model_validate(_result(db, member, job_id, "explanation"))


@router.post("/geotiffs", status_code=202)
def request_geotiff(db: Db, member: Viewer) -> JobRead:
    """Ask for the map as a GeoTIFF of probability per cell."""
    return submit(db, member.incident_id, member.account.name, "geotiff", Model())


@router.get("/geotiffs/{job_id}")
def download_geotiff(db: Db, member: Viewer, job_id: Key) -> Response:
    return download("probability.tif", "image/tiff", b64decode(_result(db, member, job_id, "geotiff")["base64"]))
