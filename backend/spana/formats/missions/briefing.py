"""What the pilot has to know and set, which the files themselves cannot say."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from spana.formats.missions.flights import ExportOptions, FlightPlan, Mission
from spana.formats.missions.wpml import return_height_m

UNKNOWN_TERRAIN = "Terrain is unknown: the drone holds its height above the launch point and does not climb for hills."
_ARDUPILOT_FENCE_CORNERS = 70
_USUAL_HEIGHT_LIMIT_M = 100


@dataclass(frozen=True)
class PilotNote:
    """A note on one `file`, or on all of them."""

    text: str
    file: str | None = None
    warning: str | None = None

    def __str__(self) -> str:
        parts = self.file and f"{self.file}:", self.text, self.warning and f"WARNING: {self.warning}"
        return " ".join(filter(None, parts))


def flight_notes(plan: FlightPlan, missions: Mapping[str, Mission], options: ExportOptions) -> Iterator[PilotNote]:
    """Notes on all the files, then one on each. `missions` are keyed by file name."""
    yield from map(PilotNote, _general_notes(plan, list(missions.values()), options))
    for name, mission in missions.items():
        warning = " ".join(_lost_link_warning(mission, plan, options))
        yield PilotNote(" ".join(_settings(mission, options)), name, warning or None)


def _general_notes(plan: FlightPlan, missions: list[Mission], options: ExportOptions) -> Iterator[str]:
    if not plan.terrain_known:
        yield UNKNOWN_TERRAIN
    yield (
        "Heights are above the launch point, not above sea level or the ground below. Take off from the planned "
        "point only. Trees, masts and wires are not allowed for."
    )
    yield _fence_note(missions, options)
    if len(missions) > len(plan.sorties):
        yield "Sorties over the waypoint cap are cut into parts. Each part is a whole flight: give it a full battery."
    if any(sortie.camera for sortie in plan.sorties):
        aim = "The camera is turned straight down" if options.format == "kmz" else "Point the camera straight down"
        yield f"{aim}. Start the recording yourself."
    if options.format == "kmz":
        yield f"The files are for DJI Pilot 2 and the {options.dji_model.upper()}. DJI Fly does not import them."


def _fence_note(missions: list[Mission], options: ExportOptions) -> str:
    if options.format != "plan":
        zones = any(mission.safety.fence.keep_out for mission in missions)
        advice = "The route avoids the no-fly zones, but nothing else keeps the drone out of them. " if zones else ""
        return f"A .{options.format} file carries no geofence. {advice}Set a fence in your ground station."
    if options.firmware == "px4":
        return "The geofence is in the file. Check that GF_ACTION is set to act on it."
    fences = [mission.safety.fence for mission in missions]
    corners = max(len(fence.stay_inside) + sum(map(len, fence.keep_out)) for fence in fences)
    crowded = (
        f" It has up to {corners} corners, more than some boards store." if corners > _ARDUPILOT_FENCE_CORNERS else ""
    )
    return f"The geofence is in the file. Check that FENCE_ENABLE is on and FENCE_TYPE includes polygons.{crowded}"


def _settings(mission: Mission, options: ExportOptions) -> Iterator[str]:
    sortie, lost_link = mission.sortie, mission.safety.lost_link
    lon, lat = sortie.home
    elevation = "" if sortie.home_elevation_m is None else f" ({sortie.home_elevation_m:.0f} m above sea level)"
    heights_m = [height_m for _, _, height_m in mission.waypoints]
    low, high = f"{min(heights_m):z.0f}", f"{max(heights_m):z.0f}"
    yield (
        f"{sortie.drone_name}, {mission.flight_time_s / 60:.0f} min at {sortie.speed_m_s:g} m/s, "
        f"{low if low == high else f'{low} to {high}'} m above the launch point at {lat:.5f}, {lon:.5f}{elevation}."
    )
    if mission.airborne:
        yield "It has no take-off: start it in flight, from where the drone was when it was planned."
    if options.format == "kmz":
        yield f"The file sets a return height of {return_height_m(mission):.0f} m."
    elif options.format == "plan" and options.firmware == "px4":
        yield f"Set the return height (RTL_RETURN_ALT) to {lost_link.height_m:.0f} m."
    else:
        yield f"Set the return height to {lost_link.height_m:.0f} m (RTL_ALT {100 * lost_link.height_m:.0f}, in cm)."
    if (top_m := max(*heights_m, lost_link.height_m)) >= _USUAL_HEIGHT_LIMIT_M:
        yield f"The aircraft's own height limit must be over {top_m:.0f} m."


def _lost_link_warning(mission: Mission, plan: FlightPlan, options: ExportOptions) -> Iterator[str]:
    lost_link, dangers = mission.safety.lost_link, []
    if lost_link.crosses_no_fly:
        dangers.append("cross a no-fly zone")
    if lost_link.over_ceiling:
        dangers.append(
            f"reach {lost_link.highest_above_ground_m:.0f} m above the ground (ceiling {plan.ceiling_m:g} m)"
        )
    if mission.return_crosses_void:
        dangers.append("cross ground of unknown height")
    if dangers:
        yield f"A straight return can {' and '.join(dangers)}."
    if mission.flies_on_without_link:
        action = "The file has the drone" if options.format == "kmz" else "Set the drone to"
        yield f"{action} fly on if the link is lost."
    elif dangers:
        yield "Clear that with other aircraft, or set the drone to fly on if the link is lost."
