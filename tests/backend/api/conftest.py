"""The API suite runs twice: on SQLite with the embedded broker, and on PostgreSQL with Redis."""

import pytest

from tests.support.server import BACKENDS, backend_settings, running_server


@pytest.fixture(scope="session", params=BACKENDS)
def server(request, tmp_path_factory):
    with (
        backend_settings(request.param) as (settings, _),
        running_server(tmp_path_factory.mktemp("api"), **settings) as running,
    ):
        yield running


@pytest.fixture(scope="session")
def coordinator(server):
    return server.sign_in()
