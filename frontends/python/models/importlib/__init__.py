"""CPython's is the import system itself, which here is the interpreter's."""

from typing import Any

import _native


def _absolute(name: str, package: str | None) -> str:
    relative = name.lstrip(".")
    if relative == name:
        return name
    if not package:
        raise TypeError(f"the 'package' argument is required to perform a relative import for {name!r}")
    level = len(name) - len(relative)
    parts = package.rsplit(".", level - 1)
    if len(parts) < level:
        raise ImportError("attempted relative import beyond top-level package")
    return f"{parts[0]}.{relative}" if relative else parts[0]


def import_module(name: str, package: str | None = None) -> Any:
    return _native.call_for_user(_native.import_module, _absolute(name, package))


def __import__(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    if level != 0:
        _native.give_up("a relative __import__ is not modelled")
    module = import_module(name)
    for member in fromlist or ():
        is_lacking = member != "*" and _native.has_own(module, "__path__") and not hasattr(module, member)
        if is_lacking and _native.find_module(f"{name}.{member}") is not False:
            import_module(f"{name}.{member}")
    return module if fromlist else import_module(name.partition(".")[0])


def invalidate_caches() -> None:
    pass


def reload(module: Any) -> Any:
    if not _native.has_own(module, "__file__") or not _native.run_file(module, module.__file__):
        _native.give_up(f"reloading {module.__name__} is not modelled")
    return module
