"""The one reader of OSM extracts, whether uploaded, downloaded or generated."""

from collections.abc import Iterator
from itertools import product
from math import cos, hypot, radians
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from spana.formats.osm.features import Pieces, cut_at_gaps, read_features
from spana.formats.osm.scan import IsFar, Relation, Scan, osm_file, scan
from spana.formats.osm.tags import WAY_KEYS
from spana.geo.frame import Frame
from spana.geo.longitudes import wrapped_lon
from spana_models.errors import InputError
from spana_models.grid import Bounds
from spana_models.landscape.access import HIGHWAYS
from spana_models.landscape.model import Landscape, Restriction, Ways, run_of_each

STREET_MARGIN_M = 2000.0
"""Streets are kept this far past the radius, so that a cul-de-sac whose mouth lies outside can still be reached."""
_LONGEST_WAY_M = 20_000.0
_METRES_PER_DEGREE = 111_000.0


class Extent(NamedTuple):
    """The middle of an extract, and its west, south, east and north edges. West exceeds east across 180 degrees."""

    lat: float
    lon: float
    bounds: Bounds


def read_landscape(path: Path, frame: Frame, radius_m: float | None = None) -> Landscape:
    """Read an OSM file, or what lies within `radius_m` of the frame's origin. Missing nodes leave gaps in ways."""
    with osm_file(path) as file:
        found = scan(file, None if radius_m is None else _farther_than(frame, radius_m + _LONGEST_WAY_M))
    pieces = cut_at_gaps(found, frame)
    reach_m = np.inf if radius_m is None else radius_m
    landscape = Landscape(_read_ways(found, pieces, reach_m + STREET_MARGIN_M), read_features(found, pieces, reach_m))
    if not landscape.ways.tags and not landscape.features:
        where = "" if radius_m is None else f" within {radius_m / 1000:g} km of {frame.lat:.4f},{frame.lon:.4f}"
        raise InputError(
            f"{path.name} has no streets or terrain{where}. Check that the extract covers the search area, "
            "and that the position gives latitude first."
        )
    return landscape


def extract_extent(path: Path) -> Extent:
    """Where an extract lies. The middle is a median, so that long ways that stick out do not move it."""
    with osm_file(path) as file:
        lon_lat = scan(file).lon_lat
    lon, lat = lon_lat[np.isfinite(lon_lat[:, 0])].T
    if not len(lon):
        raise InputError(f"{path.name} has no streets or terrain. Export the area again, with its nodes.")
    unwrapped = lon[0] + wrapped_lon(lon - lon[0])
    west, middle, east = (float(wrapped_lon(value)) for value in np.quantile(unwrapped, [0, 0.5, 1]))
    return Extent(float(np.median(lat)), middle, (west, float(lat.min()), east, float(lat.max())))


def _farther_than(frame: Frame, distance_m: float) -> IsFar:
    shrink, limit = cos(radians(frame.lat)), distance_m / _METRES_PER_DEGREE
    return lambda lon, lat: hypot(wrapped_lon(lon - frame.lon) * shrink, lat - frame.lat) > limit


def _read_ways(found: Scan, pieces: Pieces, reach_m: float) -> Ways:
    is_street = np.array([tags.get("highway") in HIGHWAYS for tags in found.tags], dtype=bool)
    keep = is_street[pieces.way] & (shapely.distance(pieces.lines, shapely.Point(0, 0)) <= reach_m)
    kept_points = keep[run_of_each(pieces.offsets)]
    refs, example, nodes = np.unique(pieces.refs[kept_points], return_index=True, return_inverse=True)
    node_of = dict(zip(refs.tolist(), range(len(refs)), strict=True))
    ways = pieces.way[keep].tolist()
    return Ways(
        node_xy_m=pieces.points_m[kept_points][example],
        nodes=nodes,
        offsets=np.concatenate([[0], np.cumsum(np.diff(pieces.offsets)[keep])]),
        ids=np.array(found.ids, dtype=np.int64)[ways],
        tags=[{key: value for key, value in found.tags[way].items() if key in WAY_KEYS} for way in ways],
        barriers={node_of[ref]: tags for ref, tags in found.barriers.items() if ref in node_of},
        restrictions=[each for relation in found.relations for each in _restrictions(relation, node_of)],
    )


def _restrictions(relation: Relation, node_of: dict[int, int]) -> Iterator[Restriction]:
    """One for each pair of ways: `no_entry` and `no_exit` name several."""

    def members(kind: str, role: str) -> tuple[int, ...]:
        return tuple(ref for its_kind, ref, its_role in relation.members if (its_kind, its_role) == (kind, role))

    via_node = next((node_of[ref] for ref in members("n", "via") if ref in node_of), None)
    via_ways = members("w", "via") if via_node is None else ()
    if relation.tags["type"].startswith("restriction") and (via_node is not None or via_ways):
        for from_way, to_way in product(members("w", "from"), members("w", "to")):
            yield Restriction(from_way, via_node, via_ways, to_way, relation.tags)
