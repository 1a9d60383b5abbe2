"""`spana consensus`: POA from a table of ratings."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from spana.cli.terminal import tell

if TYPE_CHECKING:
    from spana_models.consensus import Consensus

commands = typer.Typer()


@commands.command()
def consensus(
    ratings: Annotated[Path, typer.Argument(help="CSV or .xlsx: a sector column, one per assessor, a ROW row.")],
    method: Annotated[
        Literal["swedish", "oconnor", "points", "proportional"] | None,
        typer.Option(
            help="How sheets are rated. By default the Swedish 1 to 9, unless the table has letters or points."
        ),
    ] = None,
    row_percent: Annotated[bool, typer.Option("--row-percent", help="ROW is a percentage, even without %.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of a table.")] = False,
) -> None:
    """Turn assessors' ratings into each sector's probability of area (POA)."""
    from spana.formats.ratings import read_ratings
    from spana_models.consensus import Method, take_consensus

    chosen = Method(method) if method else None
    table = read_ratings(ratings.read_bytes(), ratings.name, chosen, row_is_percent=row_percent)
    for column in table.ignored:
        tell(f"Left out the column {column!r}, which holds no assessor's ratings.")
    result = take_consensus(table.sheets, table.sectors, table.method)
    if as_json:
        fields = ("poa", "method", "rank", "by_assessor", "spread", "disputed", "agreement")
        typer.echo(json.dumps({field: getattr(result, field) for field in fields}))
    else:
        _print_table(result)


def _print_table(result: Consensus) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    figures = [Column(heading, justify="right") for heading in ("POA", "Lowest", "Highest")]
    names = Column("Sector", overflow="fold")
    table = Table(Column("Rank", justify="right"), names, *figures, "", box=box.SIMPLE_HEAD, show_edge=False)
    poa, rank, disputed, sheets = result.poa, result.rank, result.disputed, result.by_assessor.values()
    for sector in sorted(poa, key=lambda sector: rank.get(sector, len(poa))):
        given = [sheet[sector] for sheet in sheets]
        shares = [f"{share:.1%}" for share in (poa[sector], min(given), max(given))]
        table.add_row(str(rank.get(sector, "")), sector, *shares, "assessors disagree" if sector in disputed else "")
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(table)
    console.print(f"\n{result.method.rule}", soft_wrap=True)
    console.print("POA is the chance that the person is in a sector. ROW is the rest of the world.", soft_wrap=True)
    if len(sheets) > 1:
        console.print(f"The {len(sheets)} assessors agree on {result.agreement:.0%} of the probability.")
