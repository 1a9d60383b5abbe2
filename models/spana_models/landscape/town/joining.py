"""Joins drawn streets into ways with shared nodes."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely
from scipy import sparse
from scipy.sparse import csgraph
from shapely import ops

from spana_models.landscape.model import Ways
from spana_models.landscape.town.drawing import Pen, Stroke

_SNAP_M = 0.125
_STUB_M = 4.0
_HALF_BRIDGE_M = 8.0
_SIDE_STREETS = ("residential", "pedestrian", "footway", "steps")


def join(pen: Pen, strokes: list[Stroke], to_bridge: shapely.Geometry) -> Ways:
    """Make a junction at every crossing, bridge the lines `to_bridge`, and keep the largest connected part."""
    lines = [stroke.line for stroke in strokes]
    pieces = shapely.get_parts(shapely.union_all(lines, grid_size=_SNAP_M))
    sources = shapely.STRtree(lines).nearest(shapely.line_interpolate_point(pieces, 0.5, normalized=True))
    shapely.prepare(to_bridge)
    streets = []
    for piece, source in zip(pieces, sources, strict=True):
        line, tags = strokes[source]
        if tags.get("oneway") == "yes" and np.diff(line.project(shapely.points(piece.coords)))[0] < 0:
            piece = piece.reverse()
        if not to_bridge.intersects(piece):
            streets.append(Stroke(piece, tags))
        elif tags["highway"] not in _SIDE_STREETS or pen.rng.random() < 0.3:
            streets += _bridged(Stroke(piece, tags), to_bridge)
    return _as_ways(_connected(streets))


def _bridged(street: Stroke, obstacle: shapely.Geometry) -> Iterator[Stroke]:
    line, tags = street
    crossing_m = line.project(shapely.points(shapely.get_coordinates(line.intersection(obstacle))))
    spans = shapely.union_all([shapely.box(at - _HALF_BRIDGE_M, 0, at + _HALF_BRIDGE_M, 1) for at in crossing_m])
    ends_m = np.clip([0, *np.sort(shapely.bounds(shapely.get_parts(spans))[:, ::2], axis=None), np.inf], 0, line.length)
    for part, (from_m, to_m) in enumerate(pairwise(ends_m)):
        if to_m - from_m > 0.01:
            yield Stroke(ops.substring(line, from_m, to_m), {**tags, "bridge": "yes"} if part % 2 else tags)


def _as_ways(streets: list[Stroke]) -> Ways:
    lines = [street.line for street in streets]
    points_m = shapely.get_coordinates(lines).round(2)
    _, example, nodes = np.unique(points_m @ (1, 1j), return_index=True, return_inverse=True)
    offsets = np.concatenate([[0], np.cumsum(shapely.get_num_points(lines))])
    return Ways(points_m[example], nodes, offsets, np.arange(len(lines)) + 1, [street.tags for street in streets])


def _connected(streets: list[Stroke]) -> list[Stroke]:
    """Drop the islands, and the stubs that overshoot a junction."""
    ways = _as_ways(streets)
    ends, size = ways.nodes[np.stack([ways.offsets[:-1], ways.offsets[1:] - 1])], len(ways.node_xy_m)
    links = sparse.csr_array((np.ones(len(streets)), ends), shape=(size, size))
    part = csgraph.connected_components(links, directed=False)[1][ends[0]]
    stub = (np.bincount(ends.ravel())[ends] == 1).any(axis=0) & (shapely.length(ways.lines) < _STUB_M)
    return [streets[index] for index in np.flatnonzero((part == np.bincount(part).argmax()) & ~stub)]
