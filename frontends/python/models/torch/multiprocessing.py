"""`spawn`. Its processes import the program anew, and get pickled copies of the arguments."""

import posix
from collections.abc import Callable
from typing import Any

import _gpus
import _native
import _ranks
from _snapshots import Restorer, Snapshot

from .distributed import group

_is_importing = False


class _InNewProcess(Restorer):
    """A pickle has only the names of classes and functions, and finds those of the new process."""

    def __init__(self, old_modules: dict[str, Any]) -> None:
        super().__init__()
        self._names = {id(module): name for name, module in old_modules.items()}

    def _named(self, definition: Any) -> Any:
        name = self._names.get(id(_native.module_of(definition)))
        if name is None:
            return definition
        found = _import_anew(lambda: _native.import_module(name))
        for part in definition.__qualname__.split("."):
            if not hasattr(found, part):
                raise AttributeError(f"a spawned process imports {name} anew, and does not find '{part}' in it")
            found = getattr(found, part)
        return found


def _import_anew(load: Callable[[], Any]) -> Any:
    """The libraries are not imported anew, so one may refuse what a module has registered with it before."""
    global _is_importing
    _is_importing = True
    try:
        return load()
    except Exception as error:
        if _native.has_own(error, "_is_nested_spawn"):
            raise
        _native.halt(f"a module seems to raise {type(error).__name__} as a spawned process imports it again")
    finally:
        _is_importing = False


def _run_main_again(old: Any) -> None:
    main = _native.blank_module("__mp_main__")
    main.__package__ = _native.own_attribute(old, "__package__", None)
    _native.set_module("__main__", main)
    _native.set_module("__mp_main__", main)
    if not _import_anew(lambda: _native.run_file(main, old.__file__)):
        _native.halt("the script cannot be read again for a spawned process")


def _call(function: Any, args: Any) -> None:
    try:
        _native.call_for_user(function, _ranks.rank, *args)
    except SystemExit as ending:
        if ending.code not in (None, 0):
            raise


def _spawned(function: Any, args: Any) -> None:
    pickled = Snapshot((function, args))
    old_modules = _native.unload_project()
    _run_main_again(old_modules["__main__"])
    _call(*pickled.restored(_InNewProcess(old_modules)))
    for name, module in old_modules.items():
        _native.set_module(name, module)
    # Tensors are sent as shared memory.
    for tensor in pickled.tensors:
        _native.forget_elements(tensor)


def start_processes(
    fn: Any, args: Any = (), nprocs: int = 1, join: bool = True, daemon: bool = False, start_method: str = "spawn"
) -> None:
    if _is_importing:
        error: Any = RuntimeError("each spawned process gets here again; put this under `if __name__ == '__main__':`")
        error._is_nested_spawn = True
        raise error
    if not join or daemon or start_method != "spawn" or _ranks.count > 1 or _native.is_catching():
        _native.give_up("spawn is modelled only where a single process waits for it, outside any `try`")
    if nprocs <= 0:
        return
    environment, world = {**posix.environ}, group.WORLD
    group.WORLD = None
    _gpus.expect(nprocs)
    _ranks.begin(nprocs)
    _spawned(fn, args)
    _ranks.end()
    group.WORLD = world
    posix.environ.clear()
    posix.environ.update(environment)


spawn = start_processes


def cpu_count() -> int | None:
    return posix.cpu_count()
