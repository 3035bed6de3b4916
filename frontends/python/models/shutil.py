"""CPython's, which here copies a file without reading it."""

from typing import Any

import _native


def _copy_content(source: Any, target: Any) -> None:
    target._content.copy_from(source._source())


_cpython = _native.original(__name__)
_cpython._HAS_FCOPYFILE, _cpython._USE_CP_SENDFILE, _cpython._fastcopy_sendfile = False, True, _copy_content
