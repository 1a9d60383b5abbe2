"""Arithmetic on paths, which are waypoints of shape (n, 2) in metres."""

import numpy as np

from spana_models.arrays import Floats


def leg_lengths_m(path_m: Floats) -> Floats:
    return np.asarray(np.hypot(*np.diff(path_m, axis=0).T))


def distances_m(path_m: Floats) -> Floats:
    """The distance along the path to each waypoint."""
    return np.concatenate([[0.0], np.cumsum(leg_lengths_m(path_m))])


def length_m(path_m: Floats) -> float:
    return float(leg_lengths_m(path_m).sum())


def points_at(path_m: Floats, at_m: Floats) -> Floats:
    along_m = distances_m(path_m)
    return np.column_stack([np.interp(at_m, along_m, axis) for axis in path_m.T])


def split(path_m: Floats, at_m: float) -> tuple[Floats, Floats]:
    """The path up to a distance, and the rest. Both hold the point of the cut."""
    along_m = distances_m(path_m)
    cut = points_at(path_m, np.array([at_m]))
    return np.vstack([path_m[along_m < min(at_m, along_m[-1])], cut]), np.vstack([cut, path_m[along_m > at_m]])


def turns_rad(path_m: Floats) -> Floats:
    """The change of heading at each waypoint but the first and last, from 0 to pi."""
    east, north = np.diff(path_m, axis=0).T
    return np.asarray(np.abs((np.diff(np.arctan2(north, east)) + np.pi) % (2 * np.pi) - np.pi))


def tidy(path_m: Floats) -> Floats:
    """Drop the waypoints that repeat the one before or lie on a straight line."""
    path_m = path_m[np.concatenate([[True], leg_lengths_m(path_m) > 1e-6])]
    if len(path_m) >= 3:
        path_m = path_m[np.concatenate([[True], turns_rad(path_m) > 1e-7, [True]])]
    return np.asarray(path_m)
