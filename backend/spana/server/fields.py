"""Field types and the base model that requests, responses and log entries share."""

from datetime import UTC, datetime
from typing import Annotated, Literal

import shapely
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints

MAX_VERTICES = 50_000
MAX_INTEGER = 2**31 - 1


class Model(BaseModel):
    model_config = ConfigDict(
        from_attributes=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


def _in_living_memory(moment: datetime) -> datetime:
    if not 1970 < moment.year < 2200:
        raise ValueError(f"the year {moment.year} cannot be right")
    return moment.astimezone(UTC)


Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120, pattern=r"^[^\x00-\x1f]*$")
]
Note = Annotated[str, StringConstraints(max_length=5000, pattern=r"^[^\x00]*$")]
Key = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{32}$")]
Serial = Annotated[int, Field(ge=1, le=MAX_INTEGER)]
Time = Annotated[AwareDatetime, AfterValidator(_in_living_memory)]
Latitude = Annotated[float, Field(ge=-90, le=90)]
# A map that is panned across the antimeridian counts on past 180.
Longitude = Annotated[float, Field(ge=-360, le=360)]
LonLat = tuple[Longitude, Latitude]
Ring = Annotated[list[LonLat], Field(min_length=4, max_length=MAX_VERTICES)]
Rings = Annotated[list[Ring], Field(min_length=1, max_length=1000)]


class Place(Model):
    lat: Latitude
    lon: Longitude

    @property
    def lon_lat(self) -> tuple[float, float]:
        return self.lon, self.lat


class _Geometry(Model):
    def shape(self) -> shapely.Geometry:
        return shapely.geometry.shape(self.model_dump())


class Polygon(_Geometry):
    type: Literal["Polygon"]
    coordinates: Rings


class MultiPolygon(_Geometry):
    type: Literal["MultiPolygon"]
    coordinates: Annotated[list[Rings], Field(min_length=1, max_length=1000)]


class LineString(_Geometry):
    type: Literal["LineString"]
    coordinates: Annotated[list[LonLat], Field(min_length=2, max_length=MAX_VERTICES)]


Area = Annotated[Polygon | MultiPolygon, Field(discriminator="type")]


def tidy_name(text: str) -> str:
    """Text from a file, cut down to fit a `Name` with room for a number after it."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())[:100].strip()
