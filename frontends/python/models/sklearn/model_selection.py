"""Splits of the samples. A shuffle may put any sample on either side, whatever the seed."""

import math
from typing import Any

import _native
from numpy._array import new
from numpy._checks import ARGUMENT, EMPTY, require
from numpy._contents import DRAWN, between
from numpy._types import INT64

from ._inputs import class_counts, is_pandas, np, picked, sample_count


def _part_size(stated: Any, count: int, name: str, rounded: Any) -> Any:
    if isinstance(stated, float):
        if not 0 < stated < 1:
            raise ValueError(f"{name} must lie between 0 and 1, or be an integer")
        return rounded(stated * count)
    if stated is not None:
        require((stated > 0) & (stated < count), ARGUMENT, "{} is {}, and there are {} samples", name, stated, count)
    return stated


def _split_sizes(count: int, test_size: Any, train_size: Any, usual: float) -> tuple[int, int]:
    test = _part_size(usual if test_size is None and train_size is None else test_size, count, "test_size", math.ceil)
    train = _part_size(train_size, count, "train_size", math.floor)
    if isinstance(test_size, float) and isinstance(train_size, float) and test_size + train_size > 1:
        raise ValueError("test_size and train_size add up to more than 1")
    train, test = count - test if train is None else train, count - train if test is None else test
    require(train + test <= count, ARGUMENT, "{} samples cannot be split into {} and {}", count, train, test)
    require(train > 0, EMPTY, "a split of {} samples leaves none to train on", count)
    return train, test


def _counts_of_strata(labels: Any) -> list[int]:
    """Empty if they are not known."""
    counts = class_counts(labels)
    if counts is None or None in counts:
        _native.assuming("the labels that a split is stratified by are classes with enough samples")
        return []
    return [*counts.values()]


def _require_strata(labels: Any, sizes: tuple[int, int]) -> None:
    counts = _counts_of_strata(labels)
    require(1 not in counts, ARGUMENT, "a stratified split needs 2 samples of each class, and one class has only 1")
    for size in sizes:
        require(size >= len(counts), EMPTY, "{} samples cannot hold one of each of {} classes", size, len(counts))


def _drawn(size: int, count: int) -> Any:
    return new((size,), INT64, between(0, count - 1, DRAWN))


def _any_of(size: int, count: int) -> Any:
    return new((size,), INT64, between(0, count - 1))


def train_test_split(
    *arrays: Any,
    test_size: Any = None,
    train_size: Any = None,
    random_state: Any = None,
    shuffle: bool = True,
    stratify: Any = None,
) -> list[Any]:
    if not arrays:
        raise ValueError("there is nothing to split")
    count = sample_count(*arrays, stratify)
    train, test = _split_sizes(count, test_size, train_size, 0.25)
    if stratify is not None and not shuffle:
        raise ValueError("a stratified split must be shuffled")
    if stratify is not None:
        _require_strata(stratify, (train, test))
    parts = (_drawn(train, count), _drawn(test, count)) if shuffle else (slice(train), slice(train, train + test))
    results = [picked(array, part) for array in arrays for part in parts]
    # Tables whose rows were labelled alike still are.
    tables = [number for number, array in enumerate(arrays) if is_pandas(array)]
    for number in tables[1:]:
        for side in (0, 1) if arrays[number].index._is_like(arrays[tables[0]].index) else ():
            results[2 * number + side].index = results[2 * tables[0] + side].index
    return results


class _Splitter:
    n_splits: int

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits


class KFold(_Splitter):
    def __init__(self, n_splits: int = 5, *, shuffle: bool = False, random_state: Any = None) -> None:
        if not isinstance(n_splits, int):
            raise ValueError("the number of folds must be an integer")
        require(n_splits >= 2, ARGUMENT, "a cross-validation needs 2 folds or more, and gets {}", n_splits)
        if random_state is not None and not shuffle:
            raise ValueError("random_state has no effect without shuffle=True")
        self.n_splits, self.shuffle, self.random_state = n_splits, shuffle, random_state

    def _check(self, y: Any, groups: Any) -> None:
        pass

    def _fold(self, number: int, count: int) -> tuple[Any, Any]:
        size, spare = divmod(count, self.n_splits)
        start = number * size + _native.min(number, spare)
        size += _native.choose(number < spare, 1, 0)
        if self.shuffle or type(self) is not KFold:
            return _any_of(count - size, count), _any_of(size, count)
        return np.concatenate([np.arange(start), np.arange(start + size, count)]), np.arange(start, start + size)

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Any:
        count = sample_count(X, y, groups)
        require(self.n_splits <= count, EMPTY, "{} samples cannot make {} folds", count, self.n_splits)
        self._check(y, groups)
        return map(lambda number: self._fold(number, count), range(self.n_splits))  # noqa: C417


class StratifiedKFold(KFold):
    def _check(self, y: Any, groups: Any) -> None:
        if y is None:
            raise TypeError("split() needs the labels to stratify by")
        counts = _counts_of_strata(y)
        text = "no class has enough samples for {} folds"
        require(not counts or max(counts) >= self.n_splits, EMPTY, text, self.n_splits)


class GroupKFold(KFold):
    def _check(self, y: Any, groups: Any) -> None:
        if groups is None:
            raise ValueError("split() needs the groups")
        counts = class_counts(groups)
        if counts is None:
            _native.assuming("there is a group for each fold")
        else:
            require(len(counts) >= self.n_splits, EMPTY, "{} groups cannot make {} folds", len(counts), self.n_splits)

    def _fold(self, number: int, count: int) -> tuple[Any, Any]:
        size = _native.any_int(1, count - self.n_splits + 1)
        return _any_of(count - size, count), _any_of(size, count)


class TimeSeriesSplit(KFold):
    def __init__(self, n_splits: int = 5) -> None:
        super().__init__(n_splits)

    def _fold(self, number: int, count: int) -> tuple[Any, Any]:
        size = count // (self.n_splits + 1)
        require(size > 0, EMPTY, "{} samples cannot make {} splits", count, self.n_splits)
        start = count - (self.n_splits - number) * size
        return np.arange(start), np.arange(start, start + size)


class ShuffleSplit(_Splitter):
    _is_stratified = False

    def __init__(
        self, n_splits: int = 10, *, test_size: Any = None, train_size: Any = None, random_state: Any = None
    ) -> None:
        self.n_splits, self.test_size, self.train_size = n_splits, test_size, train_size

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Any:
        count = sample_count(X, y, groups)
        sizes = _split_sizes(count, self.test_size, self.train_size, 0.1)
        if self._is_stratified:
            _require_strata(y, sizes)
        return map(lambda _: (_drawn(sizes[0], count), _drawn(sizes[1], count)), range(self.n_splits))  # noqa: C417


class StratifiedShuffleSplit(ShuffleSplit):
    _is_stratified = True
