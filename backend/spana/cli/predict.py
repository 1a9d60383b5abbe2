"""`spana predict`, and the commands for its inputs: the category table and the map."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from spana.cli.outputs import check_outputs
from spana.cli.serve import settings_with
from spana.cli.terminal import progress_bar, tell

commands = typer.Typer()

Start = Annotated[str, Option(metavar="POS", help="The last known point, such as 58.3601,15.6302.")]
Table = Annotated[Path | None, Option(help="Your own distances, laid out as `spana categories -o` writes them.")]
Heading = Annotated[float | None, Option(min=0, max=360, help="The compass bearing on which the person left.")]
Elevation = Annotated[list[Path] | None, Option(help="A GeoTIFF or SRTM file; repeat it for more tiles.")]


@commands.command()
def predict(
    start: Start,
    category: Annotated[str, Option(help="Such as dementia, hiker or unknown; `spana categories` lists them.")],
    terrain: Annotated[str, Option(help="urban, temperate-flat, temperate-mountain, dry-flat or dry-mountain.")],
    output: Annotated[Path, Option("-o", "--out", help="The GeoTIFF to write.")],
    map_file: Annotated[Path | None, Option("--map", help="An OSM extract. With none, distance alone counts.")] = None,
    hours: Annotated[float | None, Option(help="Map where the person is this long after they were seen.")] = None,
    heading: Heading = None,
    elevation: Elevation = None,
    table: Table = None,
    shapes: Annotated[Path | None, Option(help="Write rings, contours and hazards: .geojson, .gpx or .kml.")] = None,
    radius_km: Annotated[float | None, Option(help="Half the map's width.", show_default="the 95% ring")] = None,
    cell_m: Annotated[float | None, Option(help="The width of a cell.", show_default="to suit the radius")] = None,
    walkers: Annotated[int, Option(help="How many people to simulate.")] = 100_000,
    seed: Annotated[int, Option(min=0)] = 0,
) -> None:
    """Map where a missing person is likely to be found."""
    from spana.formats.areas.writer import write_folders
    from spana.formats.categories import load_categories
    from spana.formats.osm import read_landscape
    from spana.formats.predictions import SHAPE_FORMATS, prediction_folders
    from spana.formats.rasters import read_elevation, write_geotiff
    from spana.geo.frame import Frame
    from spana.geo.positions import parse_position
    from spana_models import lost_person
    from spana_models.lost_person.prediction import SURVEY_BOUNDS_M
    from spana_models.lost_person.survey import SURVEY_RADIUS_M

    inputs = [map_file, table, *(elevation or ())]
    check_outputs((output, ".tif .tiff"), (shapes, " ".join(SHAPE_FORMATS)), inputs=inputs)
    frame, origin, figures = Frame(*parse_position(start)), (0.0, 0.0), load_categories(table)
    rings = lost_person.rings(category, terrain, figures)
    radius_m = None if radius_km is None else 1000 * radius_km
    grid = lost_person.prediction_grid(rings, origin, radius_m=radius_m, cell_m=cell_m)
    with progress_bar() as progress:
        progress(0, "Reading the map")
        landscape = read_landscape(map_file, frame, SURVEY_RADIUS_M * 2**0.5) if map_file else None
        probability = lost_person.predict(
            landscape,
            origin,
            category,
            terrain,
            grid,
            hours=hours,
            count=walkers,
            seed=seed,
            elevation=read_elevation(elevation, frame, SURVEY_BOUNDS_M) if elevation else None,
            heading_deg=heading,
            table=figures,
            progress=progress,
        )
    output.write_bytes(
        write_geotiff(probability, frame, {"category": category, "terrain": terrain, "distances": figures.credit})
    )
    hazards = lost_person.hazards_near(landscape, origin, probability=probability) if landscape else []
    if shapes:
        folders = prediction_folders(frame, rings, probability, hazards)
        shapes.write_bytes(write_folders(folders, SHAPE_FORMATS[shapes.suffix.lower()], title="Spana prediction"))

    distances = ", ".join(f"{distance_m / 1000:g}" for distance_m in rings.quantiles_m)
    tell(f"Of such people, 25, 50, 75 and 95% are found within {distances} km. {rings.note}".strip())
    tell(f"Source: {figures.credit}.")
    tell(f"{output} holds {probability.values.sum():.1%} of the probability in {grid.cell_m:g} m cells.")
    for hazard in hazards[:5]:
        lon, lat = frame.to_degrees(hazard.nearest_m)
        tell(f"Check first: {hazard.label}, {hazard.distance_m:.0f} m away at {lat:.5f},{lon:.5f}")


@commands.command()
def categories(
    output: Annotated[Path | None, Option("-o", "--out", help="Write the table as CSV, to edit.")] = None,
    table: Table = None,
) -> None:
    """List the categories of missing person, and how far away each is found."""
    from spana.formats.categories import load_categories, write_categories

    check_outputs((output, ".csv"), inputs=[table])
    figures = load_categories(table)
    if output:
        output.write_bytes(write_categories(figures))
        return
    typer.echo(f"{'category':<25}{'terrain':<20}    25%    50%    75%    95% within (km)")
    for row in map(figures.category, figures.categories):
        for terrain, quantiles_m in row.quantiles_m.items():
            typer.echo(f"{row.name:<25}{terrain:<20}" + "".join(f"{metres / 1000:>7.3g}" for metres in quantiles_m))
    tell(f"Source: {figures.credit}.")


@commands.command()
def download_map(
    start: Start,
    output: Annotated[Path, Option("-o", "--out", help="The .osm or .osm.pbf file to write.")],
    radius_km: Annotated[float, Option(help="How far from the start the map must reach.")] = 5,
    overpass_url: Annotated[str | None, Option(envvar="SPANA_OVERPASS_URL", help="Another Overpass server.")] = None,
) -> None:
    """Download OpenStreetMap data for a search area."""
    from spana.formats.osm.download import OVERPASS_URL, download_osm
    from spana.geo.positions import parse_position

    check_outputs((output, ".osm .pbf .osm.gz .osm.bz2"))
    lat, lon = parse_position(start)
    url, offline = overpass_url or OVERPASS_URL, settings_with().offline
    with progress_bar() as progress:
        download_osm(lat, lon, 1000 * radius_km, output, offline=offline, url=url, progress=progress)
    tell(f"Wrote {output}. Map data © OpenStreetMap contributors, under the ODbL.")
