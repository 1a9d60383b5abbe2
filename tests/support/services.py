"""A throw-away PostgreSQL and Redis on loopback. A test that asks for one skips where its programs are missing."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest
import redis

from tests.support.waiting import wait_for


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def _postgres_folder():
    """Debian keeps the server's programs off PATH, where only pg_config knows them."""
    if pg_config := shutil.which("pg_config"):
        folder = Path(subprocess.check_output([pg_config, "--bindir"], text=True).strip())
        if (folder / "initdb").exists():
            return folder
    return Path(program("initdb")).resolve().parent


def _answers(process, ask, refusal):
    assert process.poll() is None, f"{process.args[0]} stopped with status {process.returncode}"
    try:
        return ask()
    except refusal:
        return False


@dataclass
class Postgres:
    url: str
    """The server's own first database."""

    def execute(self, statement):
        with psycopg.connect(self.url, autocommit=True) as connection:
            return connection.execute(statement).statusmessage

    def new_database(self):
        """The URL of an empty database, which is far quicker to make than another server."""
        name = f"spana_{uuid4().hex}"
        self.execute(f"CREATE DATABASE {name}")
        return f"{self.url.rpartition('/')[0]}/{name}"


@contextmanager
def running_postgres(user="spana", password="test"):
    programs, port = _postgres_folder(), free_port()
    # Not pytest's folder, which the unprivileged user could not enter.
    with tempfile.TemporaryDirectory(prefix="spana-postgres-") as folder:
        options = {"cwd": folder, "stdout": subprocess.DEVNULL}
        Path(folder, "password").write_text(password)
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (folder, Path(folder, "password")):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        account = ["--username", user, "--pwfile=password", "--auth=scram-sha-256"]
        make = [programs / "initdb", "-D", "data", *account, "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run(make, check=True, **options)
        start = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        process = subprocess.Popen([*start, "-c", "log_min_messages=panic"], **options)
        try:
            postgres = Postgres(f"postgresql://{user}:{password}@127.0.0.1:{port}/postgres")
            wait_for(lambda: _answers(process, lambda: postgres.execute("SELECT 1"), psycopg.OperationalError))
            yield postgres
        finally:
            process.send_signal(signal.SIGQUIT)
            process.wait(60)


class Redis:
    """It stores nothing on disk, so it comes back empty."""

    def __init__(self, password):
        self._port, self._password = free_port(), password
        self.url = f"redis://:{password}@127.0.0.1:{self._port}/0"
        self.client = redis.Redis.from_url(self.url)

    def start(self):
        address = ["--bind", "127.0.0.1", "--port", str(self._port), "--requirepass", self._password]
        self._process = subprocess.Popen([program("redis-server"), *address, "--save", ""], stdout=subprocess.DEVNULL)
        wait_for(lambda: _answers(self._process, self.client.ping, redis.ConnectionError))

    def stop(self):
        self._process.kill()
        self._process.wait()

    def restart(self):
        self.stop()
        self.start()

    def flush(self):
        self.client.flushall()


@contextmanager
def running_redis(password="test"):
    server = Redis(password)
    server.start()
    try:
        yield server
    finally:
        server.stop()
