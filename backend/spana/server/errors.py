"""Refusals that the API turns into HTTP statuses. Their messages are shown to users."""

from collections.abc import Mapping, Sequence
from typing import Any

from spana_models.errors import InputError


class NotSignedInError(InputError):
    """The cookie, password or token is missing, wrong, expired or revoked."""


class ForbiddenError(InputError):
    """The caller's role does not allow this."""


class NotFoundError(InputError):
    """There is no such thing, or the caller may not know of it."""


class ConflictError(InputError):
    """The request does not fit the incident's present state."""


class TooLargeError(InputError):
    """The request is past a stated limit on size."""


class ThrottledError(InputError):
    """The request is past a stated limit on rate."""


_PLAINER = {
    "extra_forbidden": "There is no such field. Check its spelling",
    **dict.fromkeys(("model_attributes_type", "model_type", "dict_type"), "This should be a JSON object, in braces"),
}


def explain(faults: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's first few faults as one sentence that names the fields, and never repeats their values."""
    if faults[0]["type"] == "json_invalid":
        return "That is not valid JSON. It may have been cut short."
    named = (
        (
            ".".join(str(part) for part in fault["loc"] if part not in ("body", "query", "path")),
            _PLAINER.get(fault["type"], fault["msg"]),
        )
        for fault in faults[:3]
    )
    return "; ".join(f"{field}: {why}" if field else why for field, why in named).replace("Value error, ", "")
