"""A fix as JSON, as map features and as text."""

from collections.abc import Sequence
from typing import Any

import shapely
from shapely.affinity import translate

from spana.formats.areas import Feature
from spana.geo.drawing import map_degrees, map_place
from spana.geo.frame import Frame
from spana_models.radio.fix import PINNED_DOWN_M, Fix

NO_FIX = dict.fromkeys(("lat", "lon", "region50", "region95", "radius_m", "loudest")) | {"pinned_down": False}


def fix_as_json(fix: Fix, frame: Frame) -> dict[str, Any]:
    return {
        **map_place(frame, fix.xy_m),
        "region50": _in_degrees(fix.region50, frame).__geo_interface__,
        "region95": _in_degrees(fix.region95, frame).__geo_interface__,
        "radius_m": round(fix.radius_m, 1),
        "loudest": {**map_place(frame, fix.contact.loudest_xy_m), "rss_dbm": fix.contact.loudest_dbm},
        "pinned_down": fix.pinned_down,
    }


def fix_as_features(fix: Fix, frame: Frame, label: str) -> list[Feature]:
    estimate, loudest = shapely.points(frame.to_degrees([fix.xy_m, fix.contact.loudest_xy_m]).round(7))
    return [
        Feature(f"{label}: estimate", estimate, {"pinned_down": fix.pinned_down}),
        Feature(f"{label}: 50% region", _in_degrees(fix.region50, frame), {}),
        Feature(f"{label}: 95% region", _in_degrees(fix.region95, frame), {"radius_m": round(fix.radius_m, 1)}),
        Feature(f"{label}: loudest reading", loudest, {"rss_dbm": fix.contact.loudest_dbm}),
    ]


def fixes_as_text(fixes: Sequence[Fix], frame: Frame) -> str:
    fix, *others = fixes
    estimate, loudest, *elsewhere = (
        "{lat:.5f}, {lon:.5f}".format(**map_place(frame, xy_m))
        for xy_m in (fix.xy_m, fix.contact.loudest_xy_m, *(other.xy_m for other in others))
    )
    if fix.pinned_down:
        verdict = "The phone is pinned down well enough to send a team."
    elif fix.contact.sustained:
        verdict = f"Not pinned down to {PINNED_DOWN_M:.0f} m yet. Fly over the region and along all its sides."
    else:
        verdict = "The phone was heard only briefly, so these may be stray packets. Fly back and listen again."
    lines = [
        f"Estimate         {estimate}",
        f"95% region       {fix.region95.area / 1e4:.1f} ha, as large as a circle of radius {fix.radius_m:.0f} m",
        f"Loudest reading  {fix.contact.loudest_dbm:g} dBm at {loudest}",
        *(f"Also heard near  {place}" for place in elsewhere),
    ]
    return "\n".join([*lines, "", verdict])


def _in_degrees(region_m: shapely.Geometry, frame: Frame) -> shapely.Geometry:
    """As GeoJSON wants it: shells anticlockwise, and cut at the antimeridian."""
    region = shapely.transform(region_m, lambda xy_m: map_degrees(frame, xy_m, 7))
    west, _, east, _ = region.bounds
    if west < -180 or east > 180:
        sides = [translate(region.buffer(0), turn) & shapely.box(-180, -90, 180, 90) for turn in (-360, 0, 360)]
        region = shapely.MultiPolygon([part for part in shapely.get_parts(sides) if part.area])
    return shapely.orient_polygons(region)
