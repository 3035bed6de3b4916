"""CPython's. The real functions are written in C, so one that a class holds does not become a method."""

import _native

_cpython = _native.original(__name__)
for _name in _cpython.__all__:
    if not isinstance(getattr(_cpython, _name), type):
        setattr(_cpython, _name, staticmethod(getattr(_cpython, _name)))
index = _native.index
