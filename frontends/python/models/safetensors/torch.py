"""safetensors, for PyTorch."""

from typing import Any

import _native
import _stored
import torch
from _snapshots import Snapshot

_saved = _native.import_module("torch._saved_tensors")
_place_on = _native.import_module("torch._devices").place_on


def save_file(tensors: dict[str, Any], filename: Any, metadata: dict[str, str] | None = None) -> None:
    if not isinstance(tensors, dict):
        raise ValueError(f"save_file() needs a dict of tensors, and gets a {type(tensors).__name__}")
    earlier: dict[int, str] = {}
    for name, tensor in tensors.items():
        if not isinstance(tensor, torch.Tensor):
            raise ValueError(f"'{name}' is a {type(tensor).__name__}, and must be a tensor")
        if not tensor.is_contiguous():
            raise ValueError(f"'{name}' is not contiguous; call .contiguous() on it")
        if earlier.setdefault(_native.memory_of(tensor), name) != name:
            _native.give_up(f"'{name}' shares its memory with another tensor, which safetensors may refuse")
    _stored.save(filename, "safetensors", Snapshot(dict(tensors)))


def load_file(filename: Any, device: Any = "cpu") -> Any:
    stored = _stored.load(filename) if _native.is_known(filename) else None
    if stored is not None and stored.kind != "safetensors":
        _native.give_up(f"load_file() of a file of the kind '{stored.kind}' is not modelled")
    if stored is not None:
        return {name: tensor.to(device) for name, tensor in stored.value.restored().items()}
    place = _saved.place_of_checkpoint(filename) if _native.is_known(filename) else ""
    if not place:
        return _native.unmodelled("the content of a checkpoint")
    number = _place_on(device)
    return {header[0]: _saved.tensor_for(header, number) for header in _native.read_safetensors(place)}
