"""Stored plans as files."""

from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from spana.formats.missions import Export, ExportOptions, FlightPlan, export_plan
from spana.formats.routes import NamedPoint, Route, write_routes
from spana.geo.drawing import wrapped
from spana.plans.schemas import RouteRead
from spana.plans.store import find_plan, find_route, plan_row
from spana.server.errors import ConflictError


def _street_route(route: RouteRead) -> Route:
    return Route(
        route.name,
        wrapped(route.line.coordinates),
        properties={"length_m": round(route.length_m), "duration_s": round(route.duration_s), "pos": route.pos},
        points=[NamedPoint(turn.text, *turn.place.lon_lat) for turn in route.turns],
    )


def export_stored_plan(db: Session, incident_id: str, plan_id: str, route_number: int | None, **choices: Any) -> Export:
    plan = find_plan(db, incident_id, plan_id)
    if not plan.final:
        raise ConflictError(f"Plan {plan.number} is not finished, so it cannot be exported.")
    routes = [find_route(plan, route_number)] if route_number else plan.routes
    name = f"plan-{plan.number}" + (f"-route-{route_number}" if route_number else "")
    if plan.kind == "streets":
        content = write_routes(
            [_street_route(route) for route in routes], choices["format"], title=f"Plan {plan.number}"
        )
        return Export(name, {f"{name}.{choices['format']}": content}, [])
    flights = TypeAdapter(FlightPlan).validate_python(plan_row(db, incident_id, plan_id).flights)
    chosen = [flights.sorties[route.number - 1] for route in routes]
    return export_plan(replace(flights, sorties=tuple(chosen)), ExportOptions(name=name, **choices))
