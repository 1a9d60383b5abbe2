"""Uploads, which come as the bare body of a request with the file's name in the query."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Request, Response

from spana.api.access import Coordinator, CurrentAccount
from spana.server.errors import TooLargeError
from spana.server.fields import Name, Note, tidy_name

SMALL_UPLOAD_MB = 50
LARGE_UPLOAD_MB = 300
INCIDENT_UPLOAD_MB = 1000


@dataclass(frozen=True)
class Upload:
    name: Name
    content: bytes


async def read_body(request: Request, limit_mb: int) -> bytes:
    too_large = TooLargeError(f"This is larger than the limit of {limit_mb} MB.")
    if int(request.headers.get("content-length", 0)) > limit_mb * 1e6:
        raise too_large
    request.scope["is_upload"] = True
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > limit_mb * 1e6:
            raise too_large
    return bytes(content)


def _upload(limit_mb: int, sender: object) -> Callable[..., Awaitable[Upload]]:
    async def read(_: sender, request: Request, filename: Note) -> Upload:  # type: ignore[valid-type]
        path = PureWindowsPath(filename)
        name = tidy_name(f"{path.stem[-80:]}{path.suffix[:12]}").strip(". ") or "upload"
        return Upload(name, await read_body(request, limit_mb))

    return read


# A handler names its upload before its writer, so that a slow upload does not hold the incident's lock.
SmallUpload = Annotated[Upload, Depends(_upload(SMALL_UPLOAD_MB, Coordinator))]
LargeUpload = Annotated[Upload, Depends(_upload(LARGE_UPLOAD_MB, Coordinator))]
IncidentUpload = Annotated[Upload, Depends(_upload(INCIDENT_UPLOAD_MB, CurrentAccount))]


def download(name: str, media_type: str, content: bytes) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})
