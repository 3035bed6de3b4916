"""What the program pickles is kept as a snapshot. Of any other pickle only plain data is read, and nothing is run."""

from typing import Any

import _native
import _stored
from _contents import Stored
from _snapshots import PickleError, PicklingError, Snapshot, UnpicklingError

__all__ = ["PickleError", "Pickler", "PicklingError", "Unpickler", "UnpicklingError", "dump", "dumps", "load", "loads"]
HIGHEST_PROTOCOL, DEFAULT_PROTOCOL = 5, 4


def dumps(obj: Any, protocol: Any = None, *, fix_imports: bool = True) -> Any:
    if protocol is not None and protocol > HIGHEST_PROTOCOL:
        raise ValueError(f"pickle protocol must be <= {HIGHEST_PROTOCOL}")
    return Stored("pickle", Snapshot(obj))


def _require_stream(file: Any, method: str) -> None:
    if not hasattr(file, method):
        raise TypeError(f"file must have a '{method}' attribute")


def dump(obj: Any, file: Any, protocol: Any = None, *, fix_imports: bool = True) -> None:
    _require_stream(file, "write")
    file.write(dumps(obj, protocol))


def _restored(stored: Stored) -> Any:
    if stored.kind != "pickle":
        _native.give_up(f"unpickling a file of the kind '{stored.kind}' is not modelled")
    return stored.value.restored()


def _parsed(data: Any) -> Any:
    """The value, and the number of its bytes."""
    if not isinstance(data, (bytes, bytearray)):
        raise TypeError(f"a bytes-like object is required, not '{type(data).__name__}'")
    if len(data) == 0:
        raise EOFError("Ran out of input")
    return _native.parse_pickle(bytes(data))


def loads(data: Any, /, *, fix_imports: bool = True, encoding: str = "ASCII", errors: str = "strict") -> Any:
    return _restored(data) if type(data) is Stored else _parsed(data)[0]


def load(file: Any, *, fix_imports: bool = True, encoding: str = "ASCII", errors: str = "strict") -> Any:
    _require_stream(file, "read")
    stored = _stored.load(file)
    if stored is not None:
        return _restored(stored)
    data = file.read()
    if not _native.is_known(data):
        return data
    value, size = _parsed(data)
    file.seek(size - len(data), 1)
    return value


class Pickler:
    def __init__(self, file: Any, protocol: Any = None) -> None:
        self._file, self._protocol = file, protocol

    def dump(self, obj: Any) -> None:
        if type(self) is not Pickler:
            _native.give_up("a Pickler of your own is not modelled")
        dump(obj, self._file, self._protocol)


class Unpickler:
    def __init__(self, file: Any, **options: Any) -> None:
        self._file, self._options = file, options

    def load(self) -> Any:
        if type(self) is not Unpickler:
            _native.give_up("an Unpickler of your own is not modelled")
        return load(self._file, **self._options)
