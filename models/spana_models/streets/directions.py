"""Turn lists by street name."""

import numpy as np
import shapely

from spana_models.arrays import Floats, Ints
from spana_models.landscape import StreetNetwork
from spana_models.streets.problem import Turn
from spana_models.streets.scoring import Track, points_at

_HEADING_OVER_M = 8.0
_SHORTEST_LEG_M = 0.5
_STRAIGHT_DEG = 40.0
_BACK_DEG = 179.0


def turn_list(network: StreetNetwork, track: Track, speed_m_s: float) -> tuple[Turn, ...]:
    """An entry wherever the name changes, the route turns at a junction, the way forks, or the route turns back.

    Bends get none.
    """
    real = np.flatnonzero(np.diff(track.along_m) > 1e-3)
    edge, at_m, end_m = track.edge[real], track.along_m[real], float(track.along_m[-1])
    names, stride_m = network.names[edge], np.diff(track.xy_m, axis=0)[real]
    turns_back = np.abs(_angle_deg(stride_m[:-1], stride_m[1:])) > _BACK_DEG
    before_m, here_m, after_m = (
        points_at(track.xy_m, track.along_m, at_m[1:] + k * _HEADING_OVER_M) for k in (-1, 0, 1)
    )
    angle_deg = _angle_deg(here_m - before_m, after_m - here_m)
    junction = _nearest_end(network, edge[:-1], here_m)
    at_fork = (edge[:-1] != edge[1:]) & (np.bincount(network.ends.ravel())[junction] > 2)
    sharp = at_fork & (np.abs(angle_deg) > _STRAIGHT_DEG)

    side = np.full(len(sharp), "", dtype=object)
    for k in np.flatnonzero(at_fork & ~sharp):
        side[k] = _side_to_keep(network, junction[k], edge[k + 1], here_m[k], here_m[k] - before_m[k], angle_deg[k])

    legs = [("start", network.names[track.edge[0]], 0.0)]
    for k in np.flatnonzero(turns_back | sharp | (side != "") | (names[:-1] != names[1:])):
        turn = ("left" if angle_deg[k] > 0 else "right") if sharp[k] else side[k] or "straight"
        action = "turn back" if turns_back[k] else turn
        if at_m[k + 1] - legs[-1][2] < _SHORTEST_LEG_M:
            legs[-1] = (legs[-1][0], names[k + 1], legs[-1][2])
        elif end_m - at_m[k + 1] >= _SHORTEST_LEG_M:
            legs.append((action, names[k + 1], float(at_m[k + 1])))
    legs.append(("finish", legs[-1][1], end_m))
    begins_m = np.array([begin_m for _, _, begin_m in legs])
    places_m, lengths_m = points_at(track.xy_m, track.along_m, begins_m).tolist(), np.diff(begins_m, append=end_m)
    return tuple(
        Turn(action, str(street), (x, y), begin_m / speed_m_s, float(length_m))
        for (action, street, begin_m), (x, y), length_m in zip(legs, places_m, lengths_m, strict=True)
    )


def _nearest_end(network: StreetNetwork, edge: Ints, xy_m: Floats) -> Ints:
    """The junction at the end of each edge that is nearest the point."""
    ends = network.ends[edge]
    nearest = np.linalg.norm(network.junction_xy_m[ends] - xy_m[:, None], axis=2).argmin(axis=1)
    return np.asarray(ends[np.arange(len(edge)), nearest])


def _side_to_keep(
    network: StreetNetwork, junction: int, taken: int, xy_m: Floats, heading_m: Floats, taken_deg: float
) -> str:
    """Nothing, unless another street of the same name, or another unnamed one, also leads nearly straight on."""
    edge, from_its_end = np.nonzero(network.ends == junction)
    rival = (edge != taken) & (network.names[edge] == network.names[taken])
    along_m = np.where(from_its_end, -_HEADING_OVER_M, _HEADING_OVER_M)[rival]
    ahead_m = shapely.get_coordinates(shapely.line_interpolate_point(network.lines[edge[rival]], along_m))
    rival_deg = _angle_deg(heading_m, ahead_m - xy_m)
    further_left = rival_deg[np.abs(rival_deg) <= _STRAIGHT_DEG] > taken_deg
    if not len(further_left):
        return ""
    return "keep right" if further_left.all() else "straight" if further_left.any() else "keep left"


def _angle_deg(heading: Floats, onward: Floats) -> Floats:
    """The turn from each direction (n, 2) to the next; left is positive."""
    return np.asarray(np.angle((onward @ [1, 1j]) * (heading @ [1, -1j]), deg=True))
