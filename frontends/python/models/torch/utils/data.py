"""Datasets, collation and loaders. Equal batches are run once, so their number can stay symbolic."""

from functools import partial
from typing import Any

import _native

from .._operators import aten
from .._tensor import Tensor
from .._types import float64

_MAX_LISTED = 64


class Dataset:
    def __add__(self, other: "Dataset") -> Any:
        return _native.unmodelled("adding datasets")()


class TensorDataset(Dataset):
    def __init__(self, *tensors: Any) -> None:
        assert all(len(tensor) == len(tensors[0]) for tensor in tensors), "the tensors of a dataset differ in length"
        self.tensors = tensors

    def __len__(self) -> int:
        return len(self.tensors[0])

    def __getitem__(self, index: Any) -> Any:
        return tuple([tensor[index] for tensor in self.tensors])


def _column(runs: Any, key: Any) -> Any:
    column: Any = []
    for sample, count in runs:
        column += [_native.item(sample, key)] * count
    return column


def default_collate(batch: Any) -> Any:
    runs = [(sample, count) for sample, count in _native.runs(batch) if count > 0]
    first = runs[0][0]
    if isinstance(first, Tensor):
        return aten.stack(batch)
    if isinstance(first, (int, float)):
        dtype = float64 if isinstance(first, float) else None
        return aten.cat([aten.full((count,), sample, dtype=dtype) for sample, count in runs])
    if isinstance(first, str):
        return batch
    if isinstance(first, dict):
        return {key: default_collate(_column(runs, key)) for key in first}
    if type(first) not in (list, tuple):
        return _native.unmodelled(f"collating a {type(first).__name__}")()
    if any(len(sample) != len(first) for sample, _ in runs):
        raise RuntimeError("the samples of a batch are lists of different lengths")
    return [default_collate(_column(runs, position)) for position in range(len(first))]


def _are_alike(a: Any, b: Any) -> Any:
    if isinstance(a, Tensor) and isinstance(b, Tensor):
        return _native.holds(a.shape == b.shape)
    if isinstance(a, dict) and isinstance(b, dict):
        return _are_alike([*a.values()], [*b.values()])
    if isinstance(a, (list, tuple)) and isinstance(b, (list, tuple)):
        return len(a) == len(b) and all(_are_alike(x, y) for x, y in zip(a, b, strict=True))
    return type(a) is type(b)


def _given(value: Any) -> Any:
    return lambda: value


def _once(function: Any, *args: Any) -> Any:
    """Puts off a call, and keeps its result."""
    results: Any = []

    def result() -> Any:
        if not results:
            results.append(function(*args))
        return results[0]

    return result


class DataLoader:
    def __init__(
        self,
        dataset: Any,
        batch_size: Any = 1,
        shuffle: Any = False,
        *,
        collate_fn: Any = None,
        drop_last: bool = False,
        num_workers: int = 0,
        pin_memory: bool = False,
        persistent_workers: bool = False,
        prefetch_factor: Any = None,
    ) -> None:
        if num_workers < 0 or (prefetch_factor is not None and prefetch_factor < 0):
            raise ValueError("num_workers and prefetch_factor cannot be negative")
        if (persistent_workers or prefetch_factor is not None) and num_workers == 0:
            option = "persistent_workers" if prefetch_factor is None else "prefetch_factor"
            raise ValueError(f"{option} needs workers, and num_workers is 0")
        if batch_size is None or prefetch_factor == 0:
            _native.give_up("a loader without batches or without prefetching is not modelled")
        if _native.is_numpy(batch_size):
            raise ValueError("batch_size must be an int of Python's, and is one of NumPy's scalars")
        if batch_size <= 0:
            raise ValueError(f"batch_size is {batch_size}, and must be positive")
        if shuffle and len(dataset) == 0:
            raise ValueError("an empty dataset cannot be shuffled")
        self.dataset, self.batch_size, self.drop_last = dataset, batch_size, drop_last
        self.collate_fn, self._shuffle = collate_fn or default_collate, shuffle

    def __len__(self) -> Any:
        return (len(self.dataset) + (0 if self.drop_last else self.batch_size - 1)) // self.batch_size

    def _samples(self, total: int) -> Any:
        """Functions that fetch the first samples one by one, and one for a sample that stands for all the others."""
        dataset = self.dataset
        if isinstance(dataset, (list, tuple)):
            *first, (rest, _) = _native.runs(dataset)
            return [_given(sample) for sample, count in first for _ in range(count)], _given(rest)
        if _native.holds(total <= _MAX_LISTED) and _native.is_constant(total):
            listed = [_once(self._sample, index) for index in range(total)]
            return listed, listed[-1]
        first = [_once(self._sample, 0), _once(self._sample, 1)] if _native.holds(total > 2) else []
        return first, _once(self._any_sample, total)

    def _sample(self, index: int) -> Any:
        return self.dataset[index]

    def _any_sample(self, total: int) -> Any:
        one, another = self.dataset[_native.any_int(0, total - 1)], self.dataset[_native.any_int(0, total - 1)]
        if not _are_alike(one, another):
            _native.unmodelled("a long dataset whose samples differ in shape")()
        return one

    def _batch(self, listed: Any, rest: Any, count: int) -> Any:
        samples = [fetch() for fetch in listed]
        return self.collate_fn(samples if _native.holds(count == 0) else samples + [rest()] * count)

    def __iter__(self) -> Any:
        """A batch is made when the loop gets to it, which a loop that stops early never does."""
        size, total = self.batch_size, len(self.dataset)
        end = total // size * size if self.drop_last else total
        if end == 0:
            return iter(())
        first, rest = self._samples(total)
        # Any sample may come first.
        is_mixed = self._shuffle and not all([_are_alike(fetch(), rest()) for fetch in [*first, rest]])
        batches, start = [], 0
        while start < min(len(first), end):
            stop = min(start + size, end)
            listed = [fetch for index, fetch in enumerate(first) if start <= index < stop]
            batches += [partial(self._batch, listed, rest, stop - start - len(listed))]
            start = stop
        whole, short = divmod(end - start, size)
        if whole > 0:
            batches += [partial(self._batch, (), rest, size)] * whole
        if short > 0:
            batches += [partial(self._batch, (), rest, short)]
        if is_mixed:
            _native.unmodelled("shuffling samples of different shapes")()
        return map(partial.__call__, batches)
