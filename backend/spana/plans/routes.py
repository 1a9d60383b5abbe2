"""Asking for plans, and taking them away as files."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from spana.api.access import CoordinatorWriter, Db, ViewedState, Viewer
from spana.api.uploads import download
from spana.formats.missions import PilotNote
from spana.formats.missions.flights import DjiModel, Firmware, Format
from spana.jobs.service import JobRead, submit_as
from spana.plans import store
from spana.plans.exports import export_stored_plan
from spana.plans.schemas import AirPlanRequest, PlanRead, StreetPlanRequest
from spana.server.fields import Key, Model, Serial

router = APIRouter(prefix="/incidents/{incident_id}/plans", tags=["Plans"])


class ExportChoice(Model):
    format: Format
    route_number: Serial | None = None
    """Left out, every route is exported."""
    firmware: Firmware = "px4"
    dji_model: DjiModel = "m3t"
    max_waypoints: Annotated[int, Field(ge=1, le=65535)] | None = None
    accept_unknown_terrain: bool = False


class ExportPreview(Model):
    files: list[str]
    notes: list[PilotNote]
    """What the pilot must know before flying."""


@router.get("")
def list_plans(db: Db, state: ViewedState) -> list[PlanRead]:
    """The latest twenty, newest first."""
    plans = store.latest_plans(db, state.incident_id)
    return [PlanRead(**dict(plan), stale=store.is_stale(plan, state)) for plan in plans]


@router.post("/preparations", status_code=202)
def prepare_for_planning(log: CoordinatorWriter) -> JobRead:
    """Optional. A plan worker reads the map ahead of a request, which saves the first plan a few seconds."""
    return submit_as(log, "plan_preparation", Model())


@router.post("/air", status_code=202)
def request_air_plan(log: CoordinatorWriter, request: AirPlanRequest) -> JobRead:
    return submit_as(log, "air_plan", request)


@router.post("/streets", status_code=202)
def request_street_plan(log: CoordinatorWriter, request: StreetPlanRequest) -> JobRead:
    return submit_as(log, "street_plan", request)


@router.get("/{plan_id}")
def read_plan(db: Db, state: ViewedState, plan_id: Key) -> PlanRead:
    plan = store.find_plan(db, state.incident_id, plan_id)
    return PlanRead(**dict(plan), stale=store.is_stale(plan, state))


@router.get("/{plan_id}/export/preview")
def preview_export(db: Db, member: Viewer, plan_id: Key, choice: Annotated[ExportChoice, Query()]) -> ExportPreview:
    export = export_stored_plan(db, member.incident_id, plan_id, **choice.model_dump())
    return ExportPreview(files=list(export.files), notes=export.notes)


@router.get("/{plan_id}/export")
def export_plan(db: Db, member: Viewer, plan_id: Key, choice: Annotated[ExportChoice, Query()]) -> Response:
    """One file, or a zip with the pilot's notes when there are several."""
    return download(*export_stored_plan(db, member.incident_id, plan_id, **choice.model_dump()).download())
