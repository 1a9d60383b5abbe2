"""Health, and what the dashboard needs to know of this installation."""

from dataclasses import asdict

from fastapi import APIRouter
from sqlalchemy import text

from spana.accounts.service import has_accounts
from spana.api.access import CurrentAccount, Db
from spana.geo.positions import Position, query_if_far, read_position
from spana.hosts import is_loopback
from spana.plans.schemas import CameraSensor
from spana.server.fields import Model, Name, Place
from spana.server.runtime import runtime_of
from spana_models.air import planning as air
from spana_models.air.sensors import CAMERAS
from spana_models.consensus import Method
from spana_models.lost_person import default_table
from spana_models.radio.locating import ESTIMATORS
from spana_models.radio.steering import POLICIES
from spana_models.streets.problem import SEARCH_SPEED_M_S

router = APIRouter(tags=["General"])


class Health(Model):
    status: str


class Config(Model):
    offline: bool
    tile_url: str | None
    """Null when offline."""
    public_url: str | None
    loopback_only: bool
    """True if no other device, such as an assessor's phone, can reach this server."""
    has_accounts: bool


class Choice(Model):
    name: str
    label: str
    summary: str = ""


class Choices(Model):
    """In each list the first is the default."""

    air_planners: list[Choice]
    street_planners: list[Choice]
    estimators: list[Choice]
    policies: list[Choice]
    rating_methods: list[Choice]
    categories: list[str]
    terrains: list[str]
    statistics_credit: str
    cameras: dict[str, CameraSensor]
    search_speeds_m_s: dict[str, float]
    """The usual speed of each street profile."""


class PositionText(Model):
    text: Name
    near: Place | None = None
    """Where the incident is."""


class PositionRead(Place):
    read_as: str
    query: str | None
    """Set if it is far from the incident: ask this before using it."""


LABELS = {
    "anneal": ("Optimised", "Finds the person soonest, with long straight legs."),
    "mdp": ("Hierarchical MDP", "Anhammer and Lundeberg's planner on nested 3×3 grids."),
    "lawn-mower": ("Lawn-mower", "Parallel lanes."),
    "expanding-square": ("Expanding square", "A square spiral outwards."),
    "optimiser": ("Optimised", "Finds the most people in the time given."),
    "gnn-dqn": ("GNN-DQN", "A graph neural network, after Kim's thesis."),
    "greedy": ("Greedy", "Takes the best next street at each junction."),
    "swedish": ("Mattson 1 to 9", Method.SWEDISH.rule),
    "oconnor": ("O'Connor letters", Method.OCONNOR.rule),
    "points": ("100 points", Method.POINTS.rule),
    "proportional": ("Proportional", Method.PROPORTIONAL.rule),
}


def _labelled(*names: str) -> list[Choice]:
    return [Choice(name=name, label=LABELS[name][0], summary=LABELS[name][1]) for name in names]


@router.get("/health")
def check_health(db: Db) -> Health:
    db.execute(text("SELECT 1"))
    return Health(status="ok")


@router.get("/config")
def read_config(db: Db) -> Config:
    settings = runtime_of(db).settings
    return Config(
        offline=settings.offline,
        tile_url=None if settings.offline else settings.tile_url,
        public_url=settings.public_url,
        loopback_only=is_loopback(settings.host) and not settings.public_url,
        has_accounts=has_accounts(db),
    )


@router.get("/choices")
def list_choices(_: CurrentAccount) -> Choices:
    table = default_table()
    return Choices(
        air_planners=_labelled(*air.PLANNERS),
        street_planners=_labelled("optimiser", "gnn-dqn", "greedy"),
        estimators=[Choice(name=name, label=m.label, summary=m.summary) for name, m in ESTIMATORS.items()],
        policies=[Choice(name=name, label=m.label, summary=m.summary) for name, m in POLICIES.items()],
        rating_methods=_labelled(*Method),
        categories=table.categories,
        terrains=table.terrains,
        statistics_credit=table.credit,
        cameras={name: CameraSensor(**asdict(camera)) for name, camera in CAMERAS.items()},
        search_speeds_m_s=SEARCH_SPEED_M_S,
    )


@router.post("/positions/read")
def read_typed_position(account: CurrentAccount, typed: PositionText) -> PositionRead:
    """Read a position as someone typed it, and say how it was understood."""
    position, _, how = read_position(typed.text)
    query = typed.near and query_if_far(position, Position(typed.near.lat, typed.near.lon))
    return PositionRead(lat=position.lat, lon=position.lon, read_as=how, query=query)
