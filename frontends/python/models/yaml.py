"""PyYAML. Text goes to our own reader, with PyYAML's types. What the program dumps is kept as the data itself."""

from typing import Any

import _native
from _contents import Stored, StoredText

__version__ = "6.0.2"
__with_libyaml__ = True
_SCALARS = (type(None), bool, int, float, str, bytes)
# What is added to one loader or dumper is taken to concern them all.
_changes: set[str] = set()


# fmt: off
class YAMLError(Exception): ...
class MarkedYAMLError(YAMLError): ...
# fmt: on


def add_constructor(tag: Any, constructor: Any, Loader: Any = None) -> None:
    """A value with a tag of the program's own is unknown in any case."""
    _changes.add("reading" if "yaml.org" in tag and "python/" not in tag else "tags")


def add_implicit_resolver(*args: Any, **options: Any) -> None:
    _changes.add("reading")


def add_representer(*args: Any, **options: Any) -> None:
    _changes.add("writing")


add_multi_constructor, add_multi_representer = add_constructor, add_representer


class _Loader:
    add_constructor = add_multi_constructor = staticmethod(add_constructor)
    add_implicit_resolver = staticmethod(add_implicit_resolver)


class _Dumper:
    add_representer = add_multi_representer = staticmethod(add_representer)


# fmt: off
class SafeLoader(_Loader): ...
class FullLoader(_Loader): ...
class Loader(_Loader): ...
class SafeDumper(_Dumper): ...
class Dumper(_Dumper): ...
# fmt: on


CSafeLoader, CFullLoader, CSafeDumper, CDumper = SafeLoader, FullLoader, SafeDumper, Dumper
loader = dumper = error = _native.import_module(__name__)
UnsafeLoader = CLoader = CUnsafeLoader = Loader


class _Dumped:
    """A copy of plain data. `others` has the classes of all else that was there, which gets Python's tags."""

    def __init__(self, data: Any, is_safe: bool, sorts_keys: bool) -> None:
        self._is_safe, self._sorts_keys = is_safe, sorts_keys
        self._made: dict[int, Any] = {}
        self.others: list[Any] = []
        self.data = self._copy(data)

    def _copy(self, value: Any) -> Any:
        is_numpy = _native.is_numpy(value)
        if not is_numpy and (not _native.is_known(value) or type(value) in _SCALARS):
            return value
        kind = None if is_numpy else type(value)
        if kind not in (list, tuple, dict, set):
            # Dates are plain too, and our own classes may stand for plain ones.
            is_doubtful = kind is not None and (
                kind.__name__.startswith("date") or _native.defines(kind, "_stands_for")
            )
            if self._is_safe and not is_doubtful and "writing" not in _changes:
                raise YAMLError(f"cannot represent a {'NumPy scalar' if kind is None else kind.__name__}")
            self.others.append(None if is_doubtful or "writing" in _changes else object)
            return None
        if id(value) in self._made:
            return self._made[id(value)]
        made = self._made[id(value)] = {} if kind is dict else []
        if kind is dict:
            is_sorted = self._sorts_keys and any(
                [all([_native.is_a(key, family) for key in value]) for family in (str, (int, float))]
            )
            for key in sorted(value) if is_sorted else value:
                made[key] = self._copy(value[key])
            return made
        made.extend([self._copy(item) for item in value])  # type: ignore[union-attr]
        if kind is list or (kind is tuple and self._is_safe):
            return made
        if kind is tuple:
            self.others.append(tuple)
        self._made[id(value)] = kind(made)
        return self._made[id(value)]


def _read_back(dumped: _Dumped, is_safe: bool) -> Any:
    if is_safe and not _changes and (tuple in dumped.others or object in dumped.others):
        raise MarkedYAMLError("could not determine a constructor for a tag of Python's, which yaml.dump wrote")
    if any([is_safe or kind is not tuple for kind in dumped.others]):
        _native.give_up("reading an object back from YAML is not modelled")
    return _Dumped(dumped.data, False, False).data


def _parse(stream: Any, loader: Any, is_omegaconfs: bool = False) -> tuple[Any, Any]:
    """The value, and why the text is no YAML."""
    if loader not in (SafeLoader, FullLoader, Loader) or "reading" in _changes:
        _native.give_up("a YAML loader that the program has changed is not modelled")
    if not isinstance(stream, (str, bytes)):
        if not hasattr(stream, "read"):
            raise AttributeError(f"'{type(stream).__name__}' object has no attribute 'read'")
        stream = stream.read()
    if _native.is_a(stream, Stored) and stream.kind == "yaml":
        return _read_back(stream.value, loader is SafeLoader), None
    return _native.parse_yaml(stream, is_omegaconfs)


def load(stream: Any, Loader: Any = None) -> Any:
    if Loader is None:
        _native.guess("yaml.load needs a Loader since PyYAML 6, and your release is not known")
        raise TypeError("load() missing 1 required positional argument: 'Loader'")
    value, mistake = _parse(stream, Loader)
    if mistake is not None:
        raise MarkedYAMLError(mistake)
    return value


def safe_load(stream: Any) -> Any:
    return load(stream, SafeLoader)


def full_load(stream: Any) -> Any:
    return load(stream, FullLoader)


def unsafe_load(stream: Any) -> Any:
    return load(stream, Loader)


def dump(data: Any, stream: Any = None, Dumper: Any = Dumper, *, sort_keys: bool = True, **style: Any) -> Any:
    if not _native.is_modelled(Dumper):
        add_representer()
    text: Any = StoredText("yaml", _Dumped(data, issubclass(Dumper, SafeDumper), sort_keys))
    is_encoded = style.get("encoding") is not None and not hasattr(stream, "encoding")
    if stream is None:
        return text.encode() if is_encoded else text
    if not hasattr(stream, "write"):
        raise AttributeError(f"'{type(stream).__name__}' object has no attribute 'write'")
    stream.write(text.encode() if is_encoded else text)
    return None


def safe_dump(data: Any, stream: Any = None, **options: Any) -> Any:
    return dump(data, stream, SafeDumper, **options)
