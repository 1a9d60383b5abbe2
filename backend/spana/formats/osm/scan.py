"""The passes over an OSM file, which gather what a search needs while it is still in degrees."""

from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import osmium
from osmium.filter import KeyFilter, TagFilter
from osmium.osm import NODE, RELATION, WAY

from spana.formats.osm.tags import BARRIER_KEYS, FEATURE_KEYS, WAY_KEYS, classify
from spana_models.arrays import Floats, Ints
from spana_models.errors import InputError
from spana_models.landscape.access import HIGHWAYS
from spana_models.landscape.model import Tags

MAX_FILE_BYTES = 500_000_000
MAX_POINTS = 8_000_000
_UNITS_PER_DEGREE = 1e7
_CUT_IT = "Cut out the search area first, for example with `osmium extract`."
_KEPT_KEYS = WAY_KEYS | set(FEATURE_KEYS)
_FORMATS = ("osm", "xml", "pbf", "opl", "o5m")

IsFar = Callable[[float, float], bool]
"""Takes the longitude and latitude at which a way begins, and says whether the way can be passed over."""


class Relation(NamedTuple):
    tags: Tags
    members: list[tuple[str, int, str]]
    """Type (n, w or r), id and role."""


@dataclass
class Scan:
    """Way i has the nodes `refs[offsets[i]:offsets[i + 1]]`, at `lon_lat` (NaN where the file lacks the node)."""

    relations: list[Relation]
    barriers: dict[int, Tags]
    ids: list[int] = field(default_factory=list)
    tags: list[Tags] = field(default_factory=list)
    offsets: list[int] = field(default_factory=lambda: [0])
    refs: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    lon_lat: Floats = field(default_factory=lambda: np.zeros((0, 2)))


@contextmanager
def osm_file(path: Path) -> Iterator[osmium.io.File]:
    """The file for osmium to read, with osmium's complaints turned into an InputError."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path.name} is larger than {MAX_FILE_BYTES // 10**6} MB. {_CUT_IT}")
    *_, inner, last = ["", *path.name.lower().split(".")]
    encoding, packing = (inner, f".{last}") if last in ("gz", "bz2") else (last, "")
    try:
        # osmium would fetch a name that looks like a URL; an absolute path never does. Overpass saves its XML with
        # no extension.
        yield osmium.io.File(str(path.resolve()), (encoding if encoding in _FORMATS else "osm") + packing)
    except InputError:
        raise
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise InputError(
            f"{path.name} cannot be read as OpenStreetMap data ({error}). Give a whole .osm, .osm.pbf or .osm.bz2 file."
        ) from error


def scan(file: osmium.io.File, is_far: IsFar | None = None) -> Scan:
    """Read relations, nodes and ways in a pass each, so that their order in the file does not matter."""
    locations = osmium.NodeLocationsForWays(osmium.index.create_map("flex_mem"))
    locations.ignore_errors()
    barriers: dict[int, Tags] = {
        node.id: {key: value for key, value in node.tags if key in BARRIER_KEYS}
        for node in _objects(file, NODE, locations, KeyFilter("barrier"))
    }
    found = Scan(list(_relations(file)), barriers)
    members = {ref for relation in found.relations for kind, ref, _ in relation.members if kind == "w"}
    points = array("q")
    for way in _objects(file, WAY, locations):
        if is_far and way.id not in members and _begins_far(way, is_far):
            continue
        tags = {key: value for key, value in way.tags if key in _KEPT_KEYS}
        if tags.get("highway") in HIGHWAYS or way.id in members or classify(tags):
            for node in way.nodes:
                location = node.location
                points.extend((node.ref, location.x, location.y))
            found.ids.append(way.id)
            found.tags.append(tags)
            found.offsets.append(len(points) // 3)
            if found.offsets[-1] > MAX_POINTS:
                raise InputError(f"The map has more than {MAX_POINTS:,} points. {_CUT_IT}")
    table = np.array(points, dtype=np.int64).reshape(-1, 3)
    found.refs, found.lon_lat = table[:, 0], table[:, 1:] / _UNITS_PER_DEGREE
    _locate_new_nodes(file, found)
    found.lon_lat[(np.abs(found.lon_lat) > (180, 90)).any(axis=1)] = np.nan
    return found


def _objects(file: osmium.io.File, kinds: osmium.osm.osm_entity_bits, *handlers: Any) -> Iterator[Any]:
    with osmium.io.Reader(file, kinds) as reader:
        yield from osmium.OsmFileIterator(reader, *handlers)


def _relations(file: osmium.io.File) -> Iterator[Relation]:
    kinds = ("multipolygon", "restriction", "restriction:motorcar", "restriction:bicycle")
    for relation in _objects(file, RELATION, TagFilter(*(("type", kind) for kind in kinds))):
        tags = dict(relation.tags)
        if tags["type"] != "multipolygon" or classify(tags):
            yield Relation(tags, [(member.type, member.ref, member.role) for member in relation.members])


def _begins_far(way: Any, is_far: IsFar) -> bool:
    if not len(way.nodes):
        return True
    location = way.nodes[0].location
    return location.valid() and is_far(location.lon, location.lat)


def _locate_new_nodes(file: osmium.io.File, found: Scan) -> None:
    """Look up the nodes with negative ids, which editors give to newly drawn paths and osmium does not index."""
    new = np.flatnonzero(found.refs < 0)
    if len(new):
        drawn = {n.id: (n.lon, n.lat) for n in _objects(file, NODE) if n.id < 0 and n.location.valid()}
        found.lon_lat[new] = [drawn.get(ref, (np.nan, np.nan)) for ref in found.refs[new].tolist()]
