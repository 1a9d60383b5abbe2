"""Reporting that a sector was searched and nobody was found."""

from fastapi import APIRouter
from sqlalchemy.orm import Session

from spana.api.access import CoordinatorWriter, Db, ViewedState
from spana.incidents.service import check_past
from spana.log.entries import Pod, Search, Sector
from spana.log.notes import keep_note, read_note
from spana.log.state import Record
from spana.sectors.service import stored_ground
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
    id: int
    revision: int
    """Retract this log entry to withdraw the search."""
    name: str
    author: str


def _describe(db: Session, search: Record[Search]) -> SearchRead:
    return SearchRead(
        **search.body.model_dump(include={"sector_id", "name", "pod"}),
        note=read_note(db, search.body.note_id),
        searched_at=search.observed_at,
        id=search.id,
        revision=search.revision,
        author=search.author,
    )


@router.get("")
def list_searches(db: Db, state: ViewedState) -> list[SearchRead]:
    """Those recorded on a sector directly. A task's search is its debrief."""
    return [_describe(db, search) for search in state.all(Search) if not search.body.task_id]


@router.post("", status_code=201)
def record_search(log: CoordinatorWriter, new: SearchCreate) -> SearchRead:
    state = log.state
    sector = state.find(Sector, new.sector_id)
    time_s = new.searched_at.timestamp() if new.searched_at else log.incident.now
    check_past(log.incident, time_s, "The time of the search")
    geometry = stored_ground(state, sector.id)
    search = Search(
        sector_id=sector.id, name=sector.body.name, geometry=geometry, pod=new.pod, note_id=keep_note(log, new.note)
    )
    search_id = log.append(search, observed_at=time_s)
    return _describe(log.db, log.state.find(Search, search_id))


@router.put("/{revision}")
def correct_search(log: CoordinatorWriter, revision: Serial, correction: SearchCorrection) -> SearchRead:
    """The corrected POD replaces the first one. It is not a second search."""
    before = log.state.find(Search, log.unchanged_since(revision).id)
    if before.body.task_id:
        raise InputError("That search is a task's debrief. Debrief the task again to correct it.")
    log.append(
        before.body.model_copy(update={"pod": correction.pod, "note_id": keep_note(log, correction.note)}),
        replaces=revision,
        observed_at=before.observed_at,
    )
    return _describe(log.db, log.state.find(Search, before.id))
