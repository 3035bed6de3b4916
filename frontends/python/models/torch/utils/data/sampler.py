"""PyTorch's own samplers each have an `Order`, so that a loader need not go through them."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import batched
from math import inf
from typing import Any

import _native

from ..._creation import as_tensor
from ..._operators import aten
from ..._types import float64
from ._orders import Cycled, Drawn, Listed, Order, Part, Shuffled, expect_samples, length


def _check_count(count: Any, role: str) -> None:
    if not isinstance(count, int) or isinstance(count, bool) or _native.is_numpy(count):
        kind = "one of NumPy's scalars" if _native.is_numpy(count) else f"of type '{type(count).__name__}'"
        raise ValueError(f"{role} must be an int of Python's, and is {kind}")
    if count <= 0:
        raise ValueError(f"{role} is {count}, and must be positive")


def _check_flag(flag: Any, role: str, error: type[Exception]) -> None:
    if not isinstance(flag, bool):
        raise error(f"{role} must be a bool, and is {flag!r}")


class Sampler:
    _unmodelled_in_family = " "

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError(f"{type(self).__name__} has no __iter__ method")


class _Ordered(Sampler):
    def _nn_order(self) -> Order:
        raise NotImplementedError

    def __iter__(self) -> Iterator[int]:
        return iter(self._nn_order())


def _order_of(sampler: Any) -> Order | None:
    """None if its indices can only be had one by one."""
    if type(sampler) in (list, tuple, range):
        return Listed(sampler)
    return (
        sampler._nn_order() if isinstance(sampler, _Ordered) and type(sampler).__iter__ is _Ordered.__iter__ else None
    )


class SequentialSampler(_Ordered):
    def __init__(self, data_source: Sized) -> None:
        self.data_source = data_source

    def __len__(self) -> int:
        return length(self.data_source)

    def _nn_order(self) -> Order:
        return Order(length(self.data_source))


class RandomSampler(_Ordered):
    def __init__(
        self, data_source: Sized, replacement: bool = False, num_samples: int | None = None, generator: Any = None
    ) -> None:
        self.data_source, self.replacement = data_source, replacement
        self._num_samples, self.generator = num_samples, generator
        _check_flag(replacement, "replacement", TypeError)
        expect_samples(self.num_samples, 1)
        if num_samples is None and self.num_samples == 0:
            raise ValueError("an empty dataset cannot be shuffled")
        if self.num_samples is not True:
            _check_count(self.num_samples, "num_samples")

    @property
    def num_samples(self) -> int:
        return length(self.data_source) if self._num_samples is None else self._num_samples

    def __len__(self) -> int:
        return self.num_samples

    def _nn_order(self) -> Order:
        count = length(self.data_source)
        if count == 0:
            raise (RuntimeError if self.replacement else ZeroDivisionError)("an empty dataset has no samples to draw")
        return Drawn(count, self.num_samples) if self.replacement else Cycled(Shuffled(count), self.num_samples)


class SubsetRandomSampler(_Ordered):
    def __init__(self, indices: Sequence[int], generator: Any = None) -> None:
        self.indices, self.generator = indices, generator

    def __len__(self) -> int:
        return length(self.indices)

    def _nn_order(self) -> Order:
        return Listed(self.indices, Shuffled)


class WeightedRandomSampler(_Ordered):
    def __init__(
        self, weights: Sequence[float], num_samples: int, replacement: bool = True, generator: Any = None
    ) -> None:
        _check_count(num_samples, "num_samples")
        _check_flag(replacement, "replacement", ValueError)
        self.weights = as_tensor(weights, float64)
        # A long tensor does not keep its floats.
        is_listed = isinstance(weights, list) and _native.kind_of_numbers(weights) is float
        self._nn_positive = self.weights if is_listed and all([0 < weight < inf for weight in weights]) else None
        if self.weights.ndim != 1:
            raise ValueError(f"the weights must be a list, and have shape {[*self.weights.shape]}")
        self.num_samples, self.replacement, self.generator = num_samples, replacement, generator

    def __len__(self) -> int:
        return self.num_samples

    def _nn_order(self) -> Order:
        count, bounds = len(self.weights), _native.bounds(self.weights)
        are_positive = self._nn_positive is self.weights or (bounds is not None and bounds[0] > 0)
        aten.multinomial(aten.ones(count) if are_positive else self.weights, self.num_samples, self.replacement)
        if self.replacement or not are_positive:
            return Drawn(count, self.num_samples, is_fair=are_positive)
        return Part(Shuffled(count), 0, self.num_samples)


class BatchSampler(Sampler):
    def __init__(self, sampler: Iterable[Any], batch_size: int, drop_last: bool) -> None:
        _check_count(batch_size, "batch_size")
        _check_flag(drop_last, "drop_last", ValueError)
        self.sampler, self.batch_size, self.drop_last = sampler, batch_size, drop_last

    def __len__(self) -> int:
        return _batch_count(length(self.sampler), self.batch_size, self.drop_last)

    def __iter__(self) -> Iterator[list[int]]:
        return _in_lists(self.sampler, self.batch_size, self.drop_last)


def _batch_count(samples: int, size: int, drop_last: bool) -> int:
    return (samples + (0 if drop_last else size - 1)) // size


def _in_lists(items: Iterable[Any], size: int, drop_last: bool) -> Iterator[list[Any]]:
    batches = batched(_native.call_for_user(iter, items), size)
    return (list(batch) for batch in batches if not drop_last or len(batch) == size)
