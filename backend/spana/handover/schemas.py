"""Periods and closures, as the API takes and gives them."""

from datetime import datetime
from typing import Literal

from spana.server.fields import Model, Name, Note, Place


class PeriodCreate(Model):
    note: Note = ""
    """What the next shift should know."""


class PeriodRead(PeriodCreate):
    number: int
    began_at: datetime


class ClosureCreate(Model):
    outcome: Literal["found", "suspended"]
    place: Place | None = None
    note: Note = ""


class ClosureRead(ClosureCreate):
    revision: int
    """Retract this log entry to reopen the incident."""
    closed_at: datetime


class Progress(Model):
    periods: list[PeriodRead]
    closure: ClosureRead | None
    erased: bool


class Confirmation(Model):
    name: Name
    """The incident's name."""
