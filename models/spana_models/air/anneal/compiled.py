"""The options with which `spana_models.jit` compiles the annealer's kernels.

They allocate nothing, and counting references to their arrays would take most of their time, so that is turned off.
"""

from typing import Any

OUTER: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}
"""For kernels that Python calls."""

INNER = OUTER | {"no_cpython_wrapper": True, "fastmath": {"contract", "nsz", "arcp"}}
"""For kernels that only other kernels call."""

INLINE = INNER | {"forceinline": True}
"""For the few that run once for each tile."""
