"""What CPython writes in C or generates. `Counter`, `ChainMap` and the rest are its own."""

from keyword import iskeyword
from typing import Any

import _native


class OrderedDict(dict[Any, Any]):
    _copies_as_itself = True
    _unmodelled = " "

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return {**self} == {**other} and (not isinstance(other, OrderedDict) or [*self] == [*other])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({super().__repr__() if self else ''})"

    def move_to_end(self, key: Any, last: bool = True) -> None:
        self[key] = self.pop(key)
        for other in [] if last else [*self][:-1]:
            self.move_to_end(other)

    def popitem(self, last: bool = True) -> Any:
        if self and not last:
            self.move_to_end([*self][0])
        return super().popitem()


def _of_items(method: str, is_change: bool = False) -> Any:
    return property(lambda self: getattr(self._changed_items() if is_change else self._items, method))


class deque:
    _unmodelled = " __add__ __lt__ __mul__ __reduce__ "
    __hash__: Any = None

    def __init__(self, iterable: Any = (), maxlen: Any = None) -> None:
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self._items: Any = []
        self._is_changed = True  # Since the last iteration began.
        self.maxlen = maxlen
        self.extend(iterable)

    def _changed_items(self) -> Any:
        self._is_changed = True
        return self._items

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Any:
        self._is_changed = False
        for item in self._items:
            yield item
            if self._is_changed:
                raise RuntimeError("deque mutated during iteration")

    def __reversed__(self) -> Any:
        return reversed(self._items)

    def __contains__(self, item: Any) -> bool:
        return item in self._items

    def __getitem__(self, index: int) -> Any:
        if _native.is_a(index, slice):
            raise TypeError("a deque cannot be sliced")
        return _native.item(self._items, _native.index(index))

    def __setitem__(self, index: int, item: Any) -> None:
        _native.set_item(self._items, _native.index(index), item)

    def __delitem__(self, index: int) -> None:
        del self._changed_items()[_native.index(index)]

    def __iadd__(self, items: Any) -> Any:
        self.extend(items)
        return self

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, deque) and self._items == other._items

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._items!r}{'' if self.maxlen is None else f', maxlen={self.maxlen}'})"

    def append(self, item: Any) -> None:
        self._changed_items().append(item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self.popleft()

    def appendleft(self, item: Any) -> None:
        self._changed_items().insert(0, item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self.pop()

    def insert(self, index: int, item: Any, /) -> None:
        if len(self) == self.maxlen:
            raise IndexError("deque already at its maximum size")
        self._changed_items().insert(index, item)

    def extend(self, items: Any) -> None:
        for item in [*items]:
            self.append(item)

    def extendleft(self, items: Any) -> None:
        for item in [*items]:
            self.appendleft(item)

    def pop(self) -> Any:
        return self._changed_items().pop()

    def popleft(self) -> Any:
        return self._changed_items().pop(0)

    def rotate(self, n: int = 1) -> None:
        if len(self) > 1:
            cut = -n % len(self)
            self._changed_items()[:] = self._items[cut:] + self._items[:cut]

    def copy(self) -> Any:
        return type(self)(self._items, self.maxlen)

    __copy__ = copy
    count, index = _of_items("count"), _of_items("index")
    clear, remove, reverse = _of_items("clear", True), _of_items("remove", True), _of_items("reverse", True)


class defaultdict(dict[Any, Any]):
    def __init__(self, default_factory: Any = None, /, *args: Any, **kwargs: Any) -> None:
        if _native.is_known(default_factory) and default_factory is not None and not callable(default_factory):
            raise TypeError("the first argument of defaultdict() must be callable or None")
        super().__init__(*args, **kwargs)
        self.default_factory = default_factory

    def __missing__(self, key: Any) -> Any:
        if self.default_factory is None:
            raise KeyError(key)
        self[key] = value = self.default_factory()
        return value

    def copy(self) -> Any:
        return type(self)(self.default_factory, self)

    def __or__(self, other: Any) -> Any:
        return type(self)(self.default_factory, {**self, **other}) if isinstance(other, dict) else NotImplemented

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.default_factory!r}, {super().__repr__()})"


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

    def replace(named: Any, /, **changes: Any) -> Any:
        if strays := [name for name in changes if name not in names]:
            raise ValueError(f"Got unexpected field names: {strays!r}")
        return named._make((named._asdict() | changes).values())

    cls.__new__, cls._fields = construct, tuple(names)
    vars(cls)["__match_args__"] = cls._fields
    cls._asdict = lambda self: dict(zip(names, self, strict=True))
    cls._replace = replace
    cls._make, cls._field_defaults = classmethod(lambda made, values: construct(made, *values)), fallbacks
    cls.__repr__ = _named_text
    for position, name in enumerate(names):
        setattr(cls, name, _field_at(position))
    return cls


def namedtuple(
    typename: str, field_names: Any, *, rename: bool = False, defaults: Any = None, module: Any = None
) -> Any:
    class Named(tuple[Any, ...]):
        _unmodelled = " "

    names = field_names.replace(",", " ").split() if isinstance(field_names, str) else list(field_names)
    for position, name in enumerate(names):
        if not name.isidentifier() or iskeyword(name) or name.startswith("_") or name in names[:position]:
            if not rename:
                raise ValueError(f"{typename} cannot have a field named {name!r}")
            names[position] = f"_{position}"
    Named.__name__ = typename
    return _name_fields(Named, names, () if defaults is None else [*defaults])
