from collections.abc import Iterator
from typing import Any

import _native


class Namespace:
    """jsonargparse's. A key may be a dotted path."""

    _unmodelled = " as_flat clone items keys pop update values "
    # Of a class's arguments, or of a `class_path` with its `init_args`: what makes the object from them.
    _nn_maker: Any = None
    _nn_entries: dict[str, Any]

    def __init__(self, entries: dict[str, Any], maker: Any = None) -> None:
        _native.store(self, "_nn_entries", entries)
        _native.store(self, "_nn_maker", maker)

    def __getattr__(self, name: str) -> Any:
        if name not in self._nn_entries:
            _native.give_up(f"the setting '{name}', which nothing has set, is not modelled")
        return self._nn_entries[name]

    def __getitem__(self, key: str) -> Any:
        found = self
        for name in key.split("."):
            found = found[name] if isinstance(found, dict) else found.__getattr__(name)
        return found

    def __setitem__(self, key: str, value: Any) -> None:
        path, _, name = key.rpartition(".")
        owner = self[path] if path else self
        (owner if isinstance(owner, dict) else owner._nn_entries)[name] = value

    __setattr__ = __setitem__

    def __contains__(self, key: str) -> bool:
        name, _, rest = key.partition(".")
        inner = self._nn_entries.get(name)
        return isinstance(inner, (Namespace, dict)) and rest in inner if rest else name in self._nn_entries

    def __bool__(self) -> bool:
        return bool(self._nn_entries)

    def __iter__(self) -> Iterator[str]:
        _native.give_up("listing the settings of LightningCLI is not modelled")

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def as_dict(self) -> Any:
        return {name: plain(value) for name, value in self._nn_entries.items()}


def plain(value: Any) -> Any:
    if isinstance(value, Namespace):
        return value.as_dict()
    return [plain(item) for item in value] if type(value) in (list, tuple) else value


def instantiated(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)([instantiated(item) for item in value])
    if type(value) is dict:
        return {key: instantiated(item) for key, item in value.items()}
    if not _native.is_a(value, Namespace):
        return value
    if value._nn_maker is None:
        return Namespace(instantiated(value._nn_entries))
    return _native.call_for_user(value._nn_maker, **arguments_of(value))


def arguments_of(spec: Namespace) -> Any:
    if "class_path" not in spec:
        return instantiated(spec._nn_entries)
    return instantiated({**spec.init_args._nn_entries, **spec.get("dict_kwargs", {})})
