"""Clues and sightings, as the API takes and gives them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from spana.log.entries import Letter
from spana.server.fields import Note, Place, Serial, Time


class ClueCreate(Place):
    type: Literal["sighting", "clue"] = "sighting"
    seen_at: Time | None = None
    """When the person was there. Left out, it is now."""
    uncertainty_m: Annotated[float, Field(ge=1, le=20_000)] = 100.0
    credibility: Annotated[float, Field(ge=0, le=1)] = 0.5
    """The chance that it is really about the missing person."""
    description: Note = ""
    letters: Annotated[dict[Serial, Letter], Field(max_length=1000)] | None = None
    """By sector id, from A (the clue points here) to I (it points away). Given, they replace the place's effect."""
    row_letter: Letter = "E"


class ClueRead(ClueCreate):
    id: int
    revision: int
    """Retract this log entry to withdraw the clue or, if it is retracted, to bring it back."""
    number: int
    seen_at: datetime
    author: str
    retracted: bool
