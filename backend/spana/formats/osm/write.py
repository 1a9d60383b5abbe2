"""Writes a landscape as an OSM file that `read_landscape` loads again."""

from itertools import count, pairwise
from pathlib import Path

import numpy as np
import osmium
import shapely
from osmium.osm import mutable

from spana.formats.osm.tags import tag_for
from spana.geo.frame import Frame
from spana_models.errors import InputError
from spana_models.landscape.model import Landscape, Restriction, Ways

Members = list[tuple[str, int, str]]


def osm_writer(path: Path) -> osmium.SimpleWriter:
    try:
        return osmium.SimpleWriter(str(path.resolve()), overwrite=True)
    except RuntimeError as error:
        raise InputError(f"{path} cannot be written ({error}). Give a name that ends in .osm or .osm.pbf.") from error


def write_osm(landscape: Landscape, frame: Frame, path: Path) -> None:
    """Write XML or PBF, as the extension says. Ids are numbered afresh."""
    streets = landscape.ways
    points_m = [streets.node_xy_m]
    next_node, way_ids = len(streets.node_xy_m) + 1, count(len(streets.tags) + 1)
    ways = [
        mutable.Way(id=number, nodes=(streets.nodes[first:last] + 1).tolist(), tags=tags)
        for number, ((first, last), tags) in enumerate(zip(pairwise(streets.offsets), streets.tags, strict=True), 1)
    ]
    relations = [(_restriction_members(each, streets), each.tags) for each in streets.restrictions]
    for feature in landscape.features:
        tags = dict([tag_for(feature.layer, feature.kind)], **({"name": feature.name} if feature.name else {}))
        for part in getattr(feature.shape, "geoms", [feature.shape]):
            outlines = shapely.get_rings(part) if isinstance(part, shapely.Polygon) else [part]
            members: Members = []
            for outline in outlines:
                closed = int(outline.is_closed)
                points_m.append(shapely.get_coordinates(outline)[: -1 if closed else None])
                nodes = [*range(next_node, next_node + len(points_m[-1])), *[next_node] * closed]
                next_node += len(points_m[-1])
                ways.append(mutable.Way(id=next(way_ids), nodes=nodes, tags=tags if len(outlines) == 1 else {}))
                members.append(("w", len(ways), "inner" if members else "outer"))
            if len(outlines) > 1:
                relations.append((members, {"type": "multipolygon", **tags}))

    with osm_writer(path) as writer:
        for node, (lon, lat) in enumerate(frame.to_degrees(np.concatenate(points_m)).tolist()):
            writer.add_node(mutable.Node(id=node + 1, location=(lon, lat), tags=streets.barriers.get(node)))
        for way in ways:
            writer.add_way(way)
        for number, (members, its_tags) in enumerate(relations, 1):
            writer.add_relation(mutable.Relation(id=number, members=members, tags=its_tags))


def _restriction_members(restriction: Restriction, streets: Ways) -> Members:
    roles = [
        (restriction.from_way, "from"),
        *((via, "via") for via in restriction.via_ways),
        (restriction.to_way, "to"),
    ]
    members = [("w", int(way) + 1, role) for way_id, role in roles for way in np.flatnonzero(streets.ids == way_id)]
    return members if restriction.via_node is None else [*members, ("n", restriction.via_node + 1, "via")]
