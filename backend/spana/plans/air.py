"""The job that plans drone routes on an incident's map."""

from dataclasses import replace

import numpy as np
import shapely
from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from spana.formats.missions import FlightPlan, flight_plan
from spana.geo.drawing import map_geometry
from spana.jobs.running import Attempt
from spana.plans.common import chosen_ground_m, rounded, start_m
from spana.plans.schemas import AirPlanRequest, CameraSensor, DroneRequest, PhoneReceiver, PlanContent, RouteRead
from spana.plans.store import save_plan
from spana.situation.current import current_map
from spana.situation.drones import no_fly_zones_m
from spana.situation.replay import Replayed
from spana.situation.terrain import elevation_of
from spana_models.air.fleet import muster
from spana_models.air.plan import AirPlan
from spana_models.air.planning import PLANNERS, plan_air
from spana_models.air.problem import Airborne, AirProblem, Drone, Wind
from spana_models.air.sensors import Camera, Sensor
from spana_models.errors import InputError
from spana_models.grid import Raster
from spana_models.probability.areas import likeliest_ground, within
from spana_models.probability.map import SILENT, TRANSMITTING

OPEN_ENDED_SHARE = 0.6
"""With no sectors and no limit on sorties, a search is sized for the densest ground that holds this share."""
TERRAIN_MARGIN_M = 1500.0


def _sensor(drone: DroneRequest) -> Sensor | Camera:
    if isinstance(drone.sensor, PhoneReceiver):
        return Sensor(drone.sensor.radius_m)
    if isinstance(drone.sensor, CameraSensor):
        return Camera(drone.sensor.field_of_view_deg, drone.sensor.sweep_share)
    return Sensor.sweeping(drone.sensor.sweep_width_m)


def _drone(replayed: Replayed, asked: DroneRequest, number: int) -> Drone:
    airborne = None
    if asked.flight_id:
        flown = next((flown for flown in replayed.flights if flown.flight.id == asked.flight_id), None)
        if flown is None:
            raise InputError(f"Drone {number} has reported no position, so it cannot be replanned in flight.")
        if asked.endurance_min and not asked.endurance_left_min:
            raise InputError(f"Drone {number} is in the air. Say how many minutes of battery it has left.")
        x_m, y_m = flown.path.xy_m[-1].tolist()
        airborne = Airborne((x_m, y_m), asked.endurance_left_min and asked.endurance_left_min * 60)
    return Drone(
        launch_m=start_m(replayed.state, asked.launch),
        sensor=_sensor(asked),
        speed_m_s=asked.speed_m_s,
        height_m=asked.height_m,
        endurance_s=asked.endurance_min and asked.endurance_min * 60,
        reserve=asked.reserve,
        airborne=airborne,
        listens=isinstance(asked.sensor, PhoneReceiver),
        name=asked.name or f"Drone {number}",
    )


def _to_search(replayed: Replayed, ground_m: shapely.Geometry | None, now_s: float, phone: int | None) -> Raster:
    raster = replayed.map.raster(now_s, phone)
    return raster if ground_m is None else within(raster, ground_m)


def _bounded_problem(
    db: Session, replayed: Replayed, request: AirPlanRequest, now_s: float
) -> tuple[AirProblem, list[str]]:
    """The map has no edge, so a request with no sectors and no limit is given one, and a note that says which."""
    has_batteries = all(drone.endurance_min for drone in request.drones)
    if request.sector_ids:
        return _problem(db, replayed, request, now_s, chosen_ground_m(replayed.state, request.sector_ids)), []
    if has_batteries and (request.sorties or not request.return_to_launch):
        return _problem(db, replayed, request, now_s, None), []
    likeliest_m = likeliest_ground(replayed.map.raster(now_s), OPEN_ENDED_SHARE)
    if not has_batteries:
        return _problem(db, replayed, request, now_s, likeliest_m), [
            f"Only the likeliest ground, with {OPEN_ENDED_SHARE:.0%} of the map, is searched or counted in POS. "
            "To search more, choose sectors or give battery times."
        ]
    note = (
        f"There are about enough sorties for the likeliest {OPEN_ENDED_SHARE:.0%} of the map. "
        "To search more, plan again and give the number of sorties."
    )
    whole = _problem(db, replayed, request, now_s, None)
    likeliest = replace(whole, probability=within(whole.probability, likeliest_m), silent=None)
    return replace(whole, sorties=muster(likeliest).turns), [note]


def _problem(
    db: Session, replayed: Replayed, request: AirPlanRequest, now_s: float, ground_m: shapely.Geometry | None
) -> AirProblem:
    drones = tuple(_drone(replayed, asked, number) for number, asked in enumerate(request.drones, 1))
    listening = {drone.listens for drone in drones}
    probability = _to_search(replayed, ground_m, now_s, TRANSMITTING if all(listening) else None)
    places_m = [drone.launch_m for drone in drones] + [drone.airborne.position_m for drone in drones if drone.airborne]
    corners_m = np.vstack([np.reshape(probability.grid.bounds_m, (2, 2)), places_m])
    (west, south), (east, north) = corners_m.min(axis=0) - TERRAIN_MARGIN_M, corners_m.max(axis=0) + TERRAIN_MARGIN_M
    return AirProblem(
        probability=probability,
        drones=drones,
        sorties=request.sorties if request.return_to_launch else 1,
        return_to_launch=request.return_to_launch,
        wind=Wind(request.wind_m_s, request.wind_from_deg),
        no_fly=no_fly_zones_m(replayed.state),
        elevation=elevation_of(db, replayed.state, (west, south, east, north)),
        ceiling_m=request.ceiling_m,
        silent=_to_search(replayed, ground_m, now_s, SILENT) if len(listening) > 1 else None,
    )


def _content(replayed: Replayed, problem: AirProblem, plan: AirPlan, now_s: float) -> PlanContent:
    notes = list(plan.warnings)
    if any(drone.listens for drone in problem.drones):
        chance = replayed.map.probabilities(TRANSMITTING).sum()
        notes.append(
            f"A receiver finds only a phone that is on and with the person. POS allows for that: {chance:.0%} likely. "
            "It assumes that such a phone is heard whenever it is in range. One that seldom sends can be missed."
        )
    routes = [
        RouteRead(
            number=sortie.number,
            name=f"{problem.drones[sortie.drone].name}, sortie {sortie.number}",
            vehicle=sortie.drone,
            line=map_geometry(replayed.state.frame, shapely.LineString(sortie.waypoints_m), 7),
            speed_m_s=problem.drones[sortie.drone].speed_m_s,
            length_m=sortie.length_m,
            start_s=sortie.takeoff_s,
            duration_s=sortie.flight_time_s,
            pos=sortie.pos,
            heights_m=rounded(sortie.heights_m, 1),
            height_above_ground_m=sortie.height_above_ground_m,
            swath_m=sortie.sensor.swath_m,
            sweep_width_m=sortie.sensor.sweep_width_m,
            hears_phone=problem.drones[sortie.drone].listens,
        )
        for sortie in plan.sorties
    ]
    curve = plan.curve
    return PlanContent(
        kind="air",
        planner=plan.planner,
        final=False,
        made_at=now_s,
        routes=routes,
        pos=plan.pos,
        curve={"time_s": rounded(curve.time_s, 1), "pos": rounded(curve.pos, 5), "bound": rounded(curve.bound, 5)},
        mean_time_to_detection_s=plan.mean_time_to_detection_s,
        terrain_known=plan.terrain_known,
        flyable=problem.return_to_launch and all(drone.endurance_s for drone in problem.drones),
        notes=notes,
    )


def make_air_plan(attempt: Attempt) -> None:
    request = AirPlanRequest.model_validate(attempt.job.request)
    with attempt.runtime.transaction() as db:
        replayed, now_s = current_map(db, attempt)
        problem, notes = _bounded_problem(db, replayed, request, now_s)

    def store(plan: AirPlan, final: bool = False) -> None:
        content = _content(replayed, problem, plan, now_s)
        content.final, content.air_request, content.notes = final, request, [*notes, *content.notes]
        flights = (
            TypeAdapter(FlightPlan).dump_python(flight_plan(plan, problem, replayed.state.frame), mode="json")
            if final
            else None
        )
        with attempt.finishing() if final else attempt.writing() as log:
            save_plan(log, attempt.job.id, replayed.state.revision, content, flights)

    planner = request.planner or next(iter(PLANNERS))
    store(
        plan_air(
            problem,
            planner=planner,
            effort=request.effort,
            seed=request.seed,
            progress=attempt.report,
            on_improved=store,
        ),
        final=True,
    )
