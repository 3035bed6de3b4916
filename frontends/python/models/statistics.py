"""CPython's, which computes exactly. A measure of floats that are not followed is another such float."""

from typing import Any

import _native


def _measure(name: str, least_count: int) -> Any:
    def measure(data: Any, /, *args: Any, **kwargs: Any) -> Any:
        values = list(data)
        kinds = [value for value, _ in _native.runs(values)]
        is_of_data = any([not _native.is_known(value) for value in kinds]) and all(map(_native.is_float, kinds))
        if is_of_data and len(values) >= least_count and not args and not kwargs:
            return _native.any_float()
        return getattr(_native.original(__name__), name)(values, *args, **kwargs)

    return measure


mean, fmean, median, pstdev, pvariance = [
    _measure(name, 1) for name in ("mean", "fmean", "median", "pstdev", "pvariance")
]
stdev, variance = _measure("stdev", 2), _measure("variance", 2)
