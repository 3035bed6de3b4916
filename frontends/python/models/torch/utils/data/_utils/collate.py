"""Makes a batch of a list of samples, in which one may occur a symbolic number of times."""

from collections.abc import Callable
from typing import Any

import _native

from ...._creation import as_tensor, tensor
from ...._operators import aten
from ...._tensor import Tensor
from ...._types import float64
from .._orders import item

Collators = dict[Any, Callable[..., Any]]


def _runs(batch: Any) -> list[tuple[Any, int]]:
    return _native.runs(batch if isinstance(batch, (list, tuple)) else [*batch])


def _each(function: Callable[[Any], Any], batch: Any) -> list[Any]:
    """Calls the function once for a run of repeats."""
    results: list[Any] = []
    for sample, count in _runs(batch):
        if count > 0:
            results = results + [function(sample)] * count
    return results


def _is_numpy(value: Any) -> bool:
    return _native.is_numpy(value) or _native.defines(type(value), "_as_tensor")


def _is_a(value: Any, builtin: Any, abstract: str) -> bool:
    if isinstance(value, (dict, list, tuple)):
        return isinstance(value, builtin)
    return isinstance(value, getattr(_native.import_module("collections.abc"), abstract))


def _like(original: Any, parts: Any) -> Any:
    """A mapping or a sequence of the original's type, if that can be made."""
    if type(original) is dict or type(original) is list or (isinstance(original, tuple) and not _has_fields(original)):
        return parts
    if isinstance(original, tuple):
        return type(original)(*parts)
    try:
        if not _is_a(original, (dict, list), "MutableMapping" if isinstance(parts, dict) else "MutableSequence"):
            return parts if isinstance(original, range) else _native.call_for_user(type(original), parts)
        clone = _native.import_module("copy").copy(original)
        for key, part in parts.items() if isinstance(parts, dict) else enumerate(parts):
            clone[key] = part
    except TypeError:
        return parts
    return clone


def _has_fields(value: Any) -> bool:
    return isinstance(value, tuple) and _native.defines(type(value), "_fields")


def default_convert(data: Any) -> Any:
    if not _native.is_known(data) or isinstance(data, (Tensor, str, bytes)):
        return data
    if _is_numpy(data):
        return as_tensor(data)
    if isinstance(data, (int, float)):
        return data
    if _is_a(data, dict, "Mapping"):
        return _like(data, {key: default_convert(data[key]) for key in data})
    return _like(data, _each(default_convert, data)) if _is_a(data, (list, tuple), "Sequence") else data


def collate(batch: Any, *, collate_fn_map: Collators | None = None) -> Any:
    return _collate_like(item(batch, 0), batch, collate_fn_map)


def _collate_like(first: Any, batch: Any, collate_fn_map: Collators | None) -> Any:
    """If the first sample is one of a few values, this is called for each."""
    collators = collate_fn_map or {}
    if not (_native.is_known(first) or _native.is_float(first) or _native.is_unknown_text(first)):
        return aten.stack([first])  # Reports why it is unknown, and leaves the rest of the batch alone.
    if Tensor in collators and _is_numpy(first):
        return collators[Tensor](
            _each(lambda one: tensor(one) if _is_numpy(one) else one, batch), collate_fn_map=collate_fn_map
        )
    for kind in [type(first)] if type(first) in collators else collators:
        if isinstance(first, kind):
            return collators[kind](batch, collate_fn_map=collate_fn_map)

    def column(key: Any, kind: type) -> Any:
        return collate(kind(_each(lambda sample: item(sample, key), batch)), collate_fn_map=collate_fn_map)

    if _is_a(first, dict, "Mapping"):
        return _like(first, {key: column(key, list) for key in first})
    if not _is_a(first, (list, tuple), "Sequence"):
        raise TypeError(
            f"a batch is made of tensors, arrays, numbers, dicts and lists, and not of a {type(first).__name__}"
        )
    for sample, count in _runs(batch):
        if count > 0 and (size := _native.call_for_user(len, sample)) != len(first):
            raise RuntimeError(f"the samples of a batch are lists of different lengths: {len(first)} and {size}")
    return _like(first, [column(position, tuple) for position in range(len(first))])


def _numbers(batch: Any, dtype: Any) -> Tensor:
    runs = _runs(batch)
    for number, _ in runs:
        if number is None if _native.is_known(number) and not isinstance(number, str) else _native.is_a(number, str):
            raise (TypeError if number or dtype else RuntimeError)(f"a batch holds numbers and also {number!r}")
    return (
        tensor(batch, dtype=dtype) if len(runs) > 1 else aten.full((runs[0][1],), runs[0][0], dtype=dtype, device="cpu")
    )


def collate_tensor_fn(batch: Any, *, collate_fn_map: Collators | None = None) -> Tensor:
    return aten.stack(batch)


def collate_float_fn(batch: Any, *, collate_fn_map: Collators | None = None) -> Tensor:
    return _numbers(batch, float64)


def collate_int_fn(batch: Any, *, collate_fn_map: Collators | None = None) -> Tensor:
    return _numbers(batch, None)


def collate_str_fn(batch: Any, *, collate_fn_map: Collators | None = None) -> Any:
    return batch


default_collate_fn_map: Collators = {
    Tensor: collate_tensor_fn,
    float: collate_float_fn,
    int: collate_int_fn,
    str: collate_str_fn,
    bytes: collate_str_fn,
}


def default_collate(batch: Any) -> Any:
    return collate(batch, collate_fn_map=default_collate_fn_map)
