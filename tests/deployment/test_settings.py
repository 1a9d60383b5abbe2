import pytest

from spana.server.runtime import Runtime
from spana.server.settings import Settings


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("database_url", "mysql://spana:secret@127.0.0.1/spana", "begins like postgresql://"),
        ("redis_url", "redis://:secret/1@127.0.0.1/0", "%-encoding"),
        ("public_url", "localhost:8000", "begins like https://"),
    ],
)
def test_a_wrong_address_is_named_and_its_password_is_not(spana, monkeypatch, tmp_path, name, value, reason):
    monkeypatch.setenv(f"SPANA_{name.upper()}", value)
    [line] = spana("health", "--data-dir", tmp_path).stderr.splitlines()
    assert name in line
    assert reason in line
    assert "secret" not in line


def test_a_worker_says_where_it_works_without_passwords():
    database_url = "postgresql://spana:secret@127.0.0.1/spana?password=secret"
    described = Runtime(Settings(database_url=database_url, redis_url="redis://:secret@127.0.0.1")).describe()
    assert "127.0.0.1/spana and Redis" in described
    assert "secret" not in described


@pytest.mark.parametrize("command", [["health"], ["setup-link"], ["reset-password", "someone"]])
def test_a_command_in_the_wrong_folder_makes_no_database_there(spana, tmp_path, command):
    assert "There is no database" in spana(*command, "--data-dir", tmp_path / "typo").stderr
    assert not (tmp_path / "typo").exists()
