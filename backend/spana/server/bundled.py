"""Folders that ship with the code."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def bundled(folder: str) -> Path:
    """A folder named from the repository's root. The wheel carries it inside the package."""
    packaged = _PACKAGE / "_bundled"
    return (packaged if packaged.is_dir() else _PACKAGE.parents[1]) / folder
