"""Checks the files that a command will write, before it does the slow work."""

from collections.abc import Iterable
from pathlib import Path

from spana_models.errors import InputError


def check_outputs(*outputs: tuple[Path | None, str], inputs: Iterable[Path | None] = ()) -> None:
    """Each output is a path, or None if it is not wanted, and the extensions that it may have, such as ".gpx .kml"."""
    taken = {path.resolve() for path in inputs if path}
    for path, suffixes in outputs:
        if path is None:
            continue
        if not path.name.lower().endswith(tuple(suffixes.split())):
            raise InputError(f"{path.name} cannot be written. Give a name that ends in {' or '.join(suffixes.split())}")
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {path.parent} to write {path.name} in.")
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file to write.")
        if path.resolve() in taken:
            raise InputError(f"{path.name} is named twice, and would be overwritten. Give the output another name.")
        taken.add(path.resolve())
