"""The job that plans street routes on an incident's map."""

import numpy as np
import shapely

from spana.geo.drawing import map_degrees, map_geometry, map_place
from spana.geo.frame import Frame
from spana.jobs.running import Attempt
from spana.plans.common import chosen_ground_m, rounded, start_m
from spana.plans.schemas import PlanContent, RouteRead, StreetPlanRequest, TurnRead
from spana.plans.store import save_plan
from spana.situation.current import current_map
from spana.situation.replay import Replayed, replayer_of
from spana.situation.terrain import landscape_of
from spana_models.errors import InputError
from spana_models.landscape import street_network
from spana_models.streets.mixed import plan_mixed
from spana_models.streets.planners import PLANNERS
from spana_models.streets.problem import SEARCH_SPEED_M_S, People, Searcher, StreetRoute

_TRAVELLED = {"foot": "on foot", "bike": "by bicycle", "car": "by car", "ugv": "by robot"}


def _people(replayed: Replayed, request: StreetPlanRequest, now_s: float) -> People:
    hypotheses, chance = replayed.map.hypotheses, replayed.map.probabilities()
    if request.sector_ids:
        area = hypotheses.area_of_place([chosen_ground_m(replayed.state, request.sector_ids)])
        chance = chance * (area[hypotheses.place_at(now_s)] == 0)
    walker_weights = chance[hypotheses.places :] if hypotheses.walkers else None
    resting = np.flatnonzero(chance[: hypotheses.off_map])
    return People(
        hypotheses.resting_m[resting], chance[resting], hypotheses.walkers, walker_weights, hypotheses.grid.cell_m
    )


def _names(request: StreetPlanRequest) -> list[str]:
    mixed = len({asked.profile for asked in request.searchers}) > 1
    return [
        asked.name or f"Route {number}" + (f", {_TRAVELLED[asked.profile]}" if mixed else "")
        for number, asked in enumerate(request.searchers, 1)
    ]


def _route(frame: Frame, index: int, name: str, searcher: Searcher, route: StreetRoute) -> RouteRead:
    return RouteRead(
        number=index + 1,
        name=name,
        vehicle=index,
        line=map_geometry(frame, shapely.LineString(route.xy_m)),
        speed_m_s=searcher.speed_m_s,
        length_m=route.length_m,
        start_s=0,
        duration_s=route.time_s[-1],
        pos=route.pos,
        swath_m=2 * searcher.sight_m,
        turns=[TurnRead(text=turn.text, place=map_place(frame, turn.xy_m)) for turn in route.turns],
    )


def make_street_plan(attempt: Attempt) -> None:
    request = StreetPlanRequest.model_validate(attempt.job.request)
    memo = replayer_of(attempt.job.incident_id).memo
    with attempt.runtime.transaction() as db:
        replayed, now_s = current_map(db, attempt, 60 * max(asked.time_limit_min for asked in request.searchers))
        state, landscape = replayed.state, landscape_of(db, replayed.state, memo)
    if landscape is None:
        raise InputError("The incident has no streets. Upload an OSM extract or download the area under Incident.")
    searchers = tuple(
        Searcher(
            start_m=start_m(state, asked.start),
            speed_m_s=asked.speed_m_s or SEARCH_SPEED_M_S[asked.profile],
            time_limit_s=60 * asked.time_limit_min,
            sight_m=asked.sight_m,
            returns=asked.returns,
        )
        for asked in request.searchers
    )
    networks = {profile: street_network(landscape, profile) for profile in {each.profile for each in request.searchers}}
    planner = request.planner or next(iter(PLANNERS))
    plan = plan_mixed(
        [networks[asked.profile] for asked in request.searchers],
        _people(replayed, request, now_s),
        searchers,
        now_s,
        planner=planner,
        effort=request.effort,
        seed=request.seed,
        progress=attempt.report,
    )
    routes = zip(_names(request), searchers, plan.routes, strict=True)
    content = PlanContent(
        kind="streets",
        planner=planner,
        final=True,
        made_at=now_s,
        routes=[_route(state.frame, index, *each) for index, each in enumerate(routes)],
        pos=plan.pos,
        curve={"time_s": rounded(plan.curve_time_s, 1), "pos": rounded(plan.curve_pos, 5)},
        unreachable=[map_degrees(state.frame, line.coords, 5).tolist() for line in plan.unreachable.geoms],
        notes=["POS assumes that anyone within sight range is seen. Walls, hedges and darkness make it lower."],
        street_request=request,
    )
    with attempt.finishing() as log:
        save_plan(log, attempt.job.id, state.revision, content)
