"""The sheet that a team carries: where to search, for whom, until when, and what to report afterwards."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import segno
import shapely

from spana.documents import marks, wording
from spana.documents.backdrop import AREA, Backdrop
from spana.documents.case_file import CaseFile
from spana.documents.chart import Chart, Pen
from spana.documents.schemas import PrintChoice
from spana.documents.typeset import SHORTER_MM, person_facts, typeset
from spana.geo.positions import Form
from spana.hosts import is_loopback
from spana.tasks.schemas import TaskRead
from spana.tasks.service import issue_link

MAP_HEIGHT_MM = 168.0
MAX_POINTS = 12
"""Of an outline or a line with no turn list, this many corners get their coordinates printed."""

Points = list[tuple[str, Sequence[float]]]

_BOUNDARY = Pen(
    "Your area",
    ('stroke="#fff" stroke-width="1.7"', f'stroke="{marks.TASK_COLOUR}" stroke-width="1"'),
    AREA,
)
_ROUTE = Pen(
    "Your route",
    ('stroke="#fff" stroke-width="1.5"', f'stroke="{marks.TASK_COLOUR}" stroke-width="0.9" stroke-linecap="round"'),
)
_OUTSIDE = Pen("", ('fill="#fff" fill-opacity="0.35"',))


def _corners(chart: Chart, shape: shapely.Geometry) -> list[Sequence[float]]:
    """The vertices that matter most: a line's in order, and an outline's clockwise from the north."""
    if shape.area:
        outline = max(shapely.get_parts(shape), key=lambda part: part.area).exterior
        ring = shapely.get_coordinates(outline.reverse() if outline.is_ccw else outline)[:-1]
        ring = np.roll(ring, -int((chart.to_paper(ring) @ [0.2, 1]).argmin()), axis=0)
        shape = shapely.LineString([*ring, ring[0]])
    vertices = shapely.get_coordinates(shape)
    # The third coordinate carries each vertex's number through the simplifying.
    line, tolerance_mm = shapely.linestrings(*chart.to_paper(vertices).T, np.arange(len(vertices))), 1.0
    while len(kept := line.simplify(tolerance_mm, preserve_topology=False).coords) > MAX_POINTS + 1:
        tolerance_mm *= 1.3
    return [vertices[round(index)].tolist() for _, _, index in kept]


def _points(chart: Chart, task: TaskRead) -> Points:
    """The places that are named on the map and listed with their coordinates."""
    places = [turn.place.lon_lat for turn in task.turns] or _corners(chart, task.geometry.shape())
    if task.area_m2 is not None:
        return [(str(number), place) for number, place in enumerate(places[:-1], 1)]
    between = [(str(number), place) for number, place in enumerate(places[1:-1], 1)]
    return [("Start", places[0]), *between, ("End", places[-1])]


def _map(case: CaseFile, chart: Chart, task: TaskRead, points: Points) -> dict[str, Any]:
    backdrop, shape_mm = Backdrop(case, chart), chart.on_paper(task.geometry.shape())
    backdrop.draw()
    if task.area_m2 is not None:
        chart.draw(chart.frame - shapely.make_valid(shape_mm), _OUTSIDE)
    chart.draw_grid()
    marks.draw_sectors(case, chart)
    if task.resource.type == "drone":
        marks.draw_no_fly_zones(case, chart)
    if task.area_m2 is None:
        chart.draw(shape_mm, _ROUTE)
        marks.draw_arrows(chart, shape_mm)
        start, *points, end = points
        is_loop = np.hypot(*np.diff(chart.to_paper([start[1], end[1]]), axis=0)[0]) < 2
        marks.mark_points(chart, [("Start and end", start[1])] if is_loop else [start, end], shape_mm)
    else:
        chart.draw(shape_mm, _BOUNDARY)
    marks.mark_evidence(case, chart)
    if points:
        marks.mark_points(chart, points, shape_mm.boundary if shape_mm.area else shape_mm)
    marks.name_sectors(case, chart, 13)
    backdrop.name_places(shape_mm)
    return chart.finish()


def _code(case: CaseFile, task: TaskRead, server_url: str) -> dict[str, Any] | None:
    if task.state == "debriefed" or case.progress.closure:
        return None
    url = f"{server_url}/task#{issue_link(case.db, case.state, task.id)}"
    return {
        "svg": segno.make(url, error="m")
        .svg_inline(border=4, omitsize=True, svgclass=None, lineclass=None)
        .replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"'),
        "url": url,
        "reachable": not is_loopback(urlsplit(url).hostname),
    }


def task_sheet(case: CaseFile, task: TaskRead, choice: PrintChoice, server_url: str) -> bytes:
    chart = Chart([task.geometry.shape()], MAP_HEIGHT_MM - SHORTER_MM[choice.paper], choice.grid)
    grid, points, resource, debrief = chart.grid, _points(chart, task), task.resource, task.debrief
    listed = [points[0], points[-1]] if task.turns else list(points)
    if point := case.last_known_point:
        listed.append(("Last known point", point.lon_lat))
    forms = grid.form, Form.MGRS, Form.DECIMAL, Form.MINUTES
    turns = zip(points, task.turns, strict=False)
    content = {
        "number": task.number,
        "period": task.period,
        "name": wording.sentence_case(task.name),
        "size": wording.task_size(task),
        "team": resource.name,
        "team_kind": wording.team(resource),
        "effort": (
            f"{wording.speed(resource.speed_m_s)}, sweep width {resource.sweep_width_m:g} m"
            f"{' each' * (resource.searchers > 1)}: POD about {wording.percent(task.expected_pod)}"
        ),
        "assigned": case.when(task.assigned_at),
        "due": case.when(task.due_at),
        "instructions": task.instructions,
        "person": person_facts(case),
        "map": _map(case, chart, task, points),
        "grid": "UTM" if grid.form is Form.UTM else grid.name,
        "points": [[name, *(grid.write(place, form) for form in forms)] for name, place in listed],
        "is_area": task.area_m2 is not None,
        "turns": [[name, turn.text, grid.write(place)] for (name, place), turn in turns],
        "debrief": debrief
        and wording.paragraphs(f"{case.when(debrief.searched_at)}: {debrief.summary}.", debrief.note),
        "code": _code(case, task, server_url),
    }
    return typeset("task_sheet.typ", case, choice, content)
