"""`spana plan air`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast, get_args

import typer

from spana.cli.outputs import check_outputs
from spana.cli.terminal import progress_bar, tell
from spana_models.errors import InputError

if TYPE_CHECKING:
    from spana.formats.missions import ExportOptions
    from spana.geo.frame import Frame
    from spana_models.air.plan import AirPlan
    from spana_models.air.problem import AirProblem, Drone

commands = typer.Typer()

Numbers = list[float] | None
Texts = list[str] | None
Paths = list[Path] | None


def _drone(text: str, default: str | bool = False, **more: Any) -> Any:
    panel = "Drones (give an option once for all, or once for each)"
    return typer.Option(help=text, show_default=default, rich_help_panel=panel, **more)


def _flight(text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Flight", **more)


def _export(text: str, *names: str) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Mission files")


@commands.command()
def air(
    area: Annotated[Path, typer.Argument(help="Sectors with a 'poa' property, or a probability GeoTIFF.")],
    start: Annotated[list[str], _drone("Launch point, such as 58.36,15.63.", metavar="POS")],
    out: Annotated[
        Path | None,
        typer.Option("-o", "--out", help=".geojson, .gpx, .kml, or a mission: .plan, .waypoints, .kmz (DJI)."),
    ] = None,
    vehicles: Annotated[int | None, _drone("Number of drones, up to 10.", "1")] = None,
    endurance_min: Annotated[Numbers, _drone("Minutes on one battery. Turns, climb and wind count.")] = None,
    reserve_percent: Annotated[Numbers, _drone("Part of the endurance to leave unused.", "20")] = None,
    range_km: Annotated[Numbers, _drone("Usable path length, with no reserve or turn cost.")] = None,
    speed_m_s: Annotated[Numbers, _drone("Cruising speed.", "10")] = None,
    height_m: Annotated[Numbers, _drone("Height above the ground.", "60")] = None,
    climb_m_s: Annotated[Numbers, _drone("Rate of climb.", "3")] = None,
    turn_s: Annotated[Numbers, _drone("Time lost in a right-angle turn.", "3")] = None,
    battery_change_min: Annotated[Numbers, _drone("Time on the ground between sorties.", "5")] = None,
    sensor: Annotated[
        Texts, _drone("phone (200 m), or a camera: wide, wide-forest, zoom, thermal, thermal-forest.", "phone")
    ] = None,
    detection_radius_m: Annotated[Numbers, _drone("Detection is certain within this distance.")] = None,
    sweep_width_m: Annotated[Numbers, _drone("Sweep width: a second pass finds more.")] = None,
    field_of_view_deg: Annotated[Numbers, _drone("A camera's angle across the track.")] = None,
    sweep_share: Annotated[Numbers, _drone("A camera's sweep width over its footprint, up to 1.")] = None,
    position: Annotated[
        Texts, _drone("Where a drone in flight is now; - for one on the ground.", metavar="POS")
    ] = None,
    endurance_left_min: Annotated[Numbers, _drone("Minutes left in flight, reserve included.")] = None,
    sorties: Annotated[
        int | None, _flight("Sorties for each drone.", show_default="as many as needed with an endurance, else 1")
    ] = None,
    phone_on_percent: Annotated[
        float, _flight("In a fleet of receivers and cameras, the chance that the phone can be heard.")
    ] = 50,
    no_return: Annotated[bool, _flight("End each route where the search ends.", "--no-return")] = False,
    wind_m_s: Annotated[float, _flight("Wind speed.")] = 0,
    wind_from_deg: Annotated[float, _flight("Where the wind blows from, clockwise from north.")] = 0,
    avoid: Annotated[Paths, _flight("No-fly polygons. Can be repeated.")] = None,
    avoid_margin_m: Annotated[float, _flight("Distance to keep from them.")] = 10,
    elevation: Annotated[Paths, _flight("Terrain to follow: GeoTIFF or SRTM .hgt. Can be repeated.")] = None,
    ceiling_m: Annotated[float, _flight("Greatest height above the ground.")] = 120,
    separation_m: Annotated[float, _flight("Height between drones.")] = 10,
    sector: Annotated[Texts, typer.Option(help="Search only this sector. Can be repeated.")] = None,
    within: Annotated[Paths, typer.Option(help="Search only inside these polygons.")] = None,
    even: Annotated[bool, typer.Option("--even", help="Take all ground in the sectors as equally likely.")] = False,
    planner: Annotated[str, typer.Option(help="anneal, mdp, lawn-mower or expanding-square.")] = "anneal",
    effort: Annotated[float, typer.Option(help="2 searches twice as long for a better plan.")] = 1,
    seed: Annotated[int, typer.Option(help="The same seed gives the same plan.")] = 0,
    firmware: Annotated[str, _export("For .plan: px4 or ardupilot.")] = "px4",
    dji_model: Annotated[str, _export("For .kmz: m3e, m3t, m3td, m30t, m300 or m350.")] = "m3t",
    max_waypoints: Annotated[int | None, _export("Split sorties that have more.")] = None,
    accept_unknown_terrain: Annotated[bool, _export("Export with no elevation.", "--accept-unknown-terrain")] = False,
) -> None:
    """Plan drone routes that find the person as surely and as early as they can.

    With no range or endurance, each drone flies one line, and together they cover 99% of the probability.
    """
    from spana.formats import air_inputs
    from spana.formats.air_fleet import read_fleet
    from spana.formats.missions import ExportOptions
    from spana.formats.missions.flights import Format
    from spana_models.air.planning import plan_air
    from spana_models.air.problem import AirProblem, Wind

    inputs = [area, *(avoid or ()), *(within or ()), *(elevation or ())]
    check_outputs((out, " ".join(f".{name}" for name in get_args(Format))), inputs=inputs)
    each = {
        "start": start, "position": position, "endurance_min": endurance_min, "reserve_percent": reserve_percent,
        "endurance_left_min": endurance_left_min, "range_km": range_km, "speed_m_s": speed_m_s, "height_m": height_m,
        "climb_m_s": climb_m_s, "turn_s": turn_s, "battery_change_min": battery_change_min, "sensor": sensor,
        "detection_radius_m": detection_radius_m, "sweep_width_m": sweep_width_m, "sweep_share": sweep_share,
        "field_of_view_deg": field_of_view_deg,
    }  # fmt: skip
    frame, drones = read_fleet({name: values for name, values in each.items() if values}, vehicles)
    target = out or Path("spana.geojson")
    # `check_options` refuses names that the export does not know.
    kind, firmware_name, model = (cast(Any, name.lower()) for name in (target.suffix[1:], firmware, dji_model))
    options = ExportOptions(kind, firmware_name, model, max_waypoints, accept_unknown_terrain, target.stem)
    _check_export(options, drones, returns=not no_return, terrain_known=bool(elevation))

    radius_m = min(drone.sensor.at_height(drone.height_m).radius_m for drone in drones)
    probability = air_inputs.read_area(area, frame, radius_m=radius_m, chosen=sector or (), even=even)
    if within:
        probability = air_inputs.limited_to(probability, air_inputs.read_polygons(within, frame))
    places_m = [drone.launch_m for drone in drones] + [drone.airborne.position_m for drone in drones if drone.airborne]
    mixed = len({drone.listens for drone in drones}) > 1
    problem = AirProblem(
        probability,
        drones,
        sorties=1 if sorties is None and not endurance_min else sorties,
        return_to_launch=not no_return,
        wind=Wind(wind_m_s, wind_from_deg),
        no_fly=air_inputs.read_no_fly(avoid or (), frame),
        no_fly_margin_m=avoid_margin_m,
        elevation=air_inputs.read_terrain(elevation, frame, probability, places_m) if elevation else None,
        ceiling_m=ceiling_m,
        separation_m=separation_m,
        silent=air_inputs.silent_part(probability, phone_on_percent) if mixed else None,
    )
    with progress_bar() as progress:
        plan = plan_air(problem, planner=planner, effort=effort, seed=seed, progress=progress)
    if mixed:
        tell(f"POS takes the phone to be {phone_on_percent:g}% likely to be heard. Set that with --phone-on-percent.")
    _deliver(plan, problem, frame, options, out)


def _check_export(options: ExportOptions, drones: tuple[Drone, ...], *, returns: bool, terrain_known: bool) -> None:
    """Refuse now what the export would refuse once the planning is done."""
    from spana.formats.missions import FLIGHT_FORMATS, check_options, wpml

    check_options(options)
    if options.format not in FLIGHT_FORMATS:
        return
    if options.format == "kmz":
        wpml.check_speed(max(drone.speed_m_s for drone in drones))
    if any(drone.endurance_s is None for drone in drones):
        raise InputError("A mission file needs an endurance, so that a reserve is kept. Give --endurance-min.")
    if not returns:
        raise InputError("A mission file needs a way home. Leave out --no-return.")
    if not (terrain_known or options.accept_unknown_terrain):
        raise InputError(
            "Terrain is unknown, so the route could meet rising ground. "
            "Give --elevation, or check the ground yourself and give --accept-unknown-terrain."
        )


def _deliver(plan: AirPlan, problem: AirProblem, frame: Frame, options: ExportOptions, out: Path | None) -> None:
    from spana.formats.missions import export_plan, flight_plan

    export = export_plan(flight_plan(plan, problem, frame), options)
    for line in (*_summary(plan), *plan.warnings, *map(str, export.notes)):
        tell(line)
    if out is None:
        typer.echo(b"".join(export.files.values()), nl=False)
    else:
        for path in export.save(out):
            tell(f"Wrote {path}")
        if earlier := export.left_over(out):
            tell(f"WARNING: these files are from an earlier plan. Do not fly them: {', '.join(earlier)}")


def _summary(plan: AirPlan) -> Iterator[str]:
    for sortie in plan.sorties:
        yield (
            f"Sortie {sortie.number}: drone {sortie.drone + 1} at {sortie.height_above_ground_m:.0f} m, "
            f"{sortie.length_m / 1000:.1f} km in {sortie.flight_time_s / 60:.0f} min, "
            f"{len(sortie.waypoints_m)} waypoints, POS {sortie.pos:.1%}"
        )
    yield (
        f"POS {plan.pos:.1%} of the {plan.poa:.1%} in the area; no plan could exceed {plan.curve.bound[-1]:.1%}. "
        f"A find comes after {plan.mean_distance_to_detection_m / 1000:.1f} km "
        f"and {plan.mean_time_to_detection_s / 60:.0f} min on average."
    )
