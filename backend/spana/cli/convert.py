"""`spana convert`: what an import would bring, as GeoJSON."""

from pathlib import Path
from typing import Annotated

import typer

from spana.cli.outputs import check_outputs
from spana.cli.terminal import tell

commands = typer.Typer()

_SKIPPED_SHOWN = 20


@commands.command()
def convert(
    file: Annotated[
        Path, typer.Argument(help="GeoJSON, CalTopo, KML, KMZ, GPX, zipped shapefile, GeoPackage or flight log.")
    ],
    output: Annotated[
        Path | None, typer.Option("-o", "--out", help="A .geojson file. By default, standard output.")
    ] = None,
) -> None:
    """Write the areas, lines and points of a file as GeoJSON, and say what is skipped and why."""
    from spana.formats.areas import read_features, write_geojson

    check_outputs((output, ".geojson .json"), inputs=[file])
    found = read_features(file.read_bytes(), file.name)
    geojson = write_geojson(found.features)
    if output:
        output.write_bytes(geojson)
    else:
        typer.echo(geojson, nl=False)
    for skipped in found.skipped[:_SKIPPED_SHOWN]:
        tell(f"Skipped {skipped.name!r}. {skipped.reason}")
    tell(f"Areas: {len(found.areas)}, lines: {len(found.lines)}, points: {len(found.points)}.")
    if found.skipped:
        tell(f"Skipped in all: {len(found.skipped)}.")
