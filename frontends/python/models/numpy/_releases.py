"""Where NumPy's releases differ. What it has dropped is an error only if the installed one lacks it too."""

import math
from typing import Any

import _native
from _installed import Release, Series

_RELEASE = Release("NumPy", "numpy", "2.5.0")
VERSION: str = _RELEASE.version
# NumPy 1 chose a result's type by the values of the scalars.
PROMOTES_BY_VALUE = _RELEASE.series < (2,)
refuse_since = _RELEASE.refuse_since

# By the first series without them: each name, and what it stood for where that is simple.
# fmt: off
_REMOVED: dict[Series, dict[str, Any]] = {
    (1, 23): {"alen": None, "asscalar": None},
    (1, 24): {"complex": None, "float": float, "int": int, "object": object, "str": str, "unicode": str},
    (2, 0): {
        "Inf": math.inf, "Infinity": math.inf, "NAN": math.nan, "NINF": -math.inf, "NaN": math.nan, "PINF": math.inf,
        "infty": math.inf, "alltrue": None, "asfarray": None, "bool8": None, "cfloat": None, "complex_": None,
        "cumproduct": None, "find_common_type": None, "float_": float, "issubsctype": None, "mat": None, "math": math,
        "msort": None, "product": None, "round_": None, "sctypes": None, "sometrue": None, "string_": None,
        "unicode_": None, "VisibleDeprecationWarning": None,
    },
    (2, 4): {"in1d": None, "trapz": None},
    (2, 5): {"row_stack": None},
}
# fmt: on


def removed(name: str) -> Any:
    for series, names in _REMOVED.items():
        if name in names:
            refuse_since(series, AttributeError(f"numpy has no attribute '{name}'"))
            if names[name] is not None:
                return names[name]
    return _native.unmodelled(f"numpy.{name}")
