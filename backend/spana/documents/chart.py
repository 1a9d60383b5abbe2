"""A map on paper, in millimetres from its top left corner. Shapes become SVG, and the template sets the labels."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from spana.documents import wording
from spana.documents.map_grid import MapGrid
from spana.documents.schemas import GridName
from spana.geo.drawing import wrapped
from spana.geo.positions import Position
from spana_models.arrays import Floats

WIDTH_MM = 180.0
LARGEST_SCALE = 2500
"""However small the task, a team needs to see what is round it."""

_MARGIN_MM = 9.0
_DETAIL_MM = 0.08
_LEAST_GRID_MM = 18.0
_LEAST_BAR_MM = 18.0
_POINT_MM = 25.4 / 72
_NORTH_ARROW = shapely.box(WIDTH_MM - 12, 0, WIDTH_MM, 18)
_BESIDE = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_PATTERNS = (
    '<pattern id="waves" width="2.4" height="1.6" patternUnits="userSpaceOnUse">'
    '<path d="M0 0.4H1.2M1.2 1.2H2.4" stroke="#5b9bc9" stroke-width="0.14"/></pattern>'
    '<pattern id="hatch" width="3" height="3" patternUnits="userSpaceOnUse">'
    '<path d="M0 3L3 0" stroke="#aaa" stroke-width="0.12"/></pattern>'
)


@dataclass(frozen=True)
class Pen:
    """SVG attributes for each pass over a shape, such as a white casing and then the line."""

    legend: str
    passes: tuple[str, ...]
    symbol: str = "M0 1.6H7"
    """The path that shows it in the legend, in a box of 7 by 3.2 mm."""


def round_up(value: float, steps: Sequence[float] = (1, 2, 5, 10)) -> float:
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in steps if step * decade >= value)


def svg_path(shapes: ArrayLike) -> str:
    parts = shapely.get_parts(shapely.get_parts(shapes))
    is_area = shapely.get_dimensions(parts) == 2
    groups = (shapely.get_rings(parts[is_area]), "Z"), (parts[~is_area], "")
    commands = []
    for lines, ending in groups:
        pairs = [f"{x:.2f} {y:.2f}" for x, y in shapely.get_coordinates(lines).tolist()]
        ends = np.cumsum(shapely.get_num_coordinates(lines)).tolist()
        commands += [f"M{' '.join(pairs[a:b])}{ending}" for a, b in zip([0, *ends], ends, strict=False) if b > a + 1]
    return "".join(commands)


def _svg(width_mm: float, height_mm: float, elements: Iterable[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width_mm} {height_mm}" fill="none" '
        f'fill-rule="evenodd" stroke-linejoin="round"><defs>{_PATTERNS}</defs>{"".join(elements)}</svg>'
    )


def _strokes(path: str, pen: Pen) -> list[str]:
    return [f'<path d="{path}" {attributes}/>' for attributes in pen.passes]


class Chart:
    """Labels are placed in order of importance: one that would cover an earlier one is moved or left out."""

    def __init__(self, focus: Sequence[shapely.Geometry], height_mm: float, grid: GridName | None) -> None:
        """Show all of `focus`, in degrees, at the largest round scale that holds it."""
        lon_lat = shapely.get_coordinates(focus)
        lon, lat = wrapped(np.unwrap(lon_lat, period=360, axis=0).mean(axis=0)).tolist()
        self.grid, self.height_mm = MapGrid.at(Position(lat, lon), grid), height_mm
        xy_m, size_mm = self.grid.to_metres(lon_lat), np.array([WIDTH_MM, height_mm])
        needed = 1000 * (np.ptp(xy_m, axis=0) / (size_mm - 2 * _MARGIN_MM)).max()
        self.scale = round_up(max(needed, LARGEST_SCALE), (1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5, 10))
        self.m_per_mm = self.scale / 1000
        self._step_m = np.array([1, -1]) * self.m_per_mm
        self._corner_m = (xy_m.min(axis=0) + xy_m.max(axis=0)) / 2 - size_mm / 2 * self._step_m
        self.frame = shapely.box(0, 0, WIDTH_MM, height_mm)
        self.credit = ""
        self._elements: list[str] = []
        self._pens: dict[str, Pen] = {}
        self._labels: list[dict[str, Any]] = []
        self._taken = [_NORTH_ARROW]

    def to_paper(self, lon_lat: ArrayLike) -> Floats:
        return np.asarray((self.grid.to_metres(lon_lat) - self._corner_m) / self._step_m)

    def to_degrees(self, xy_mm: ArrayLike) -> Floats:
        return self.grid.to_degrees(self._corner_m + np.asarray(xy_mm) * self._step_m)

    def on_paper(self, shapes: Any) -> Any:
        """Shapes in degrees, in millimetres and without the detail that would not print."""
        return shapely.simplify(shapely.transform(shapes, self.to_paper), _DETAIL_MM)

    def add(self, element: str) -> None:
        self._elements.append(element)

    def draw(self, shapes_mm: ArrayLike, pen: Pen) -> None:
        shapes = np.atleast_1d(np.asarray(shapes_mm, dtype=object))
        if path := svg_path(shapes[shapely.intersects(shapely.envelope(shapes), self.frame)]):
            self._elements += _strokes(path, pen)
            self._pens.setdefault(pen.legend, pen)

    def keep_clear(self, shape_mm: shapely.Geometry) -> None:
        self._taken.append(shape_mm)

    def label(self, text: str, style: str, size_pt: float, x_mm: float, y_mm: float, angle_deg: float = 0) -> bool:
        """Centre a label on a place if there is room, and say whether there was."""
        half_mm = label_size_mm(text, size_pt) / 2
        corners = (half_mm * [(1, 1), (1, -1), (-1, -1), (-1, 1)]) @ [1, 1j] * np.exp(1j * math.radians(angle_deg))
        box = shapely.polygons(np.column_stack([corners.real + x_mm, corners.imag + y_mm]))
        if not self.frame.contains(box) or shapely.intersects(self._taken, box).any():
            return False
        self._taken.append(box)
        self._labels.append({"text": text, "style": style, "size": size_pt, "x": x_mm, "y": y_mm, "angle": angle_deg})
        return True

    def label_beside(
        self, text: str, style: str, size_pt: float, xy_mm: Floats, gap_mm: float, off: shapely.Geometry | None = None
    ) -> bool:
        """The sides that keep the label `off` a line are tried first."""
        half_mm = label_size_mm(text, size_pt) / 2
        middles = xy_mm + (half_mm + gap_mm) * _BESIDE
        crossed = shapely.intersects(off, shapely.box(*(middles - half_mm).T, *(middles + half_mm).T))
        return any(self.label(text, style, size_pt, *xy) for xy in middles[crossed.argsort(kind="stable")].tolist())

    @property
    def _grid_m(self) -> float:
        return round_up(_LEAST_GRID_MM * self.m_per_mm)

    def _grid_lines(self, axis: int) -> list[dict[str, Any]]:
        """Each line's place, and its coordinate split as maps print it, with the kilometres' last two digits large."""
        first_m, step_m = self._corner_m[axis], self._step_m[axis]
        low, high = sorted([first_m, first_m + step_m * (WIDTH_MM, self.height_mm)[axis]])
        lines = []
        for line_m in np.arange(math.ceil(low / self._grid_m) * self._grid_m, high, self._grid_m):
            digits = f"{'−' * bool(line_m < 0)}{abs(line_m):05.0f}"
            lines.append({"at": (line_m - first_m) / step_m, "digits": [digits[:-5], digits[-5:-3], digits[-3:]]})
        return lines

    def draw_grid(self) -> None:
        path = "".join(f"M{line['at']:.2f} 0V{self.height_mm}" for line in self._grid_lines(0))
        path += "".join(f"M0 {line['at']:.2f}H{WIDTH_MM}" for line in self._grid_lines(1))
        self.add(f'<path d="{path}" stroke="#14324f" stroke-width="0.12" stroke-opacity="0.7"/>')

    def finish(self) -> dict[str, Any]:
        """All that the template needs."""
        middle = self.to_degrees([(WIDTH_MM / 2, self.height_mm / 2)])[0]
        east_mm, down_mm = np.diff(self.to_paper([middle - (0, 1e-4), middle]), axis=0)[0]
        bar_m = round_up(_LEAST_BAR_MM * self.m_per_mm)
        return {
            "svg": _svg(WIDTH_MM, self.height_mm, self._elements),
            "width": WIDTH_MM,
            "height": self.height_mm,
            "labels": self._labels,
            "eastings": self._grid_lines(0),
            "northings": self._grid_lines(1),
            "north_deg": math.degrees(math.atan2(east_mm, -down_mm)),
            "bar": {"width": bar_m / self.m_per_mm, "text": wording.distance(bar_m)},
            "scale": f"1:{self.scale:,.0f}".replace(",", "\N{NO-BREAK SPACE}"),
            "grid": f"{self.grid.name}, {wording.distance(self._grid_m)} squares",
            "legend": [
                {"text": pen.legend, "svg": _svg(7, 3.2, _strokes(pen.symbol, pen))}
                for pen in reversed(self._pens.values())
                if pen.legend
            ],
            "credit": self.credit,
        }


def label_size_mm(text: str, size_pt: float) -> Floats:
    """A generous guess. Scripts from Hangul onwards are about twice as wide as Latin."""
    ems = sum(1.0 if letter >= "\u1100" else 0.68 if letter.isupper() else 0.56 for letter in text)
    return np.asarray(np.array([ems + 0.4, 1.2]) * size_pt * _POINT_MM)


def shortened(name: str, letters: int = 24) -> str:
    return name if len(name) <= letters else f"{name[: letters - 1]}…"
