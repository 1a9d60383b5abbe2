"""The API that a ground station calls with its token."""

from fastapi import APIRouter, Request

from spana.api.access import CurrentStation, Db
from spana.geo.drawing import wrapped
from spana.log.entries import Flight
from spana.log.state import IncidentState
from spana.plans.store import find_plan, find_route
from spana.stations.intake import Intake
from spana.stations.rates import check_rate
from spana.stations.schemas import Advice, AssignedRoute, Briefing, ReadingBatch, Receipt, Waypoint
from spana.stations.service import latest_advice

router = APIRouter(prefix="/station", tags=["Ground station"])


@router.get("/briefing")
def read_briefing(db: Db, station: CurrentStation) -> Briefing:
    """The incident's clock, and the route that the coordinator has assigned, if any."""
    incident, assigned = station.incident, None
    flight = IncidentState.load(db, incident.id).heads[station.flight_id].body
    if isinstance(flight, Flight) and flight.assignment:
        plan = find_plan(db, incident.id, flight.assignment.plan_id)
        route = find_route(plan, flight.assignment.route_number)
        points = zip(wrapped(route.line.coordinates).tolist(), route.heights_m or [], strict=True)
        assigned = AssignedRoute(
            plan_id=plan.id,
            plan_number=plan.number,
            route_number=route.number,
            speed_m_s=route.speed_m_s,
            waypoints=[Waypoint(lat=lat, lon=lon, height_m=height) for (lon, lat), height in points],
        )
    return Briefing(
        station=station.name, incident=incident.name, is_exercise=incident.is_exercise, now=incident.now, route=assigned
    )


@router.post("/readings")
async def post_readings(request: Request, station: CurrentStation, batch: ReadingBatch) -> Receipt:
    """Store positions and readings. Sending rows again, late or out of order changes nothing."""
    check_rate(station.token_hash, len(batch.readings))
    intake: Intake = request.app.state.intake
    return await intake.take(station, batch)


@router.get("/advice")
def read_advice(db: Db, station: CurrentStation) -> Advice | None:
    """Where to fly next. Null until the station has posted a position."""
    advice = latest_advice(db, station.incident_id).get(str(station.flight_id))
    return Advice.model_validate(advice) if advice else None
