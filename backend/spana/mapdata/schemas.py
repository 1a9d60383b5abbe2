"""Requests for map data."""

from typing import Annotated, Literal

from pydantic import Field

from spana.server.fields import Key, Model


class MapDownload(Model):
    radius_m: Annotated[float, Field(ge=500, le=10_000)] = 4000.0


class BasemapChoice(Model):
    role: Literal["streets", "elevation"] = "streets"
    file: Key | None = None
    """Left out, it is the newest in that role."""
