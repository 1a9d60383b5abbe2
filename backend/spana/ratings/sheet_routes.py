"""One assessor's own sheet, reached by a link or by being a member."""

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from spana.api.access import Assessor, Db, LinkedSheet
from spana.log.entries import LastKnownPoint
from spana.log.service import lock_incident
from spana.mapdata.files import is_fictional
from spana.mapdata.routes import Drawn, basemap_response
from spana.ratings import service
from spana.ratings.routes import sectors_to_rate
from spana.ratings.schemas import Answers, SheetRead
from spana.server.database import Json
from spana.server.fields import Place
from spana.server.tables import Incident, RatingRound, Sheet
from spana_models.consensus import Method

router = APIRouter(tags=["Ratings"])


def _describe(db: Session, rating_round: RatingRound, assessor: str, answers: Json | None) -> SheetRead:
    seen = service.as_seen(db, rating_round)
    point = seen.latest(LastKnownPoint)
    return SheetRead(
        incident_name=db.get_one(Incident, rating_round.incident_id).name,
        assessor=assessor,
        method=rating_round.method,
        rule=Method(rating_round.method).rule,
        closed=rating_round.consensus_id is not None,
        last_known_point=point and Place.model_validate(point.body),
        sectors=sectors_to_rate(seen, rating_round),
        shares_out_row=bool(rating_round.new_sector_ids),
        fictional=is_fictional(seen),
        answers=answers,
    )


def _own_sheet(rating_round: RatingRound, account_id: str) -> Sheet | None:
    return next((sheet for sheet in rating_round.sheets if sheet.account_id == account_id), None)


@router.get("/sheet")
def read_linked_sheet(db: Db, sheet: LinkedSheet) -> SheetRead:
    """The token of a `/rate#TOKEN` link goes in `Authorization: Bearer`."""
    return _describe(db, sheet.round, sheet.assessor, sheet.answers)


@router.put("/sheet", status_code=204)
def fill_in_linked_sheet(db: Db, sheet: LinkedSheet, answers: Answers) -> None:
    lock_incident(db, sheet.round.incident_id)
    db.refresh(sheet.round)
    service.fill_in(db, sheet, answers)


@router.get("/sheet/basemap")
def read_sheet_basemap(db: Db, sheet: LinkedSheet, choice: Drawn, request: Request) -> Response:
    return basemap_response(db, service.as_seen(db, sheet.round), choice, request)


@router.get("/incidents/{incident_id}/rounds/open/my-sheet")
def read_my_sheet(db: Db, member: Assessor) -> SheetRead:
    rating_round = service.open_round(db, member.incident_id)
    sheet = _own_sheet(rating_round, member.account_id)
    return _describe(db, rating_round, member.account.name, sheet.answers if sheet else None)


@router.put("/incidents/{incident_id}/rounds/open/my-sheet", status_code=204)
def fill_in_my_sheet(db: Db, member: Assessor, answers: Answers) -> None:
    lock_incident(db, member.incident_id)
    rating_round, account = service.open_round(db, member.incident_id), member.account
    name_taken = any(sheet.assessor.casefold() == account.name.casefold() for sheet in rating_round.sheets)
    name = f"{account.name} ({account.username})" if name_taken else account.name
    sheet = _own_sheet(rating_round, account.id) or service.add_sheet(db, rating_round, name, account.id)
    service.fill_in(db, sheet, answers)
