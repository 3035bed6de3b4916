from collections.abc import Callable, Iterable, Iterator, Sequence
from math import floor, fsum
from typing import Any

import _native

from ..._random import default_generator
from ..._tensor import Tensor
from ._orders import Order, Part, Shuffled, item, length

Reader = Callable[[Any], Any]

_TOLERANCE = 1e-9


class Dataset:
    _unmodelled = " __class_getitem__ __orig_bases__ __parameters__ "

    def __getitem__(self, index: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no __getitem__ method")

    def __add__(self, other: "Dataset") -> "Dataset":
        return ConcatDataset([self, other])


class IterableDataset(Dataset):
    _unmodelled = " __abstractmethods__ "

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        if not _native.defines(cls, "__iter__"):
            raise TypeError(f"{cls.__name__} is abstract, since it has no __iter__ method")
        return _native.allocate(cls)

    def __add__(self, other: Dataset) -> Dataset:
        return ChainDataset([self, other])


def _reader_of(dataset: Any) -> Reader | None:
    """How a loader gets one sample of a batch. None if the dataset gives only whole batches.

    It asks `__getitems__` where there is one, which passes over the `__getitem__` of a subclass of Subset.
    """
    if not _gives_batches(dataset):
        return lambda index: item(dataset, index)
    return (
        dataset._nn_reader() if type(dataset).__getitems__ in (Subset.__getitems__, StackDataset.__getitems__) else None
    )


def _gives_batches(dataset: Any) -> bool:
    return _native.defines(type(dataset), "__getitems__") and callable(dataset.__getitems__)


def _samples_at(dataset: Any, indices: list[Any]) -> list[Any]:
    return dataset.__getitems__(indices) if _gives_batches(dataset) else [item(dataset, index) for index in indices]


class TensorDataset(Dataset):
    _unmodelled = " "

    def __init__(self, *tensors: Tensor) -> None:
        assert tensors, "a TensorDataset needs a tensor"
        if _native.is_known(tensors[0]) and not isinstance(tensors[0], Tensor):
            raise (TypeError if _native.defines(type(tensors[0]), "size") else AttributeError)(
                f"a TensorDataset takes tensors, and got a value of type '{type(tensors[0]).__name__}'"
            )
        tensors[0].size(0)  # PyTorch 2.10 means to compare the lengths, and gets no further than this.
        self.tensors = tensors

    def __len__(self) -> int:
        return self.tensors[0].size(0)

    def __getitem__(self, index: Any) -> tuple[Tensor, ...]:
        return tuple([item(tensor, index) for tensor in self.tensors])


class StackDataset(Dataset):
    def __init__(self, *args: Dataset, **kwargs: Dataset) -> None:
        if bool(args) == bool(kwargs):
            raise ValueError("a StackDataset needs datasets, either all by position or all by name")
        self.datasets: Any = args or kwargs
        self._length, *others = [length(dataset) for dataset in self._nn_parts()]
        for other in others:
            if other != self._length:
                raise ValueError(f"the datasets differ in length: {self._length} and {other}")

    def _nn_parts(self) -> Iterable[Dataset]:
        return self.datasets.values() if isinstance(self.datasets, dict) else self.datasets

    def _nn_sample(self, parts: Iterable[Any]) -> Any:
        return dict(zip(self.datasets, parts, strict=False)) if isinstance(self.datasets, dict) else tuple(parts)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        return self._nn_sample([item(dataset, index) for dataset in self._nn_parts()])

    def __getitems__(self, indices: list[int]) -> list[Any]:
        columns = [_samples_at(dataset, indices) for dataset in self._nn_parts()]
        return [self._nn_sample(row[1:]) for row in zip(indices, *columns, strict=True)]

    def _nn_reader(self) -> Reader | None:
        readers: Any = [_reader_of(dataset) for dataset in self._nn_parts()]
        return (lambda index: self._nn_sample([read(index) for read in readers])) if all(readers) else None


class ConcatDataset(Dataset):
    def __init__(self, datasets: Iterable[Dataset]) -> None:
        self.datasets = list(datasets)
        assert self.datasets, "a ConcatDataset needs a dataset"
        for dataset in self.datasets:
            assert not isinstance(dataset, IterableDataset), "a ConcatDataset takes no IterableDataset"
        self.cumulative_sizes = self.cumsum(self.datasets)

    @staticmethod
    def cumsum(sequence: Iterable[Dataset]) -> list[int]:
        ends = [0]
        for dataset in sequence:
            ends.append(ends[-1] + length(dataset))
        return ends[1:]

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]

    def __getitem__(self, idx: int) -> Any:
        if idx < -len(self):
            raise ValueError(f"index {idx} is out of range for a dataset of {len(self)}")
        index, start = _native.choose(idx < 0, _native.index(idx) + len(self), _native.index(idx)), 0
        for dataset, end in zip(self.datasets, self.cumulative_sizes, strict=False):
            if index < end:
                return item(dataset, index - start)
            start = end
        raise IndexError(f"index {idx} is out of range for a dataset of {len(self)}")


class ChainDataset(IterableDataset):
    def __init__(self, datasets: Iterable[Dataset]) -> None:
        self.datasets = datasets

    def _nn_parts(self) -> Iterator[Any]:
        for dataset in self.datasets:
            assert isinstance(dataset, IterableDataset), "a ChainDataset takes only IterableDatasets"
            yield dataset

    def __iter__(self) -> Iterator[Any]:
        for dataset in self._nn_parts():
            yield from dataset

    def __len__(self) -> int:
        return sum([length(dataset) for dataset in self._nn_parts()])


def _as_list(part: Any) -> list[int]:
    """For a part of a permutation, of which the list keeps only the bounds."""
    return _native.any_item([0, max(part.whole.length - 1, 0)]) * part.length


class Subset(Dataset):
    def __init__(self, dataset: Dataset, indices: Sequence[int] | Order) -> None:
        self.dataset, self._nn_indices = dataset, indices

    @property
    def indices(self) -> Any:
        if _native.is_a(self._nn_indices, Part):
            self._nn_indices = _as_list(self._nn_indices)
        return self._nn_indices

    @indices.setter
    def indices(self, indices: Sequence[int]) -> None:
        self._nn_indices = indices

    def __len__(self) -> int:
        return length(self._nn_indices)

    def __getitem__(self, idx: Any) -> Any:
        return item(self.dataset, self._nn_inner(idx) if isinstance(idx, list) else item(self._nn_indices, idx))

    def _nn_inner(self, indices: list[int]) -> list[int]:
        return [item(self._nn_indices, index) for index in indices]

    def __getitems__(self, indices: list[int]) -> list[Any]:
        return _samples_at(self.dataset, self._nn_inner(indices))

    def _nn_reader(self) -> Reader | None:
        read = _reader_of(self.dataset)
        return read and (lambda index: read(item(self._nn_indices, index)))


def _shares(total: int, fractions: Sequence[float]) -> list[int]:
    """Each is rounded down, and what is left over is dealt out in turn."""
    for fraction in fractions:
        if not 0 <= fraction <= 1:
            raise ValueError(f"the fraction {fraction} is not between 0 and 1")
    shares = [floor(total * fraction) for fraction in fractions]
    left = max(total - sum(shares), 0)
    return [share + (left + len(shares) - 1 - place) // len(shares) for place, share in enumerate(shares)]


def random_split(dataset: Dataset, lengths: Sequence[Any], generator: Any = default_generator) -> list[Subset]:
    total = length(dataset)
    stated = fsum(lengths) if any([isinstance(part, float) for part in lengths]) else sum(lengths)
    if (stated == 1) if isinstance(stated, int) else 1 - _TOLERANCE <= stated <= 1:
        lengths = _shares(total, lengths)
        stated = sum(lengths)
    if stated != total:
        raise ValueError(f"the lengths add up to {stated}, and the dataset has {total} samples")
    if isinstance(stated, float):
        raise TypeError("the lengths must be integers, or else fractions that add up to 1")
    order, start, subsets = Shuffled(total), 0, []
    for count in lengths:
        # A negative length makes a slice that counts from the end.
        is_plain = _native.holds((start >= 0) & (count >= 0) & (start + count <= total))
        subsets.append(Subset(dataset, Part(order, start, count) if is_plain else order[start : start + count]))
        start += count
    return subsets
