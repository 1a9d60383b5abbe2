"""Reporting that a sector was searched and nobody was found."""

from fastapi import APIRouter

from spana.api.access import CoordinatorWriter, ViewedState
from spana.geo.drawing import map_geometry
from spana.incidents.service import check_past
from spana.log.entries import Pod, Search, Sector
from spana.log.state import Record
from spana.sectors.service import STORED_DECIMALS
from spana.server.fields import Model, Note, Serial, Time
from spana_models.errors import InputError

router = APIRouter(prefix="/incidents/{incident_id}/searches", tags=["Searches"])


class SearchCorrection(Model):
    pod: Pod
    note: Note = ""


class SearchCreate(SearchCorrection):
    sector_id: Serial
    searched_at: Time | None = None
    """Left out, it is now."""


class SearchRead(SearchCreate):
    revision: int
    """Retract this log entry to withdraw the search."""
    name: str
    author: str


def _describe(search: Record[Search]) -> SearchRead:
    fields = search.body.model_dump(exclude={"geometry"})
    return SearchRead(**fields, searched_at=search.observed_at, revision=search.revision, author=search.author)


@router.get("")
def list_searches(state: ViewedState) -> list[SearchRead]:
    return [_describe(search) for search in state.all(Search)]


@router.post("", status_code=201)
def record_search(log: CoordinatorWriter, new: SearchCreate) -> SearchRead:
    state = log.state
    sector = state.find(Sector, new.sector_id)
    if state.ground_m[sector.id].is_empty:
        raise InputError(f"Sector {sector.body.name} lies wholly inside others. Record the search on those.")
    time_s = new.searched_at.timestamp() if new.searched_at else log.incident.now
    check_past(log.incident, time_s, "The time of the search")
    geometry = map_geometry(state.frame, state.ground_m[sector.id], STORED_DECIMALS)
    search = Search(sector_id=sector.id, name=sector.body.name, geometry=geometry, pod=new.pod, note=new.note)
    search_id = log.append(search, observed_at=time_s)
    return _describe(log.state.find(Search, search_id))


@router.put("/{revision}")
def correct_search(log: CoordinatorWriter, revision: Serial, correction: SearchCorrection) -> SearchRead:
    """The corrected POD replaces the first one. It is not a second search."""
    before = log.state.find(Search, log.unchanged_since(revision).id)
    log.append(
        before.body.model_copy(update=correction.model_dump()), replaces=revision, observed_at=before.observed_at
    )
    return _describe(log.state.find(Search, before.id))
