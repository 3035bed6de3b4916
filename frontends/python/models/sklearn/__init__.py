"""The parts of scikit-learn that prepare data for a network and score it, as far as shapes and types."""

from typing import Any

import _native

from ._inputs import RELEASE

__version__ = RELEASE.version


def __getattr__(name: str) -> Any:
    is_modelled = name in ("datasets", "metrics", "model_selection", "preprocessing", "utils")
    return _native.import_module(f"sklearn.{name}") if is_modelled else _native.unmodelled(f"sklearn.{name}")
