from collections.abc import MutableSequence
from typing import Any

import _native

from .base import ABSENT, Container, is_a, is_interpolation, is_missing, part
from .errors import ConfigAttributeError, ConfigIndexError, ConfigValueError, KeyValidationError


class ListConfig(Container, MutableSequence):  # type: ignore[type-arg]
    _unmodelled = " "
    _is_sequence = True  # Of numbers, for PyTorch and NumPy.

    def __init__(self, content: Any, key: Any = None, parent: Any = None, *, flags: Any = None) -> None:
        part("_building").initialize(self, content, parent, flags)

    def _keys(self) -> Any:
        return range(len(self._content))

    def _copied_content(self, parent: Any) -> Any:
        if not any([is_a(item, Container) for item, _ in _native.runs(self._content)]):
            return self._content.copy()
        return [item._copy_under(parent) if is_a(item, Container) else item for item in self._content]

    def _is_literal(self) -> bool:
        """Then its content can stand for it, however long that is."""
        return not any([is_interpolation(item) or is_missing(item) for item, _ in _native.runs(self._content)])

    def _checked(self, index: Any) -> Any:
        if not isinstance(index, int):
            raise KeyValidationError(f"a list in a config is indexed by integers, not by a {type(index).__name__}")
        count = len(self._content)
        if not -count <= index < count:
            raise ConfigIndexError(f"'{self._get_full_key(None)}' has {count} items, and none at {index}")
        return index

    def __getattr__(self, name: str) -> Any:
        if not name.isdigit():
            raise ConfigAttributeError(f"'{self._get_full_key(None)}' is a list, and has no key '{name}'")
        return self[int(name)]

    def __setattr__(self, name: str, value: Any) -> None:
        raise ConfigAttributeError(f"'{self._get_full_key(None)}' is a list, and takes no key '{name}'")

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self.get(index, ABSENT)
        if self._is_literal():
            return self._content[index]
        return [self.get(at, ABSENT) for at in self._keys()[index]]

    def get(self, index: Any, default_value: Any = None) -> Any:
        return self._read(index, self._content[self._checked(index)], default_value)

    def __iter__(self) -> Any:
        return iter(self._content) if self._is_literal() else (self.get(at, ABSENT) for at in self._keys())

    def __contains__(self, item: Any) -> Any:
        if self._is_literal():
            return item in self._content
        return any(self._resolved(at, self._content[at]) == item for at in self._keys())

    def __setitem__(self, index: Any, value: Any) -> None:
        self._require_writable()
        if isinstance(index, slice):
            self._content[index] = [self._storable(None, item) for item in value]
        else:
            self._content[self._checked(index)] = self._storable(index, value)

    def __delitem__(self, index: Any) -> None:
        self._require_writable()
        _native.delete_item(self._content, index)

    def insert(self, index: Any, item: Any) -> None:
        self._require_writable()
        self._content.insert(index, self._storable(index, item))

    def append(self, item: Any) -> None:
        self._require_writable()
        self._content.append(self._storable(None, item))

    def extend(self, lst: Any) -> None:
        if not isinstance(lst, (list, tuple, ListConfig)):
            raise AssertionError(f"a list in a config cannot be extended by a {type(lst).__name__}")
        for item in [*lst]:
            self.append(item)

    def pop(self, index: Any = -1) -> Any:
        self._require_writable()
        value = self.get(index)
        del self._content[index]
        return value

    def clear(self) -> None:
        del self[:]

    def index(self, x: Any, start: Any = None, end: Any = None) -> Any:
        for at in self._keys()[start:end]:
            if self[at] == x:
                return at
        raise ConfigValueError(f"'{self._get_full_key(None)}' has no such item")

    def sort(self, key: Any = None, reverse: bool = False) -> None:
        self._require_writable()
        self._content.sort(key=key, reverse=reverse)

    def _joined(self, first: Any, second: Any) -> Any:
        made = ListConfig([], parent=self._parent)
        made.extend(first)
        made.extend(second)
        return made

    def __add__(self, other: Any) -> Any:
        return self._joined(self, other)

    def __radd__(self, other: Any) -> Any:
        return self._joined(other, self)

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, (list, tuple)):
            other = ListConfig([*other], flags={"allow_objects": True})
        return self._equals(other) if isinstance(other, ListConfig) else NotImplemented

    def __hash__(self) -> int:
        return hash(str(self))
