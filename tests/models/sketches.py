"""Small landscapes drawn by coordinates. Streets join where they share a point."""

import numpy as np
import shapely

from spana_models.landscape.model import Feature, Landscape, Restriction, Ways


def street(*points, highway="residential", **tags):
    return points, {"highway": highway, **{key.replace("__", ":"): value for key, value in tags.items()}}


def area(layer, kind, west, south, east, north, name=""):
    return Feature(layer, kind, name, shapely.box(west, south, east, north))


def sketch(*streets, features=(), barriers=None, restrictions=()):
    """Ways are numbered from 0. A restriction is (from way, via point or list of ways, to way, tags)."""
    node_of = {point: node for node, point in enumerate(dict.fromkeys(p for points, _ in streets for p in points))}
    ways = Ways(
        node_xy_m=np.array(list(node_of), dtype=float).reshape(-1, 2),
        nodes=np.array([node_of[point] for points, _ in streets for point in points], dtype=int),
        offsets=np.cumsum([0, *(len(points) for points, _ in streets)]),
        ids=np.arange(len(streets)),
        tags=[tags for _, tags in streets],
        barriers={node_of[point]: tags for point, tags in (barriers or {}).items()},
        restrictions=[
            Restriction(first, *((None, tuple(via)) if isinstance(via, list) else (node_of[via], ())), last, tags)
            for first, via, last, tags in restrictions
        ],
    )
    return Landscape(ways, list(features))
