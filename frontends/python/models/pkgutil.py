"""Only the listing of modules in folders."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

import _native


class ModuleInfo(NamedTuple):
    module_finder: Any
    name: str
    ispkg: bool


def _modules_in(folder: str) -> Iterator[tuple[str, bool]]:
    for entry in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
        name, dot, ending = entry.partition(".")
        if not dot and os.path.isfile(os.path.join(folder, entry, "__init__.py")):
            yield name, True
        elif (ending in ("py", "pyc") or entry.endswith(".so")) and name not in ("", "__init__"):
            yield name, False


def iter_modules(path: list[str], prefix: str = "") -> Iterator[ModuleInfo]:
    if isinstance(path, str):
        raise ValueError("path must be None or list of paths to look for modules in")
    found: dict[str, bool] = {}
    for folder in path:
        for name, is_package in _modules_in(folder):
            found.setdefault(name, is_package)
    finder = _native.unmodelled("the finder of a module")
    return iter([ModuleInfo(finder, prefix + name, is_package) for name, is_package in found.items()])


def walk_packages(path: list[str], prefix: str = "") -> Iterator[ModuleInfo]:
    for info in iter_modules(path, prefix):
        yield info
        if info.ispkg:
            package = _native.call_for_user(_native.import_module, info.name) if prefix else None
            if package is None:
                _native.give_up("walking into a package without a prefix is not modelled")
            yield from walk_packages(package.__path__, info.name + ".")
