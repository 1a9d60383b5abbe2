"""What a search adds to a printed map: sectors, tasks, clues and the last known point."""

from collections.abc import Sequence

import numpy as np
import shapely

from spana.documents import wording
from spana.documents.backdrop import AREA
from spana.documents.case_file import CaseFile
from spana.documents.chart import Chart, Pen, shortened, svg_path
from spana.log.entries import NoFlyZone, Sector
from spana_models.arrays import Floats
from spana_models.sectors import mend

TASK_COLOUR = "#a3005c"

_SECTOR = Pen(
    "Sector", ('stroke="#fff" stroke-width="0.9" stroke-opacity="0.7"', 'stroke="#10305e" stroke-width="0.45"'), AREA
)
_NO_FLY = Pen(
    "No-fly zone",
    ('stroke="#c00" stroke-width="0.5" stroke-dasharray="2 0.7 0.4 0.7" fill="#c00" fill-opacity="0.1"',),
    AREA,
)
_DOT = Pen("", (f'fill="{TASK_COLOUR}" stroke="#fff" stroke-width="0.25"',))


def _symbol(corners: int, *radii_mm: float) -> Floats:
    """A regular polygon, or with two radii a star, round the origin with a corner up."""
    turns = np.arange(corners * len(radii_mm)) / (corners * len(radii_mm))
    points = -1j * np.exp(2j * np.pi * turns) * np.resize(radii_mm, len(turns))
    return np.column_stack([points.real, points.imag])


_STAR, _DIAMOND, _TRIANGLE = _symbol(5, 2.8, 1.2), _symbol(4, 1.9), _symbol(3, 2.6)


def _mark(chart: Chart, lon_lat: tuple[float, float], symbol: Floats, fill: str, legend: str, text: str) -> None:
    xy_mm = chart.to_paper([lon_lat])[0]
    passes = 'stroke="#fff" stroke-width="0.9"', f'fill="{fill}" stroke="#000" stroke-width="0.3"'
    small = shapely.Polygon(symbol * 1.5 / np.abs(symbol).max() + (3.5, 1.7))
    chart.draw(shapely.Polygon(symbol + xy_mm), Pen(legend, passes, svg_path(small)))
    chart.keep_clear(shapely.Polygon(symbol + xy_mm))
    chart.label_beside(text, "mark", 7.5, xy_mm, np.abs(symbol).max() + 0.1)


def mark_evidence(case: CaseFile, chart: Chart) -> None:
    closure = case.progress.closure
    if closure and closure.place and closure.outcome == "found":
        _mark(chart, closure.place.lon_lat, _TRIANGLE, "#00a060", "Found", "Found")
    if point := case.last_known_point:
        _mark(chart, point.lon_lat, _STAR, "#000", "Last known point", "LKP")
    for clue in case.standing_clues:
        _mark(chart, clue.lon_lat, _DIAMOND, "#ffd400", "Clue or sighting", wording.clue_name(clue))


def draw_sectors(case: CaseFile, chart: Chart) -> None:
    chart.draw([chart.on_paper(sector.body.geometry.shape()) for sector in case.state.all(Sector)], _SECTOR)


def draw_no_fly_zones(case: CaseFile, chart: Chart) -> None:
    for zone in case.state.all(NoFlyZone):
        chart.draw(chart.on_paper(zone.body.geometry.shape()), _NO_FLY)


def name_sectors(case: CaseFile, chart: Chart, largest_pt: float) -> None:
    for sector in case.state.all(Sector):
        ground = case.state.frame.shape_to_degrees(case.state.ground_m[sector.id])
        visible = mend(chart.on_paper(ground)) & chart.frame if not ground.is_empty else ground
        if visible.area > 4:
            middle, edge = shapely.get_coordinates(shapely.maximum_inscribed_circle(visible, 0.5))
            size_pt, name = float(np.clip(2.2 * np.hypot(*(edge - middle)), 5.5, largest_pt)), sector.body.name
            if not chart.label(shortened(name), "sector", size_pt, *middle.tolist()):
                chart.label_beside(shortened(name, 12), "sector", size_pt, middle, 1.5)


def mark_points(chart: Chart, points: Sequence[tuple[str, Sequence[float]]], line_mm: shapely.Geometry) -> None:
    """Dots at (lon, lat) places on a line, named beside them. A dot with no room for its name is left out."""
    dots = []
    for (text, _), xy_mm in zip(points, chart.to_paper([place for _, place in points]), strict=True):
        if chart.label_beside(text, "point", 9, xy_mm, 1.0, off=line_mm):
            dots.append(shapely.Point(xy_mm).buffer(0.95, quad_segs=4))
            chart.keep_clear(dots[-1])
    for dot in dots:
        chart.draw(dot, _DOT)


def draw_arrows(chart: Chart, line_mm: shapely.LineString) -> None:
    """Arrows to the right of a line, so that a street walked both ways shows both."""
    along_mm = np.arange(9, line_mm.length - 4, max(18, line_mm.length / 150))
    tails, tips = (
        shapely.get_coordinates(shapely.line_interpolate_point(line_mm, along_mm + shift_mm)) @ [1, 1j]
        for shift_mm in (-1.5, 1.5)
    )
    straight = np.abs(tips - tails) > 2.8
    outline = np.array([0, 3, 2 + 0.6j, 3, 2 - 0.6j]) + 1.5j
    arrows = tails[straight, None] + ((tips - tails)[straight, None] / 3) * outline
    pen = Pen("", (f'stroke="{TASK_COLOUR}" stroke-width="0.3" stroke-linecap="round"',))
    chart.draw(shapely.linestrings(np.stack([arrows.real, arrows.imag], axis=-1)), pen)
