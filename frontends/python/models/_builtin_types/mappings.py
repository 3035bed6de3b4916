import _native

if False:  # Annotations are never evaluated, and `typing` itself needs this module.
    from typing import Any

_MISSING: Any = (None,)


class _View:
    _unmodelled = " mapping "

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> Any:
        return _native.own_len(self._mapping)

    def __reversed__(self: Any) -> Any:
        return reversed([*self])

    def __repr__(self: Any) -> Any:
        return f"{type(self).__name__}({[*self]!r})"


def _with_any_set(compare: Any) -> Any:
    return lambda self, other: compare(self, other) if isinstance(other, (_SetView, set, frozenset)) else NotImplemented


def _is_within(part: Any, whole: Any) -> Any:
    return all([member in whole for member in part])


class _SetView(_View):
    _unmodelled = " "
    __hash__: Any = None
    __eq__ = _with_any_set(lambda a, b: len(a) == len(b) and _is_within(a, b))
    __le__, __ge__ = _with_any_set(_is_within), _with_any_set(lambda a, b: _is_within(b, a))
    __lt__ = _with_any_set(lambda a, b: len(a) < len(b) and _is_within(a, b))
    __gt__ = _with_any_set(lambda a, b: len(a) > len(b) and _is_within(b, a))

    def __and__(self: Any, other: Any) -> Any:
        return {member for member in other if member in self}

    def __or__(self: Any, other: Any) -> Any:
        return {*self, *other}

    def __xor__(self: Any, other: Any) -> Any:
        return {*self} ^ {*other}

    def __sub__(self: Any, other: Any) -> Any:
        return {*self} - {*other}

    def __rsub__(self: Any, other: Any) -> Any:
        return {*other} - {*self}

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def isdisjoint(self, other: Any, /) -> bool:
        return not self & other


class dict_keys(_SetView):
    _unmodelled = " "

    def __iter__(self) -> Any:
        return _native.own_iter(self._mapping)

    def __contains__(self, key: Any) -> Any:
        return _native.contains(self._mapping, key)


class dict_values(_View):
    _unmodelled = " "

    def __iter__(self) -> Any:
        mapping = self._mapping
        return _native.mapped(lambda key: _native.item(mapping, key), _native.own_iter(mapping))


class dict_items(_SetView):
    _unmodelled = " "

    def __iter__(self) -> Any:
        mapping = self._mapping
        return _native.mapped(lambda key: (key, _native.item(mapping, key)), _native.own_iter(mapping))

    def __contains__(self, pair: Any) -> Any:
        is_listed = isinstance(pair, tuple) and len(pair) == 2 and _native.contains(self._mapping, pair[0])
        return is_listed and pair[1] in [_native.item(self._mapping, pair[0])]


class _Dict:
    _unmodelled = " "
    __hash__: Any = None

    def __init__(self, source: Any = (), /, **more: Any) -> None:
        _Dict.update(self, source, **more)

    def __len__(self) -> Any:
        return _native.own_len(self)

    def __iter__(self) -> Any:
        return _native.own_iter(self)

    def __reversed__(self) -> Any:
        return reversed([*_native.own_iter(self)])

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
        if not isinstance(other, dict):
            return NotImplemented
        merged = _Dict.copy(self)
        _native.update(merged, other)
        return merged

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def __repr__(self) -> Any:
        return f"{{{_native.join(', ', [f'{key!r}: {value!r}' for key, value in self.items()])}}}"

    def keys(self) -> Any:
        return dict_keys(self)

    def values(self) -> Any:
        return dict_values(self)

    def items(self) -> Any:
        return dict_items(self)

    def get(self, key: Any, default: Any = None, /) -> Any:
        return _native.item(self, key) if _native.contains(self, key) else default

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        if not _native.contains(self, key):
            _native.set_item(self, key, default)
        return _native.item(self, key)

    def pop(self, key: Any, default: Any = _MISSING, /) -> Any:
        if not _native.contains(self, key):
            if _native.is_known(default) and default is _MISSING:
                raise KeyError(key)
            return default
        value = _native.item(self, key)
        _native.delete_item(self, key)
        return value

    def popitem(self: Any) -> Any:
        if _native.own_len(self) == 0:
            raise KeyError("the dictionary is empty")
        key = _native.last_key(self)
        return key, _Dict.pop(self, key)

    def update(self, source: Any = (), /, **more: Any) -> None:
        if _native.defines(type(source), "keys"):
            _native.update(self, source)
        else:
            for key, value in source:
                _native.set_item(self, key, value)
        _native.update(self, more)

    def clear(self) -> None:
        while _native.own_len(self) > 0:
            _native.delete_item(self, _native.last_key(self))

    def copy(self: Any) -> Any:
        copied = _native.allocate(type(self) if _native.defines(type(self), "_copies_as_itself") else dict)
        _Dict.update(copied, self)
        return copied

    @classmethod
    def fromkeys(cls: Any, keys: Any, value: Any = None, /) -> Any:
        made = cls()
        for key in keys:
            made[key] = value
        return made


_native.extend(dict, _Dict)
