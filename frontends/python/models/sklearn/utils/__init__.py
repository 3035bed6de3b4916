"""Shuffling samples."""

from typing import Any

import _native

from .._inputs import is_pandas, np, picked, sample_count


def shuffle(*arrays: Any, random_state: Any = None) -> Any:
    order = np.random.permutation(sample_count(*arrays))
    results = [one.sample(frac=1) if is_pandas(one) else picked(one, order) for one in arrays]
    return results[0] if len(results) == 1 else results


def __getattr__(name: str) -> Any:
    if name == "class_weight":
        return _native.import_module("sklearn.utils.class_weight")
    if name == "compute_class_weight":
        return _native.import_module("sklearn.utils.class_weight").compute_class_weight
    return _native.unmodelled(f"sklearn.utils.{name}")
