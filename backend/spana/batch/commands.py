"""The commands that a job can run. Their options are read from the command line's own definitions."""

from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_type_hints

import typer

from spana.cli import locate, plan_air, plan_streets, predict
from spana.formats.text import quote
from spana_models.errors import InputError

# For each command: its module, the file that it writes unless told another, and a pattern for the lines that sum it up.
_COMMANDS = {
    "air": (plan_air, "plan.geojson", "^POS "),
    "streets": (plan_streets, "plan.geojson", "^Chance of finding"),
    "predict": (predict, "prediction.tif", "of the probability"),
    "locate": (locate, "phone.geojson", "^(Estimate|95% region)"),
}
_WRITTEN = ("out", "shapes", "unreachable")


@dataclass(frozen=True)
class Option:
    switch: str | None
    """As typed on the command line, or None for an argument."""
    is_flag: bool
    repeats: bool
    is_input: bool
    is_output: bool


@dataclass(frozen=True)
class Command:
    name: str
    options: dict[str, Option]
    default_output: str
    headline: str
    parser: Any

    def option(self, key: str) -> Option:
        if key in self.options:
            return self.options[key]
        hint = "".join(f" Did you mean {close}?" for close in get_close_matches(key, self.options, n=1))
        raise InputError(f"{self.name} has no option {quote(key)} in a batch.{hint}")


def option_key(text: str) -> str:
    return text.lstrip("-").lower().replace("_", "-")


def _holds_path(annotation: object) -> bool:
    return annotation is Path or any(map(_holds_path, get_args(annotation)))


@cache
def find_command(name: str) -> Command:
    if name not in _COMMANDS:
        raise InputError(f"There is no command {quote(name)}. Set command to one of: {', '.join(_COMMANDS)}.")
    module, default_output, headline = _COMMANDS[name]
    parser: Any = typer.main.get_group(module.commands).commands[name]
    types, options = get_type_hints(parser.callback), {}
    for parameter in parser.params:
        switch = max(parameter.opts, key=len) if parameter.param_type_name == "option" else None
        key, is_path = option_key(switch or parameter.metavar or parameter.name), _holds_path(types[parameter.name])
        is_flag, written = types[parameter.name] is bool, key in _WRITTEN
        options[key] = Option(switch, is_flag, parameter.multiple, is_path and not written, written)
    # A batch has no standard input to follow.
    options.pop("follow", None)
    return Command(name, options, default_output, headline, parser)


def every_option() -> set[str]:
    return {key for name in _COMMANDS for key in find_command(name).options}
