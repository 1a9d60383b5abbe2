"""What surrounds every request: a limit on its size, safe headers, and one table from errors to statuses."""

from urllib.parse import urlsplit

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from spana.server import errors
from spana.server.settings import Settings
from spana_models.errors import InputError

MAX_JSON_MB = 10

STATUS: dict[type[Exception], int] = {
    errors.NotSignedInError: 401,
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.TooLargeError: 413,
    errors.ThrottledError: 429,
}


def _page_headers(settings: Settings) -> dict[str, str]:
    tiles = urlsplit(settings.tile_url)
    outside = "" if settings.offline else f" {tiles.scheme}://{tiles.netloc}"
    return {
        "Content-Security-Policy": (
            f"default-src 'self'; img-src 'self' data: blob:{outside}; connect-src 'self' data: blob:{outside}; "
            "worker-src 'self' blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'"
        ),
        # OSM's tile policy asks for a Referer. This sends the origin alone, never an incident's address.
        "Referrer-Policy": "strict-origin-when-cross-origin",
        "X-Content-Type-Options": "nosniff",
    }


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._headers = _page_headers(settings)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            # An upload is read only after its sender is checked, and has its own limit.
            if received > MAX_JSON_MB * 1e6 and not scope.get("is_upload"):
                raise HTTPException(413, f"The request is larger than the limit of {MAX_JSON_MB} MB.")
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(self._headers)
                headers.setdefault("Cache-Control", "no-store" if scope["path"].startswith("/api/") else "no-cache")
            await send(message)

        return await self._app(scope, receive_within_limit, send_with_headers)


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    detail = (
        errors.explain(error.errors()) if isinstance(error, RequestValidationError | ValidationError) else str(error)
    )
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, STATUS.get(type(error), 422))


def install_guards(app: FastAPI, settings: Settings) -> None:
    app.add_middleware(Guard, settings=settings)
    for kind in (InputError, RequestValidationError, ValidationError):
        app.add_exception_handler(kind, _refuse)
