"""CPython's, which would find nothing in a folder of data that is absent."""

from typing import Any

import _file_names
import _native

_cpython = _native.original(__name__)
__all__ = ["escape", "glob", "iglob"]
escape = _cpython.escape


def _absent_files(pathname: Any, options: dict[str, Any]) -> Any:
    is_plain = options.get("root_dir") is None and options.get("dir_fd") is None
    return _file_names.matching(pathname) if is_plain else None


def glob(pathname: Any, **options: Any) -> Any:
    return _absent_files(pathname, options) or _native.call_for_user(_cpython.glob, pathname, **options)


def iglob(pathname: Any, **options: Any) -> Any:
    return iter(_absent_files(pathname, options) or _native.call_for_user(_cpython.iglob, pathname, **options))
