"""The words in which the rows of the table of effects are written."""

from typing import Any

import _native
import torch

any_float, any_int = _native.any_float, _native.any_int


def any_text() -> Any:
    return _native.unknown_text("the text that a library makes")


def tensor(*sizes: Any, dtype: Any = None) -> Any:
    made = _native.import_module("torch._operators").aten.empty(*sizes or ((),), dtype=dtype)
    return _native.blur_lineage(_unknown_values(made), [])


def like(other: Any, dtype: Any = None) -> Any:
    return _native.blur_lineage(_unknown_values(torch.empty_like(other, dtype=dtype)), [other])


def _unknown_values(target: Any) -> Any:
    return _native.import_module("torch._tensor").forget_values(target)


def _change(value: Any, callee: str) -> None:
    """A tensor keeps its shape."""
    if _native.is_known(value) and torch.is_tensor(value):
        _unknown_values(value)
    else:
        _native.lose(value, f"{callee} may have changed this value")


class Handle:
    """An object of a library that is not followed. The rows under its real name say what its attributes do."""

    _is_frozen = True
    _real_name = ""

    def _ask(self, method: str, *args: Any, **kwargs: Any) -> Any:
        return _native.unmodelled(f"{self._real_name}.{method}")(*args, **kwargs)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._ask("__call__", *args, **kwargs)

    def __getitem__(self, key: Any) -> Any:
        return self._ask("__getitem__", key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._ask("__setitem__", key, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if _native.has_own(type(self), "_is_frozen"):
            self._ask("__setattr__", name, value)
        else:
            _native.set_own(self, name, value)

    def __iter__(self) -> Any:
        return self._ask("__iter__")

    def __enter__(self) -> Any:
        self._ask("__enter__")
        return self

    def __exit__(self, *details: Any) -> None:
        pass


def handle(real_name: str) -> Handle:
    made = Handle()
    _native.set_own(made, "_real_name", real_name)
    return made
