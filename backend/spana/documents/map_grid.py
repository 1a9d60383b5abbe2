"""The grid that a printed map is drawn in, and positions written to match it."""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from pyproj import Transformer

from spana.documents.schemas import GridName
from spana.geo.drawing import wrapped
from spana.geo.positions import Form, Position, format_position
from spana.geo.positions.grids import national_grid_at, utm_zone
from spana_models.arrays import Floats
from spana_models.errors import InputError


@dataclass(frozen=True)
class MapGrid:
    code: int
    name: str
    form: Form

    @classmethod
    def at(cls, position: Position, choice: GridName | None) -> Self:
        if choice == "national":
            return cls._national(position)
        # The default national grid's bounds take in Oslo and Copenhagen, so it is used only if it was asked for.
        if choice is None and os.environ.get("SPANA_NATIONAL_GRID"):
            with suppress(InputError):
                return cls._national(position)
        # A zone's projection holds up to the pole, though its references end short of it.
        code, zone = utm_zone(Position(min(max(position.lat, -80), 83.9), position.lon))
        return cls(code, f"UTM {zone}", Form.UTM)

    @classmethod
    def _national(cls, position: Position) -> Self:
        code, crs = national_grid_at(position)
        if {(axis.direction, axis.unit_name) for axis in crs.axis_info} != {("east", "metre"), ("north", "metre")}:
            raise InputError(f"{crs.name} does not count metres east and north. Print with the UTM grid.")
        return cls(code, crs.name, Form.NATIONAL)

    @cached_property
    def _projection(self) -> Transformer:
        return Transformer.from_crs(4326, self.code, always_xy=True)

    def to_metres(self, lon_lat: ArrayLike) -> Floats:
        """Project (lon, lat) pairs of shape (n, 2)."""
        return np.column_stack(self._projection.transform(*wrapped(lon_lat).T.tolist()))

    def to_degrees(self, xy_m: Floats) -> Floats:
        east_m, north_m = xy_m.T.tolist()
        return np.column_stack(self._projection.transform(east_m, north_m, direction="INVERSE"))

    def write(self, lon_lat: ArrayLike, form: Form | None = None) -> str:
        """A position in this grid or in another form, or a dash where that form does not reach."""
        lon, lat = wrapped(lon_lat).tolist()
        try:
            return format_position(Position(lat, lon), form or self.form)
        except InputError:
            return "–"
