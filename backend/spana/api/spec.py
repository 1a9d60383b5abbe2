"""What the OpenAPI spec needs beyond what FastAPI infers."""

from functools import cache
from typing import Any

from fastapi import FastAPI
from pydantic import TypeAdapter

from spana.server.fields import Model
from spana.situation.schemas import SocketMessage

_FILE_BODY = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


class Problem(Model):
    detail: str
    """A sentence to show to the user."""


def complete_spec(app: FastAPI) -> None:
    inferred = app.openapi

    @cache
    def openapi() -> dict[str, Any]:
        spec = inferred()
        messages = TypeAdapter(SocketMessage).json_schema(
            mode="serialization", ref_template="#/components/schemas/{model}"
        )
        spec["components"]["schemas"] = (
            messages.pop("$defs") | spec["components"]["schemas"] | {"SocketMessage": messages}
        )
        for operations in spec["paths"].values():
            for operation in operations.values():
                if any(parameter["name"] == "filename" for parameter in operation.get("parameters", ())):
                    operation["requestBody"] = _FILE_BODY
        return spec

    app.openapi = openapi  # type: ignore[method-assign]
