"""Sectors and their faults."""

import math
from typing import Annotated, Literal

import shapely
from fastapi import APIRouter, Query
from pydantic import Field

from spana.api.access import Coordinator, CoordinatorWriter, Db, StateAsOf, ViewedState, writer_for
from spana.api.uploads import SmallUpload
from spana.formats.areas import read_features
from spana.geo.drawing import map_geometry, map_place
from spana.jobs.service import JobRead, submit_as
from spana.log.entries import Consensus, Sector
from spana.log.state import IncidentState, Record
from spana.sectors import importing, service
from spana.sectors.proposal import ProposalRequest
from spana.server.fields import Area, LineString, Model, Name, Place, Serial
from spana_models.sectors import mend

router = APIRouter(prefix="/incidents/{incident_id}/sectors", tags=["Sectors"])


class SectorCreate(Model):
    name: Name | None = None
    """Left out, it is the next free letter."""
    geometry: Area


class Seen(Model):
    revision: Serial
    """The sector's revision as the caller saw it. If someone has changed it since, the answer is 409."""


class SectorUpdate(Seen):
    name: Name
    geometry: Area


class SectorSplit(Seen):
    line: LineString


class SectorChoice(Model):
    sector_ids: Annotated[list[Serial], Field(max_length=1000)] | None = None


class SectorRead(Model):
    id: int
    revision: int
    """Retract this log entry to delete the sector."""
    name: str
    geometry: Area
    area_m2: float
    """Its own ground. Where two sectors overlap, the earlier keeps it."""
    label_point: Place


class Fault(Model):
    kind: Literal["overlap", "crossing"]
    message: str
    sector_id: int
    """The sector that mending changes."""
    place: Place
    overlap: Area | None = None


class SectorList(Model):
    sectors: list[SectorRead]
    faults: list[Fault]
    unrated_ids: list[int]
    """Sectors whose middle lies on ground that no consensus has rated."""


def _inside(state: IncidentState, shape_m: shapely.Geometry) -> dict[str, float]:
    """A place well clear of the edges, so that a label there cannot be taken for a neighbour's."""
    if not shape_m.area:
        return map_place(state.frame, shape_m.point_on_surface().coords[0])
    centre_m, edge_m = shapely.maximum_inscribed_circle(mend(shape_m), shape_m.area**0.5 / 20).coords
    is_clear = shape_m.contains(shape_m.centroid.buffer(math.dist(centre_m, edge_m) / 2))
    return map_place(state.frame, shape_m.centroid.coords[0] if is_clear else centre_m)


def describe_sector(state: IncidentState, sector: Record[Sector]) -> SectorRead:
    visible_m = ground_m = state.ground_m[sector.id]
    if ground_m.is_empty:
        drawn_m = state.metres(sector.body.geometry)
        visible_m = mend(drawn_m) or drawn_m.boundary
    return SectorRead(
        id=sector.id,
        revision=sector.revision,
        name=sector.body.name,
        geometry=sector.body.geometry,
        area_m2=ground_m.area,
        label_point=_inside(state, visible_m),
    )


def _describe_faults(state: IncidentState) -> list[Fault]:
    faults, drawn = service.find_faults(state), state.all(Sector)
    described = [
        Fault(
            kind="crossing",
            message=f"The outline of {drawn[crossing.sector].body.name} crosses itself.",
            sector_id=drawn[crossing.sector].id,
            place=map_place(state.frame, crossing.place.coords[0]),
        )
        for crossing in faults.crossings
    ]
    for overlap in faults.overlaps:
        first, second = drawn[overlap.first].body.name, drawn[overlap.second].body.name
        size = f"{overlap.area_m2 / 1e6:.2f} km²" if overlap.area_m2 >= 1e4 else f"{overlap.area_m2:.0f} m²"
        described.append(
            Fault(
                kind="overlap",
                message=f"{second} overlaps {first} by {size}. That ground counts for {first} only.",
                sector_id=drawn[overlap.second].id,
                place=_inside(state, overlap.shape),
                overlap=map_geometry(state.frame, overlap.shape),
            )
        )
    return described


@router.get("")
def list_sectors(state: StateAsOf) -> SectorList:
    sectors = [describe_sector(state, sector) for sector in state.all(Sector)]
    rated = shapely.STRtree([area.geometry.shape() for taken in state.all(Consensus) for area in taken.body.sectors])
    unrated = [s.id for s in sectors if not rated.query(shapely.Point(s.label_point.lon_lat), "intersects").size]
    return SectorList(sectors=sectors, faults=_describe_faults(state), unrated_ids=unrated)


@router.post("", status_code=201)
def draw_sector(log: CoordinatorWriter, new: SectorCreate) -> SectorRead:
    sector_id = service.draw(log, new.name, new.geometry)
    return describe_sector(log.state, log.state.find(Sector, sector_id))


@router.post("/proposals", status_code=202)
def propose_sectors(log: CoordinatorWriter, request: ProposalRequest) -> JobRead:
    """Add sectors that follow roads, paths, power lines and water, on ground that has none yet."""
    return submit_as(log, "sector_proposal", request)


@router.post("/import/preview")
def preview_import(upload: SmallUpload, state: ViewedState) -> importing.ImportPreview:
    """What importing this file would bring, and what it would skip and why."""
    return importing.preview(state, read_features(upload.content, upload.name))


@router.post("/import")
def import_sectors(
    upload: SmallUpload, db: Db, member: Coordinator, pick: Annotated[list[int] | None, Query(max_length=1000)] = None
) -> importing.ImportResult:
    """Add a file's areas, or those picked by index, as sectors. Its IPP marker sets a missing last known point."""
    found = read_features(upload.content, upload.name)
    return importing.import_sectors(writer_for(db, member), found, pick)


@router.post("/mend", status_code=204)
def mend_sectors(log: CoordinatorWriter, choice: SectorChoice) -> None:
    """Mend the chosen sectors, or all of them."""
    service.mend(log, choice.sector_ids)


@router.post("/merge", status_code=204)
def merge_sectors(log: CoordinatorWriter, choice: SectorChoice) -> None:
    service.merge(log, [log.state.find(Sector, sector_id) for sector_id in dict.fromkeys(choice.sector_ids or ())])


@router.put("/{sector_id}", status_code=204)
def redraw_sector(log: CoordinatorWriter, sector_id: Serial, change: SectorUpdate) -> None:
    service.redraw(log, log.as_seen(Sector, sector_id, change.revision), Sector.model_validate(change))


@router.post("/{sector_id}/split", status_code=204)
def split_sector(log: CoordinatorWriter, sector_id: Serial, cut: SectorSplit) -> None:
    service.split(log, log.as_seen(Sector, sector_id, cut.revision), cut.line)
