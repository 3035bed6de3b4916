"""How the parsers of a command's words end a run."""

from typing import NoReturn

import _native


def refuse(message: str, status: int = 2) -> NoReturn:
    """The message goes with the exception, since nobody sees what the program prints."""
    ending = SystemExit(status)
    ending.__notes__ = [message]
    raise ending


def require_command(needed: str) -> None:
    """That an argument is missing is no error of a script that was checked without its command."""
    if not _native.has_command():
        _native.give_up(f"the script needs {needed} on its command line, and was checked without any arguments")


def with_suggestion(message: str, word: str, known: list[str]) -> str:
    close = _native.import_module("difflib").get_close_matches(word, known, 1, 0.75)
    return f"{message}; did you mean {close[0]}?" if close else message
