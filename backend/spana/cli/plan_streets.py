"""`spana plan streets`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from spana.cli.outputs import check_outputs
from spana.cli.predict import Elevation, Heading, Table
from spana.cli.terminal import progress_bar, tell
from spana_models.errors import InputError

if TYPE_CHECKING:
    from spana.geo.frame import Frame
    from spana_models.streets.problem import People, Searcher, StreetPlan

commands = typer.Typer()

Numbers = list[float] | None

_WALKERS = 100_000
_MOST_MOMENTS = 120


def _each(text: str, default: str | bool = False, **more: Any) -> Any:
    panel = "Searchers (give an option once for all, or once for each)"
    return Option(help=text, show_default=default, rich_help_panel=panel, **more)


def _person(text: str, **more: Any) -> Any:
    return Option(help=text, rich_help_panel="The missing person", **more)


@commands.command()
def streets(
    map_file: Annotated[Path, Argument(metavar="MAP", help="An OpenStreetMap extract, such as town.osm.pbf.")],
    start: Annotated[list[str], _each("Where to set out, such as 58.36,15.63.", metavar="POS")],
    out: Annotated[Path | None, Option("-o", "--out", help=".geojson, .gpx or .kml.")] = None,
    profile: Annotated[list[str] | None, _each("foot, bike, car or ugv (a ground robot).", "foot")] = None,
    vehicles: Annotated[int | None, _each("Number of teams or vehicles, up to 10.", "1")] = None,
    minutes: Annotated[Numbers, _each("Time limit.", "60")] = None,
    range_km: Annotated[Numbers, _each("Longest route. With --minutes too, the lesser limit holds.")] = None,
    speed_km_h: Annotated[Numbers, _each("Speed while searching.", "foot 3, ugv 5, bike 10, car 20")] = None,
    detection_radius_m: Annotated[Numbers, _each("A person within this distance is seen.", "25")] = None,
    no_return: Annotated[bool, Option("--no-return", help="End each route where the search ends.")] = False,
    targets: Annotated[Path | None, _person("A lat,lon table of where they may rest, in place of simulating.")] = None,
    last_known: Annotated[str | None, _person("Where last seen.", metavar="POS", show_default="the start")] = None,
    missing_hours: Annotated[float, _person("Hours from then until the searchers set out.", min=0, max=240)] = 1,
    category: Annotated[str, _person("Such as dementia or hiker; `spana categories` lists them.")] = "unknown",
    terrain: Annotated[str, _person("Such as urban or temperate-flat.")] = "urban",
    heading: Heading = None,
    elevation: Elevation = None,
    table: Table = None,
    unreachable: Annotated[Path | None, Option(help="Write the streets that cannot be reached, as GeoJSON.")] = None,
    planner: Annotated[str, Option(help="optimiser, gnn-dqn or greedy.")] = "optimiser",
    weights: Annotated[Path | None, Option(help="For gnn-dqn, a network from `spana train streets`.")] = None,
    effort: Annotated[float, Option(help="2 searches twice as long for a better plan.")] = 1,
    seed: Annotated[int, Option(help="The same seed gives the same plan.")] = 0,
) -> None:
    """Plan routes through the streets for teams and vehicles, each with a turn list."""
    import numpy as np

    from spana.formats.categories import load_categories
    from spana.formats.osm import read_landscape
    from spana.formats.rasters import read_elevation
    from spana.formats.routes import write_routes
    from spana.formats.street_routes import named_route, plan_figures, unreachable_geojson
    from spana.geo.frame import Frame
    from spana.geo.positions import parse_position
    from spana_models import lost_person
    from spana_models.landscape import street_network
    from spana_models.lost_person.prediction import SURVEY_BOUNDS_M
    from spana_models.lost_person.survey import SURVEY_RADIUS_M
    from spana_models.streets.gnn_dqn import WEIGHTS, network_policy
    from spana_models.streets.mixed import plan_mixed
    from spana_models.streets.planners import check_options
    from spana_models.streets.problem import People

    # Everything that can be refused is refused before the slow work.
    inputs = [map_file, targets, table, weights, *(elevation or ())]
    check_outputs((out, ".geojson .json .gpx .kml"), (unreachable, ".geojson .json"), inputs=inputs)
    check_options(planner, effort, seed)
    if weights:
        if planner != "gnn-dqn":
            raise InputError("--weights is for the network. Add --planner gnn-dqn.")
        network_policy(weights)
    figures = load_categories(table)
    rings = None if targets else lost_person.rings(category, terrain, figures)
    frame = Frame(*parse_position(last_known or start[0]))
    starts_m = [tuple(frame.to_metres(parse_position(each).lon_lat).tolist()) for each in start]
    profiles, searchers = _searchers(
        profile or ["foot"], vehicles, starts_m, minutes, range_km, speed_km_h, detection_radius_m, not no_return
    )
    people = _read_targets(targets, frame) if targets else None
    radius_m = max(float(np.hypot(*each.start_m)) + each.range_m for each in searchers)

    with progress_bar() as progress:
        progress(0, "Reading the map")
        landscape = read_landscape(map_file, frame, radius_m if people else max(radius_m, SURVEY_RADIUS_M))
        network_of = {name: street_network(landscape, name) for name in dict.fromkeys(profiles)}
        begin_s = 3600 * missing_hours
        if not people:
            simulation = lost_person.simulate(
                landscape,
                (0, 0),
                category,
                terrain,
                hours=0,
                count=_WALKERS,
                seed=seed,
                elevation=read_elevation(elevation, frame, SURVEY_BOUNDS_M) if elevation else None,
                heading_deg=heading,
                table=figures,
                progress=progress,
            )
            duration_s = max(each.time_limit_s for each in searchers)
            moments = int(np.clip(duration_s / 30, 2, _MOST_MOMENTS))
            people = People.walking(simulation.replay(begin_s + np.linspace(0, duration_s, moments)))
        plan = plan_mixed(
            [network_of[name] for name in profiles],
            people,
            searchers,
            begin_s,
            planner=planner,
            effort=effort,
            seed=seed,
            network_file=weights or WEIGHTS,
            progress=progress,
        )

    routes = [named_route(f"Route {number}", route, frame) for number, route in enumerate(plan.routes, start=1)]
    about = {"planner": planner, **plan_figures(plan)}
    written = write_routes(routes, out.suffix if out else "geojson", properties=about)
    if out:
        out.write_bytes(written)
    else:
        typer.echo(written, nl=False)
    if unreachable:
        unreachable.write_bytes(unreachable_geojson(plan, frame))
    if rings and rings.note:
        tell(rings.note)
    _summarise(plan, searchers)


def _searchers(
    profiles: list[str],
    vehicles: int | None,
    starts_m: list[tuple[float, float]],
    minutes: Numbers,
    range_km: Numbers,
    speed_km_h: Numbers,
    sight_m: Numbers,
    returns: bool,
) -> tuple[list[str], tuple[Searcher, ...]]:
    """The profile of each searcher, and the searchers."""
    from math import inf

    from spana_models.landscape.access import find_profile
    from spana_models.streets.problem import MOST_SEARCHERS, SEARCH_SPEED_M_S, Searcher

    for profile in profiles:
        find_profile(profile)
    longest = max(len(values or ()) for values in (profiles, starts_m, minutes, range_km, speed_km_h, sight_m))
    count = longest if vehicles is None else vehicles
    if not 1 <= count <= MOST_SEARCHERS:
        raise InputError(f"--vehicles must be from 1 to {MOST_SEARCHERS}, not {count}.")

    def for_each[Value](option: str, values: list[Value]) -> list[Value]:
        if len(values) not in (1, count):
            raise InputError(f"{option} is given {len(values)} times for {count} searchers. Give it once, or for each.")
        if not all(value > 0 for value in values if isinstance(value, float)):
            raise InputError(f"{option} must be above zero.")
        return values * (count // len(values))

    return for_each("--profile", profiles), tuple(
        Searcher(start_m, km_h / 3.6, min(60 * limit_min, 3600 * limit_km / km_h), radius_m, returns)
        for start_m, km_h, limit_min, limit_km, radius_m in zip(
            for_each("--start", starts_m),
            for_each("--speed-km-h", speed_km_h or [3.6 * SEARCH_SPEED_M_S[profile] for profile in profiles]),
            for_each("--minutes", minutes or [inf if range_km else 60.0]),
            for_each("--range-km", range_km or [inf]),
            for_each("--detection-radius-m", sight_m or [25.0]),
            strict=True,
        )
    )


def _read_targets(path: Path, frame: Frame) -> People:
    from spana.formats.tables import LAT_LON, read_table
    from spana_models.streets.problem import People

    table = read_table(path.read_bytes(), path.name, LAT_LON)
    if not len(table):
        raise InputError(f"{path.name} has no positions. Give one lat,lon row for each.")
    return People.at_rest(frame.to_metres(table.lon_lat()))


def _summarise(plan: StreetPlan, searchers: tuple[Searcher, ...]) -> None:
    from math import dist

    for number, (route, searcher) in enumerate(zip(plan.routes, searchers, strict=True), start=1):
        tell(f"Route {number}: {route.length_m / 1000:.1f} km, {route.time_s[-1] / 60:.0f} min, POS {route.pos:.1%}")
        if (moved_m := dist(route.xy_m[0], searcher.start_m)) > 30:
            tell(f"  It begins on the nearest usable street, {moved_m:.0f} m from the start.")
    tell(f"Chance of finding the person (POS): {plan.pos:.1%}")
    if not plan.pos:
        tell("Nobody can be seen from the streets in range. Check the positions, or raise the range.")
    else:
        tell("That takes anyone in sight range to be seen. Walls, hedges and darkness make it lower.")
    if not plan.unreachable.is_empty:
        tell(f"{plan.unreachable.length / 1000:.1f} km of streets in range cannot be reached; see --unreachable.")
