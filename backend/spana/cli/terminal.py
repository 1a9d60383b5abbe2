"""Progress and warnings, which go to standard error so that results can be piped."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

from spana_models.progress import Progress


def tell(message: str) -> None:
    typer.echo(message, err=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield a progress callback that draws a bar when standard error is a terminal."""
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda share_done, doing: bar.update(task, completed=share_done, description=doing)
