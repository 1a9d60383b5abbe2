"""The one model of streets and terrain, in metres. Tags keep their OpenStreetMap meaning."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from spana_models.arrays import Floats, Ints
from spana_models.grid import Bounds

Tags = Mapping[str, str]
Shapes = NDArray[Any]
"""An array of shapely geometries."""
Layer = Literal["railway", "waterway", "power", "water", "building", "forest", "open", "built_up"]

PATH_KINDS = frozenset({"footway", "path", "track", "cycleway", "steps", "bridleway", "corridor", "platform"})


class Feature(NamedTuple):
    """A line (railway, waterway, power) or an area (the other layers). `kind` is the OSM value, such as `stream`."""

    layer: Layer
    kind: str
    name: str
    shape: shapely.Geometry


class Restriction(NamedTuple):
    """A turn restriction between ways, named by their OSM ids, through a node (by index) or through other ways."""

    from_way: int
    via_node: int | None
    via_ways: tuple[int, ...]
    to_way: int
    tags: Tags


@dataclass(frozen=True, eq=False)
class Ways:
    """Streets and paths. Way i runs through `nodes[offsets[i]:offsets[i + 1]]`, which index `node_xy_m`.

    Ways join only where they share a node, so a bridge is no junction. A way that the extract cuts into pieces
    appears once for each piece, under one id. `barriers` holds the tags of the nodes that are gates, bollards and such.
    """

    node_xy_m: Floats
    nodes: Ints
    offsets: Ints
    ids: Ints
    tags: list[Tags]
    barriers: Mapping[int, Tags] = field(default_factory=dict)
    restrictions: list[Restriction] = field(default_factory=list)

    @cached_property
    def lines(self) -> Shapes:
        return polylines(self.node_xy_m[self.nodes], self.offsets)


@dataclass(frozen=True, eq=False)
class Landscape:
    ways: Ways
    features: list[Feature]

    def shapes(self, *layers: Layer) -> Shapes:
        return np.array([feature.shape for feature in self.features if feature.layer in layers], dtype=object)

    @cached_property
    def bounds_m(self) -> Bounds:
        shapes = [*self.ways.lines, *(feature.shape for feature in self.features)]
        west, south, east, north = shapely.total_bounds(shapes).tolist()
        return west, south, east, north


def polylines(points_m: Floats, offsets: Ints) -> Shapes:
    """One line for each run `points_m[offsets[i]:offsets[i + 1]]`."""
    return np.asarray(shapely.linestrings(points_m, indices=run_of_each(offsets)), dtype=object)


def densified(lines: Shapes, spacing_m: Floats | float) -> Shapes:
    """The lines with points at most `spacing_m` apart. Maps hold ways of no length, on which `segmentize` fails."""
    dense, has_length = np.array(lines, dtype=object), shapely.length(lines) > 0
    dense[has_length] = shapely.segmentize(dense[has_length], np.broadcast_to(spacing_m, len(dense))[has_length])
    return dense


def run_of_each(offsets: Ints) -> Ints:
    """The run that each element belongs to, when run i is `offsets[i]:offsets[i + 1]`."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def is_tunnel(tags: Tags) -> bool:
    """Whether the way is out of sight of the surface. A passage through a building is at street level."""
    return tags.get("tunnel", "no") not in ("no", "building_passage") or tags.get("location") == "underground"


def is_bridge(tags: Tags) -> bool:
    return tags.get("bridge", "no") != "no"
