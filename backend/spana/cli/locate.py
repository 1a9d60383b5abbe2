"""`spana locate`: where the phone is, from a saved log or from a stream on board."""

import json
import math
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spana.cli.outputs import check_outputs
from spana.cli.terminal import tell
from spana_models.errors import InputError

if TYPE_CHECKING:
    from spana.phone.following import Briefing

commands = typer.Typer()

_ON_BOARD = "With --follow"
_MOST_REFUSALS_TOLD = 5


@commands.command()
def locate(
    log: Annotated[
        Path | None, typer.Argument(help="CSV: time, lat, lon, height_m, rss_dbm (blank where nothing was heard).")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of text.")] = False,
    output: Annotated[Path | None, typer.Option("-o", "--out", help="Also write a .geojson map.")] = None,
    estimator: Annotated[str, typer.Option(help="field, field-walking, or one of the thesis's.")] = "field",
    follow: Annotated[
        bool, typer.Option("--follow", help="Read the CSV from standard input, and answer each row with a JSON line.")
    ] = False,
    avoid: Annotated[Path | None, typer.Option(help="No-fly polygons.", rich_help_panel=_ON_BOARD)] = None,
    home: Annotated[
        str | None, typer.Option(metavar="POS", help="By default, the first row.", rich_help_panel=_ON_BOARD)
    ] = None,
    range_km: Annotated[
        float | None, typer.Option(help="The range left at the first row.", rich_help_panel=_ON_BOARD)
    ] = None,
    speed_m_s: Annotated[float, typer.Option(help="The drone's speed.", rich_help_panel=_ON_BOARD)] = 10.0,
    policy: Annotated[
        str, typer.Option(help="information, dqn, greedy, lawn-mower or random.", rich_help_panel=_ON_BOARD)
    ] = "information",
) -> None:
    """Locate a phone from the strength of its signal, and steer a drone towards it."""
    # The matrices are so small that more threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if not follow:
        if log is None:
            raise InputError("Name a log to read, or give --follow to read standard input.")
        if avoid or home or range_km is not None:
            raise InputError("--avoid, --home and --range-km steer a drone, so they need --follow.")
        _locate_in_log(log, estimator, output, as_json=as_json)
        return
    if log or output:
        raise InputError("--follow reads standard input and writes standard output. Leave out the file names.")

    from spana.formats.areas import read_no_fly_zones
    from spana.geo.positions import parse_position
    from spana.phone.following import Briefing

    range_m = math.inf if range_km is None else 1000 * range_km
    zones = [zone.shape for zone in read_no_fly_zones(avoid.read_bytes(), avoid.name)] if avoid else []
    _follow(Briefing(zones, parse_position(home) if home else None, range_m, speed_m_s, estimator, policy))


def _locate_in_log(path: Path, estimator: str, output: Path | None, *, as_json: bool) -> None:
    from spana.formats.areas import write_geojson
    from spana.formats.signal_log import read_signal_log
    from spana.phone.answers import fix_as_features, fix_as_json, fixes_as_text
    from spana_models.radio.locating import locate_all

    check_outputs((output, ".geojson .json"), inputs=[path])
    log = read_signal_log(path.read_bytes(), path.name)
    for refusal in log.refused[:_MOST_REFUSALS_TOLD]:
        tell(f"Left out {refusal}")
    frame = log.frame()
    readings = log.readings(frame).cleaned()
    if left_out := len(log.refused) + len(log) - len(readings):
        tell(f"Used {len(readings):,} rows. Left out {left_out:,} that were wrong, repeated or impossible jumps.")
    fixes = locate_all(readings, estimator=estimator)
    if not fixes:
        raise InputError(f"The phone was never heard in {path.name}: no usable row has a value under rss_dbm.")
    if not estimator.startswith("field"):
        tell(f"The {estimator} estimator is for comparison. Its regions are far too small on real signals.")
    if output:
        labels = ["Phone", *(f"Other contact {number}" for number in range(1, len(fixes)))]
        features = [
            part for fix, label in zip(fixes, labels, strict=True) for part in fix_as_features(fix, frame, label)
        ]
        output.write_bytes(write_geojson(features))
    if as_json:
        best, *others = (fix_as_json(fix, frame) for fix in fixes)
        typer.echo(json.dumps(best | {"other_contacts": others}))
    else:
        typer.echo(fixes_as_text(fixes, frame))


def _follow(briefing: Briefing) -> None:
    from spana.formats.signal_log import stream_signal_log
    from spana.phone.following import Follower

    follower = Follower(briefing)
    lines = (line.decode(errors="replace") for line in sys.stdin.buffer)
    for row in stream_signal_log(lines, "standard input"):
        typer.echo(json.dumps(follower.answer(row)))
