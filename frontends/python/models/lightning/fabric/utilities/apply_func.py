from typing import Any

import _native
import torch

_collections = _native.import_module("lightning_utilities.core.apply_func")
_TYPES = {bool: torch.uint8, int: torch.int32, float: torch.float32}


def move_data_to_device(batch: Any, device: Any) -> Any:
    def moved(value: Any) -> Any:
        result = _native.call_for_user(value.to, device)
        return value if _native.is_a(result, type(None)) else result

    return _collections.mapped(batch, lambda value: _native.defines(type(value), "to"), moved)


def convert_to_tensors(data: Any, device: Any) -> Any:
    def is_numeric(value: Any) -> bool:
        return type(value) in _TYPES or type(value).__name__ == "ndarray"

    converted = _collections.mapped(data, is_numeric, lambda value: torch.tensor(value, dtype=_TYPES.get(type(value))))
    return move_data_to_device(converted, device)
