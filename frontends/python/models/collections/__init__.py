"""What CPython writes in C or generates. `Counter`, `ChainMap` and the rest are its own."""

from typing import Any

import _native


class OrderedDict(dict[Any, Any]):
    _copies_as_itself = True
    _unmodelled = " "

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return {**self} == {**other} and (not isinstance(other, OrderedDict) or [*self] == [*other])

    def move_to_end(self, key: Any, last: bool = True) -> None:
        self[key] = self.pop(key)
        for other in [] if last else [*self][:-1]:
            self.move_to_end(other)

    def popitem(self, last: bool = True) -> Any:
        if self and not last:
            self.move_to_end([*self][0])
        return super().popitem()


def _of_items(method: str) -> Any:
    return property(lambda self: getattr(self._items, method))


class deque:
    _unmodelled = " __add__ __delitem__ __iadd__ __lt__ __mul__ __reduce__ insert "

    def __init__(self, iterable: Any = (), maxlen: Any = None) -> None:
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self._items: Any = []
        self.maxlen = maxlen
        self.extend(iterable)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Any:
        return iter(self._items)

    def __reversed__(self) -> Any:
        return reversed(self._items)

    def __contains__(self, item: Any) -> bool:
        return item in self._items

    def __getitem__(self, index: int) -> Any:
        return _native.item(self._items, _native.index(index))

    def __setitem__(self, index: int, item: Any) -> None:
        _native.set_item(self._items, _native.index(index), item)

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, deque) and self._items == other._items

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._items!r}{'' if self.maxlen is None else f', maxlen={self.maxlen}'})"

    def append(self, item: Any) -> None:
        self._items.append(item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self.popleft()

    def appendleft(self, item: Any) -> None:
        self._items.insert(0, item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self.pop()

    def extend(self, items: Any) -> None:
        for item in [*items]:
            self.append(item)

    def extendleft(self, items: Any) -> None:
        for item in [*items]:
            self.appendleft(item)

    def pop(self) -> Any:
        return self._items.pop()

    def popleft(self) -> Any:
        return self._items.pop(0)

    def rotate(self, n: int = 1) -> None:
        cut = -n % max(len(self), 1)
        self._items[:] = self._items[cut:] + self._items[:cut]

    def copy(self) -> Any:
        return type(self)(self, self.maxlen)

    clear, count, index, remove, reverse = map(_of_items, ("clear", "count", "index", "remove", "reverse"))


class defaultdict(dict[Any, Any]):
    def __init__(self, default_factory: Any = None, /, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.default_factory = default_factory

    def __missing__(self, key: Any) -> Any:
        if self.default_factory is None:
            raise KeyError(key)
        self[key] = value = self.default_factory()
        return value

    def copy(self) -> Any:
        return defaultdict(self.default_factory, self)


def _field_at(position: int) -> Any:
    return property(lambda self: self[position])


def _named_text(named: Any) -> Any:
    fields = [f"{name}={value!r}" for name, value in zip(named._fields, named, strict=True)]
    return f"{type(named).__name__}({_native.join(', ', fields)})"


def _name_fields(cls: Any, names: list[str], defaults: Any) -> Any:
    """Makes a subclass of tuple into a named tuple."""
    fallbacks = dict(zip(names[len(names) - len(defaults) :], defaults, strict=True))

    def construct(made: Any, *args: Any, **kwargs: Any) -> Any:
        given, rest = fallbacks | kwargs, names[len(args) :]
        if len(args) > len(names) or any(name not in given for name in rest) or any(key not in rest for key in kwargs):
            raise TypeError(f"{made.__name__}() takes the fields {', '.join(names)}")
        return _native.fill(_native.allocate(made), [*args, *[given[name] for name in rest]])

    cls.__new__, cls._fields = construct, tuple(names)
    vars(cls)["__match_args__"] = cls._fields
    cls._asdict = lambda self: dict(zip(names, self, strict=True))
    cls._replace = lambda self, **changes: type(self)(**self._asdict() | changes)
    cls._make, cls._field_defaults = classmethod(lambda made, values: construct(made, *values)), fallbacks
    cls.__repr__ = _named_text
    for position, name in enumerate(names):
        setattr(cls, name, _field_at(position))
    return cls


def namedtuple(typename: str, field_names: Any, *, defaults: Any = None, module: Any = None) -> Any:
    class Named(tuple[Any, ...]):
        pass

    names = field_names.replace(",", " ").split() if isinstance(field_names, str) else list(field_names)
    if len({*names}) < len(names) or any([name.startswith("_") for name in names]):
        raise ValueError(f"the fields of {typename} must differ, and not start with an underscore")
    Named.__name__ = typename
    return _name_fields(Named, names, () if defaults is None else [*defaults])
