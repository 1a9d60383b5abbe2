"""Sectors from a file."""

import numpy as np
import shapely

from spana.formats.areas import Feature, Import
from spana.geo.frame import Frame
from spana.log.entries import LastKnownPoint, Sector
from spana.log.rules import REACH_M, check_amount, check_rules
from spana.log.service import Writer
from spana.log.state import IncidentState
from spana.sectors.service import MIN_AREA_M2, claim_name, taken_names, unused_letters, variants
from spana.server.fields import Area, Model, Place, tidy_name
from spana_models.errors import InputError
from spana_models.sectors import mend


class AreaPreview(Model):
    index: int
    name: str
    area_m2: float
    geometry: Area


class ImportPreview(Model):
    areas: list[AreaPreview]
    last_known_point: Place | None
    """The file's IPP marker, if the incident has no last known point yet."""
    skipped: list[str]
    """What is left out, each with its reason."""


class ImportResult(Model):
    sectors: list[str]
    placed_last_known_point: bool
    skipped: list[str]


def _reason_to_skip(area: Feature, shape_m: shapely.Geometry, present: set[bytes]) -> str | None:
    if area.shape.wkb in present:
        return "it is already a sector"
    if not np.hypot(*shapely.get_coordinates(shape_m).T).max() <= REACH_M:
        return f"it reaches more than {REACH_M / 1000:.0f} km from the incident"
    return f"it encloses less than {MIN_AREA_M2:.0f} m²" if mend(shape_m).area < MIN_AREA_M2 else None


def preview(state: IncidentState, found: Import) -> ImportPreview:
    if not found.areas:
        raise InputError("The file holds no areas. Sectors must be polygons, not lines or points.")
    ipp = None if state.latest(LastKnownPoint) else found.ipp
    lon, lat = shapely.get_coordinates((ipp or found.areas[0]).shape)[0].tolist()
    frame = state.frame_if_placed or Frame(lat, lon)
    present = {sector.body.geometry.shape().wkb for sector in state.all(Sector)}
    usable, skipped = [], [f"{skipped.name}: {skipped.reason}" for skipped in found.skipped]
    for index, area in enumerate(found.areas):
        shape_m = frame.shape_to_metres(area.shape)
        if reason := _reason_to_skip(area, shape_m, present):
            skipped.append(f"{area.name}: {reason}")
        else:
            usable.append((index, area, mend(shape_m).area))
    check_amount(len(usable), sum(shapely.get_num_coordinates(area.shape) for _, area, _ in usable))
    skipped += [f"{other.name}: it is not an area" for other in (*found.lines, *found.points) if other is not ipp]
    areas = [
        AreaPreview(index=index, name=tidy_name(area.name), area_m2=area_m2, geometry=area.shape.__geo_interface__)
        for index, area, area_m2 in usable
    ]
    return ImportPreview(areas=areas, last_known_point=ipp and Place(lat=lat, lon=lon), skipped=skipped)


def import_sectors(log: Writer, found: Import, pick: list[int] | None) -> ImportResult:
    shown, taken, free_letters = preview(log.state, found), taken_names(log.state), unused_letters(log.state)
    areas = [area for area in shown.areas if pick is None or area.index in pick]
    if not areas:
        raise InputError(f"Nothing was imported. {'; '.join(shown.skipped[:3])}".strip())
    if shown.last_known_point:
        log.append(LastKnownPoint(**shown.last_known_point.model_dump()))
    names = [claim_name(variants(area.name) if area.name else free_letters, taken) for area in areas]
    for name, area in zip(names, areas, strict=True):
        log.append(Sector(name=name, geometry=area.geometry))
    check_rules(log.state)
    return ImportResult(sectors=names, placed_last_known_point=bool(shown.last_known_point), skipped=shown.skipped)
