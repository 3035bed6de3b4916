"""The tensors in a checkpoint on the disk, of which only the headers are read."""

from typing import Any

import _native
import _stored

from . import _types
from ._devices import place_on
from ._operators import aten

# As torch.save names their storages, and as safetensors spells them.
_TYPES = {
    **dict.fromkeys(("BoolStorage", "BOOL"), _types.boolean),
    **dict.fromkeys(("ByteStorage", "U8"), _types.uint8),
    **dict.fromkeys(("CharStorage", "I8"), _types.int8),
    **dict.fromkeys(("ShortStorage", "I16"), _types.int16),
    **dict.fromkeys(("IntStorage", "I32"), _types.int32),
    **dict.fromkeys(("LongStorage", "I64"), _types.int64),
    **dict.fromkeys(("HalfStorage", "F16"), _types.float16),
    **dict.fromkeys(("BFloat16Storage", "BF16"), _types.bfloat16),
    **dict.fromkeys(("FloatStorage", "F32"), _types.float32),
    **dict.fromkeys(("DoubleStorage", "F64"), _types.float64),
    **dict.fromkeys(("ComplexFloatStorage", "C64"), _types.complex64),
    "ComplexDoubleStorage": _types.complex128,
}


def type_named(kind: str) -> Any:
    """None for one that is not modelled."""
    return _TYPES.get(kind)


def place_of_checkpoint(file: Any) -> Any:
    """Empty unless the weights are at hand."""
    place = _stored.place_on_disk(file)
    return "" if place and _native.is_stored_elsewhere(place) else place


def tensor_for(header: tuple[str, str, tuple[int, ...], str], number: int | None) -> Any:
    """On the device of that number, or else on the one that it was saved from."""
    _, kind, shape, device = header
    if kind not in _TYPES:
        return _native.unmodelled(f"a tensor of {kind}")
    return _native.put_on(aten.empty(shape, dtype=_TYPES[kind]), place_on(device) if number is None else number)
