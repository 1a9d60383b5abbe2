"""Requests for map data."""

from typing import Annotated

from pydantic import Field

from spana.server.fields import Model


class MapDownload(Model):
    radius_m: Annotated[float, Field(ge=500, le=10_000)] = 4000.0
