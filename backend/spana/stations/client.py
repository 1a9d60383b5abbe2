"""A client of the ground-station API, used by `spana link` and by simulated drones."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any
from urllib.parse import urlsplit

import httpx

from spana.hosts import is_loopback
from spana.stations.schemas import Advice, Briefing, Reading, Receipt
from spana_models.errors import InputError


class UnreachableError(OSError):
    """The network or the server is down or not ready. Keep the readings, and try again."""


class StationClient(AbstractContextManager["StationClient"]):
    """Every call raises UnreachableError if it is worth repeating, and InputError if the server refuses it."""

    def __init__(self, server_url: str, token: str, timeout_s: float = 10.0) -> None:
        self._http = httpx.Client(
            base_url=f"{server_url.rstrip('/')}/api/v1/station/",
            headers={"Authorization": f"Bearer {token}"},
            timeout=timeout_s,
            trust_env=not is_loopback(urlsplit(server_url).hostname),
        )

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def _call(self, method: str, path: str, **options: Any) -> Any:
        try:
            response = self._http.request(method, path, **options)
        except httpx.TransportError as error:
            raise UnreachableError(f"The server cannot be reached ({type(error).__name__}).") from error
        if response.status_code >= 500:
            raise UnreachableError(f"The server answered {response.status_code}.")
        if "json" not in response.headers.get("content-type", ""):
            raise UnreachableError(f"{self._http.base_url} does not answer as a Spana server would.")
        if response.status_code in (409, 429):
            raise UnreachableError(response.json()["detail"])
        if response.is_error:
            raise InputError(response.json()["detail"])
        return response.json()

    def briefing(self) -> Briefing:
        return Briefing.model_validate(self._call("GET", "briefing"))

    def post(self, readings: Sequence[Reading]) -> Receipt:
        rows = [reading.model_dump(mode="json") for reading in readings]
        return Receipt.model_validate(self._call("POST", "readings", json={"readings": rows}))

    def advice(self) -> Advice | None:
        answer = self._call("GET", "advice")
        return Advice.model_validate(answer) if answer else None
