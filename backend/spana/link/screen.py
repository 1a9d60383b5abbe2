"""What the pilot reads: where to fly first, then anything that is wrong, then the state of the search."""

from collections.abc import Iterator, Sequence

from pyproj import Geod

from spana.formats.text import tidy
from spana.link.joining import LONGEST_QUIET_S
from spana.link.packets import Device
from spana.link.station import Station
from spana.link.telemetry import LONGEST_GAP_S, Position
from spana.stations.schemas import Advice

OLD_ADVICE_S = 45.0
ARRIVED_M = 5.0

_EARTH = Geod(ellps="WGS84")
_COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")


def direction(advice: Advice | None, position: Position | None) -> str:
    if not advice or not position:
        return "No advice yet."
    goto = advice.goto
    bearing_deg, _, distance_m = _EARTH.inv(position.lon, position.lat, goto.lon, goto.lat)
    heading = f"{_COMPASS[round(bearing_deg / 45) % 8]} ({round(bearing_deg) % 360:03}° true)"
    move = "You are at" if distance_m < ARRIVED_M else f"Fly {distance_m:,.0f} m {heading} to"
    age_s = position.time_s - advice.as_of.timestamp()
    old = f"OLD ADVICE, from {age_s:.0f} s ago: " if age_s > OLD_ADVICE_S else ""
    return f"{old}{move} {goto.lat:.5f}, {goto.lon:.5f}."


def reason(advice: Advice) -> str:
    """The server's own words. Its distances are from where the drone was then."""
    return f"Server at {advice.as_of.astimezone():%H:%M:%S}: {tidy(advice.message)}"


def faults(station: Station, now_s: float) -> Iterator[str]:
    aircraft, joiner, position = station.aircraft, station.joiner, station.aircraft.track.latest
    if not position:
        yield "Waiting for telemetry with a satellite fix."
    elif now_s - aircraft.last_arrival_s > LONGEST_GAP_S:
        yield "TELEMETRY LOST. Directions are from the last known position."
    if position and position.time_s - joiner.listened_until_s > LONGEST_QUIET_S:
        yield "No sign that the receiver is listening. Check that it runs, and that its times are right and in UTC."
    if joiner.unplaced:
        yield f"{joiner.unplaced} of the phone's packets came with no telemetry, and were not posted."
    if aircraft.other_systems:
        others = ", ".join(map(str, sorted(aircraft.other_systems)))
        yield f"Following aircraft {aircraft.system}, and ignoring {others}. Choose with --system."
    if station.outage:
        yield f"{station.outage} {len(station.outbox):,} rows are kept on disk."


def summary(station: Station) -> str:
    heard, briefing, position = station.joiner.last_heard, station.briefing, station.aircraft.track.latest
    parts = [f"Phone last heard at {heard.rss_dbm:.0f} dBm" if heard else "Phone not heard"]
    if heard and position:
        parts[0] += f", {max(position.time_s - heard.time_s, 0):.0f} s ago"
    parts.append(f"{station.accepted:,} rows posted" + (f", {station.refused:,} refused" if station.refused else ""))
    if briefing:
        route = briefing.route
        task = f"plan {route.plan_number}, route {route.route_number}" if route else "no route assigned"
        parts.append(f"{tidy(briefing.station)} in {tidy(briefing.incident)}: {task}")
    return ". ".join(parts) + "."


def device_lines(devices: Sequence[Device]) -> Iterator[str]:
    for number, device in enumerate(devices, 1):
        asks = f"  asks for {', '.join(sorted(device.networks))}" if device.networks else ""
        changing = "  (may change its address)" if device.randomised else ""
        yield f"{number:3}  {device.address}  {device.packets:6} packets  {device.loudest_dbm:4.0f} dBm{asks}{changing}"
