"""Whether a loader is reading the first sample of a batch or another, for the absent files whose sizes may differ.

Such a size has two dims: `[0]` for the first sample and outside a loader, and `[1]` for the others.
"""

from collections.abc import Callable
from typing import Any

import _native


class _State:
    """It is the same on all paths, so that a read still changes nothing."""

    _is_frozen = True
    number = 0
    was_asked = False


_state = _State()


def number() -> int:
    _native.remember(_state, "was_asked", True)
    return _state.number


def matters() -> bool:
    return _state.was_asked


def read_later_sample(read: Callable[[Any], Any], index: Any) -> Any:
    _native.remember(_state, "number", 1)
    try:
        return read(index)
    finally:
        _native.remember(_state, "number", 0)
