"""The web application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, HTTPException
from fastapi.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from spana.accounts import routes as accounts
from spana.api import general_routes, socket
from spana.api.guards import install_guards
from spana.api.hub import Hub
from spana.api.spec import Problem, complete_spec
from spana.clues import routes as clues
from spana.documents import routes as documents
from spana.exercises import routes as exercises
from spana.handover import routes as handover
from spana.incidents import member_routes
from spana.incidents import routes as incidents
from spana.jobs import routes as jobs
from spana.jobs.sweep import sweep_for_ever
from spana.log import routes as log
from spana.mapdata import routes as mapdata
from spana.plans import routes as plans
from spana.ratings import routes as ratings
from spana.ratings import sheet_routes
from spana.searches import routes as searches
from spana.sectors import routes as sectors
from spana.sectors import zone_routes
from spana.server.bundled import bundled
from spana.server.runtime import Runtime
from spana.server.settings import Settings
from spana.situation import routes as situation
from spana.stations import routes as stations
from spana.stations import station_routes
from spana.stations.intake import Intake
from spana.tasks import debrief_routes, link_routes, resource_routes
from spana.tasks import routes as tasks

ROUTERS: list[APIRouter] = [
    # Routes are tried in order, and stations call many times a second.
    station_routes.router,
    general_routes.router,
    accounts.router,
    incidents.router,
    member_routes.router,
    mapdata.router,
    sectors.router,
    zone_routes.router,
    ratings.router,
    sheet_routes.router,
    searches.router,
    clues.router,
    resource_routes.router,
    tasks.router,
    debrief_routes.router,
    link_routes.router,
    plans.router,
    jobs.router,
    stations.router,
    situation.router,
    exercises.router,
    log.router,
    documents.router,
    handover.router,
    socket.router,
]


class Dashboard(StaticFiles):
    """The built frontend. It does its own routing, so a page's address gets the index."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        if scope["path"].startswith("/api/"):
            raise HTTPException(404, "The API has no such route, or not with this method.")
        return await super().get_response(path if "." in path.strip(".") else "index.html", scope)


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        runtime = app.state.runtime = Runtime(settings)
        hub = app.state.hub = Hub(runtime)
        app.state.intake = Intake(runtime)
        tasks = [asyncio.create_task(work) for work in (hub.run(), hub.listen(), sweep_for_ever(runtime, hub.watched))]
        yield
        for task in tasks:
            task.cancel()

    app = FastAPI(
        title="Spana",
        version=version("spana"),
        lifespan=lifespan,
        # The interactive pages load scripts from the internet.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": Problem, "description": "Refused, with the reason"}},
    )
    for router in ROUTERS:
        app.include_router(router, prefix="/api/v1")
    app.mount("/", Dashboard(directory=bundled("frontend/dist"), check_dir=False))
    app.add_middleware(GZipMiddleware, compresslevel=3, minimum_size=20_000)
    install_guards(app, settings)
    complete_spec(app)
    return app
