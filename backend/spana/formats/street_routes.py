"""Street plans in degrees, ready for the route writers."""

from typing import Any

import shapely

from spana.formats.routes import NamedPoint, Route
from spana.geo.frame import Frame
from spana_models.streets.problem import StreetPlan, StreetRoute


def named_route(name: str, route: StreetRoute, frame: Frame) -> Route:
    """The route with its figures, and its turn list as numbered points."""
    places = frame.to_degrees([turn.xy_m for turn in route.turns]).tolist()
    points = [
        NamedPoint(f"{number}. {turn.text}", lon, lat, f"{name}, after {turn.time_s / 60:.0f} min")
        for number, (turn, (lon, lat)) in enumerate(zip(route.turns, places, strict=True), start=1)
    ]
    figures = {"length_m": round(route.length_m), "duration_s": round(route.time_s[-1]), "pos": round(route.pos, 4)}
    return Route(name, frame.to_degrees(route.xy_m), properties=figures, points=points)


def plan_figures(plan: StreetPlan) -> dict[str, Any]:
    curve = {"time_s": plan.curve_time_s.round().tolist(), "pos": plan.curve_pos.round(4).tolist()}
    return {"pos": round(plan.pos, 4), "pos_over_time": curve, "unreachable_m": round(plan.unreachable.length)}


def unreachable_geojson(plan: StreetPlan, frame: Frame) -> bytes:
    return str(shapely.to_geojson(frame.shape_to_degrees(plan.unreachable))).encode()
