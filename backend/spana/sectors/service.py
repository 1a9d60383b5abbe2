"""Drawing, cutting and mending sectors."""

from collections.abc import Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase

import shapely

from spana.geo.drawing import map_geometry
from spana.geo.frame import Frame
from spana.log.entries import Consensus, Search, Sector, Task
from spana.log.rules import check_rules
from spana.log.service import Writer
from spana.log.state import IncidentState, Record
from spana.server.fields import Area, LineString, tidy_name
from spana_models import sectors
from spana_models.consensus import ROW
from spana_models.errors import InputError

MIN_AREA_M2 = 10.0
STORED_DECIMALS = 10
"""A hundredth of a millimetre, so that a stored border still meets its neighbour's."""


def taken_names(state: IncidentState) -> set[str]:
    return {ROW.casefold(), *(sector.body.name.casefold() for sector in state.all(Sector))}


def unused_letters(state: IncidentState) -> Iterator[str]:
    """Teams may still be using a deleted sector's letter on the radio, so only a fresh start begins again at A."""
    is_fresh_start = not any((state.all(Sector), state.ever(Task), state.ever(Search), state.ever(Consensus)))
    used = set() if is_fresh_start else {sector.body.name.casefold() for sector in state.wordings(Sector)}
    words = ("".join(word) for length in count(1) for word in product(ascii_uppercase, repeat=length))
    return (word for word in words if word.casefold() not in used)


def claim_name(candidates: Iterator[str], taken: set[str]) -> str:
    name = next(name for name in candidates if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def variants(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} ({number})" for number in count(2))


def _stored(frame: Frame, name: str, ground_m: shapely.Geometry) -> Sector:
    return Sector(name=name, geometry=map_geometry(frame, sectors.fit_to_store(ground_m), STORED_DECIMALS))


def stored_ground(state: IncidentState, sector_id: int) -> Area:
    """A sector's own ground as it is now, for an entry that must outlast changes to the sector."""
    sector = state.find(Sector, sector_id)
    if state.ground_m[sector_id].is_empty:
        raise InputError(f"Sector {sector.body.name} lies wholly inside others, so it has no ground of its own.")
    return _stored(state.frame, sector.body.name, state.ground_m[sector_id]).geometry


def _check_drawn(state: IncidentState, sector: Sector) -> None:
    check_rules(state)
    if sectors.mend(state.metres(sector.geometry)).area < MIN_AREA_M2:
        raise InputError(f"Sector {sector.name} encloses less than {MIN_AREA_M2:.0f} m². Draw it again.")


def draw(log: Writer, name: str | None, geometry: Area) -> int:
    sector = Sector(name=name or claim_name(unused_letters(log.state), taken_names(log.state)), geometry=geometry)
    sector_id = log.append(sector)
    _check_drawn(log.state, sector)
    return sector_id


def redraw(log: Writer, before: Record[Sector], after: Sector) -> None:
    log.append(after, replaces=before.revision)
    _check_drawn(log.state, after)


def add_grounds(
    log: Writer, frame: Frame, grounds_m: Sequence[shapely.Geometry], names: Iterator[str] | None = None
) -> None:
    """`frame` is the one that they were measured in. With no last known point, retracting a sector can change it."""
    names, taken = names or unused_letters(log.state), taken_names(log.state)
    for ground_m in grounds_m:
        log.append(_stored(frame, claim_name(names, taken), ground_m))
    check_rules(log.state)


def split(log: Writer, sector: Record[Sector], line: LineString) -> None:
    """The parts keep their probability and their searches, since both belong to the ground."""
    state = log.state
    parts = sectors.split(state.ground_m[sector.id], state.metres(line))
    log.retract(sector.revision)
    stem = tidy_name(sector.body.name)
    joint = "." if stem[-1].isdigit() else ""
    add_grounds(log, state.frame, parts, (f"{stem}{joint}{number}" for number in count(1)))


def merge(log: Writer, parts: Sequence[Record[Sector]]) -> None:
    state = log.state
    ground_m = sectors.merge([state.ground_m[part.id] for part in parts])
    for part in parts:
        log.retract(part.revision)
    add_grounds(log, state.frame, [ground_m], variants(tidy_name("+".join(part.body.name for part in parts))))


def find_faults(state: IncidentState) -> sectors.Faults:
    return sectors.find_faults([state.metres(sector.body.geometry) for sector in state.all(Sector)])


def mend(log: Writer, sector_ids: Sequence[int] | None) -> None:
    """Redraw faulty sectors as the ground that already counts for them. One that has none is deleted."""
    state = log.state
    faults, drawn = find_faults(state), state.all(Sector)
    faulty = {overlap.second for overlap in faults.overlaps} | {crossing.sector for crossing in faults.crossings}
    for sector in (drawn[index] for index in sorted(faulty)):
        if sector_ids is not None and sector.id not in sector_ids:
            continue
        if state.ground_m[sector.id].is_empty:
            log.retract(sector.revision)
        else:
            log.append(_stored(state.frame, sector.body.name, state.ground_m[sector.id]), replaces=sector.revision)
