import pytest

from tests.support.incident import Incident
from tests.support.server import running_server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def coordinator(server):
    return server.sign_in()


@pytest.fixture
def incident(coordinator):
    return Incident(coordinator)
