"""A real `spana serve` with its workers, on a free loopback port."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from websockets.sync.client import connect

from tests.support.services import running_postgres, running_redis
from tests.support.waiting import wait_for

BACKENDS = ("embedded", "postgres-redis")
PASSWORD = "a long test password"


def browser_client(url):
    return httpx.Client(base_url=f"{url}/api/v1", headers={"X-Spana": "1"}, timeout=120, trust_env=False)


def join(url, token, username):
    """Use a one-time link to make an account, and return a client that is signed in with it."""
    client = browser_client(url)
    account = {"token": token, "username": username, "name": username.title(), "password": PASSWORD}
    client.post("/accounts", json=account).raise_for_status()
    return client


@dataclass
class Server:
    url: str
    setup_link: str | None
    process: subprocess.Popen
    log: Path

    def sign_in(self, username="coordinator"):
        """A signed-in client. The first call on a new server uses up the link for the first account."""
        if self.setup_link:
            link, self.setup_link = self.setup_link, None
            return join(self.url, link.partition("#")[2], username)
        client = browser_client(self.url)
        client.post("/sign-in", json={"username": username, "password": PASSWORD}).raise_for_status()
        return client


@contextmanager
def running_server(folder, *options, command=(sys.executable, "-m", "spana"), **settings):
    """`options` go to `spana serve`, and `settings` become SPANA_ variables."""
    folder.mkdir(parents=True, exist_ok=True)
    log = folder / f"server-{time.time_ns()}.log"
    environment = os.environ | {"SPANA_OFFLINE": "1"} | {f"SPANA_{k.upper()}": str(v) for k, v in settings.items()}
    arguments = [*command, "serve", "--port", "0", "--data-dir", str(folder / "data"), *options]
    with log.open("w") as output:
        process = subprocess.Popen(arguments, stdout=output, stderr=output, env=environment, cwd=folder)

    def started():
        assert process.poll() is None, log.read_text()
        return re.search(r"running at (\S+)\n", log.read_text())

    try:
        url = wait_for(started, "the server to start")[1]
        httpx.get(f"{url}/api/v1/health", timeout=120, trust_env=False).raise_for_status()
        link = re.search(r"\S+/join#\S+", log.read_text())
        yield Server(url, link and link[0], process, log)
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(60)
        print(log.read_text())


def open_socket(incident, client=None, **options):
    """The incident's live socket, with a client's cookie."""
    client = client or incident.client
    url = f"{client.base_url.copy_with(scheme='ws')}incidents/{incident.id}/socket"
    cookie = "; ".join(f"{name}={value}" for name, value in client.cookies.items())
    return connect(url, additional_headers={"Cookie": cookie}, proxy=None, open_timeout=60, max_size=None, **options)


@contextmanager
def backend_settings(backend):
    """The settings for one of `BACKENDS`, and its Redis if it has one."""
    if backend == "embedded":
        yield {}, None
        return
    with running_postgres() as postgres, running_redis() as redis:
        yield {"database_url": postgres.new_database(), "redis_url": redis.url}, redis
