"""Rating rounds, as a coordinator runs them."""

from fastapi import APIRouter
from sqlalchemy.orm import Session

from spana.api.access import CoordinatorWriter, Db, ViewedState
from spana.api.uploads import SmallUpload
from spana.formats.ratings import read_ratings
from spana.log.entries import Consensus, Sector
from spana.log.state import IncidentState
from spana.ratings import service
from spana.ratings.schemas import (
    RatedRow,
    RoundCreate,
    RoundRead,
    RoundResult,
    SectorToRate,
    SheetCreate,
    SheetLink,
    SheetListed,
    SheetsImport,
)
from spana.sectors.routes import describe_sector
from spana.server.fields import Key
from spana.server.tables import RatingRound, Sheet
from spana.server.topics import announce
from spana_models.consensus import ROW, Method

router = APIRouter(prefix="/incidents/{incident_id}/rounds", tags=["Ratings"])


def sectors_to_rate(seen: IncidentState, rating_round: RatingRound) -> list[SectorToRate]:
    names = service.rated_names(seen, rating_round)
    return [SectorToRate.model_validate(describe_sector(seen, s)) for s in seen.all(Sector) if s.id in names]


def _result(state: IncidentState, seen: IncidentState, rating_round: RatingRound, consensus_id: int) -> RoundResult:
    names = service.rated_names(seen, rating_round)
    tally = service.tally(rating_round, names)
    poa, rank, disputed, by_assessor = tally.poa, tally.rank, tally.disputed, tally.by_assessor
    rows = [
        RatedRow(
            sector_id=sector_id,
            name=name,
            poa=poa[name],
            density_per_km2=poa[name] / seen.ground_m[sector_id].area * 1e6 if sector_id else None,
            rank=rank.get(name),
            by_assessor={assessor: shares[name] for assessor, shares in by_assessor.items()},
            disputed=name in disputed,
        )
        for sector_id, name in [*names.items(), (None, ROW)]
    ]
    head = state.heads[consensus_id]
    return RoundResult(
        rows=rows,
        agreement=tally.agreement,
        revision=head.revision,
        retracted=not isinstance(head.body, Consensus),
        stale=isinstance(head.body, Consensus) and state.is_stale(head.body),
    )


def _listed(sheet: Sheet) -> SheetListed:
    return SheetListed(id=sheet.id, assessor=sheet.assessor, submitted=sheet.answers is not None)


def _describe(db: Session, state: IncidentState, rating_round: RatingRound) -> RoundRead:
    seen, consensus_id = service.as_seen(db, rating_round), rating_round.consensus_id
    outlines = [[sector.body.geometry for sector in moment.all(Sector)] for moment in (seen, state)]
    return RoundRead(
        id=rating_round.id,
        number=rating_round.number,
        method=rating_round.method,
        rule=Method(rating_round.method).rule,
        sectors=sectors_to_rate(seen, rating_round),
        shares_out_row=bool(rating_round.new_sector_ids),
        sectors_changed=outlines[0] != outlines[1],
        sheets=[_listed(sheet) for sheet in rating_round.sheets],
        result=_result(state, seen, rating_round, consensus_id) if consensus_id in state.heads else None,
    )


@router.get("")
def list_rounds(db: Db, state: ViewedState) -> list[RoundRead]:
    """Oldest first. Only the last can be open, and while it is, nobody sees its answers."""
    return [_describe(db, state, rating_round) for rating_round in service.rounds_of(db, state.incident_id)]


@router.post("", status_code=201)
def start_round(log: CoordinatorWriter, new: RoundCreate) -> RoundRead:
    return _describe(log.db, log.state, service.start_round(log, new.method, new.new_sector_ids))


@router.delete("/open", status_code=204)
def discard_round(log: CoordinatorWriter) -> None:
    log.db.delete(service.open_round(log.db, log.incident.id))
    announce(log.db, log.incident.id, "ratings")


@router.post("/open/close")
def close_round(log: CoordinatorWriter) -> RoundRead:
    """Take the consensus of the sheets that are in, and put it on the map."""
    rating_round = service.open_round(log.db, log.incident.id)
    service.close_round(log, rating_round)
    return _describe(log.db, log.state, rating_round)


@router.post("/open/import")
def import_sheets(upload: SmallUpload, log: CoordinatorWriter) -> SheetsImport:
    """A table with a `sector` column, a column for each assessor and a `ROW` row."""
    rating_round = service.open_round(log.db, log.incident.id)
    table = read_ratings(upload.content, upload.name, Method(rating_round.method))
    service.import_sheets(log.db, rating_round, table)
    return SheetsImport(assessors=[sheet.assessor for sheet in table.sheets], ignored_columns=table.ignored)


@router.post("/open/sheets", status_code=201)
def add_sheet(log: CoordinatorWriter, new: SheetCreate) -> SheetLink:
    sheet = service.add_sheet(log.db, service.open_round(log.db, log.incident.id), new.assessor)
    if new.answers:
        service.fill_in(log.db, sheet, new.answers)
    return SheetLink(**_listed(sheet).model_dump(), token=None if new.answers else service.issue_link(sheet))


@router.post("/open/sheets/{sheet_id}/link")
def renew_sheet_link(log: CoordinatorWriter, sheet_id: Key) -> SheetLink:
    """A new link for an assessor who has not rated yet. The old one stops working."""
    sheet = service.find_sheet(service.open_round(log.db, log.incident.id), sheet_id)
    return SheetLink(**_listed(sheet).model_dump(), token=service.issue_link(sheet))


@router.delete("/open/sheets/{sheet_id}", status_code=204)
def remove_sheet(log: CoordinatorWriter, sheet_id: Key) -> None:
    log.db.delete(service.find_sheet(service.open_round(log.db, log.incident.id), sheet_id))
    announce(log.db, log.incident.id, "ratings")
