"""No-fly zones."""

from fastapi import APIRouter

from spana.api.access import Coordinator, CoordinatorWriter, Db, ViewedState, writer_for
from spana.api.uploads import SmallUpload
from spana.formats.areas import read_no_fly_zones
from spana.log.entries import NoFlyZone
from spana.log.rules import check_rules
from spana.server.fields import Area, Model, Name, tidy_name

router = APIRouter(prefix="/incidents/{incident_id}/no-fly-zones", tags=["Sectors"])

UNNAMED = "No-fly zone"


class ZoneCreate(Model):
    name: Name = UNNAMED
    geometry: Area


class ZoneRead(ZoneCreate):
    revision: int
    """Retract this log entry to delete the zone."""


@router.get("")
def list_zones(state: ViewedState) -> list[ZoneRead]:
    return [ZoneRead(**zone.body.model_dump(), revision=zone.revision) for zone in state.all(NoFlyZone)]


@router.post("", status_code=204)
def draw_zone(log: CoordinatorWriter, zone: ZoneCreate) -> None:
    log.append(NoFlyZone.model_validate(zone))
    check_rules(log.state)


@router.post("/import", status_code=204)
def import_zones(upload: SmallUpload, db: Db, member: Coordinator) -> None:
    """A file in which anything cannot be read is refused whole, since a missing zone is a danger."""
    areas = read_no_fly_zones(upload.content, upload.name)
    log = writer_for(db, member)
    for area in areas:
        log.append(NoFlyZone(name=tidy_name(area.name) or UNNAMED, geometry=area.shape.__geo_interface__))
    check_rules(log.state)
