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


class _Collating:
    """Says of a failure inside it which samples do not go together."""

    _is_frozen = True

    def __init__(self, *indices: Any) -> None:
        are_numbers = all([_native.is_a(index, int) for index in indices])
        self._which = f"samples {indices[0]} and {indices[1]}" if indices and are_numbers else "the samples"

    def __enter__(self) -> None:
        _native.push_hint(
            f"{self._which} of the dataset cannot be collated into one batch; give all samples one shape "
            "(resize, crop or pad), or pass a collate_fn to the DataLoader",
            None,
        )

    def __exit__(self, *details: Any) -> None:
        """The `with` statement itself takes the hint away."""


def _is_at_most(count: int, limit: int) -> bool:
    return _native.is_constant(count) and count <= limit


def _is_better_listed(indices: Part, collate_fn: Callable[..., Any]) -> bool:
    """Reading each sample follows more, such as all that a small dataset does with a known index."""
    if collate_fn is not default_collate or _is_at_most(indices.length, 1):
        return _is_at_most(indices.length, _MAX_LISTED)
    are_few = _is_at_most(indices.whole.length, _MAX_LISTED) and _native.is_constant(indices.length)
    return are_few and not _native.values_vary([indices.at(0)])


def _shapes_in(sample: Any) -> list[Any]:
    """Those of its tensors that are plain numbers, as far down as samples usually hold any."""
    is_flat = type(sample) in (list, tuple) and not _native.has_runs(sample) if _native.is_known(sample) else False
    parts = [*sample] if is_flat else [*sample.values()] if _native.is_a(sample, dict) else [sample]
    sizes = [size for part in parts if _native.is_a(part, Tensor) for size in part.shape]
    return sizes if all([_native.is_constant(size) for size in sizes]) else []


def _odd_pair(indices: list[Any], samples: list[Any]) -> list[Any]:
    first = _shapes_in(samples[0]) if samples else []
    for index, sample in zip(indices, samples, strict=True) if first else ():
        if (shapes := _shapes_in(sample)) and shapes != first:
            return [indices[0], index]
    return []


def _collated_from(typical: list[Any], count: int) -> Any:
    collators = {kind: _for_any_sample(function) for kind, function in default_collate_fn_map.items()}
    return collate(typical * count, collate_fn_map=collators)


def treats_rows_alike(collate_fn: Any) -> bool:
    """Whether a library's collator gives a row for each sample, which only the longest other one bears on."""
    name = "_nn_treats_rows_alike"
    return _native.has_own(collate_fn, name) or (
        _native.has_own(type(collate_fn), name) and getattr(collate_fn, name)()
    )


def _collated_by_two(read: Reader, indices: Part, collate_fn: Callable[..., Any]) -> Any:
    count = indices.length
    first = read(indices.at(0))
    second = _batch_place.read_later_sample(read, indices.at(_native.random_int(1, count - 1)))
    batch = _native.call_for_user(collate_fn, [first, second])
    for name in [*batch.keys()]:
        rows = batch[name]
        if isinstance(rows, Tensor):
            batch[name] = aten.samples(rows[1].expand(count, *rows.shape[1:]).contiguous(), rows[1])
        elif rows is not None:
            _native.give_up(f"a collator that gives a {type(rows).__name__} is not modelled")
    return batch


def fetch(read: Reader, indices: Part, collate_fn: Callable[..., Any], loader: Any) -> Any:
    count = indices.length
    if collate_fn is not default_collate and treats_rows_alike(collate_fn) and count > 2:
        return _collated_by_two(read, indices, collate_fn)
    if _native.has_own(loader, "_nn_is_uniform") and not _is_better_listed(indices, collate_fn):
        # The first sample is read only to compare the others with.
        typical = _native.call_for_many(lambda: read(indices.at(_native.random_int(0, count - 1))))
        if typical and collate_fn is default_collate and not _native.forms_vary(typical) and not _batch_place.matters():
            return _collated_from(typical, count)
    samples: list[Any] = []
    read_at: list[Any] = []

    def add(index: Any) -> None:
        read_at.append(index)
        samples.append(_batch_place.read_later_sample(read, index) if samples else read(index))

    def read_any() -> Any:
        position = _native.random_int(0, count - 1)
        index = indices.at(position)
        sample = _batch_place.read_later_sample(read, index)
        # The position tells that there is a second sample, without a case for each answer.
        if collate_fn is default_collate and (
            position > 0 if _batch_place.matters() else _native.forms_vary([sample]) and count > 1
        ):
            with _Collating(read_at[0], index):
                default_collate([*samples, sample])
        return sample

    if not _is_better_listed(indices, collate_fn):
        add(indices.at(0))
        typical = _native.call_for_many(read_any)
        if typical and collate_fn is default_collate:
            if not _native.forms_vary(typical) and not _batch_place.matters():
                _native.remember(loader, "_nn_is_uniform", True)
            return _collated_from(typical, count)
        if typical and not _native.values_vary(typical):
            alike = samples + typical * (count - 1) if _batch_place.matters() else typical * count
            return _native.call_for_user(collate_fn, alike)
    for position in range(len(samples), _native.fix(count)):
        add(indices.at(position, roughly=position >= 2))
    samples = samples + [] * _native.fix(count)  # The list's length then has the origin of the count.
    if collate_fn is not default_collate:
        return _native.call_for_user(collate_fn, samples)
    with _Collating(*_odd_pair(read_at, samples)):
        return _native.call_for_user(collate_fn, samples)
