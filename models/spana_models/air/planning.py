"""The entry point of all air planners."""

from collections.abc import Callable

import numpy as np

from spana_models.air import patterns
from spana_models.air.anneal.search import search
from spana_models.air.assembly import reserve_warnings, schedule, score
from spana_models.air.fleet import first_slots, muster, sequel
from spana_models.air.leaderboard import Leaderboard
from spana_models.air.limits import require_between
from spana_models.air.mdp import mdp_route
from spana_models.air.mixed_fleet import plan_by_sensor
from spana_models.air.plan import AirPlan
from spana_models.air.problem import FULL_COVERAGE, MAX_SORTIES, AirProblem, Drone, NothingToSearchError
from spana_models.errors import InputError
from spana_models.grid import Grid, Raster
from spana_models.progress import Progress, unwatched

Planner = Callable[[Leaderboard, float, int, Progress], None]
"""Takes a leaderboard, an effort, a seed and a progress callback, and submits plans as it finds them."""

_WORTH_A_SORTIE = 0.001
"""The share of the probability that added sorties must find."""


def _mdp(board: Leaderboard, effort: float, seed: int, progress: Progress) -> None:
    fleet, first = board.fleet, board.fleet.slots[0]
    route_m = mdp_route(fleet.probability, first.start_m, progress)
    board.submit(patterns.share_out(fleet, first.airspace.thread(route_m)))


def _lawn_mower(board: Leaderboard, effort: float, seed: int, progress: Progress) -> None:
    for share in np.linspace(0, 1, 12, endpoint=False):
        progress(share, "Trying directions for the lanes")
        board.submit(patterns.share_out(board.fleet, patterns.lawn_mower_path(board.fleet, np.pi * share)))


def _expanding_square(board: Leaderboard, effort: float, seed: int, progress: Progress) -> None:
    board.submit(patterns.expanding_square(board.fleet))


PLANNERS: dict[str, Planner] = {
    "anneal": search,
    "mdp": _mdp,
    "lawn-mower": _lawn_mower,
    "expanding-square": _expanding_square,
}


def plan_air(
    problem: AirProblem,
    *,
    planner: str = "anneal",
    effort: float = 1.0,
    seed: int = 0,
    progress: Progress = unwatched,
    on_improved: Callable[[AirPlan], None] | None = None,
) -> AirPlan:
    """Plan sorties for the problem's drones. The same problem, planner, effort and seed give the same plan.

    Running time grows in step with `effort`. `on_improved` gets each plan that beats those before it, and every one
    of them can be flown. Both callbacks run in the calling thread.
    """
    if planner not in PLANNERS:
        raise InputError(f"There is no air planner called {planner!r}. Choose from {', '.join(PLANNERS)}.")
    require_between("The effort", effort, 0.01, 100)
    require_between("The seed", seed, 0, 2**63)

    def fill(board: Leaderboard, share: float, progress: Progress) -> None:
        _fill(board, PLANNERS[planner], share * effort, seed, progress)

    try:
        if problem.silent is None:
            board = Leaderboard(muster(problem), planner, on_improved)
            fill(board, 1, progress)
            plan = board.best
        else:
            plan = plan_by_sensor(problem, problem.silent, planner, fill, progress, on_improved)
        if plan is None:
            raise NothingToSearchError(
                "The search area is out of range once climb, wind and detours are counted. "
                "Launch closer, or allow a longer endurance."
            )
    except NothingToSearchError as error:
        if urgent := " ".join(reserve_warnings(first_slots(problem))):
            raise NothingToSearchError(urgent) from error
        raise
    progress(1.0, "Planned")
    return plan


def _fill(board: Leaderboard, planner: Planner, effort: float, seed: int, progress: Progress) -> None:
    planner(board, effort, seed, progress)
    # The number of sorties was a guess, which hills, wind and detours can prove too low. A pattern that began again
    # would fly over the same ground, so lanes take what it left.
    finish = planner if planner is search else _lawn_mower
    while board.fleet.open_ended and board.fleet.turns < MAX_SORTIES:
        if board.best is None or board.best.pos >= FULL_COVERAGE * board.fleet.poa:
            break
        missed = score(board.fleet, schedule(board.fleet, board.searches)).missed
        further = Leaderboard(sequel(board.fleet, missed), board.planner, None)
        finish(further, effort / 2, seed, lambda *_: progress(0.99, "Adding sorties"))
        if further.best is None or further.best.pos < _WORTH_A_SORTIE * board.fleet.poa:
            break
        board.extend(further)


def warm_up() -> None:
    """Compile or load the kernels, so that the first real plan does not wait for them."""
    grid = Grid(0.0, 0.0, 100.0, 8, 8)
    flat = Raster(Grid(-2000.0, -2000.0, 1000.0, 5, 5), np.zeros((5, 5)))
    drone = Drone((0.0, 0.0), range_m=1500)
    plan_air(AirProblem(Raster(grid, np.full(grid.shape, 1 / grid.size)), (drone,), elevation=flat), effort=0.01)
