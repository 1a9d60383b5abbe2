"""What an import brings, whatever the file's format."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely
from shapely import Geometry

from spana.formats.text import tidy
from spana.geo.longitudes import wrapped_lon
from spana_models.errors import InputError

MAX_FILE_MB = 50
MAX_FEATURES = 50_000
MAX_VERTICES = 2_000_000
MAX_NAME_LENGTH = 200
DAMAGED = "Its coordinates are damaged: positions are missing, or are not numbers."

_NAME_KEYS = ("name", "title", "sector", "label", "namn", "nimi", "navn", "letter", "number")
_IPP_NAME = re.compile(r"(ipp|lkp|pls|initial planning point|last known (point|position)|point last seen)\b", re.I)


@dataclass(frozen=True)
class Feature:
    """A flat shape in (lon, lat) degrees. Property keys are in lower case, and values are fit for JSON."""

    name: str
    shape: Geometry
    properties: dict[str, Any]
    folder: str = ""


@dataclass(frozen=True)
class Skipped:
    """`harmless` marks what never held a shape, such as a picture, so that no ground is lost with it."""

    name: str
    reason: str
    harmless: bool = False


@dataclass
class Import:
    """Areas are polygons or multipolygons as drawn, so they may cross themselves. Lines may have several parts."""

    source: str
    areas: list[Feature] = field(default_factory=list)
    lines: list[Feature] = field(default_factory=list)
    points: list[Feature] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    vertices: int = 0

    @property
    def features(self) -> list[Feature]:
        return self.areas + self.lines + self.points

    @property
    def ipp(self) -> Feature | None:
        """The marker whose name begins with IPP, or else with LKP or PLS, abbreviated or in full."""
        named = [(match[0].lower(), point) for point in self.points if (match := _IPP_NAME.match(point.name))]
        return min(named, key=lambda pair: not pair[0].startswith("i"))[1] if named else None

    def add(self, shape: Geometry | None, properties: dict[str, Any], folder: str = "") -> None:
        """File a shape in degrees under areas, lines or points, or under skipped if it is of no use."""
        properties = plain_properties(properties)
        if shape is None or shape.is_empty:
            return self.skip(properties, "It has no position.")
        xy = shapely.get_coordinates(shape)
        self._count(len(xy))
        # Web maps run past 180 degrees when drawn across the antimeridian.
        if not (np.abs(xy) <= (360, 90)).all():
            return self.skip(properties, "Its coordinates are not longitude and latitude in degrees, in that order.")
        if np.abs(xy[:, 0]).max() > 180:
            xy[:, 0] = wrapped_lon(xy[:, 0])
            shape = shapely.transform(shape, lambda _: xy)
        for part in _by_kind(shape):
            dimension = int(shapely.get_dimensions(part))
            if dimension == 2 and not part.area and not part.convex_hull.area:
                self.skip(properties, "Its outline encloses no ground.")
                continue
            features, kind = ((self.points, "Point"), (self.lines, "Line"), (self.areas, "Area"))[dimension]
            features.append(Feature(_name(properties) or f"{kind} {len(features) + 1}", part, properties, tidy(folder)))
            self._count(0)
        return None

    def skip(self, properties: dict[str, Any], reason: str, *, harmless: bool = False) -> None:
        self.skipped.append(Skipped(_name(plain_properties(properties)) or "Unnamed", reason, harmless))
        self._count(0)

    def _count(self, vertices: int) -> None:
        self.vertices += vertices
        features = len(self.areas) + len(self.lines) + len(self.points) + len(self.skipped)
        check_amount(self.source, features=features, vertices=self.vertices)


def check_amount(source: str, *, features: int = 0, vertices: int = 0) -> None:
    for amount, limit, things in ((features, MAX_FEATURES, "features"), (vertices, MAX_VERTICES, "vertices")):
        if amount > limit:
            raise InputError(f"{source} has more than {limit:,} {things}. Export only the search area.")


def plain_properties(properties: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): _plain(value) for key, value in properties.items()}


def _plain(value: object) -> object:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, str | int | list | dict | None) else str(value)


def _name(properties: dict[str, Any]) -> str:
    # GIS layers have fields such as NAME_EN or LAKENAME.
    for key in (*_NAME_KEYS, *(key for key in properties if key.startswith("name") or key.endswith("name")), "id"):
        value = properties.get(key)
        text = f"{value:.15g}" if isinstance(value, float) else str(value) if isinstance(value, str | int) else ""
        if name := tidy(text):
            return name[:MAX_NAME_LENGTH]
    return ""


def _by_kind(shape: Geometry) -> list[Geometry]:
    """Return a shape as at most one area, at most one line, and single points."""
    if isinstance(shape, shapely.Point | shapely.LineString | shapely.Polygon):
        return [shape]
    parts = shapely.get_parts(shape)
    while (shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT).any():
        parts = shapely.get_parts(parts)
    parts = parts[~shapely.is_empty(parts)]
    points, lines, areas = (parts[shapely.get_dimensions(parts) == dimension] for dimension in range(3))
    groups = ((areas, shapely.multipolygons), (lines, shapely.multilinestrings))
    return [*(same[0] if len(same) == 1 else join(same) for same, join in groups if len(same)), *points]
