"""The page that a task sheet's QR code opens. Its token goes in `Authorization: Bearer`."""

import shapely
from fastapi import APIRouter, Request, Response

from spana.api.access import Db, LinkedTask
from spana.api.uploads import download
from spana.formats.media import MEDIA_TYPES
from spana.formats.routes import NamedPoint, Route, write_routes
from spana.geo.drawing import wrapped
from spana.incidents.service import describe_person
from spana.log.entries import Flight, Task
from spana.log.service import Writer
from spana.log.state import IncidentState
from spana.mapdata.files import is_fictional
from spana.mapdata.routes import Drawn, basemap_response
from spana.server.tables import Incident
from spana.stations.rates import check_rate
from spana.stations.schemas import Receipt
from spana.stations.service import open_flight, screen
from spana.tasks.resources import team_sweep_width_m, top_search_speed_m_s
from spana.tasks.schemas import SharedPositions, TaskPage
from spana.tasks.service import describe_task, mark_started

router = APIRouter(prefix="/task", tags=["Task link"])


@router.get("")
def read_linked_task(db: Db, link: LinkedTask) -> TaskPage:
    state, incident = IncidentState.load(db, link.incident_id), db.get_one(Incident, link.incident_id)
    person = describe_person(db, state)
    return TaskPage(
        incident_name=incident.name,
        time_zone=incident.time_zone,
        fictional=is_fictional(state),
        person_name=person.name,
        person_description=person.description,
        task=describe_task(db, state, state.find(Task, link.task_id)),
    )


@router.get("/basemap")
def read_task_basemap(db: Db, link: LinkedTask, choice: Drawn, request: Request) -> Response:
    return basemap_response(db, IncidentState.load(db, link.incident_id), choice, request)


@router.get("/gpx")
def download_task_gpx(db: Db, link: LinkedTask) -> Response:
    """The route, or the sector's outline."""
    state = IncidentState.load(db, link.incident_id)
    task = describe_task(db, state, state.find(Task, link.task_id))
    shape, title = task.geometry.shape(), f"Task {task.number}: {task.name}"
    turns = [NamedPoint(turn.text, *turn.place.lon_lat) for turn in task.turns]
    lines = shapely.get_parts(shape.boundary if task.area_m2 else shape)
    routes = [Route(title, wrapped(line.coords), points=turns) for line in lines]
    return download(f"task-{task.number}.gpx", MEDIA_TYPES[".gpx"], write_routes(routes, "gpx", title=title))


@router.post("/positions")
def share_positions(db: Db, link: LinkedTask, shared: SharedPositions) -> Receipt:
    """The team's positions, which earn coverage until the debrief replaces them."""
    check_rate(link.token_hash, len(shared.positions))
    log = Writer(db, link.incident_id, "")
    task = log.state.find(Task, link.task_id)
    resource = task.body.resource
    log.author = resource.name
    readings = [dict(position) | {"height_m": 0, "listening": False} for position in shared.positions]
    rows, refused = screen(readings, log.state.frame, log.incident.now)
    if len(rows):
        mark_started(log, task)
        flight = Flight(
            name=resource.name,
            # A drone's station reports its coverage. The phone only shows where the pilot stands.
            sweep_width_m=None if resource.type == "drone" else team_sweep_width_m(resource),
            max_speed_m_s=top_search_speed_m_s(resource),
            task_id=task.id,
        )
        known = (other.id for other in log.state.ever(Flight) if other.body.task_id == task.id)
        log.append_batches([(log.author, next(known, None) or open_flight(log, flight), rows)])
    return Receipt(accepted=len(rows), refused=refused, advice=None)
