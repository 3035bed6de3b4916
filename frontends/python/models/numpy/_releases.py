"""What NumPy has dropped. The project may use a release that still has it."""

from typing import Any

import _native

Series = tuple[int, int]

# By the first series without them.
_REMOVED = {
    (1, 23): "alen asscalar",
    (1, 24): "complex float int object str typeDict unicode",
    (2, 0): "Inf Infinity NAN NINF NaN PINF VisibleDeprecationWarning alltrue asfarray bool8 cfloat complex_ cumproduct"
    " find_common_type float_ infty issubsctype mat math msort product round_ sctypes sometrue string_ unicode_",
    (2, 4): "in1d trapz",
    (2, 5): "row_stack",
}


def refuse_since(series: Series, error: Exception) -> None:
    _native.give_up(f"{error} since NumPy {series[0]}.{series[1]}, though the project may use an older release")


def removed(name: str) -> Any:
    for series, names in _REMOVED.items():
        if name in names.split():
            refuse_since(series, AttributeError(f"numpy has no attribute '{name}'"))
    return _native.unmodelled(f"numpy.{name}")
