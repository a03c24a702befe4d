from collections.abc import Callable
from operator import is_
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Memo(Generic[Value]):
    """Keeps one value for as long as the things that it was made from are the very same objects."""

    def __init__(self) -> None:
        self._kept: tuple[tuple[object, ...], Value] | None = None

    def get(self, inputs: tuple[object, ...], make: Callable[[], Value]) -> Value:
        if self._kept is None or not all(map(is_, inputs, self._kept[0])):
            self._kept = inputs, make()
        return self._kept[1]
