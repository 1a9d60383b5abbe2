"""The entry point of all air planners."""

from collections.abc import Callable, Iterator

from spana_models.air import patterns
from spana_models.air.assembly import Searches, assemble
from spana_models.air.fleet import Fleet, muster
from spana_models.air.limits import require_between
from spana_models.air.mdp import mdp_route
from spana_models.air.plan import AirPlan
from spana_models.air.problem import AirProblem
from spana_models.errors import InputError
from spana_models.progress import Progress, unwatched

Planner = Callable[[Fleet, float, int, Progress], Iterator[Searches]]
"""Takes a fleet, an effort, a seed and a progress callback, and yields candidates as it finds them."""


def _mdp(fleet: Fleet, effort: float, seed: int, progress: Progress) -> Iterator[Searches]:
    first = fleet.slots[0]
    yield patterns.share_out(fleet, first.airspace.thread(mdp_route(fleet.probability, first.start_m, progress)))


def _lawn_mower(fleet: Fleet, effort: float, seed: int, progress: Progress) -> Iterator[Searches]:
    return patterns.lawn_mowers(fleet, 12)


def _expanding_square(fleet: Fleet, effort: float, seed: int, progress: Progress) -> Iterator[Searches]:
    yield patterns.expanding_square(fleet)


PLANNERS: dict[str, Planner] = {
    "anneal": _lawn_mower,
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
    fleet, best = muster(problem), None
    for searches in PLANNERS[planner](fleet, effort, seed, progress):
        plan = assemble(fleet, patterns.complete(fleet, searches), planner)
        if best is None or _cost(fleet, plan) < _cost(fleet, best):
            best = plan
            if on_improved:
                on_improved(plan)
    assert best is not None
    progress(1.0, "Planned")
    return best


def _cost(fleet: Fleet, plan: AirPlan) -> float:
    return plan.mean_time_to_detection_s if fleet.unlimited else -plan.pos


def warm_up() -> None:
    """Compile or load the kernels, so that the first real plan does not wait for them."""
    import numpy as np

    from spana_models.air.problem import Drone
    from spana_models.grid import Grid, Raster

    grid = Grid(0.0, 0.0, 100.0, 8, 8)
    flat = Raster(Grid(-2000.0, -2000.0, 1000.0, 5, 5), np.zeros((5, 5)))
    drone = Drone((0.0, 0.0), range_m=1500)
    plan_air(AirProblem(Raster(grid, np.full(grid.shape, 1 / grid.size)), (drone,), elevation=flat), effort=0.01)
