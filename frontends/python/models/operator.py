"""The rest is CPython's."""

import _native

index = _native.index
