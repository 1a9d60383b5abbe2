"""Compiles numba kernels, with a disk cache that cannot go stale."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from numba.core import event
from platformdirs import user_cache_path


@cache
def _cache_folder(package: Path) -> str:
    sources = (path.read_bytes() for path in sorted(package.glob("*.py")))
    digest = hashlib.sha256(b"".join(source for source in sources if b"spana_models.jit" in source))
    return str(user_cache_path("spana") / "kernels" / f"{package.name}-{digest.hexdigest()[:16]}")


def kernel_with[Function: Callable[..., Any]](**options: Any) -> Callable[[Function], Function]:
    """Return a decorator like `kernel` with further numba options, such as `fastmath` or `inline`."""

    def compile_lazily(function: Function) -> Function:
        # numba notices a change in the kernel's own file only, so the folder is named after all the kernel files
        # beside it. A kernel may therefore use only kernels and constants from kernel files of its own package.
        cast(Any, numba.config).CACHE_DIR = _cache_folder(Path(function.__code__.co_filename).parent)
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))

    return compile_lazily


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` at its first call. It releases the GIL, so threads run kernels side by side."""
    return kernel_with()(function)


@contextmanager
def announcing_compilation(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once, if a kernel turns out not to be in the cache."""
    once = cache(announce)

    class Announcer(event.Listener):
        def on_start(self, _: event.Event) -> None:
            once()

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        yield
