import _native

if False:  # Annotations are never evaluated, and `typing` itself needs this module.
    from typing import Any


class _Sequence:
    _unmodelled = " "

    def __len__(self) -> Any:
        return _native.own_len(self)

    def __iter__(self) -> Any:
        return _native.own_iter(self)

    def __contains__(self, value: Any) -> Any:
        return _native.contains(self, value)

    def __getitem__(self, index: Any) -> Any:
        return _native.item(self, index)

    def index(self: Any, value: Any, start: int = 0, stop: Any = None, /) -> Any:
        position = 0
        if start != 0 or stop is not None:
            position = slice(start, stop).indices(_native.own_len(self))[0]
            self = _native.item(self, slice(start, stop))
        for item in _native.own_iter(self):
            if item is value or item == value:
                return position
            position += 1
        raise ValueError(f"{value!r} is not in the {type(self).__name__}")

    def count(self: Any, value: Any, /) -> Any:
        return sum(item is value or item == value for item in self)


class _Tuple:
    def __new__(cls, iterable: Any = ()) -> Any:
        return _native.fill(_native.allocate(cls), iterable)

    def __repr__(self: Any) -> Any:
        return f"({_native.join(', ', [repr(item) for item in self])}{',' if len(self) == 1 else ''})"


class _List:
    __hash__: Any = None

    def __init__(self, iterable: Any = ()) -> None:
        # A model's list may be of symbolic length, which going through its items would spell out.
        has_list = _native.is_known(iterable) and _native.defines(type(iterable), "_as_list")
        _native.fill(self, iterable._as_list() if has_list else iterable)

    def __repr__(self: Any) -> Any:
        return f"[{_native.join(', ', [repr(item) for item in self])}]"

    def __setitem__(self, index: Any, value: Any) -> None:
        _native.set_item(self, index, value)

    def __delitem__(self, index: Any) -> None:
        _native.delete_item(self, index)

    def __iadd__(self: Any, values: Any) -> Any:
        _List.extend(self, values)
        return self

    def __imul__(self: Any, count: int) -> Any:
        return _native.fill(self, self * count)

    def append(self, value: Any, /) -> None:
        _native.append(self, value)

    def extend(self: Any, values: Any, /) -> None:
        if not _native.extend_list(self, values):
            _native.fill(self, list(self) + list(values))

    def insert(self, index: int, value: Any, /) -> None:
        _native.set_item(self, slice(index, index), [value])

    def pop(self: Any, index: int = -1, /) -> Any:
        if not -len(self) <= index < len(self):
            raise IndexError(f"cannot pop index {index} from a list of {len(self)}")
        value = _native.item(self, index)
        _native.delete_item(self, index)
        return value

    def remove(self: Any, value: Any, /) -> None:
        if not _native.has_runs(self):
            _native.delete_item(self, self.index(value))
            return
        rest: list[Any] = []
        is_found = False
        for item, count in _native.runs(self):
            is_here = not is_found and count > 0 and (item is value or item == value)
            rest, is_found = rest + [item] * (count - 1 if is_here else count), is_found or is_here
        if not is_found:
            raise ValueError(f"{value!r} is not in the list")
        _native.fill(self, rest)

    def clear(self) -> None:
        _native.fill(self, ())

    def copy(self: Any) -> Any:
        return list(self)

    def reverse(self: Any) -> None:
        _native.fill(self, self[::-1])

    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        _native.fill(self, sorted(self, key=key, reverse=reverse))


_native.extend(tuple, _Sequence)
_native.extend(tuple, _Tuple)
_native.extend(list, _Sequence)
_native.extend(list, _List)
