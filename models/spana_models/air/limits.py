"""Refuses numbers that no real flight has."""

from spana_models.errors import InputError


def require_between(what: str, value: float, low: float, high: float, unit: str = "") -> None:
    # The slack forgives rounding in limits that are themselves computed. NaN fails both comparisons.
    if not low - 1e-9 <= value <= high + 1e-9:
        raise InputError(f"{what} must be from {low:g} to {f'{high:g} {unit}'.strip()}, not {value:g}.")
