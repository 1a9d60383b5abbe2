"""Reads a TOML or JSON file of jobs, and spreads out its sweeps."""

import hashlib
import json
import math
import os
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

from spana.batch.commands import Option, every_option, find_command, option_key
from spana.batch.orders import SUMMARY, Order
from spana.formats.text import NOT_UTF8, check_size, quote
from spana_models.errors import InputError

MAX_JOBS = 10_000
MAX_FILE_MB = 10
MAX_INPUT_MB = 500

_LONGEST_NAME_BYTES = 120

Options = dict[str, Any]


@dataclass
class Batch:
    names: list[str] = field(default_factory=list)
    """Every job, in the file's order. A name is also that of the job's folder."""
    swept: dict[str, Options] = field(default_factory=dict)
    orders: dict[str, Order] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    """Why the other jobs cannot run."""
    digests: dict[Path, str] = field(default_factory=dict)

    def read_input(self, digest: str) -> bytes:
        path = next(path for path, known in self.digests.items() if known == digest)
        return path.read_bytes()


def read_batch(path: Path) -> Batch:
    """A fault in one job refuses that job alone. A fault in the file's layout raises InputError."""
    batch, taken, release = Batch(), {SUMMARY}, version("spana")
    defaults, jobs = _read_tables(path)
    for number, job in enumerate(jobs, start=1):
        command = str(job.pop("command", defaults.get("command", "")))
        title, sweep = str(job.pop("name", f"{command}-{number}")), job.pop("sweep", {})
        for swept in _combinations(title, sweep, room=MAX_JOBS - len(batch.names)):
            name = _folder_name(title, swept)
            if name.casefold() in taken:
                raise InputError(f"In {path.name} the name {name} is taken. Give each job a name of its own.")
            taken.add(name.casefold())
            batch.names.append(name)
            batch.swept[name] = swept
            try:
                options = _options(command, defaults, job | swept, path.parent, batch.digests)
                order = Order(command, options, os.environ.get("SPANA_NATIONAL_GRID", ""), release)
                order.arguments()
                batch.orders[name] = order
            except (InputError, OSError) as error:
                batch.refused[name] = str(error)
    return batch


def _keyed(table: object, what: str) -> Options:
    if not isinstance(table, dict):
        raise InputError(f"{what} must be a table of options.")
    return {option_key(key): value for key, value in table.items()}


def _read_tables(path: Path) -> tuple[Options, list[Options]]:
    check_size(path.stat().st_size, path.name, MAX_FILE_MB)
    is_json = path.suffix.lower() == ".json"
    try:
        text = path.read_text(encoding="utf-8-sig")
        tables = json.loads(text) if is_json else tomllib.loads(text)
    except UnicodeDecodeError:
        raise InputError(f"{path.name} {NOT_UTF8}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is not valid {'JSON' if is_json else 'TOML'}: {error}") from None
    tables = _keyed(tables, path.name)
    for unknown in tables.keys() - {"defaults", "jobs"}:
        raise InputError(f"{path.name} can hold [defaults] and [[jobs]], but not {quote(unknown)}.")
    if not isinstance(tables.get("jobs"), list) or not tables["jobs"]:
        raise InputError(f"{path.name} has no jobs. Begin each with [[jobs]], or in JSON list them under 'jobs'.")
    defaults = _keyed(tables.get("defaults", {}), "[defaults]")
    # A misspelt default would otherwise be passed over by every job.
    for unknown in defaults.keys() - {"command", *every_option()}:
        raise InputError(f"[defaults] has {quote(unknown)}, which is no option of any command.")
    return defaults, [_keyed(job, "Each job") for job in tables["jobs"]]


def _combinations(title: str, sweep: object, room: int) -> Iterator[Options]:
    axes = _keyed(sweep, f"The sweep of {quote(title)}")
    for key, values in axes.items():
        if not isinstance(values, list) or not values:
            raise InputError(f"In the sweep of {quote(title)}, {quote(key)} must be a list of values to try.")
    if math.prod(map(len, axes.values())) > room:
        raise InputError(f"With {quote(title)} the batch passes the limit of {MAX_JOBS:,} jobs. Split it.")
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _folder_name(title: str, swept: Options) -> str:
    parts = [title, *(f"{key}={'+'.join(map(str, _listed(value)))}" for key, value in swept.items())]
    name = re.sub(r"[^\w.,=+-]+", "_", ",".join(parts)).strip(".") or "job"
    if len(encoded := name.encode()) <= _LONGEST_NAME_BYTES:
        return name
    return f"{encoded[: _LONGEST_NAME_BYTES - 9].decode(errors='ignore')}-{hashlib.sha256(encoded).hexdigest()[:8]}"


def _options(
    name: str, defaults: Options, own: Options, folder: Path, digests: dict[Path, str]
) -> dict[str, list[str]]:
    command, options = find_command(name), {}
    shared = {key: value for key, value in defaults.items() if key in command.options}
    for key, value in ({"out": command.default_output} | shared | own).items():
        option = command.option(key)
        # False leaves any option out, which lets a job or a sweep do without a default.
        if value is not False and value is not None:
            values = _texts(key, option, value)
            options[key] = [_reference(folder / text, digests) for text in values] if option.is_input else values
    return options


def _texts(key: str, option: Option, value: object) -> list[str]:
    if option.is_flag:
        if value is not True:
            raise InputError(f"{key} must be true or false.")
        return []
    values = _listed(value)
    if not all(type(each) in (str, int, float) and "\0" not in str(each) for each in values):
        raise InputError(f"{key} must be a number or text.")
    if len(values) != 1 and not option.repeats:
        raise InputError(f"{key} takes one value. To try several, put them under sweep.")
    return [str(each) for each in values]


def _reference(path: Path, digests: dict[Path, str]) -> str:
    if path not in digests:
        if not path.is_file():
            raise InputError(f"There is no file {path}.")
        check_size(path.stat().st_size, path.name, MAX_INPUT_MB)
        with path.open("rb") as file:
            digests[path] = hashlib.file_digest(file, "sha256").hexdigest()
    # Readers go by the name's ending, which is kept. The worker may be on a system that allows fewer characters.
    name = re.sub(r"[^\w.+ -]", "_", path.name[-60:]).lstrip(".")
    return f"{digests[path]}/{name}"
