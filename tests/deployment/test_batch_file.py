from dataclasses import replace

import pytest

from spana.batch.jobs_file import read_batch
from spana_models.errors import InputError
from tests.deployment.kit import QUICK, batch_of

TOML = """
[defaults]
start = "-33.9,18.4"
category = "hiker"
no_return = true

[[jobs]]
name = "north"
command = "air"
area = "area.geojson"
range-km = [4, 6.5]
sweep = { seed = [1, 2], no-return = [true, false] }
"""


def read_text(folder, text, encoding="utf-8"):
    (folder / "jobs.toml").write_text(text, encoding=encoding)
    return read_batch(folder / "jobs.toml")


def test_a_sweep_tries_every_combination_with_the_defaults_that_apply(inputs):
    batch = read_text(inputs, TOML)
    assert batch.names == [f"north,seed={seed},no-return={flag}" for seed in (1, 2) for flag in (True, False)]
    first, second = (batch.orders[name].arguments() for name in batch.names[:2])
    assert {"--start=-33.9,18.4", "--range-km=4", "--range-km=6.5", "--seed=1", "--no-return"} < set(first)
    assert set(first) - set(second) == {"--no-return"}


def test_a_file_saved_on_windows_gives_the_same_jobs(inputs):
    assert read_text(inputs, TOML.replace("\n", "\r\n"), "utf-8-sig").orders == read_text(inputs, TOML).orders


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"command": "serve"}, "no command 'serve'"),
        ({"range_kn": 3}, "Did you mean range-km?"),
        ({"area": "missing.geojson"}, "There is no file"),
        ({"seed": [1, 2]}, "put them under sweep"),
        ({"seed": {"a": 1}}, "number or text"),
        ({"even": "yes"}, "true or false"),
        ({"out": "../plan.geojson"}, "no folder"),
        ({"out": "job.json"}, "another name"),
    ],
)
def test_a_faulty_job_is_refused_alone(inputs, change, reason):
    batch = batch_of(inputs, bad=QUICK | change, good=QUICK)
    assert reason in batch.refused["bad"]
    assert list(batch.orders) == ["good"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[[jobs]", "not valid TOML"),
        ("", "has no jobs"),
        ("[[job]]", "but not 'job'"),
        ("jobs = [1]", "must be a table"),
        ("[defaults]\nstrat = 1\n[[jobs]]", "'strat'"),
        ("[[jobs]]\nname = 'a'\n[[jobs]]\nname = 'A'", "is taken"),
        ("[[jobs]]\nsweep = {seed = 3}", "list of values"),
        (f"[[jobs]]\nsweep = {{seed = {list(range(999))}, effort = {list(range(999))}}}", "limit of 10,000"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(tmp_path, text, reason):
    with pytest.raises(InputError, match=reason):
        read_text(tmp_path, text)


def test_a_name_is_always_one_short_folder(inputs):
    names = batch_of(inputs, **{"../up": QUICK, "..": QUICK, "å" * 200: QUICK, "å" * 201: QUICK}).names
    assert len(set(names)) == 4
    assert all((inputs / name).resolve().parent == inputs and len(name.encode()) <= 120 for name in names)


@pytest.mark.parametrize("key", ["area", "avoid", "elevation", "within", "out"])
@pytest.mark.parametrize("value", ["/elsewhere/a.geojson", "../a.geojson", "..", f"{'0' * 64}/../../a", "..\\a", "C:a"])
def test_an_order_cannot_name_a_file_outside_its_scratch_folder(inputs, key, value):
    order = batch_of(inputs, job=QUICK).orders["job"]
    with pytest.raises(InputError):
        replace(order, options=order.options | {key: [value]}).arguments()


def test_a_value_is_never_taken_for_an_option(inputs):
    order = batch_of(inputs, job=QUICK | {"sector": "--out=../a.geojson"}).orders["job"]
    assert "--sector=--out=../a.geojson" in order.arguments()
