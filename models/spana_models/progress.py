"""How long computations report to whoever waits for them."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Takes the share done (0 to 1) and what is happening. It may raise, which cancels the work."""


def unwatched(share_done: float, doing: str) -> None:
    """The progress callback for work that nobody watches."""
