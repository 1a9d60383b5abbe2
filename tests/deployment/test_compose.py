"""Runs what docker-compose.yml says as plain processes, with its host names and ports moved to loopback."""

import json
import re
import shlex
import ssl
import subprocess
import sys
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import get_args
from urllib.parse import urlsplit

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from spana.server.broker import CHANGES_CHANNEL, Queue
from spana.server.settings import Settings
from tests.deployment.kit import QUICK, running, write_jobs
from tests.support.incident import Incident, answer
from tests.support.server import PASSWORD, browser_client
from tests.support.services import Postgres, free_port, program, running_postgres, running_redis
from tests.support.waiting import wait_for

ROOT = Path(__file__).parents[2]
CHOSEN = {"SPANA_DOMAIN": "localhost", "POSTGRES_PASSWORD": "one", "REDIS_PASSWORD": "two", "SPANA_OFFLINE": "1"}


def compose_config(*files, **chosen):
    options = [f"--file={ROOT / file}" for file in ("docker-compose.yml", *files)]
    command = [program("docker-compose"), *options, f"--env-file={ROOT / '.env.example'}", "config", "--format=json"]
    return subprocess.run(command, env=chosen, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def services():
    return json.loads(compose_config(**CHOSEN).stdout)["services"]


@pytest.mark.parametrize("missing", ["POSTGRES_PASSWORD", "REDIS_PASSWORD", "SPANA_DOMAIN"])
def test_nothing_starts_on_a_default_secret(missing):
    result = compose_config(**{name: value for name, value in CHOSEN.items() if name != missing})
    assert result.returncode != 0
    assert f"Set {missing} in .env" in result.stderr


def test_only_the_front_is_published_and_every_lasting_service_is_checked(services):
    assert [name for name, service in services.items() if "ports" in service] == ["front"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["migrate"]


def test_every_queue_has_a_worker(services):
    commands = [service["command"] or [] for service in services.values()]
    served = {queue for command in commands if command[:2] == ["spana", "worker"] for queue in command[2:]}
    assert served == set(get_args(Queue))


def test_remote_workers_open_ports_on_the_private_address_alone():
    config = compose_config("deploy/remote-workers.yml", **CHOSEN, SPANA_PRIVATE_ADDRESS="127.0.0.1")
    services = json.loads(config.stdout)["services"]
    assert [port["host_ip"] for name in ("postgres", "redis") for port in services[name]["ports"]] == ["127.0.0.1"] * 2


def test_every_setting_is_documented():
    sources = [*ROOT.glob("backend/**/*.py"), *ROOT.glob("deploy/*"), ROOT / "docker-compose.yml"]
    used = {name for path in sources for name in re.findall(r"SPANA_[A-Z_]+", path.read_text("utf-8"))}
    used |= {f"SPANA_{name.upper()}" for name in Settings.model_fields}
    assert used - set(re.findall(r"SPANA_[A-Z_]+", (ROOT / "docs/deployment.md").read_text("utf-8"))) == set()


@dataclass
class Deployment:
    services: dict
    folder: Path
    hosts: dict
    """What stands in for each address that exists only inside Docker's network."""

    def moved(self, text):
        return re.sub("|".join(map(re.escape, self.hosts)), lambda found: self.hosts[found[0]], text)

    def start(self, name, command=None, **more):
        service, home = self.services[name], self.folder / name
        home.mkdir(exist_ok=True)
        environment = {key: self.moved(value) for key, value in service["environment"].items()}
        own = {"SPANA_DATA_DIR": str(home), "SPANA_HOST": "127.0.0.1"}
        return running(command or service["command"], home, environment | own | more)

    def run(self, name, *command):
        with self.start(name, command) as process:
            return process.wait(500)

    def is_healthy(self, name):
        return self.run(name, *map(self.moved, self.services[name]["healthcheck"]["test"][1:])) == 0

    def start_front(self, port, api_port):
        """Caddy on the real Caddyfile, with its listeners moved, and the first API in place of Docker's DNS."""
        home = {name: str(self.folder) for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")}
        adapt = [program("caddy"), "adapt", "--config", ROOT / "deploy/Caddyfile"]
        config = subprocess.check_output(adapt, env=self.services["front"]["environment"] | home, text=True)
        moves = {
            '":443"': f'"127.0.0.1:{port}"',
            '"127.0.0.1:2020"': f'"127.0.0.1:{free_port()}"',
            '"name":"api","port":"8000"': f'"name":"localhost","port":"{api_port}"',
            '"apps":{"http":{': f'"apps":{{"http":{{"https_port":{port},"http_port":{free_port()},',
        }
        for old, new in moves.items():
            assert old in config
            config = config.replace(old, new)
        (self.folder / "caddy.json").write_text(config)
        return self.start("front", [program("caddy"), "run", "--config", self.folder / "caddy.json"], **home)


def answers(client):
    with suppress(httpx.TransportError):
        return client.get("/health").is_success


@pytest.fixture(scope="module")
def deployment(services, tmp_path_factory):
    """`front` is a client that reaches the first API over TLS, and `second` one that reaches the other directly."""
    program("caddy")
    database, broker = services["postgres"]["environment"], services["redis"]["command"]
    front_port, *api_ports = (free_port() for _ in range(1 + services["api"]["deploy"]["replicas"]))
    with ExitStack() as stack:
        postgres = stack.enter_context(running_postgres(database["POSTGRES_USER"], database["POSTGRES_PASSWORD"]))
        postgres.execute(f"CREATE DATABASE {database['POSTGRES_DB']}")
        redis = stack.enter_context(running_redis(broker[broker.index("--requirepass") + 1]))
        hosts = {
            "postgres:5432": f"127.0.0.1:{urlsplit(postgres.url).port}",
            "redis:6379": f"127.0.0.1:{urlsplit(redis.url).port}",
            "api:8000": f"127.0.0.1:{api_ports[0]}",
            "127.0.0.1:8000": f"127.0.0.1:{api_ports[0]}",
        }
        deployment = Deployment(services, tmp_path_factory.mktemp("compose"), hosts)
        assert deployment.run("migrate") == 0
        for name in services.keys() - {"front", "api", "migrate", "postgres", "redis"}:
            stack.enter_context(deployment.start(name))
        for port in api_ports:
            stack.enter_context(deployment.start("api", SPANA_PORT=str(port)))
        first, deployment.second = (stack.enter_context(browser_client(f"http://127.0.0.1:{p}")) for p in api_ports)
        wait_for(lambda: answers(first) and answers(deployment.second), "both API processes")

        stack.enter_context(deployment.start_front(front_port, api_ports[0]))
        authority = deployment.folder / "caddy/pki/authorities/local/root.crt"
        wait_for(lambda: any(deployment.folder.glob("caddy/certificates/**/localhost.crt")), "a certificate")
        deployment.tls, url = ssl.create_default_context(cafile=authority), f"https://localhost:{front_port}/api/v1"
        options = {"headers": {"X-Spana": "1"}, "timeout": 120, "trust_env": False}
        deployment.front = stack.enter_context(httpx.Client(base_url=url, verify=deployment.tls, **options))
        wait_for(lambda: answers(deployment.front), "the front")
        deployment.postgres, deployment.redis = postgres, redis
        yield deployment


@pytest.fixture(scope="module")
def first_account(deployment, spana):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in deployment.services["api"]["environment"].items():
            patch.setenv(name, deployment.moved(value))
        address, _, token = spana("setup-link").stdout.strip().partition("#")
    assert address == "https://localhost/join"
    credentials = {"username": "coordinator", "password": PASSWORD}
    # The front must not believe what a client claims of its own connection.
    claim = {"X-Forwarded-Proto": "http"}
    response = deployment.front.post("/accounts", json={"token": token, "name": "A"} | credentials, headers=claim)
    answer(deployment.second.post("/sign-in", json=credentials))
    return response


def watch(deployment, incident, origin=None):
    address = deployment.front.base_url.netloc.decode()
    return connect(
        f"wss://{address}/api/v1/incidents/{incident.id}/socket",
        ssl=deployment.tls,
        origin=origin or f"https://{address}",
        additional_headers={"Cookie": "; ".join(f"{name}={value}" for name, value in deployment.front.cookies.items())},
        proxy=None,
        max_size=None,
        open_timeout=120,
    )


def test_behind_the_front_cookies_are_secure_and_other_sites_get_no_socket(deployment, first_account):
    assert "; Secure" in first_account.headers["set-cookie"]
    with pytest.raises(InvalidStatus, match="403"):
        watch(deployment, Incident(deployment.front, placed=False), origin="https://elsewhere.invalid")


def test_work_sent_to_one_api_is_seen_live_on_the_other(deployment, first_account):
    incident = Incident(deployment.second, exercise=True)
    # Each process would see the change within a second without Redis too, so its part is checked apart.
    wait_for(lambda: deployment.redis.client.pubsub_numsub(CHANGES_CHANNEL)[0][1] == 2, "both to subscribe")
    with watch(deployment, incident) as socket, deployment.redis.client.pubsub() as changes:
        changes.subscribe(CHANGES_CHANNEL)

        def until(condition):
            while not condition(json.loads(socket.recv(400))):
                pass

        until(lambda message: message["type"] == "situation")
        incident.draw_row(2)
        until(lambda message: len((message.get("situation", {}).get("odds") or {}).get("sectors", ())) == 2)
        wait_for(lambda: changes.get_message(ignore_subscribe_messages=True), "a change to be published")
    plan = incident.plan(planner="mdp")
    assert plan["routes"]
    assert answer(deployment.front.get(f"/incidents/{incident.id}/plans/{plan['id']}")) == plan
    incident.done(incident.post("/simulation", plan_id=plan["id"], speed_up=100, seed=1))
    assert [*deployment.folder.glob("*-worker/*"), *deployment.folder.glob("api/*")] == []


def test_a_batch_runs_on_the_batch_worker(deployment, inputs):
    assert deployment.run("migrate", "spana", "batch", write_jobs(inputs, job=QUICK), "--cluster") == 0
    assert json.loads((inputs / "jobs-results/job/plan.geojson").read_text())["features"]


def test_a_backup_is_piped_into_a_restore(deployment, first_account):
    empty, spana = deployment.postgres.new_database(), shlex.join([sys.executable, "-m", "spana"])
    both = f"{spana} backup - | SPANA_DATABASE_URL={empty} {spana} restore -"
    assert deployment.run("migrate", "bash", "-o", "pipefail", "-c", both) == 0
    assert Postgres(empty).execute("SELECT FROM accounts WHERE username = 'coordinator'") == "SELECT 1"


def test_health_checks_pass_and_notice_a_lost_broker(deployment):
    assert deployment.is_healthy("api")
    assert deployment.is_healthy("plan-worker")
    deployment.redis.stop()
    try:
        assert not deployment.is_healthy("plan-worker")
    finally:
        deployment.redis.start()
