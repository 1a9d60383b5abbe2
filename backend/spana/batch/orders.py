"""What passes between a batch and whatever runs its jobs: an order out, an outcome back."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from spana.batch.commands import find_command
from spana.formats.text import quote
from spana_models.errors import InputError

INPUTS, OUTPUTS = Path("inputs"), Path("outputs")
LOG, PRINTED, RECORD, SUMMARY = "log.txt", "printed.txt", "job.json", "summary.csv"

_PLAIN_NAME = re.compile(r"[^./\\:\x00-\x1f][^/\\:\x00-\x1f]{0,199}")
_DIGEST = re.compile(r"[0-9a-f]{64}")


@dataclass(frozen=True)
class Order:
    """Everything that decides a job's result, and no path on any machine."""

    command: str
    options: dict[str, list[str]]
    """An input is `SHA-256/name`, an output a bare name, and a flag that is set has no values."""
    national_grid: str
    version: str

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()

    def inputs(self) -> set[Path]:
        """Where each input belongs in the scratch folder. The folder that holds it is named by its digest."""
        option = find_command(self.command).option
        return {_input(value) for key, values in self.options.items() if option(key).is_input for value in values}

    def arguments(self) -> list[str]:
        """The command line, to run in the scratch folder. No order can make it name a file outside that folder."""
        command, switches, positional = find_command(self.command), [], []
        for key, values in self.options.items():
            option = command.option(key)
            if option.is_input or option.is_output:
                values = [str(_input(value) if option.is_input else _output(value)) for value in values]
            if option.switch is None:
                positional += values
            else:
                # Joined to its switch, a value is never taken for another option.
                switches += [option.switch] if option.is_flag else [f"{option.switch}={value}" for value in values]
        return [*switches, "--", *positional]


@dataclass(frozen=True)
class Outcome:
    failed: bool
    message: str
    """The result in one line, or why there is none."""
    duration_s: float = 0.0
    archive: bytes = b""
    """A zip of what the job wrote and said. Empty if it never ran."""


def _input(value: str) -> Path:
    digest, _, name = value.partition("/")
    if not (_DIGEST.fullmatch(digest) and _PLAIN_NAME.fullmatch(name)):
        raise InputError(f"{quote(value)} is not one of the batch's inputs.")
    return INPUTS / digest / name


def _output(name: str) -> Path:
    if not _PLAIN_NAME.fullmatch(name):
        raise InputError(f"{quote(name)} must be a file name with no folder: each job writes in a folder of its own.")
    if name.lower() in (LOG, PRINTED, RECORD):
        raise InputError(f"The batch keeps its own {name} for each job. Give the output another name.")
    return OUTPUTS / name
