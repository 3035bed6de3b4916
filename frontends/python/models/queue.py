"""No other thread runs, so a queue on which a call would wait is not followed."""

from typing import Any

import _native


class Queue:
    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize = maxsize
        self._items: list[Any] = []

    def qsize(self) -> int:
        return len(self._items)

    def empty(self) -> bool:
        return not self._items

    def full(self) -> bool:
        return 0 < self.maxsize <= len(self._items)

    def put(self, item: Any) -> None:
        if self.full():
            _native.give_up("waiting for room in a queue is not modelled")
        self._items.append(item)

    def get(self) -> Any:
        if self.empty():
            _native.give_up("waiting for an item of a queue is not modelled")
        return self._items.pop(0)
