"""Parses the flags, and runs the program."""

import sys
from typing import Any, NoReturn

import _native

from .flags import FLAGS


class UsageError(Exception):
    def __init__(self, message: str, exitcode: int = 1) -> None:
        super().__init__(message)


def run(main: Any, argv: list[str] | None = None) -> NoReturn:
    sys.exit(_native.call_for_user(main, FLAGS(sys.argv if argv is None else argv)))
