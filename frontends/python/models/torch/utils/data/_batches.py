"""Fetches a batch with two calls of `__getitem__`, whatever its size.

One sample is read at a drawn position. A failure for some draw is an error, and a proof holds for every draw, so that
sample stands for each of the batch. It does not tell how they add up, so a `collate_fn` of the user's gets them all
unless they are the same.
"""

from collections.abc import Callable
from typing import Any

import _batch_place
import _native

from ..._creation import as_tensor
from ..._operators import aten
from ..._tensor import Tensor
from ._orders import Part
from ._utils.collate import collate, collate_str_fn, default_collate, default_collate_fn_map
from .dataset import Reader

_MAX_LISTED = 64


def _for_any_sample(collate_fn: Callable[..., Any]) -> Callable[..., Any]:
    """Makes it take the repeats of one sample as different samples like it."""

    def collated(column: Any, *, collate_fn_map: Any) -> Any:
        batch = collate_fn(column, collate_fn_map=collate_fn_map)
        if not _native.values_vary([column[0]]):
            return batch
        if collate_fn is collate_str_fn:
            return type(column)(
                [_native.unknown_text("which text each sample of a batch has is not followed")] * len(column)
            )
        if not isinstance(batch, Tensor) or not isinstance(column[0], (Tensor, int, float)):
            return _native.unmodelled("an entry of the program's own in default_collate_fn_map")()
        return aten.samples(batch, as_tensor(column[0]))

    return collated


def _is_at_most(count: int, limit: int) -> bool:
    return _native.is_constant(count) and count <= limit


def _is_better_listed(indices: Part, collate_fn: Callable[..., Any]) -> bool:
    """Reading each sample follows more, such as all that a small dataset does with a known index."""
    if collate_fn is not default_collate or _is_at_most(indices.length, 1):
        return _is_at_most(indices.length, _MAX_LISTED)
    are_few = _is_at_most(indices.whole.length, _MAX_LISTED) and _native.is_constant(indices.length)
    return are_few and not _native.values_vary([indices.at(0)])


def fetch(read: Reader, indices: Part, collate_fn: Callable[..., Any]) -> Any:
    count = indices.length
    samples: list[Any] = []

    def read_any() -> Any:
        position = _native.random_int(0, count - 1)
        sample = _batch_place.read_later_sample(read, indices.at(position))
        # The position tells that there is a second sample, without a case for each answer.
        if collate_fn is default_collate and (
            position > 0 if _batch_place.matters() else _native.forms_vary([sample]) and count > 1
        ):
            default_collate([*samples, sample])
        return sample

    if not _is_better_listed(indices, collate_fn):
        samples = [read(indices.at(0))]
        typical = _native.call_for_many(read_any)
        if typical and collate_fn is default_collate:
            collators = {kind: _for_any_sample(function) for kind, function in default_collate_fn_map.items()}
            return collate(typical * count, collate_fn_map=collators)
        if typical and not _native.values_vary(typical):
            alike = samples + typical * (count - 1) if _batch_place.matters() else typical * count
            return _native.call_for_user(collate_fn, alike)
    for position in range(len(samples), _native.fix(count)):
        index = indices.at(position, roughly=position >= 2)
        samples.append(_batch_place.read_later_sample(read, index) if position else read(index))
    return _native.call_for_user(collate_fn, samples)
