"""Simulated flights, as the API takes and reports them."""

from typing import Annotated

from pydantic import Field

from spana.jobs.service import JobRead
from spana.server.fields import MAX_INTEGER, Key, Model, Place


class SimulationRequest(Model):
    plan_id: Key
    speed_up: Annotated[float, Field(ge=1, le=1000)] = 60.0
    """While following the route. Homing runs at most ten times faster than life, so that it can be watched."""
    seed: Annotated[int, Field(ge=0, le=MAX_INTEGER)] | None = None
    """The same seed and map hide the person in the same place."""


class Reveal(Model):
    truth: Place
    found: bool
    error_m: float | None
    """From the final estimate to the truth."""
    inside_region95: bool | None
    flown_m: float
    flown_s: float
    message: str


class Simulation(Model):
    job: JobRead
    reveal: Reveal | None
    """Null until the flight is over."""
