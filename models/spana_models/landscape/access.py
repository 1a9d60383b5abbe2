"""Who may use a street, and which way, according to its OpenStreetMap tags."""

from dataclasses import dataclass

from spana_models.errors import InputError
from spana_models.landscape.model import Tags

_MOTORWAYS = frozenset({"motorway", "motorway_link"})
_ROADS = frozenset(
    {"unclassified", "residential", "living_street", "service", "road"}
    | {kind + link for kind in ("trunk", "primary", "secondary", "tertiary") for link in ("", "_link")}
)
_PATHS = frozenset({"pedestrian", "footway", "path", "track", "cycleway", "bridleway"})
HIGHWAYS = _MOTORWAYS | _ROADS | _PATHS | {"steps", "corridor", "platform", "busway"}

_OPEN = frozenset({"yes", "designated", "permissive", "destination", "official", "customers", "delivery"})
_CLOSED = frozenset({"no", "private", "military"})
_FENCES = frozenset({"fence", "wall", "hedge"})
_STILES = frozenset({"stile", "turnstile", "full-height_turnstile", "kissing_gate"})
_POSTS = frozenset({"bollard", "block", "cycle_barrier", "jersey_barrier", "chain", "planter", "log", "bus_trap"})
_ONE_WAY = {"yes": (True, False), "true": (True, False), "1": (True, False), "-1": (False, True)}


@dataclass(frozen=True)
class Profile:
    """The rules for one means of travel.

    It uses `highways` unless their tags forbid it, and `if_signed` only where its own access key allows it. `modes`
    are its access keys, the most specific first. `obeys_traffic` means one-way streets and turn restrictions.
    """

    highways: frozenset[str]
    if_signed: frozenset[str]
    modes: tuple[str, ...]
    blocked_by: frozenset[str]
    obeys_traffic: bool

    def _permission(self, tags: Tags) -> str:
        return next((tags[key] for key in (*self.modes, "access") if key in tags), "")

    def _is_signed(self, tags: Tags) -> bool:
        return any(tags.get(key) in _OPEN for key in self.modes)

    def may_use(self, tags: Tags) -> bool:
        if self._permission(tags) in _CLOSED:
            return False
        if tags["highway"] in self.highways:
            # A motor road is a motorway in all but name.
            return tags.get("motorroad") != "yes" or "motorway" in self.highways or self._is_signed(tags)
        return tags["highway"] in self.if_signed and self._is_signed(tags)

    def directions(self, tags: Tags) -> tuple[bool, bool]:
        """Whether the way may be travelled along its nodes, and against them."""
        if not self.may_use(tags):
            return False, False
        if not self.obeys_traffic:
            return True, True
        if "bicycle" in self.modes and tags.get("cycleway", "").startswith("opposite"):
            return True, True
        implied = tags.get("junction") in ("roundabout", "circular") or tags["highway"] == "motorway"
        keys = (*(f"oneway:{mode}" for mode in self.modes), "oneway")
        oneway = next((tags[key] for key in keys if key in tags), "yes" if implied else "no")
        # A reversible street changes direction with the hour, so no plan can count on it.
        return (False, False) if oneway == "reversible" else _ONE_WAY.get(oneway, (True, True))

    def may_pass(self, barrier: Tags) -> bool:
        """Whether a gate, bollard or other barrier lets this profile through."""
        own = next((barrier[key] for key in self.modes if key in barrier), "")
        if own in _OPEN:
            # A locked gate that is signed for walkers or bicycles has a gap beside it.
            return barrier.get("locked") != "yes" or "motorcar" not in self.modes
        # A private gate on a street that is open to walkers is meant for vehicles.
        for_vehicles = "foot" in self.modes and not own and barrier.get("access") != "military"
        closed = barrier.get("locked") == "yes" or (self._permission(barrier) in _CLOSED and not for_vehicles)
        return not closed and barrier["barrier"] not in self.blocked_by

    def turn_rule(self, restriction: Tags) -> str:
        """The rule that binds this profile, such as `no_left_turn`, or an empty string."""
        exempt = {mode.strip() for mode in restriction.get("except", "").split(";")}
        if not self.obeys_traffic or exempt & set(self.modes):
            return ""
        keys = (*(f"restriction:{mode}" for mode in self.modes), "restriction")
        rule = next((restriction[key] for key in keys if key in restriction), "")
        return "" if rule.endswith("_on_red") else rule


PROFILES = {
    "foot": Profile(
        _ROADS | _PATHS | {"steps", "platform"}, _MOTORWAYS | {"corridor", "busway"}, ("foot",), _FENCES, False
    ),
    "bike": Profile(
        _ROADS | {"cycleway", "path", "track"},
        _PATHS | {"busway"},
        ("bicycle", "vehicle"),
        _FENCES | _STILES,
        True,
    ),
    "car": Profile(
        _ROADS | _MOTORWAYS,
        frozenset({"track", "pedestrian"}),
        ("motorcar", "motor_vehicle", "vehicle"),
        _FENCES | _STILES | _POSTS,
        True,
    ),
    # A ground robot moves as a pedestrian does, but takes no steps, stiles or fast roads.
    "ugv": Profile((_ROADS | _PATHS) - {"trunk", "trunk_link"}, frozenset(), ("foot",), _FENCES | _STILES, False),
}


def find_profile(name: str) -> Profile:
    if name not in PROFILES:
        raise InputError(f"{name!r} is not a way to travel. Choose one of {', '.join(PROFILES)}.")
    return PROFILES[name]
