"""Cuts a sortie that has more waypoints than an autopilot holds into flights that each stand alone."""

from collections.abc import Iterator

from spana.formats.missions.flights import Break, FlightSortie, Mission, Safety
from spana_models.errors import InputError


def split_sortie(sortie: FlightSortie, safety: Safety, max_items: int, other_items: int) -> list[Mission]:
    """The fewest missions of at most `max_items`, of which `other_items` are not waypoints.

    Each flies out, takes the route up where the last one left it, and comes home within the battery.
    """
    whole = Mission(sortie, safety, sortie.waypoints, sortie.airborne, sortie.flight_time_s)
    room = max_items - other_items
    if len(whole.waypoints) <= room:
        return [whole]

    landing_s = sortie.flight_time_s - sortie.times_s[-1]
    stops = [Break(0, (), sortie.times_s[0], 0), *safety.breaks, Break(len(sortie.waypoints) - 1, (), 0, landing_s)]
    best: dict[int, list[Mission]] = {0: []}
    for index, end in enumerate(stops[1:], 1):
        ways = [
            [*best[start], part]
            for start, part in _parts_ending(sortie, safety, stops[:index], end)
            if start in best and len(part.waypoints) <= room and part.flight_time_s <= safety.usable_s
        ]
        if ways:
            best[index] = min(ways, key=lambda parts: (len(parts), sum(part.flight_time_s for part in parts)))
    if len(stops) - 1 not in best:
        raise InputError(
            f"Sortie {sortie.number} cannot be cut into flights of {max_items} waypoints that each get out and home "
            f"again. Raise the cap: {len(whole.waypoints) + other_items} holds the whole sortie."
        )
    return best[len(stops) - 1]


def _parts_ending(
    sortie: FlightSortie, safety: Safety, starts: list[Break], end: Break
) -> Iterator[tuple[int, Mission]]:
    for index, start in enumerate(starts):
        waypoints = start.way_home[::-1] + sortie.waypoints[start.waypoint : end.waypoint + 1] + end.way_home
        time_s = start.out_s + sortie.times_s[end.waypoint] - sortie.times_s[start.waypoint] + end.home_s
        yield index, Mission(sortie, safety, waypoints, sortie.airborne and index == 0, time_s)
