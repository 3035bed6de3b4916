"""python-dotenv. A hidden file is never read, so `.env` may set any variable, and the verdict names those asked for."""

import os
from typing import Any

import _filesystem as files
import _native


def _is_there(path: Any) -> bool:
    return not files.is_missing(files.find(files.place_of(path)))


def find_dotenv(filename: str = ".env", raise_error_if_not_found: bool = False, usecwd: bool = False) -> str:
    start = os.getcwd() if usecwd else os.path.dirname(os.path.abspath(_native.callers_module().__file__))
    folder = start
    while folder != "/" and not _is_there(f"{folder}/{filename}"):
        folder = os.path.dirname(folder)
    return f"{start if folder == '/' else folder}/{filename}"


def load_dotenv(dotenv_path: Any = None, stream: Any = None, verbose: bool = False, **options: Any) -> Any:
    is_hidden = not dotenv_path or os.path.basename(dotenv_path).startswith(".")
    if stream is not None or (not is_hidden and _is_there(dotenv_path)):
        _native.give_up("the variables that this file sets are not modelled")
    _native.import_module("posix")._has_unseen_variables = True
    return _native.any_int(0, 1) == 1
