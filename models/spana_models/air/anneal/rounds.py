"""One round of annealing, from paths in metres to paths in metres.

Each round lays its tiles at a new offset, so routes cannot settle into the gaps between one set of points.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from spana_models.air.anneal import chain, state, tiles
from spana_models.air.anneal.state import State
from spana_models.air.assembly import Searches
from spana_models.air.fleet import Fleet
from spana_models.air.flight import Slot
from spana_models.air.lanes import coarsened
from spana_models.air.patterns import COVERAGE_AIM
from spana_models.arrays import Bools, Floats
from spana_models.grid import Raster

_MAX_TILES = 150_000
_MEAN_TURN = 0.8
"""The share of a full turn's time that the books charge for every waypoint."""


@dataclass(frozen=True)
class Heat:
    """The settings of a round. Its unit of value is what the routes find, on average, in one sensor radius of flight.

    Attributes
    ----------
    temperature, leg_fee
        In that unit.
    horizon
        When a missed person counts as found, from 0 at the mean time of finding to 1 at the end of the search.
    slack_radii
        The overrun of a budget that adds the average rate of finding to the price of flight.
    tile_radii
        The side of a tile. Coarse tiles are quick, but their few points jolt the routes as heat does.
    """

    temperature: float
    leg_fee: float
    horizon: float
    slack_radii: float
    tile_radii: float


@dataclass(frozen=True, eq=False)
class Candidate:
    """Searches that may be a little over or under budget, with what the last round learnt about them.

    `prices` are each route's price of flight as a share of the average rate of finding. `found` is the share of the
    probability found, and `time_s` the mean time of finding it. `urgency` stretches the horizon while a search with
    no limit falls short of the promised coverage.
    """

    searches: Searches
    prices: Floats
    found: float = 0.0
    time_s: float = 0.0
    urgency: float = 1.0


class Annealer:
    def __init__(self, fleet: Fleet) -> None:
        self.fleet = fleet
        self.radius_m = math.exp(np.mean([math.log(slot.sensor.radius_m) for slot in fleet.slots]))
        self.bounds_m = _reachable_bounds_m(fleet)
        self.fence_m = np.vstack([space.edges_m() for space in dict.fromkeys(slot.airspace for slot in fleet.slots)])
        self._shares: dict[float, Raster] = {}
        kinds = [_kind(slot) for slot in fleet.slots]
        self.kinds = [list(dict.fromkeys(kinds)).index(kind) for kind in kinds]

        self._mean_s, self._spread_s = 0.0, 1.0

    def learn_scale(self, mean_s: float, end_s: float) -> None:
        """Take the mean time of finding and the end of the search, from any fair plan, as the scale for horizons."""
        self._mean_s, self._spread_s = mean_s, max(end_s - mean_s, 0.2 * end_s, 1.0)

    @property
    def tile_count(self) -> float:
        return float(np.prod(self.bounds_m[2:] - self.bounds_m[:2])) / self._tile_m(2) ** 2

    def cost_s(self, candidate: Candidate, horizon: float) -> float:
        return candidate.found * candidate.time_s + (1 - candidate.found) * (self._mean_s + horizon * self._spread_s)

    def appraised(self, searches: Searches, rng: np.random.Generator) -> Candidate:
        candidate = Candidate(searches, np.full(len(searches), 0.7))
        judged = self.round(candidate, Heat(0, 0, 1, 1, 2), 0, rng, np.ones(len(searches), bool))
        return replace(candidate, found=judged.found, time_s=judged.time_s)

    def _tile_m(self, tile_radii: float) -> float:
        west, south, east, north = self.bounds_m
        return max(tile_radii * self.radius_m, math.sqrt((east - west) * (north - south) / _MAX_TILES))

    def _shares_for(self, tile_m: float) -> Raster:
        """The map as shares of its total, in cells too large to slip between the points of a tile."""
        if tile_m not in self._shares:
            coarse = coarsened(self.fleet.probability, tile_m / 5)
            self._shares[tile_m] = Raster(coarse.grid, coarse.values / self.fleet.poa)
        return self._shares[tile_m]

    def grown(self, rng: np.random.Generator, lengths_m: Floats) -> Searches:
        """Greedy routes of up to these lengths, cut short where they have to turn for home."""
        books, origin_m, tile_m = self._books([slot.start_m[None] for slot in self.fleet.slots], 2.0, rng, lengths_m)
        books.routes["budget_s"] = lengths_m / tile_m * books.routes["pace"]
        books.run["horizon_s"] = 1e9
        books.run["leg_fee"] = 1e9 * 1e-7
        chain.lay_routes(books)
        chain.grow(books)
        return [
            slot.fitted(each) for slot, each in zip(self.fleet.slots, _paths_m(books, origin_m, tile_m), strict=True)
        ]

    def round(self, candidate: Candidate, heat: Heat, work: int, rng: np.random.Generator, free: Bools) -> Candidate:
        """Anneal the `free` routes round the others."""
        slots, closed = self.fleet.slots, self.fleet.problem.return_to_launch
        paths_m = [slot.closed(search_m) for slot, search_m in zip(slots, candidate.searches, strict=True)]
        books, origin_m, tile_m = self._books(paths_m, heat.tile_radii, rng, np.zeros(len(slots)))
        routes, run = books.routes, books.run
        routes["closed"], routes["frozen"] = closed, ~free
        chain.lay_routes(books)

        ends, spent_s = _ends(books), _durations_s(books)
        # The books know nothing of climb or of how sharp a turn is, so budgets allow for what the paths really cost.
        for route, slot, path_m, booked_s in zip(routes, slots, paths_m, spent_s, strict=True):
            unbooked_s = 0 if slot.drone.endurance_s is None else slot.fly(path_m).spent_s - booked_s
            route["budget_s"] = slot.budget_s - unbooked_s if slot.drone.limited else 0
        radius_s = routes["radius"] * routes["pace"]
        horizon_s = heat.horizon * self._spread_s
        run["horizon_s"] = self._mean_s + candidate.urgency * horizon_s
        rates = horizon_s * max(ends["found"].sum(), 1e-9) * (routes["radius"] / routes["pace"] * routes["pod"])
        rates /= (np.maximum(spent_s, radius_s) * routes["radius"] / routes["pace"] * routes["pod"]).sum()
        unit = float(np.median(rates * radius_s))
        run["unit"], run["temperature"], run["leg_fee"] = unit, heat.temperature * unit, heat.leg_fee * unit
        limited = np.array([slot.drone.limited for slot in slots])
        routes["stiffness"] = limited * rates / (heat.slack_radii * radius_s)
        routes["price"] = np.where(limited, candidate.prices * rates, 0) + 0.015 / len(slots)

        chain.anneal(books, work)
        over_s = _durations_s(books) - routes["budget_s"]
        prices = np.clip(candidate.prices + 0.7 * routes["stiffness"] * over_s / rates, 0, 50)
        found, moment = (float(_ends(books)[name].sum()) for name in ("found", "moment"))
        searches = [path_m[: len(path_m) - closed] for path_m in _paths_m(books, origin_m, tile_m)]
        urgency = candidate.urgency
        if self.fleet.unlimited and heat.temperature < 0.03:
            urgency = float(np.clip(urgency * (1.15 if found < COVERAGE_AIM + 0.001 else 0.97), 1, 10))
        return Candidate(searches, prices, found, moment / max(found, 1e-9), urgency)

    def _books(
        self, paths_m: list[Floats], tile_radii: float, rng: np.random.Generator, to_grow_m: Floats
    ) -> tuple[State, Floats, float]:
        tile_m, slots = self._tile_m(round(4 * tile_radii) / 4), self.fleet.slots
        origin_m = np.array(self.bounds_m[:2]) - rng.random(2) * tile_m
        cols, rows = np.ceil((self.bounds_m[2:] - origin_m) / tile_m).astype(int)
        shares = self._shares_for(tile_m)
        grid, ground = shares.grid, np.zeros((rows, cols), tiles.TILE)
        west, south = (origin_m - (grid.west_m, grid.south_m)) / grid.cell_m
        tiles.fill_tiles(ground, shares.values, west, south, tile_m / grid.cell_m)

        room = 2 * max(map(len, paths_m)) + 200 + int(to_grow_m.max() / self.radius_m / 4)
        nodes, routes = np.zeros((len(slots), room), state.NODE), np.zeros(len(slots), state.ROUTE)
        for number, (slot, path_m) in enumerate(zip(slots, paths_m, strict=True)):
            nodes["x"][number, : len(path_m)], nodes["y"][number, : len(path_m)] = ((path_m - origin_m) / tile_m).T
            nodes["time_s"][number, 0] = slot.turn and slot.turn * (slot.budget_s + slot.drone.battery_change_s)
            _describe(routes[number], slot, tile_m)
        routes["count"], routes["kind"] = list(map(len, paths_m)), self.kinds

        run, leg_count = np.zeros(1, state.RUN), nodes.size + state.MAX_PIECES
        run["random"], run["free_legs"], run["certain"] = rng.integers(2**62), leg_count, (routes["pod"] == 1).all()
        depth = 8 if run["certain"] else 24
        first_of_kind = np.unique(self.kinds, return_index=True)[1]
        books = State(
            run=run,
            routes=routes,
            nodes=nodes,
            legs=np.zeros(leg_count, state.LEG),
            free_legs=np.arange(leg_count),
            tiles=ground,
            passes=np.empty((rows, cols, depth), state.PASS),
            pieces=np.zeros(state.MAX_PIECES, state.PIECE),
            visits=np.empty(ground.size + 1, state.VISIT),
            looks=np.empty(state.MAX_PIECES * ground.size + 1, state.LOOK),
            scratch=np.empty((ground.size, depth + 1), state.PASS),
            spare_nodes=np.zeros(2 * room, state.NODE),
            half_planes=tiles.half_planes(),
            discs=np.stack([tiles.discs(radius) for radius in routes["radius"][first_of_kind]]),
            fence=(self.fence_m - np.tile(origin_m, 2)) / tile_m,
        )
        return books, origin_m, tile_m


def _describe(route: Any, slot: Slot, tile_m: float) -> None:
    drone = slot.drone
    route["radius"], route["pod"] = slot.sensor.radius_m / tile_m, slot.sensor.pass_pod
    route["pace"] = tile_m / drone.speed_m_s
    if drone.range_m is None:
        route["wind_x"], route["wind_y"] = np.divide(slot.problem.wind.velocity_m_s, drone.speed_m_s)
    if drone.endurance_s is not None:
        route["turn_s"] = _MEAN_TURN * drone.turn_s


def _kind(slot: Slot) -> tuple[object, ...]:
    """What two sorties must share for a leg of one to mean the same in the other."""
    drone = slot.drone
    home_m = tuple(drone.launch_m) if slot.problem.return_to_launch else None
    return slot.sensor, drone.speed_m_s, drone.turn_s, drone.range_m is None, drone.endurance_s is None, home_m


def _reachable_bounds_m(fleet: Fleet) -> Floats:
    starts_m = np.array([slot.start_m for slot in fleet.slots])
    out = 0.5 if fleet.problem.return_to_launch and not any(slot.in_flight for slot in fleet.slots) else 1
    reach_m = np.array([[out * slot.reach_m + slot.sensor.radius_m] for slot in fleet.slots])
    bounds_m = fleet.probability.grid.bounds_m
    low_m = np.maximum(bounds_m[:2], (starts_m - reach_m).min(axis=0))
    return np.concatenate([low_m, np.maximum(low_m + 1, np.minimum(bounds_m[2:], (starts_m + reach_m).max(axis=0)))])


def _ends(books: State) -> tiles.Table:
    return np.asarray(books.nodes[np.arange(len(books.routes)), books.routes["count"] - 1])


def _durations_s(books: State) -> Floats:
    return np.asarray(_ends(books)["time_s"] - books.nodes["time_s"][:, 0])


def _paths_m(books: State, origin_m: Floats, tile_m: float) -> list[Floats]:
    xy_m = np.stack([books.nodes["x"], books.nodes["y"]], axis=-1) * tile_m + origin_m
    return [path_m[:count] for path_m, count in zip(xy_m, books.routes["count"], strict=True)]
