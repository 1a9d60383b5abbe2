"""The incident's own streets and terrain under a printed map. Line patterns, not colours, tell things apart."""

import gzip
import json
from dataclasses import dataclass
from threading import Lock

import numpy as np
import shapely

from spana.documents.case_file import CaseFile
from spana.documents.chart import Chart, Pen, label_size_mm, shortened
from spana.log.entries import MapFile
from spana.mapdata.files import file_of, files_of
from spana.server.tables import StoredFile
from spana.situation.memo import Memo
from spana_models.landscape.model import Shapes

AREA = "M0.3 0.3H6.7V2.9H0.3Z"
_STREET_NAME_PT = 6.2
_MAIN_ROADS = ("motorway", "trunk", "primary", "secondary", "tertiary")
# Left blank, it would look like ground with no water, roads or houses.
_UNMAPPED = Pen("No map data: expect water, roads and houses that are not shown", ('fill="url(#hatch)"',), AREA)

# Bottom up, each with the smallest scale at which it is drawn.
_PENS: dict[str, tuple[Pen, float]] = {
    "built_up": (Pen("", ('fill="#f3f1ee"',)), np.inf),
    "open": (Pen("Open ground", ('fill="#fbf6d9" stroke="#c9bf86" stroke-width="0.1"',), AREA), np.inf),
    "forest": (Pen("Forest", ('fill="#d5e8cc" stroke="#8fb585" stroke-width="0.1"',), AREA), np.inf),
    "height": (Pen("", ('stroke="#b08a5a" stroke-width="0.1"',)), 50_000),
    "bold_height": (Pen("Height line", ('stroke="#9a7040" stroke-width="0.24"',)), 100_000),
    "water": (Pen("Water", ('fill="#d6ebf8"', 'fill="url(#waves)" stroke="#2470a8" stroke-width="0.2"'), AREA), np.inf),
    "waterway": (
        Pen("Stream or shore", ('stroke="#2470a8" stroke-width="0.3"',), "M0 1.6Q1.2 0 2.3 1.6T4.6 1.6T7 1.6"),
        100_000,
    ),
    "building": (Pen("Building", ('fill="#a9a6a2"',), "M2 0.5H5V2.7H2Z"), 30_000),
    "path": (Pen("Path", ('stroke="#3d3d3d" stroke-width="0.2" stroke-dasharray="0.9 0.55"',)), 40_000),
    "railway": (
        Pen(
            "Railway",
            ('stroke="#222" stroke-width="0.65"', 'stroke="#fff" stroke-width="0.35" stroke-dasharray="1.6 1.6"'),
        ),
        np.inf,
    ),
    "street": (Pen("Street", ('stroke="#555" stroke-width="0.75"', 'stroke="#fff" stroke-width="0.48"')), 15_000),
    "small_street": (Pen("Street", ('stroke="#777" stroke-width="0.2"',)), 100_000),
    "road": (Pen("Main road", ('stroke="#333" stroke-width="1.1"', 'stroke="#c4c4c4" stroke-width="0.72"')), 40_000),
    "small_road": (Pen("Main road", ('stroke="#555" stroke-width="0.45"',)), np.inf),
    "power": (
        Pen(
            "Power line",
            ('stroke="#222" stroke-width="0.14"', 'stroke="#222" stroke-width="1" stroke-dasharray="0.2 3"'),
        ),
        60_000,
    ),
}


@dataclass(frozen=True)
class _Basemap:
    """One row for each single line or area, in degrees."""

    shapes: Shapes
    layers: Shapes
    names: Shapes
    tree: shapely.STRtree


_memo, _memo_lock = Memo(), Lock()


def _read(packed: bytes) -> _Basemap:
    text = gzip.decompress(packed)
    about = [feature["properties"] for feature in json.loads(text)["features"]]
    shapes, owner = shapely.get_parts(shapely.get_parts(shapely.from_geojson(text)), return_index=True)
    layers = ["road" if it["layer"] == "street" and it["kind"].startswith(_MAIN_ROADS) else it["layer"] for it in about]
    names = np.array([it["name"] for it in about], dtype=object)
    return _Basemap(shapes, np.array(layers)[owner], names[owner], shapely.STRtree(shapes))


def _view(chart: Chart, near_lon: float) -> shapely.Geometry:
    """The box round the chart in degrees, on the same side of the antimeridian as `near_lon`."""
    edge = chart.to_degrees(shapely.get_coordinates(chart.frame.buffer(3).segmentize(20)))
    edge[:, 0] -= 360 * np.round((edge[:, 0] - near_lon) / 360)
    return shapely.multipoints(edge).envelope


def _outside(chart: Chart, west: float, south: float, east: float, north: float) -> shapely.Geometry:
    east += 360 * (east < west)
    view = _view(chart, (west + east) / 2)
    return (view - shapely.box(west, south, east, north)).segmentize(view.length / 100)


class Backdrop:
    """What the incident's map data has inside a chart. With no map data, that is nothing."""

    def __init__(self, case: CaseFile, chart: Chart) -> None:
        self._chart = chart
        self._shapes, self._layers, self._names = (np.empty(0, dtype=object) for _ in range(3))
        self._unmapped: shapely.Geometry = shapely.Polygon()
        streets = file_of(case.state, "streets")
        for number, file in enumerate(files_of(case.state, "elevation")):
            self._add(case, file, f"heights {number}")
        if streets is None:
            chart.credit = "The incident has no map data, so no streets, water or woods are shown."
            return
        has_streets = self._add(case, streets, "streets")
        if streets.bounds:
            self._unmapped = chart.on_paper(_outside(chart, *streets.bounds))
        if not has_streets:
            chart.credit = "The incident's map data does not reach this ground."
        elif streets.fictional:
            chart.credit = "The town is fictional."
        else:
            chart.credit = "Map data © OpenStreetMap contributors, openstreetmap.org/copyright"

    def _add(self, case: CaseFile, file: MapFile, memo_name: str) -> bool:
        """Take in what is drawn of a file inside the chart, and say whether there is anything."""
        if file.basemap_id is None:
            return False
        with _memo_lock:
            basemap = _memo.get(
                memo_name, file.basemap_id, lambda: _read(case.db.get_one(StoredFile, file.basemap_id).content)
            )
        if not len(basemap.shapes):
            return False
        view = _view(self._chart, shapely.get_coordinates(basemap.shapes[0])[0, 0])
        inside = basemap.tree.query(view)
        shapes = self._chart.on_paper(shapely.clip_by_rect(basemap.shapes[inside], *view.bounds))
        self._shapes = np.append(self._shapes, shapes)
        self._layers = np.append(self._layers, basemap.layers[inside])
        self._names = np.append(self._names, basemap.names[inside])
        return not shapely.is_empty(shapes).all()

    def draw(self, *, land_cover: bool = True) -> None:
        """Without `land_cover`, fields and woods stay white, so that a heatmap's shades mean one thing."""
        self._chart.draw(self._unmapped, _UNMAPPED)
        drawn = set() if land_cover else {"built_up", "open", "forest"}
        for name, (pen, smallest_scale) in _PENS.items():
            layer = name.removeprefix("small_")
            if self._chart.scale <= smallest_scale and layer not in drawn:
                drawn.add(layer)
                self._chart.draw(self._shapes[self._layers == layer], pen)

    def name_places(self, first_near_mm: shapely.Geometry | None = None) -> None:
        """Name streets, waters and heights where there is room, those near a task first and otherwise the longest."""
        chart = self._chart
        chosen = np.isin(self._layers, ("road", "street", "path", "waterway", "water", "bold_height"))
        chosen &= (self._names != "") & ~shapely.is_empty(self._shapes)
        shapes, layers, names = self._shapes[chosen], self._layers[chosen], self._names[chosen]
        is_far = first_near_mm is not None and ~shapely.dwithin(shapes, first_near_mm, 0.5)
        named: set[str] = set()
        for index in np.argsort(is_far * 1e6 - shapely.length(shapes)):
            name, shape = shortened(names[index], 32), shapely.clip_by_rect(shapes[index], *chart.frame.bounds)
            style = "water" if layers[index].startswith("water") else "street"
            if name not in named and not shape.is_empty and _name(chart, name, style, shape):
                named.add(name)


def _name(chart: Chart, name: str, style: str, shape: shapely.Geometry) -> bool:
    """Write a name on an area, or along the straightest stretch of a line that has room beside it."""
    width_mm, height_mm = label_size_mm(name, _STREET_NAME_PT)
    if shape.area:
        middle = shape.representative_point()
        return bool(shape.area > 30) and chart.label(name, style, _STREET_NAME_PT, middle.x, middle.y)
    line = max(shapely.get_parts(shape), key=lambda part: part.length)
    reach_mm = min(width_mm, line.length) / 2
    if reach_mm < width_mm / 3:
        return False
    middles_mm = np.linspace(reach_mm, line.length - reach_mm, 7)[[3, 2, 4, 1, 5, 0, 6]]
    starts, middles, ends = (
        shapely.get_coordinates(shapely.line_interpolate_point(line, middles_mm + shift_mm)) @ [1, 1j]
        for shift_mm in (-reach_mm, 0, reach_mm)
    )
    for start, middle, end in zip(starts, middles, ends, strict=True):
        if abs(end - start) < 1.88 * reach_mm:
            continue
        along = (end - start) / abs(end - start) * (1 if end.real >= start.real else -1)
        for side in (-1j, 1j):
            at = middle + side * along * (height_mm / 2 + 0.7)
            if chart.label(name, style, _STREET_NAME_PT, at.real, at.imag, float(np.angle(along, deg=True))):
                return True
    return False
