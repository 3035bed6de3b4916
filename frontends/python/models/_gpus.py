"""How many CUDA devices a process sees: the dim `gpus`, or what the launcher or CUDA_VISIBLE_DEVICES implies."""

from typing import Any

import _native

_MOST_IN_USUAL_MACHINE = 8
_VISIBLE = b"CUDA_VISIBLE_DEVICES"
_least = 1


def expect(workers: int) -> None:
    """A machine that starts this many typically has a device for each."""
    global _least
    _least = workers


def _listed() -> Any:
    """None unless the variable is set. CUDA reads it as far as the first entry that names no device."""
    if not _native.is_imported("posix") and not _native.has_command():
        return None
    environ = _native.import_module("posix").environ
    if not _native.is_known(environ) or _VISIBLE not in environ or not _native.is_known(environ[_VISIBLE]):
        return None
    entries = [entry.strip() for entry in environ[_VISIBLE].split(b",")]
    return [*[not entry or entry.startswith(b"-") for entry in entries], True].index(True)


def count(needed: int = 1) -> Any:
    listed = _listed()
    if _native.is_declared("gpus"):
        return _native.gpu_count(needed) if listed is None else min(_native.gpu_count(needed), listed)
    if listed is not None:
        return listed
    if not _native.is_constant(_least):
        return max(_native.gpu_count(needed), _least)
    if _least > 1 and not _native.has_own(expect, "has_made_dim"):
        _native.remember(expect, "has_made_dim", True)
        _native.dim("gpus", _least, max(_least, _MOST_IN_USUAL_MACHINE), _least, False)
    return _native.gpu_count(needed)


def are_present() -> Any:
    """The sizes that are not declared all have one, so a program that only asks this gets no dim."""
    return count() > 0 if _native.is_declared("gpus") else _listed() != 0
