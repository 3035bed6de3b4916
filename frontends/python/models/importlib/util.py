import os
from typing import Any

import _native

from . import _absolute, import_module
from .machinery import ModuleSpec, SourceFileLoader


def find_spec(name: str, package: str | None = None) -> Any:
    """A module that we do not find may be installed where the job runs, so its spec is unknown."""
    name = _absolute(name, package)
    if "." in name:
        import_module(name.rpartition(".")[0])
    file = _native.find_module(name)
    if not _native.is_known(file):
        return file
    if file is False:
        return _native.unmodelled(f"the spec of {name}") if _native.is_imported(name) else None
    if file is None:
        return ModuleSpec(
            name, _native.unmodelled(f"the loader of {name}"), origin=_native.unmodelled(f"the file of {name}")
        )
    return (
        ModuleSpec(name, SourceFileLoader(name, file), origin=os.path.abspath(file)) if file else ModuleSpec(name, None)
    )


def spec_from_file_location(
    name: str, location: Any, *, loader: Any = None, submodule_search_locations: Any = None
) -> ModuleSpec | None:
    path = os.path.abspath(location)
    if loader is None and not path.endswith((".py", ".pyc", ".so")):
        return None
    return ModuleSpec(name, loader or SourceFileLoader(name, path), origin=path)


def spec_from_loader(name: str, loader: Any, *, origin: Any = None) -> ModuleSpec:
    return ModuleSpec(name, loader, origin=origin)


def module_from_spec(spec: ModuleSpec | None) -> Any:
    if spec is None:
        raise AttributeError("a value of type 'NoneType' has no attribute 'loader'")
    module = _native.blank_module(spec.name)
    module.__spec__ = spec
    return module
