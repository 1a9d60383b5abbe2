"""How each kind of person moves, and the kinds of place in which they are found.

docs/methods/lost-person.md gives the source of each figure and says which are assumptions.
"""

from dataclasses import dataclass

PLACES = ("structure", "road", "linear", "drainage", "water", "brush", "woods", "field", "rock")
"""Kinds of find location. A linear feature is a path, railway or power line; a field is any open ground."""

_DEMENTIA = (20, 18, 9, 9, 7, 6, 17, 14, 0)
_DEMENTIA_IN_TOWN = (35, 36, 9, 4, 6, 1, 3, 6, 0)
_HIKER = (13, 13, 25, 12, 8, 5, 7, 14, 4)
# Only structure, road, water and woods are published; the other 22% is spread evenly.
_DESPONDENT = (26, 12, 5.5, 5.5, 15, 5.5, 25, 5.5, 0)
_MIXED = tuple(sum(shares) / 4 for shares in zip(_DEMENTIA, _DEMENTIA_IN_TOWN, _HIKER, _DESPONDENT, strict=True))


@dataclass(frozen=True)
class Behaviour:
    """`strategies` weighs following a route, holding a direction, wandering, backtracking and resting.

    `speed_mps` is the median on a level path. `offset_m` is the median distance walked off a route to a resting place.
    `places` and `places_in_town` are the percentages found in each of PLACES.
    """

    speed_mps: float
    strategies: tuple[float, float, float, float, float]
    offset_m: float
    places: tuple[float, ...] = _MIXED
    places_in_town: tuple[float, ...] = _MIXED

    def places_in(self, terrain: str) -> tuple[float, ...]:
        return self.places_in_town if terrain == "urban" else self.places


BEHAVIOURS = {
    "dementia": Behaviour(0.62, (0.62, 0.2, 0.06, 0.02, 0.1), 15, _DEMENTIA, _DEMENTIA_IN_TOWN),
    "despondent": Behaviour(1.2, (0.6, 0.25, 0.04, 0.01, 0.1), 50, _DESPONDENT, _DESPONDENT),
    "hiker": Behaviour(1.3, (0.55, 0.3, 0.055, 0.035, 0.06), 100, _HIKER, _HIKER),
    "adult": Behaviour(1.2, (0.6, 0.2, 0.08, 0.03, 0.09), 40),
    "runner": Behaviour(2.2, (0.85, 0.07, 0.02, 0.03, 0.03), 30, _HIKER, _HIKER),
    "child": Behaviour(0.9, (0.5, 0.18, 0.15, 0.05, 0.12), 40),
    "toddler": Behaviour(0.5, (0.3, 0.2, 0.3, 0.03, 0.17), 20),
}
