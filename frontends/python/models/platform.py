"""The job runs under CPython 3.12 on Linux. The rest describes the machine, and is text that we do not know."""

from typing import Any

import _native


def system() -> str:
    return "Linux"


def python_implementation() -> str:
    return "CPython"


def _describing(what: str) -> Any:
    return lambda: _native.unknown_text(what)


machine, node, platform = map(_describing, ("the machine's kind", "the machine's name", "the platform's name"))
processor, release, version = map(_describing, ("the processor", "the kernel's release", "the kernel's version"))
python_version = _describing("the last part of Python's version")


def python_version_tuple() -> tuple[str, str, str]:
    return "3", "12", python_version()
