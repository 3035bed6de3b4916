"""The functions of `torch` that PyTorch writes in Python. `torch._HOMES` says which file has each."""

from typing import Any

import _native


def __getattr__(name: str) -> Any:
    if name == "F":
        return _native.import_module("torch.nn.functional")
    return getattr(_native.import_module("torch"), name)
