"""CPython's, with names that count up in place of random ones."""

from itertools import count

import _native

_cpython = _native.original(__name__)
_numbers = count()


class _Names:
    def __iter__(self) -> "_Names":
        return self

    def __next__(self) -> str:
        return f"{next(_numbers):08d}"


_cpython._get_candidate_names = _Names
_cpython._get_default_tempdir = lambda: "/tmp"
# CPython's wraps each method, only to keep the file from being collected.
_cpython._TemporaryFileWrapper.__getattr__ = lambda wrapper, name: getattr(wrapper.file, name)
