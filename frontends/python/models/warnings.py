"""A warning is only shown. The rest of the module has a row."""

from typing import Any

import _native

_ACTIONS = ("always", "default", "error", "ignore", "module", "once")


def warn(message: Any, category: Any = None, stacklevel: int = 1, source: Any = None, **options: Any) -> None:
    if _native.is_a(category, (str, int, float)) and not _native.is_a(message, Warning):
        raise TypeError(f"the category of a warning must be a class, and not a {type(category).__name__}")


def filterwarnings(action: str, *args: Any, **options: Any) -> None:
    assert action in _ACTIONS, f"'{action}' is no action for warnings"
    if action == "error":
        _native.give_up("warnings that are turned into errors are not modelled")


simplefilter = filterwarnings


class catch_warnings:
    _is_frozen = True

    def __init__(self, *, record: bool = False, action: str | None = None, **options: Any) -> None:
        self._record = record
        filterwarnings(action or "default")

    def __enter__(self) -> Any:
        return _native.unmodelled("the list of warnings") if self._record else None

    def __exit__(self, *details: Any) -> None:
        pass
