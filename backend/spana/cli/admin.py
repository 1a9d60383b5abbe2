"""Commands for whoever runs a server: migrations, workers, health and backups."""

import os
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from spana.cli.serve import DataDir, existing_install, settings_with
from spana.cli.terminal import tell
from spana_models.errors import InputError

commands = typer.Typer()

_PANEL = "Running a server"
_PIPE = Path("-")


@commands.command(rich_help_panel=_PANEL)
def migrate(data_dir: DataDir = None) -> None:
    """Make the database's tables, or bring them up to this version."""
    from spana.server.serving import prepare

    prepare(settings_with(data_dir=data_dir))
    tell("The database is up to date.")


@commands.command(rich_help_panel=_PANEL)
def worker(
    queues: Annotated[
        list[str],
        typer.Argument(metavar="QUEUE...", help="filter, view, plan, exercise or batch. Repeat one for more."),
    ],
    data_dir: DataDir = None,
) -> None:
    """Run a worker process for each queue named, and restart any that stops."""
    from typing import cast, get_args

    from spana.server.broker import Queue
    from spana.server.serving import prepare
    from spana.server.workers import supervised_workers

    for unknown in set(queues) - set(get_args(Queue)):
        raise InputError(f"There is no queue {unknown!r}. Choose from {', '.join(get_args(Queue))}.")
    settings = settings_with(data_dir=data_dir)
    runtime = prepare(settings)
    runtime.engine.dispose()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), supervised_workers(settings, cast(list[Queue], queues)):
        tell(f"Working on {', '.join(queues)}, with {runtime.describe()}.")
        while True:
            time.sleep(3600)


@commands.command(rich_help_panel=_PANEL)
def health(data_dir: DataDir = None) -> None:
    """Exit with 0 if this machine reaches the database and the broker."""
    from kombu.exceptions import OperationalError as BrokerError
    from sqlalchemy.exc import OperationalError

    from spana.server.runtime import Runtime

    runtime = Runtime(existing_install(data_dir))
    try:
        with runtime.engine.connect(), runtime.broker.celery.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError as error:
        raise InputError(f"The database does not answer: {error.orig}") from None
    except BrokerError as error:
        raise InputError(f"The broker does not answer: {error}") from None
    tell("The database and the broker answer.")


@commands.command(rich_help_panel=_PANEL)
def setup_link(data_dir: DataDir = None) -> None:
    """Print a new one-time link that makes the first account. Those printed before stop working."""
    from spana.accounts.service import first_account_token
    from spana.server.serving import prepare

    settings = existing_install(data_dir)
    with prepare(settings).transaction() as db:
        token = first_account_token(db)
    if not token:
        raise InputError("There is an account already. Invite others from an incident, or use `spana reset-password`.")
    typer.echo(f"{(settings.public_url or settings.local_url).rstrip('/')}/join#{token}")


@commands.command(rich_help_panel=_PANEL)
def backup(
    file: Annotated[Path, typer.Argument(help="The file to write, or - for standard output.")],
    data_dir: DataDir = None,
) -> None:
    """Save every incident and account in one file. The server can keep running."""
    from spana.server.backup import write_backup

    database = settings_with(data_dir=data_dir).database
    if file == _PIPE:
        if sys.stdout.isatty():
            raise InputError("A backup is not text. Send it to a file, and give `docker compose` the option -T.")
        tell(f"Saved {write_backup(database, sys.stdout.buffer)}.")
        return
    if file.exists():
        raise InputError(f"{file} exists already. Give each backup a name of its own.")
    if not file.parent.is_dir():
        raise InputError(f"There is no folder {file.parent} to write the backup in.")
    # It gets its name only once it is whole and on the disk, and only its owner may read it.
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".spana-backup-") as folder:
        unfinished = Path(folder, "backup")
        unfinished.touch(0o600)
        with unfinished.open("wb") as stream:
            contents = write_backup(database, stream)
            stream.flush()
            os.fsync(stream.fileno())
        unfinished.rename(file)
    tell(f"Saved {contents} in {file}")


@commands.command(rich_help_panel=_PANEL)
def restore(
    file: Annotated[Path, typer.Argument(help="A file from `spana backup`, or - for standard input.")],
    data_dir: DataDir = None,
) -> None:
    """Load a backup into an empty database, of either kind."""
    from spana.server.backup import restore_backup

    with sys.stdin.buffer if file == _PIPE else file.open("rb") as stream:
        tell(f"Restored {restore_backup(settings_with(data_dir=data_dir).database, stream)}.")
