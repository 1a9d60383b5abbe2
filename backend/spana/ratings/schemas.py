"""Rating rounds and sheets, as the API takes and gives them."""

from typing import Annotated

from pydantic import Field

from spana.server.fields import Area, Key, Model, Name, Place, Serial
from spana_models.consensus import Method


class Answers(Model):
    ratings: Annotated[dict[Serial, float | Name], Field(max_length=1000)]
    """By sector id: a number, or a letter for O'Connor's method."""
    row: float
    row_is_percent: bool = False


class RoundCreate(Model):
    method: Method = Method.SWEDISH
    new_sector_ids: Annotated[list[Serial], Field(min_length=1, max_length=1000)] | None = None
    """To grow the search: rate only these, against a smaller ROW. All other sectors keep their POA."""


class SheetsImport(Model):
    assessors: list[str]
    ignored_columns: list[str]


class SheetCreate(Model):
    assessor: Name
    answers: Answers | None = None
    """Given when the coordinator types the sheet in. Left out, the answer holds a link for the assessor."""


class SheetListed(Model):
    id: Key
    assessor: str
    submitted: bool


class SheetLink(SheetListed):
    token: str | None
    """For the link `/rate#TOKEN`. It is shown only once."""


class SectorToRate(Model):
    id: int
    name: str
    geometry: Area
    area_m2: float
    label_point: Place


class SheetRead(Model):
    """What one assessor sees: the sectors, and no answers but their own."""

    incident_name: str
    assessor: str
    method: Method
    rule: str
    closed: bool
    last_known_point: Place | None
    fictional: bool
    """The basemap is a generated town."""
    sectors: list[SectorToRate]
    shares_out_row: bool
    answers: Answers | None


class RatedRow(Model):
    sector_id: int | None
    """Null for ROW."""
    name: str
    poa: float
    density_per_km2: float | None
    rank: int | None
    by_assessor: dict[str, float]
    disputed: bool


class RoundResult(Model):
    rows: list[RatedRow]
    agreement: float
    """The share of probability that two assessors put in the same places, averaged over all pairs."""
    revision: int
    """The consensus's log entry."""
    retracted: bool
    stale: bool
    """Evidence that the assessors saw has since been corrected or retracted."""


class RoundRead(Model):
    id: Key
    number: int
    method: Method
    rule: str
    sectors: list[SectorToRate]
    """As they were when the round opened."""
    sectors_changed: bool
    shares_out_row: bool
    """The round grows the search, so its result is in shares of what was ROW."""
    sheets: list[SheetListed]
    result: RoundResult | None
    """Null while the round is open."""
