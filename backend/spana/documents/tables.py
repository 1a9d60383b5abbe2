"""The incident's tables as CSV. Chances are shares from 0 to 1, and times carry the incident's UTC offset."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Literal

from spana.documents.case_file import CaseFile
from spana.formats.tables.writer import write_csv
from spana.ratings.schemas import Answers
from spana.ratings.service import as_seen, rated_names, rounds_of
from spana.server.errors import ConflictError
from spana_models.consensus import ROW

TableName = Literal["sectors", "tasks", "clues", "log", "ratings"]
Rows = Iterator[Sequence[object]]
"""The header comes first."""


def _sectors(case: CaseFile) -> Rows:
    case.check_map_is_current()
    yield "sector", "area_km2", "poa", "poa_per_km2", "rank", "pod", "pos"
    for sector in case.sectors:
        if odds := sector.odds:
            yield sector.name, sector.area_km2, odds.poa, odds.density_per_km2, odds.rank, odds.pod, odds.pos
    if case.situation.odds:
        yield ROW, None, case.situation.odds.row, None, None, None, None


def _tasks(case: CaseFile) -> Rows:
    yield (
        *("task", "period", "name", "resource", "type", "searchers", "state", "area_km2", "length_m"),
        *("assigned_at", "due_at", "instructions", "expected_pod", "searched_at", "debrief", "pod", "debrief_note"),
    )
    for task in case.tasks:
        resource, debrief = task.resource, task.debrief
        yield (
            *(task.number, task.period, task.name, resource.name, resource.type, resource.searchers, task.state),
            *(task.area_m2 and task.area_m2 / 1e6, task.length_m and round(task.length_m)),
            *(task.assigned_at, task.due_at, task.instructions, task.expected_pod),
            *((debrief.searched_at, debrief.summary, debrief.pod, debrief.note) if debrief else [None] * 4),
        )


def _clues(case: CaseFile) -> Rows:
    yield "clue", "type", "seen_at", "lat", "lon", "uncertainty_m", "credibility", "description", "author", "standing"
    for clue in case.clues:
        yield (
            *(clue.number, clue.type, clue.seen_at, clue.lat, clue.lon, clue.uncertainty_m, clue.credibility),
            *(clue.description, clue.author, "retracted" if clue.retracted else "stands"),
        )


def _log(case: CaseFile) -> Rows:
    columns = "revision", "received_at", "observed_at", "author", "kind", "summary", "standing", "fact_id"
    yield columns
    for entry in case.log:
        yield [getattr(entry, column) for column in columns]


def _ratings(case: CaseFile) -> Rows:
    """The sheets of the latest closed round, laid out as an import or `spana consensus` takes them."""
    closed = [rating_round for rating_round in rounds_of(case.db, case.incident.id) if rating_round.consensus_id]
    if not closed:
        raise ConflictError("No rating round has been closed yet. An open round's sheets are shown to nobody.")
    sheets = {sheet.assessor: Answers.model_validate(sheet.answers) for sheet in closed[-1].sheets if sheet.answers}
    yield "sector", *sheets
    for sector_id, name in rated_names(as_seen(case.db, closed[-1]), closed[-1]).items():
        yield name, *(answers.ratings[sector_id] for answers in sheets.values())
    yield ROW, *(f"{answers.row:g}%" if answers.row_is_percent else answers.row for answers in sheets.values())


_TABLES: dict[TableName, Callable[[CaseFile], Rows]] = {
    "sectors": _sectors,
    "tasks": _tasks,
    "clues": _clues,
    "log": _log,
    "ratings": _ratings,
}


def table_csv(case: CaseFile, what: TableName) -> bytes:
    def cell(value: object) -> object:
        if isinstance(value, float):
            return int(value) if value.is_integer() else float(f"{value:.9g}")
        return case.local(value).isoformat(timespec="seconds") if isinstance(value, datetime) else value

    header, *rows = _TABLES[what](case)
    return write_csv(list(map(str, header)), [list(map(cell, row)) for row in rows])
