"""`spana serve`, and looking after an installation."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from spana.server.settings import Settings

commands = typer.Typer()

DataDir = Annotated[Path | None, typer.Option(help="Where incidents are kept.", show_default="your user data folder")]


def settings_with(**options: object) -> Settings:
    """Settings from the environment, overridden by the options that were given."""
    from pydantic import ValidationError

    from spana.server.errors import explain
    from spana.server.settings import Settings
    from spana_models.errors import InputError

    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})  # type: ignore[arg-type]
    except ValidationError as error:
        raise InputError(f"A SPANA_ setting is wrong. {explain(error.errors())}") from None


def existing_install(data_dir: Path | None) -> Settings:
    from spana.server.database import require_database

    settings = settings_with(data_dir=data_dir)
    require_database(settings.database)
    return settings


@commands.command()
def serve(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="0 takes any free port.", show_default="8000")
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(help="0.0.0.0 lets phones and ground stations on your network in.", show_default="127.0.0.1"),
    ] = None,
    data_dir: DataDir = None,
    demo: Annotated[bool, typer.Option("--demo", help="Add an exercise in a fictional town.")] = False,
    workers: Annotated[bool, typer.Option(help="Run the Celery workers too.")] = True,
) -> None:
    """Serve the dashboard and the API."""
    from spana.server import serving

    serving.serve(settings_with(port=port, host=host, data_dir=data_dir), demo=demo, workers=workers, tell=typer.echo)


@commands.command()
def reset_password(username: str, data_dir: DataDir = None) -> None:
    """Give an account a new password, and sign it out everywhere."""
    from spana.accounts.service import reset_password
    from spana.server.serving import prepare

    settings = existing_install(data_dir)
    password = typer.prompt("New password", hide_input=True, confirmation_prompt=True)
    with prepare(settings).transaction() as db:
        reset_password(db, username, password)
