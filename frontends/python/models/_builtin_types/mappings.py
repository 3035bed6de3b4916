from typing import Any

import _native

_MISSING: Any = (None,)


class _View:
    """What keys(), values() and items() return."""

    def __init__(self, mapping: Any, pick: Any) -> None:
        self._mapping, self._pick = mapping, pick

    def __len__(self) -> Any:
        return _native.own_len(self._mapping)

    def __iter__(self) -> Any:
        if self._pick is None:
            return _native.own_iter(self._mapping)
        mapping, pick = self._mapping, self._pick
        return _native.mapped(lambda key: pick(key, _native.item(mapping, key)), _native.own_iter(mapping))

    def __reversed__(self) -> Any:
        return reversed([*self])

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, (_View, set)) and {*self} == {*other}

    def __and__(self, other: Any) -> Any:
        return {*self} & {*other}

    def __or__(self, other: Any) -> Any:
        return {*self, *other}

    def __sub__(self, other: Any) -> Any:
        return {*self} - {*other}


class _Dict:
    _unmodelled = " "

    def __init__(self, source: Any = (), /, **more: Any) -> None:
        _Dict.update(self, source, **more)

    def __len__(self) -> Any:
        return _native.own_len(self)

    def __iter__(self) -> Any:
        return _native.own_iter(self)

    def __contains__(self, key: Any) -> Any:
        return _native.contains(self, key)

    def __getitem__(self, key: Any) -> Any:
        return _native.item(self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        _native.set_item(self, key, value)

    def __delitem__(self, key: Any) -> None:
        _native.delete_item(self, key)

    def __eq__(self: Any, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return len(self) == len(other) and all(
            key in other and (self[key] is other[key] or self[key] == other[key]) for key in self
        )

    def __or__(self: Any, other: Any) -> Any:
        return {**self, **other}

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def __repr__(self) -> Any:
        return f"{{{_native.join(', ', [f'{key!r}: {value!r}' for key, value in self.items()])}}}"

    def keys(self) -> Any:
        return _View(self, None)

    def values(self) -> Any:
        return _View(self, lambda key, value: value)

    def items(self) -> Any:
        return _View(self, lambda key, value: (key, value))

    def get(self, key: Any, default: Any = None, /) -> Any:
        return _native.item(self, key) if _native.contains(self, key) else default

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        if not _native.contains(self, key):
            _native.set_item(self, key, default)
        return _native.item(self, key)

    def pop(self, key: Any, default: Any = _MISSING, /) -> Any:
        if default is not _MISSING and not _native.contains(self, key):
            return default
        value = _native.item(self, key)
        _native.delete_item(self, key)
        return value

    def popitem(self: Any) -> Any:
        if not self:
            raise KeyError("the dictionary is empty")
        key = [*self][-1]
        return key, self.pop(key)

    def update(self, source: Any = (), /, **more: Any) -> None:
        is_mapping = _native.defines(type(source), "keys")
        for key, value in _native.entries(source) if is_mapping else source:
            _native.set_item(self, key, value)
        for key in more:
            _native.set_item(self, key, more[key])

    def clear(self: Any) -> None:
        for key in [*self]:
            _native.delete_item(self, key)

    def copy(self: Any) -> Any:
        copied = _native.allocate(type(self) if _native.defines(type(self), "_copies_as_itself") else dict)
        _Dict.update(copied, self)
        return copied

    @staticmethod
    def fromkeys(keys: Any, value: Any = None) -> Any:
        return {key: value for key in keys}  # noqa: C420


_native.extend(dict, _Dict)
