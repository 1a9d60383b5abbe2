"""Estimators and steering policies that a user can pick by name."""

from collections.abc import Mapping
from dataclasses import dataclass

from spana_models.errors import InputError


@dataclass(frozen=True)
class Method[Function]:
    """A function, with a short label and one sentence for the menu that offers it."""

    label: str
    summary: str
    run: Function


def choose[Function](methods: Mapping[str, Method[Function]], name: str, kind: str) -> Function:
    if name not in methods:
        raise InputError(f"There is no {kind} named {name!r}. Choose one of: {', '.join(methods)}.")
    return methods[name].run
