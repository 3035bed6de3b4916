"""What the two containers share: their place in a tree, their flags, and reading and storing one value."""

import sys
from enum import Enum
from typing import Any

import _native

from .errors import MissingMandatoryValue, ReadonlyConfigError

MISSING: Any = "???"
is_a, is_interpolation = _native.is_a, _native.is_interpolation


class _Absent:
    _is_frozen = True


# For an argument that is not given, and for a key that is not there.
ABSENT: Any = _Absent()


class SCMode(Enum):
    DICT = 1
    DICT_CONFIG = 2
    INSTANTIATE = 3


def is_absent(value: Any) -> bool:
    return is_a(value, _Absent)


def is_missing(value: Any) -> bool:
    return _native.is_text(value, "???")


def is_none(value: Any) -> bool:
    return is_a(value, type(None))


def lacking(kind: Any, message: str) -> Any:
    """An exception for a value that only the command line could have given."""
    if not _native.has_command() and type(sys.argv) is not list:
        _native.guess("the script needs arguments on its command line, and was checked without any")
    return kind(message)


def part(name: str) -> Any:
    """A module of this package that builds on the containers, and that they call in turn."""
    return _native.import_module(f"omegaconf.{name}")


class Container:
    _unmodelled = (
        " _dereference_node _get_child _get_node _is_interpolation _is_optional _is_typed _iter_ex _key _metadata"
        " _promote _re_parent _resolve_with_default _select_impl _set_value _value items_ex resolve_parse_tree "
    )
    _schema_type = "config"  # Which no operator of PyTorch takes.
    _content: Any
    _parent: Any = None
    # Copies share these two, so they are replaced and never changed.
    _flags: Any = {}  # noqa: RUF012
    _hints: Any = {}  # noqa: RUF012
    _element: Any = None  # The Hint of each value that has none in `_hints`.
    _schema: Any = None  # The dataclass that it was made from.
    _cache: Any = None  # Of resolvers.

    def _keys(self) -> Any:
        raise NotImplementedError

    def _copied_content(self, parent: Any) -> Any:
        raise NotImplementedError

    def _get_parent(self) -> Any:
        return self._parent

    def _set_parent(self, parent: Any) -> None:
        _native.set_own(self, "_parent", parent)

    def _get_root(self) -> Any:
        return self if self._parent is None else self._parent._get_root()

    def _get_node_flag(self, flag: str) -> Any:
        return self._flags.get(flag)

    def _get_flag(self, flag: str) -> Any:
        if flag in self._flags:
            return self._flags[flag]
        return None if self._parent is None else self._parent._get_flag(flag)

    def _set_flag(self, flags: Any, values: Any) -> Any:
        names = [flags] if isinstance(flags, str) else flags
        given = values if isinstance(values, list) else [values]
        merged = self._flags | dict(zip(names, given * len(names) if len(given) == 1 else given, strict=True))
        _native.set_own(self, "_flags", {name: merged[name] for name in merged if merged[name] is not None})
        return self

    def _get_full_key(self, key: Any) -> Any:
        above = self._parent
        places = [] if above is None else [at for at in above._keys() if self._is(above._content[at])]
        path = above._get_full_key(places[0]) if places else ""
        if is_none(key):
            return path
        if is_a(self._content, list):
            return f"{path}[{key}]"
        return f"{path}.{key}" if path else f"{key}"

    def _is(self, other: Any) -> bool:
        return is_a(other, Container) and other is self

    def _is_none(self) -> bool:
        return False

    _is_missing = _is_none

    def _hint(self, key: Any) -> Any:
        return self._hints.get(key, self._element) if self._hints else self._element

    def _require_writable(self, key: Any = None) -> None:
        if self._get_flag("readonly"):
            raise ReadonlyConfigError(f"'{self._get_full_key(key)}' cannot be changed, as the config is read-only")

    def _lack_of(self, key: Any) -> Any:
        return lacking(MissingMandatoryValue, f"'{self._get_full_key(key)}' is ???, and has not been given a value")

    def _resolved(self, key: Any, value: Any) -> Any:
        """What is stored at a key, with its references followed. It may be missing."""
        return (
            part("_references").resolved(self, key, value) if is_interpolation(value) else _native.read_setting(value)
        )

    def _read(self, key: Any, value: Any, default: Any = ABSENT) -> Any:
        if not is_missing(value):
            return self._resolved(key, value)
        if is_absent(default):
            raise self._lack_of(key)
        return default

    def _storable(self, key: Any, value: Any) -> Any:
        return part("_building").storable(self, key, value, self._hint(key))

    def _copy_under(self, parent: Any) -> Any:
        made = _native.allocate(type(self))
        for name, value in _native.own_attributes(self).items():
            _native.set_own(made, name, value)
        _native.set_own(made, "_parent", parent)
        _native.set_own(made, "_content", self._copied_content(made))
        return made

    def __deepcopy__(self, memo: Any = None) -> Any:
        """A copy still refers to the values around the original."""
        return self._copy_under(self._parent)

    copy = __copy__ = __deepcopy__

    def _equals(self, other: Any) -> Any:
        def compared(owner: Any, key: Any) -> Any:
            return part("_references").resolved_if_possible(owner, key, owner._content[key])

        if len(self._content) != len(other._content):
            return False
        if is_a(self._content, dict) and any([key not in other._content for key in self._content]):
            return False
        return all(compared(self, key) == compared(other, key) for key in self._keys())

    def __len__(self) -> int:
        return len(self._content)

    def __repr__(self) -> str:
        return repr(self._content)

    def is_empty(self) -> bool:
        return len(self._content) == 0

    def merge_with(self, *others: Any) -> None:
        for other in others:
            part("_merging").merge_with(self, other)

    def merge_with_dotlist(self, dotlist: Any) -> None:
        if not isinstance(dotlist, (list, tuple)) or not all([isinstance(word, str) for word in dotlist]):
            raise ValueError("a dotlist is a list or a tuple of strings")
        for word in dotlist:
            key, _, text = word.partition("=")
            part("_merging").update(self, key, part("_building").parsed_yaml(text))

    def merge_with_cli(self) -> None:
        self.merge_with_dotlist(sys.argv[1:])
