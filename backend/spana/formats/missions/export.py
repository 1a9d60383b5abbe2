"""The one way from a flight plan to files, for the command line and the API alike."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np

from spana.formats.media import MEDIA_TYPES
from spana.formats.missions import mavlink, wpml
from spana.formats.missions.archive import zipped
from spana.formats.missions.briefing import UNKNOWN_TERRAIN, PilotNote, flight_notes
from spana.formats.missions.flights import DjiModel, ExportOptions, Firmware, FlightPlan, FlightSortie, Format, Mission
from spana.formats.missions.splitting import split_sortie
from spana.formats.routes import Route, write_routes
from spana_models.errors import InputError

FLIGHT_FORMATS: tuple[Format, ...] = ("plan", "waypoints", "kmz")
MAX_ITEMS = {"px4": 500, "ardupilot": 650, "dji": 65535}


@dataclass(frozen=True)
class Export:
    """Files by name, and notes that the pilot must see."""

    name: str
    files: dict[str, bytes]
    notes: list[PilotNote]

    def download(self) -> tuple[str, str, bytes]:
        """The name, media type and content of the only file, or of a zip of them all with the notes."""
        if len(self.files) == 1:
            ((name, content),) = self.files.items()
            return name, MEDIA_TYPES[Path(name).suffix], content
        notes = "".join(f"{note}\n\n" for note in self.notes).encode(errors="replace")
        return f"{self.name}.zip", "application/zip", zipped({"notes.txt": notes, **self.files})

    def save(self, path: Path) -> list[Path]:
        """Write the only file to `path`, or several files beside it under their own names."""
        paths = [path] if len(self.files) == 1 else [path.with_name(name) for name in self.files]
        for target, content in zip(paths, self.files.values(), strict=True):
            target.write_bytes(content)
        return paths

    def left_over(self, path: Path) -> list[str]:
        """The files that an earlier export to `path` wrote, and that saving this one does not replace."""
        numbered = re.compile(
            rf"{self.name}(-sortie-\d+-drone-\d+)?(-part-\d+-of-\d+)?{re.escape(path.suffix.lower())}"
        )
        found = {each.name for each in path.parent.iterdir() if each == path or numbered.fullmatch(each.name)}
        return sorted(found - ({path.name} if len(self.files) == 1 else set(self.files)))


def export_plan(plan: FlightPlan, options: ExportOptions) -> Export:
    """A file for each flight in a format that drones fly, or one file of all sorties in a format that maps show."""
    check_options(options)
    # DJI Pilot refuses names with dots or underscores, and a name must not lead out of its folder.
    name = re.sub(r"[\W_]+", "-", options.name)[:50].strip("-") or "spana"
    if options.format not in FLIGHT_FORMATS:
        return _overview(plan, options, name)
    if not plan.terrain_known and not options.accept_unknown_terrain:
        raise InputError(f"{UNKNOWN_TERRAIN} Plan with an elevation file, or accept unknown terrain to export anyway.")

    missions = {}
    for sortie in plan.sorties:
        parts = _missions(sortie, plan, options)
        for number, mission in enumerate(parts, 1):
            which = f"-sortie-{sortie.number:02}-drone-{sortie.drone}" if len(plan.sorties) > 1 else ""
            part = f"-part-{number}-of-{len(parts)}" if len(parts) > 1 else ""
            missions[f"{name}{which}{part}.{options.format}"] = mission
    files = {file_name: _write(mission, options) for file_name, mission in missions.items()}
    return Export(name, files, list(flight_notes(plan, missions, options)))


def check_options(options: ExportOptions) -> None:
    for what, chosen, known in (
        ("format", options.format, get_args(Format)),
        ("firmware", options.firmware, get_args(Firmware)),
        ("DJI model", options.dji_model, get_args(DjiModel)),
    ):
        if chosen not in known:
            raise InputError(f"There is no {what} called {chosen!r}. Choose from {', '.join(known)}.")
    if options.max_waypoints is not None and not 8 <= options.max_waypoints <= MAX_ITEMS["dji"]:
        raise InputError(f"The waypoint cap must be from 8 to {MAX_ITEMS['dji']}, not {options.max_waypoints}.")


def _missions(sortie: FlightSortie, plan: FlightPlan, options: ExportOptions) -> list[Mission]:
    if not plan.returns_to_launch:
        raise InputError("A mission file needs a way home, and this plan has none. Plan again with a return to launch.")
    if sortie.safety is None:
        raise InputError(
            f"A mission file needs an endurance, so that turns, climb and a reserve are counted, and "
            f"{sortie.drone_name} has none. Plan again with its endurance in minutes."
        )
    if options.format == "kmz":
        return split_sortie(sortie, sortie.safety, options.max_waypoints or MAX_ITEMS["dji"], 0)
    usual = MAX_ITEMS[options.firmware if options.format == "plan" else "ardupilot"]
    return split_sortie(sortie, sortie.safety, options.max_waypoints or usual, mavlink.OTHER_ITEMS)


def _write(mission: Mission, options: ExportOptions) -> bytes:
    if options.format == "kmz":
        return wpml.write_kmz(mission, options.dji_model)
    if options.format == "plan":
        return mavlink.write_plan(mission, options.firmware)
    return mavlink.write_waypoints(mission)


def _overview(plan: FlightPlan, options: ExportOptions, name: str) -> Export:
    heights = "Elevations are above sea level." if plan.terrain_known else UNKNOWN_TERRAIN
    about = {
        "planner": plan.planner,
        "pos": round(plan.pos, 4),
        "terrain_known": plan.terrain_known,
        "heights": heights,
    }
    content = write_routes(list(map(_route, plan.sorties)), options.format, title=options.name, properties=about)
    notes = [f"A .{options.format} file is for maps, not autopilots: it has no take-off, speed or geofence."]
    if plan.terrain_known:
        notes.append(heights)
    return Export(name, {f"{name}.{options.format}": content}, list(map(PilotNote, notes)))


def _route(sortie: FlightSortie) -> Route:
    waypoints = np.array(sortie.waypoints)
    properties = {
        "sortie": sortie.number,
        "drone": sortie.drone,
        "length_m": round(sortie.length_m),
        "takeoff_s": round(sortie.takeoff_s),
        "flight_time_s": round(sortie.flight_time_s),
        "pos": round(sortie.pos, 4),
        "height_above_ground_m": sortie.height_above_ground_m,
        "heights_above_launch_m": waypoints[:, 2].tolist(),
    }
    elevation_m = None if sortie.home_elevation_m is None else waypoints[:, 2] + sortie.home_elevation_m
    return Route(f"Sortie {sortie.number}, {sortie.drone_name}", waypoints[:, :2], elevation_m, properties)
