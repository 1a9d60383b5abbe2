"""What next: the sectors that pay best per hour, and where to send the teams at hand."""

from collections.abc import Mapping

import numpy as np
import shapely

from spana.log.entries import Resource
from spana.log.state import IncidentState, Record
from spana.sectors.service import MIN_AREA_M2
from spana.server.fields import Model
from spana.situation.schemas import Odds
from spana.tasks.resources import DEFAULTS, team_sweep_width_m
from spana.tasks.service import expected_pod
from spana_models import allocation
from spana_models.arrays import Floats
from spana_models.sectors import mend

USEFUL_POD = 0.5


class SectorAdvice(Model):
    sector_id: int
    name: str
    poa: float
    success_per_h: float
    """The POS that an average free team would earn in its first hour there."""
    ideal_hours: float
    """Its team-hours if teams could be divided freely (Charnes-Cooper)."""
    teams_needed: int
    """How many average free teams would reach a POD of 50% there in the time."""
    being_searched: bool
    """An open task covers it, and the advice allows for what that should achieve."""


class Proposal(Model):
    resource_id: int
    resource: str
    sector_id: int
    sector: str
    pod: float
    pos: float


class WhatNext(Model):
    sectors: list[SectorAdvice]
    """Best first."""
    proposals: list[Proposal]
    pos: float
    """Of all the proposals together. Travel time is not counted."""
    best_pos: float
    """The same, with nothing overridden."""


def _coverage_per_h(resource: Resource, area_m2: Floats) -> Floats:
    width_m = team_sweep_width_m(resource)
    return allocation.coverage_per_h(sweep_width_m=width_m, speed_m_s=resource.speed_m_s, area_m2=area_m2)


def free_resources(state: IncidentState) -> list[Record[Resource]]:
    booked = {task.body.resource_id for task in state.open_tasks}
    return [resource for resource in state.all(Resource) if resource.id not in booked]


def what_next(state: IncidentState, odds: Odds, hours: float, overrides: Mapping[int, int]) -> WhatNext:
    """`overrides` gives a sector id for a resource id. One that is no sector's keeps the resource back."""
    sectors = [s for s in odds.sectors if s.sector_id in state.ground_m and state.ground_m[s.sector_id].area > 0]
    if not sectors:
        return WhatNext(sectors=[], proposals=[], pos=0, best_pos=0)
    index_of = {sector.sector_id: index for index, sector in enumerate(sectors)}
    grounds_m = [state.ground_m[sector.sector_id] for sector in sectors]
    area_m2 = shapely.area(grounds_m)
    left, busy = np.array([sector.poa for sector in sectors]), np.zeros(len(sectors), np.bool_)
    # A task keeps the ground that it was given, though its sector may since have been split, merged or redrawn.
    for task in (task.body for task in state.open_tasks if task.body.sector_id):
        given_m = mend(state.metres(task.geometry))
        overlap_m2 = shapely.area(shapely.intersection(grounds_m, given_m))
        left *= 1 - expected_pod(task, given_m) * overlap_m2 / area_m2
        busy |= overlap_m2 >= MIN_AREA_M2

    teams = free_resources(state)
    yardstick = Resource(name="Foot team", type="foot", **DEFAULTS["foot"].model_dump())
    rates = np.array([_coverage_per_h(team, area_m2) for team in [team.body for team in teams] or [yardstick]])
    success = allocation.success_per_h(left, rates.mean(axis=0))
    ideal_hours = allocation.charnes_cooper(left, rates.mean(axis=0), hours * len(rates))
    teams_needed = allocation.searchers_needed(USEFUL_POD, rates.mean(axis=0), hours)
    ranked = [
        SectorAdvice(
            **sectors[index].model_dump(),
            success_per_h=success[index],
            ideal_hours=ideal_hours[index],
            teams_needed=teams_needed[index],
            being_searched=busy[index],
        )
        for index in np.argsort(-success, kind="stable")
    ]
    pod, proposals = -np.expm1(-rates[: len(teams)] * hours), []
    best = allocation.assign_teams(left, pod)
    for team, its_pod, proposed in zip(teams, pod, best.sectors, strict=True):
        index = index_of.get(overrides[team.id], allocation.UNASSIGNED) if team.id in overrides else proposed
        if index != allocation.UNASSIGNED:
            sector, pos = sectors[index], left[index] * its_pod[index]
            names = {"resource": team.body.name, "sector": sector.name}
            proposals.append(
                Proposal(resource_id=team.id, sector_id=sector.sector_id, pod=its_pod[index], pos=pos, **names)
            )
            left[index] -= pos
    return WhatNext(
        sectors=ranked, proposals=proposals, pos=sum(proposal.pos for proposal in proposals), best_pos=best.pos
    )
