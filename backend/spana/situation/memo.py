"""Checkpoints that a worker keeps between replays of one incident."""

from collections.abc import Callable, Hashable
from typing import Any


class Memo:
    """Under each name, the last value made and the key of everything it was made from."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[object, Any]] = {}

    def get[Value](self, name: Hashable, key: object, make: Callable[[], Value]) -> Value:
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = key, make()
        value: Value = self._kept[name][1]
        return value
