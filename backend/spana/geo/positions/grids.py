"""Positions in metres: UTM, MGRS and national grids."""

import os
import re
import warnings
from functools import lru_cache

from mgrs import MGRS
from mgrs.core import MGRSError
from pyproj import CRS, Transformer
from pyproj.exceptions import CRSError

from spana.geo.positions.position import Form, Position, Reading, UnreadableError
from spana_models.errors import InputError

SWEREF_99_TM = 3006

_NAMED_GRIDS = {"SWEREF99TM": SWEREF_99_TM, "SWEREF99": SWEREF_99_TM, "SWEREF": SWEREF_99_TM, "RT90": 3021}
_BANDS = "CDEFGHJKLMNPQRSTUVWX"
_MARGIN_DEG = 0.5
_METRES = r"-?(?:\d{4,8}|(?:\d )?\d{3} \d{3})(?:[.,]\d{1,4})?"
# X is north in Sweden and east elsewhere, so X and Y settle nothing.
_PAIR = re.compile(
    rf"([NEXY]) ?[:=]? ?({_METRES})(?: ?M)?[ ,;/]*[NEXY] ?[:=]? ?({_METRES})(?: ?M)?"
    rf"|({_METRES})(?: ?M)?(?: ?([NEXY])[ ,;/]*|[ ,;/]+)({_METRES})(?: ?M)?(?: ?[NEXY])?"
)
_MGRS = re.compile(r"(?:MGRS|USNG)?:? ?(\d{1,2}) ?([C-HJ-NP-X]) ?([A-HJ-NP-Z] ?[A-HJ-NP-V]) ?(\d+)(?:[ ,]+(\d+))?")
_UTM = re.compile(r"(?:UTM:? ?)?(?:ZONE? ?)?(\d{1,2}) ?(NORTH|SOUTH|[C-HJ-NP-X])[ ,:;]*(.+)")
_NATIONAL = re.compile(r"(?:EPSG:? ?(\d{4,6})\b|(SWEREF(?: ?99)?(?: ?TM)?|RT ?90))?[ ,:;]*(.+)")


def read_mgrs(text: str) -> Reading | None:
    if not (match := _MGRS.fullmatch(text)):
        return None
    zone, band, square, first, second = match.groups("")
    digits = first + second
    half = len(digits) // 2
    if len(digits) % 2 or half > 5 or (second and len(first) != len(second)):
        raise UnreadableError("needs as many digits for east as for north to be MGRS, and at most five of each")
    # A reference names a square, and its middle is the best guess.
    east, north = (f"{part}5000"[:5] for part in (digits[:half], digits[half:]))
    try:
        with warnings.catch_warnings(action="ignore"):
            lat, lon = MGRS().toLatLon(f"{zone:0>2}{band}{square.replace(' ', '')}{east}{north}")
    except MGRSError:
        raise UnreadableError(f"is not MGRS: zone {zone}{band} has no square {square}. Check the letters") from None
    if not _in_band(lat, band):
        raise UnreadableError(f"is not MGRS: the square {square} lies outside band {band}. Check the letters")
    how = "MGRS" if half == 5 else f"MGRS, the middle of a {10 ** (5 - half):,} m square"
    return Reading(Position(lat, lon), Form.MGRS, how)


def read_utm(text: str) -> Reading | None:
    match = _UTM.fullmatch(text)
    if not match or not (pair := _pair(match[3])):
        return None
    zone, band = int(match[1]), match[2]
    east_m, north_m = next(((e, n) for e, n in _orders(*pair) if 1e5 <= e <= 9e5 and 0 <= n <= 1e7), (0.0, 0.0))
    if not 1 <= zone <= 60 or not east_m:
        raise UnreadableError(
            "is not UTM, which has a zone from 1 to 60, six digits for east and up to seven for north"
        )
    northern, southern = (_to_position(base + zone, east_m, north_m) for base in (32600, 32700))
    # N and S name a hemisphere to some and a band to others. They clash only in band S, where the band wins.
    if band == "S" and _in_band(northern.lat, band):
        return Reading(northern, Form.UTM, f"UTM zone {zone}, band S, north of the equator (or write '{zone} south')")
    is_south = band in ("S", "SOUTH") or band < "N"
    position = southern if is_south else northern
    if band not in ("N", "S", "NORTH", "SOUTH") and not _in_band(position.lat, band):
        raise UnreadableError(
            f"is at latitude {position.lat:.1f}, outside UTM band {band}. Check the letter and the digits"
        )
    return Reading(position, Form.UTM, f"UTM zone {zone}, {'southern' if is_south else 'northern'} hemisphere")


def read_national(text: str) -> Reading | None:
    """Read two grid coordinates, in whichever order falls where the grid is used."""
    match = _NATIONAL.fullmatch(text)
    if not match or not (pair := _pair(match[3])):
        return None
    code = int(match[1]) if match[1] else _NAMED_GRIDS[match[2].replace(" ", "")] if match[2] else None
    code, crs = _grid(code)
    for east, north in _orders(*pair, north_first=_north_first(crs)):
        position = _to_position(code, east, north)
        if _covers(crs, position):
            return Reading(position, Form.NATIONAL, f"{crs.name}, north {north:.0f} and east {east:.0f}")
    raise UnreadableError(
        f"lies outside {crs.name}. For UTM put the zone first (33V), and for another grid its code (EPSG:3067)"
    )


def write_mgrs(position: Position) -> str:
    reference = _mgrs(position)
    return f"{reference[:3]} {reference[3:5]} {reference[5:10]} {reference[10:]}"


def utm_zone(position: Position) -> tuple[int, str]:
    """Return the EPSG code of a position's UTM zone, and the zone with its band, such as 33V."""
    # MGRS knows the odd zones around Norway and Svalbard.
    reference = _mgrs(position)
    zone, band = int(reference[:2]), reference[2]
    return (32700 if band < "N" else 32600) + zone, f"{zone}{band}"


def write_utm(position: Position) -> str:
    code, zone = utm_zone(position)
    east_m, north_m = _from_position(code, position)
    return f"{zone} {east_m:.0f} {north_m:z07.0f}"


def national_grid_at(position: Position) -> tuple[int, CRS]:
    code, crs = _grid()
    if not _covers(crs, position):
        raise InputError(f"{position.lat:.5f}, {position.lon:.5f} lies outside {crs.name}.")
    return code, crs


def write_national(position: Position) -> str:
    code, crs = national_grid_at(position)
    east, north = _from_position(code, position)
    return f"N {north:.0f} E {east:.0f}" if _north_first(crs) else f"E {east:.0f} N {north:.0f}"


def _mgrs(position: Position) -> str:
    if not -80 <= position.lat < 84:
        raise InputError("UTM and MGRS zones end at 80°S and 84°N. Use degrees.")
    return str(MGRS().toMGRS(position.lat, position.lon))


def _pair(text: str) -> tuple[float, float, str] | None:
    """Return two coordinates and the letter, if any, that labels the first."""
    if not (match := _PAIR.fullmatch(text)):
        return None
    first, second = (float(n.replace(" ", "").replace(",", ".")) for n in match.group(2, 3, 4, 6) if n)
    return first, second, match[1] or match[5] or ""


def _orders(first: float, second: float, label: str, *, north_first: bool = False) -> list[tuple[float, float]]:
    """Return the (east, north) pairs that two coordinates can mean, the likelier first."""
    as_given, swapped = (first, second), (second, first)
    return {"E": [as_given], "N": [swapped]}.get(label, [swapped, as_given] if north_first else [as_given, swapped])


def _in_band(lat: float, band: str) -> bool:
    south = -80 + 8 * _BANDS.index(band)
    return south - _MARGIN_DEG <= lat <= south + (12 if band == "X" else 8) + _MARGIN_DEG


def _grid(code: int | None = None) -> tuple[int, CRS]:
    setting = str(code or os.environ.get("SPANA_NATIONAL_GRID") or SWEREF_99_TM)
    try:
        code = int(setting.upper().removeprefix("EPSG:"))
        crs = CRS.from_epsg(code)
        if crs.is_projected:
            return code, crs
    except ValueError, CRSError:
        pass
    raise InputError(f"The national grid {setting!r} is not the EPSG code of a map grid, such as 3006 for Sweden.")


def _north_first(crs: CRS) -> bool:
    return crs.axis_info[0].direction == "north"


def _covers(crs: CRS, position: Position) -> bool:
    west, south, east, north = crs.area_of_use.bounds if crs.area_of_use else (-180, -90, 180, 90)
    width = east - west if east > west else east - west + 360
    along = (position.lon - west + _MARGIN_DEG) % 360
    return along <= width + 2 * _MARGIN_DEG and south - _MARGIN_DEG <= position.lat <= north + _MARGIN_DEG


@lru_cache(maxsize=32)
def _to_wgs84(code: int) -> Transformer:
    return Transformer.from_crs(code, 4326, always_xy=True)


def _to_position(code: int, east: float, north: float) -> Position:
    lon, lat = _to_wgs84(code).transform(east, north)
    return Position(lat, lon)


def _from_position(code: int, position: Position) -> tuple[float, float]:
    east, north = _to_wgs84(code).transform(*position.lon_lat, direction="INVERSE")
    return east, north
