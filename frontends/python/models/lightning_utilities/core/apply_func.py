from collections.abc import Callable, Mapping
from typing import Any

import _native


def apply_to_collection(data: Any, dtype: Any, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    for option in ("wrong_dtype", "include_none", "allow_frozen"):
        if option in kwargs:
            _native.give_up(f"apply_to_collection's {option} is not modelled")
    return mapped(data, lambda value: isinstance(value, dtype), lambda value: function(value, *args, **kwargs))


def mapped(data: Any, is_wanted: Callable[[Any], bool], function: Callable[[Any], Any]) -> Any:
    """A copy of nested containers, with the function's result in place of each wanted value."""
    if not _native.is_known(data):
        return data
    if is_wanted(data):
        return function(data)
    kind = type(data)
    if isinstance(data, (list, tuple)):
        items: list[Any] = []
        for item, count in _native.runs(data):
            if _native.is_constant(count) and count <= 1:
                items += [mapped(item, is_wanted, function) for _ in range(count)]
            else:
                items = items + [mapped(item, is_wanted, function)] * count
        return items if kind is list else kind(*items) if _native.defines(kind, "_fields") else kind(items)
    if isinstance(data, Mapping):
        entries = {key: mapped(value, is_wanted, function) for key, value in data.items()}
        if _native.defines(kind, "default_factory") or _native.has_own(data, "default_factory"):
            return kind(data.default_factory, entries)  # type: ignore[attr-defined]
        return entries if kind is dict else kind(entries)
    if _native.defines(kind, "__dataclass_fields__"):
        copied = _native.import_module("copy").copy(data)
        for name in kind.__dataclass_fields__:
            _native.store(copied, name, mapped(getattr(data, name), is_wanted, function))
        return copied
    return data
