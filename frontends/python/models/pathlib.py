"""CPython's. A path never changes, and one with a part of unknown text reads as unknown text."""

import posixpath
from typing import Any

import _native

_CACHES = " _drv _hash _lines_cached _parts_normcase_cached _root _str _str_normcase_cached _tail_cached "
_cpython = _native.original(__name__)
_spelled, _listed = _cpython.PurePath.__str__, _cpython.Path.iterdir


def _set_attribute(path: object, name: str, value: object) -> None:
    """What it works out on first use holds on every way through the program."""
    (_native.remember if f" {name} " in _CACHES and _native.is_known(value) else _native.set_own)(path, name, value)


def _text_of(path: Any) -> Any:
    parts = path._raw_paths
    if not any([_native.is_unknown_text(part) for part in parts]):
        return _spelled(path)
    return parts[0] if len(parts) == 1 else posixpath.join(*parts)


def _part_of(name: str, of_file_name: Any) -> property:
    """A property, which for one of a dataset's files is worked out from its text."""
    usual = getattr(_cpython.PurePath, name).fget

    def part(path: Any) -> Any:
        is_described = any([_native.description_of(part) is not None for part in path._raw_paths])
        return of_file_name(path, str(path)) if is_described else usual(path)

    return property(part)


def _finding_absent_files(usual: Any, prefix: str) -> Any:
    def find(self: Any, pattern: Any, **options: Any) -> Any:
        found = _native.import_module("_file_names").matching(f"{self}/{prefix}{pattern}")
        return usual(self, pattern, **options) if found is None else iter(_paths(self, found))

    return find


def _paths(like: Any, names: list[Any]) -> list[Any]:
    paths = []
    for name, count in _native.runs(names):
        paths += [like.with_segments(name)] * count
    return paths


def _iterdir(self: Any) -> Any:
    found = _native.import_module("_file_names").matching(f"{self}/*")
    return _listed(self) if found is None else iter(_paths(self, found))


_cpython.PurePath.__setattr__, _cpython.PurePath.__str__ = _set_attribute, _text_of
_cpython.PurePath.name = _part_of("name", lambda path, text: posixpath.basename(text))
_cpython.PurePath.stem = _part_of("stem", lambda path, text: posixpath.splitext(posixpath.basename(text))[0])
_cpython.PurePath.suffix = _part_of("suffix", lambda path, text: posixpath.splitext(text)[1])
_cpython.PurePath.parent = _part_of("parent", lambda path, text: path.with_segments(posixpath.dirname(text)))
_cpython.Path.glob = _finding_absent_files(_cpython.Path.glob, "")
_cpython.Path.rglob = _finding_absent_files(_cpython.Path.rglob, "**/")
_cpython.Path.iterdir = _iterdir
for _kind in (_cpython.PosixPath, _cpython.PurePosixPath):
    _kind._is_frozen = _kind._shields_items = True
