"""Progress and warnings, which go to standard error so that results can be piped."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

from spana_models.progress import Progress

COMPILING = "Compiling for this machine, which takes up to half a minute. Later runs skip this."


def tell(message: str) -> None:
    typer.echo(message, err=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield a progress callback that draws a bar when standard error is a terminal, and explain a first run's wait."""
    import rich.console
    import rich.progress

    from spana_models.jit import announcing_compilation

    console = rich.console.Console(stderr=True)
    with (
        rich.progress.Progress(console=console, transient=True, disable=not console.is_terminal) as bar,
        announcing_compilation(lambda: console.print(COMPILING, soft_wrap=True, highlight=False)),
    ):
        task = bar.add_task("Starting", total=1)
        yield lambda share_done, doing: bar.update(task, completed=share_done, description=doing)
