"""The period report: the search as it stands, for the next shift and for the record."""

from typing import Any

import shapely

from spana.documents import marks, wording
from spana.documents.backdrop import Backdrop
from spana.documents.case_file import CaseFile
from spana.documents.chart import Chart, Pen
from spana.documents.heatmap import draw_heatmap
from spana.documents.schemas import PrintChoice
from spana.documents.typeset import SHORTER_MM, person_facts, typeset
from spana.documents.wording import percent
from spana.geo.longitudes import wrapped_lon
from spana.geo.positions import Position, format_position
from spana.log.schemas import EntryRead
from spana.server.fields import Place
from spana.tasks.schemas import TaskRead

MAP_HEIGHT_MM = 160.0
MAX_LOG_ROWS = 1000
"""Some twenty pages. The log's CSV has every entry."""

_OPEN_TASK = Pen("Open task", (f'stroke="{marks.TASK_COLOUR}" stroke-width="0.6" stroke-dasharray="1.8 0.8"',))


def _position(place: Place) -> str:
    return format_position(Position(place.lat, wrapped_lon(place.lon)))


def _focus(case: CaseFile, open_tasks: list[TaskRead]) -> list[shapely.Geometry]:
    """The ground being searched. Until there are sectors, the area that holds half the probability stands for it."""
    closure = case.progress.closure
    places = [case.last_known_point, closure and closure.place, *case.standing_clues]
    likely = [contour.geometry.shape() for contour in case.situation.contours if contour.share <= 0.5]
    return [
        *([sector.outline for sector in case.sectors] or likely),
        *(task.geometry.shape() for task in open_tasks),
        *(shapely.Point(place.lon_lat) for place in places if place),
    ]


def _map(case: CaseFile, choice: PrintChoice, open_tasks: list[TaskRead]) -> dict[str, Any] | None:
    if case.state.frame_if_placed is None:
        return None
    chart = Chart(_focus(case, open_tasks), MAP_HEIGHT_MM - SHORTER_MM[choice.paper], choice.grid)
    heat, backdrop = case.situation.heatmap and draw_heatmap(chart, case.situation.heatmap), Backdrop(case, chart)
    backdrop.draw(land_cover=False)
    chart.draw_grid()
    marks.draw_sectors(case, chart)
    marks.draw_no_fly_zones(case, chart)
    shapes_mm = [chart.on_paper(task.geometry.shape()) for task in open_tasks]
    shapes_mm = [shape.buffer(-0.8) or shape if shape.area else shape for shape in shapes_mm]
    chart.draw(shapes_mm, _OPEN_TASK)
    marks.mark_evidence(case, chart)
    marks.name_sectors(case, chart, 12)
    for task, shape in zip(open_tasks, shapes_mm, strict=True):
        middle = shape.representative_point() if shape.area else shape.interpolate(0.5, normalized=True)
        chart.label_beside(f"Task {task.number}", "point", 7, shapely.get_coordinates(middle)[0], 2.8)
    return chart.finish() | {"heat": heat}


def _odds(case: CaseFile) -> dict[str, Any] | None:
    odds, prediction = case.situation.odds, case.situation.prediction
    if odds is None:
        return None
    ranked = sorted(((s, s.odds) for s in case.sectors if s.odds), key=lambda pair: pair[1].rank)
    return {
        "sectors": [
            [
                *(str(row.rank), sector.name, f"{sector.area_km2:.2f}", percent(row.poa, 1)),
                *(f"{100 * row.density_per_km2:.1f}%", percent(row.pod), percent(row.pos, 1)),
            ]
            for sector, row in ranked
        ],
        "row": percent(odds.row, 1),
        "row_pos": percent(max(round(odds.cumulative_pos - sum(row.pos for row in odds.sectors), 9), 0), 1),
        "pos": percent(odds.cumulative_pos, 1),
        "basis": wording.paragraphs(
            prediction.basis if prediction else None,
            None if odds.rated else "The sectors have not been rated, so POA rests on statistics and evidence alone.",
        ),
    }


def _task_row(case: CaseFile, task: TaskRead) -> list[str]:
    about = [str(task.number), task.resource.name, f"{wording.sentence_case(task.name)}, {wording.task_size(task)}"]
    if task.state != "debriefed":
        return [*about, case.when(task.due_at), wording.task_state(task), task.instructions]
    if task.debrief is None:
        return [*about, "", "The debrief was retracted, so it earns no credit."]
    return [*about, case.when(task.debrief.searched_at), wording.paragraphs(task.debrief.summary, task.debrief.note)]


def _log_row(case: CaseFile, entry: EntryRead) -> list[str]:
    is_late = abs((entry.received_at - entry.observed_at).total_seconds()) > 120
    summary = f"{entry.summary} (as of {case.when(entry.observed_at)})" if is_late else entry.summary
    standing = "" if entry.standing == "stands" else entry.standing
    return [str(entry.revision), case.when(entry.received_at), entry.author, summary, standing]


def _closure(case: CaseFile) -> dict[str, str] | None:
    if (closure := case.progress.closure) is None:
        return None
    where = f" Place: {_position(closure.place)}." if closure.place else ""
    return {
        "outcome": "The person was found" if closure.outcome == "found" else "The search is suspended",
        "detail": wording.paragraphs(f"Closed {case.when_in_full(closure.closed_at)}.{where}", closure.note),
    }


def period_report(case: CaseFile, choice: PrintChoice) -> bytes:
    open_tasks, periods = [task for task in case.tasks if task.state != "debriefed"], case.progress.periods
    content = {
        "period": periods[-1].number,
        "began": case.when(periods[-1].began_at),
        "periods": [[str(period.number), case.when(period.began_at), period.note] for period in periods],
        "behind": case.map_is_behind and f"entry {case.situation.revision} of {case.state.revision}",
        "closure": _closure(case),
        "person": person_facts(case),
        "last_known_point": case.last_known_point and _position(case.last_known_point),
        "map": _map(case, choice, open_tasks),
        "odds": _odds(case),
        "phones": [
            [_position(fix.place), wording.distance(fix.radius_m), percent(fix.chance), case.when(fix.last_heard_at)]
            for fix in case.situation.phones
        ],
        "open_tasks": [_task_row(case, task) for task in open_tasks],
        "overdue": sum(task.state == "overdue" for task in open_tasks),
        "debriefed": [_task_row(case, task) for task in case.tasks if task.state == "debriefed"],
        "clues": [
            [
                wording.clue_name(clue),
                case.when(clue.seen_at),
                f"{_position(clue)} ± {wording.distance(clue.uncertainty_m)}",
                "retracted" if clue.retracted else percent(clue.credibility),
                clue.description,
            ]
            for clue in case.clues
        ],
        "log": [_log_row(case, entry) for entry in case.log[-MAX_LOG_ROWS:]],
        "log_left_out": max(len(case.log) - MAX_LOG_ROWS, 0),
    }
    return typeset("report.typ", case, choice, content)
