"""Opening a round, collecting its sheets, and closing it with a consensus."""

import shapely
from sqlalchemy import select
from sqlalchemy.orm import Session

from spana.accounts.tokens import new_token
from spana.formats.ratings import Ratings
from spana.formats.text import tidy
from spana.geo.drawing import map_geometry
from spana.log.entries import Consensus, RatedSector, Sector
from spana.log.service import Writer
from spana.log.state import IncidentState
from spana.ratings.schemas import Answers
from spana.sectors.service import STORED_DECIMALS, stored_ground
from spana.server.errors import ConflictError, NotFoundError, TooLargeError
from spana.server.fields import tidy_name
from spana.server.tables import RatingRound, Sheet
from spana.server.topics import announce
from spana_models import consensus
from spana_models.errors import InputError

MAX_SHEETS = 100


def rounds_of(db: Session, incident_id: str) -> list[RatingRound]:
    return list(db.scalars(select(RatingRound).filter_by(incident_id=incident_id).order_by(RatingRound.number)))


def round_in_progress(db: Session, incident_id: str) -> RatingRound | None:
    return next((r for r in rounds_of(db, incident_id) if r.consensus_id is None), None)


def open_round(db: Session, incident_id: str) -> RatingRound:
    if found := round_in_progress(db, incident_id):
        return found
    raise NotFoundError("No rating round is open. The coordinator opens one under Ratings.")


def as_seen(db: Session, rating_round: RatingRound) -> IncidentState:
    return IncidentState.load(db, rating_round.incident_id, rating_round.seen_revision)


def rated_names(seen: IncidentState, rating_round: RatingRound) -> dict[int, str]:
    """The sectors to rate, by id. One that lies wholly inside others has no ground, and gets no rating."""
    chosen = rating_round.new_sector_ids or seen.ground_m
    return {s.id: s.body.name for s in seen.all(Sector) if s.id in chosen and not seen.ground_m[s.id].is_empty}


def start_round(log: Writer, method: consensus.Method, new_sector_ids: list[int] | None = None) -> RatingRound:
    if round_in_progress(log.db, log.incident.id):
        raise ConflictError("A rating round is already open. Close or discard it first.")
    number = len(rounds_of(log.db, log.incident.id)) + 1
    started = RatingRound(incident_id=log.incident.id, number=number, method=method, seen_revision=log.state.revision)
    started.new_sector_ids = new_sector_ids and [log.state.find(Sector, key).id for key in new_sector_ids]
    if not rated_names(log.state, started):
        raise ConflictError("There are no sectors to rate. Draw or import some first.")
    log.db.add(started)
    log.db.flush()
    announce(log.db, log.incident.id, "ratings")
    return started


def add_sheet(db: Session, rating_round: RatingRound, assessor: str, account_id: str | None = None) -> Sheet:
    if any(sheet.assessor.casefold() == assessor.casefold() for sheet in rating_round.sheets):
        raise ConflictError(f"{assessor} already has a sheet in this round. Remove it first, or use another name.")
    if len(rating_round.sheets) >= MAX_SHEETS:
        raise TooLargeError(f"A round takes up to {MAX_SHEETS} sheets.")
    sheet = Sheet(assessor=assessor, account_id=account_id)
    rating_round.sheets.append(sheet)
    db.flush()
    announce(db, rating_round.incident_id, "ratings")
    return sheet


def find_sheet(rating_round: RatingRound, sheet_id: str) -> Sheet:
    for sheet in rating_round.sheets:
        if sheet.id == sheet_id:
            return sheet
    raise NotFoundError("The open round has no such sheet.")


def issue_link(sheet: Sheet) -> str:
    if sheet.answers:
        raise ConflictError(f"{sheet.assessor} has already rated, and a new link would show their sheet.")
    token, sheet.token_hash = new_token()
    return token


def _model_sheet(assessor: str, answers: Answers, names: dict[int, str]) -> consensus.Sheet:
    ratings = {names.get(key, f"sector {key}"): rating for key, rating in answers.ratings.items()}
    return consensus.Sheet(assessor, ratings, answers.row, answers.row_is_percent)


def fill_in(db: Session, sheet: Sheet, answers: Answers) -> None:
    if sheet.round.consensus_id is not None:
        raise ConflictError("The round is closed, so this sheet cannot be changed.")
    names, method = rated_names(as_seen(db, sheet.round), sheet.round), consensus.Method(sheet.round.method)
    consensus.check_sheet(_model_sheet(sheet.assessor, answers, names), list(names.values()), method)
    sheet.answers = answers.model_dump(mode="json")
    announce(db, sheet.round.incident_id, "ratings")


def import_sheets(db: Session, rating_round: RatingRound, table: Ratings) -> None:
    names = rated_names(as_seen(db, rating_round), rating_round)
    ids = {tidy(name).casefold(): key for key, name in names.items()} | {name: key for key, name in names.items()}
    matched = {name: ids.get(name) or ids.get(tidy(name).casefold()) for name in table.sectors}
    if unknown := [name for name, key in matched.items() if key is None]:
        raise InputError(f"The table rates {', '.join(unknown)}, but the sectors are {', '.join(names.values())}.")
    if len(set(matched.values())) < len(matched):
        raise InputError("The table has two rows for one sector. Keep one.")
    for sheet in table.sheets:
        ratings = {matched[name]: rating for name, rating in sheet.ratings.items()}
        answers = Answers(ratings=ratings, row=sheet.row, row_is_percent=sheet.row_is_percent)
        fill_in(db, add_sheet(db, rating_round, tidy_name(sheet.assessor)), answers)


def tally(rating_round: RatingRound, names: dict[int, str]) -> consensus.Consensus:
    sheets = [
        _model_sheet(sheet.assessor, Answers.model_validate(sheet.answers), names)
        for sheet in rating_round.sheets
        if sheet.answers
    ]
    return consensus.take_consensus(sheets, list(names.values()), consensus.Method(rating_round.method))


def close_round(log: Writer, rating_round: RatingRound) -> None:
    seen = as_seen(log.db, rating_round)
    names = rated_names(seen, rating_round)
    result = tally(rating_round, names)
    poa = result.poa
    sectors = [
        RatedSector(
            sector_id=sector_id,
            name=name,
            geometry=stored_ground(seen, sector_id),
            poa=poa[name],
        )
        for sector_id, name in names.items()
    ]
    kept_m = shapely.union_all([ground_m for key, ground_m in seen.ground_m.items() if key not in names])
    rating_round.consensus_id = log.append(
        Consensus(
            round_number=rating_round.number,
            assessors=len(result.assessors),
            seen_revision=rating_round.seen_revision,
            sectors=sectors,
            row=poa[consensus.ROW],
            kept=None if kept_m.is_empty else map_geometry(seen.frame, kept_m, STORED_DECIMALS),
        )
    )
