"""The labels of a dataset that is known by name. Which sample has which is not known, but each of them occurs."""

from functools import wraps
from typing import Any

import _native
import torch

_aten = _native.import_module("torch._operators").aten


def in_list(count: int, lo: int, hi: int) -> list[int]:
    return _native.any_item([lo, hi]) * count


def in_tensor(shape: tuple[int, ...], lo: int, hi: int) -> Any:
    ends = [_aten.scalar_tensor(end, dtype=torch.int64) for end in (lo, hi)]
    return _aten.where(_aten.tensor(shape, None, torch.bool), *ends)


def in_array(count: int, lo: int, hi: int, element: str = "int64") -> Any:
    import numpy
    from numpy._array import new
    from numpy._contents import between

    return new((count,), numpy.dtype(element), between(lo, hi))


class _Promise:
    """That each label between the bounds occurs, for as long as the program leaves the labels as they are."""

    _is_frozen = True

    def __init__(self, attribute: str, labels: Any, lo: int, hi: int) -> None:
        self.attribute, self.count, self.lo, self.hi = attribute, len(labels), lo, hi
        self.contents = None if isinstance(labels, (list, torch.Tensor)) else labels._memory.contents

    def is_kept_by(self, labels: Any) -> bool:
        if not _native.is_known(labels) or not _native.holds(len(labels) == self.count):
            return False
        if isinstance(labels, list):
            return _native.has_runs(labels) and len(_native.runs(labels)) == 1
        if isinstance(labels, torch.Tensor):
            return _native.origin(labels)[0] == "where"
        return labels._memory.contents is self.contents

    def label_at(self, index: int, label: int) -> int:
        """On a coin, the labels take turns, so that a loop over the samples surely meets the greatest.

        Otherwise it is any label, so that a proof holds for the real ones. An index that data decides stays in doubt.
        """
        in_turn = self.lo + index % (self.hi - self.lo + 1)
        return _native.choose(_native.random_int(0, 1) == 0, in_turn, label)


def promise_all(dataset: Any, attribute: str, lo: int, hi: int) -> None:
    _native.store(dataset, "_nn_promise", _Promise(attribute, getattr(dataset, attribute), lo, hi))


def _set_attribute(self: Any, name: str, value: Any) -> None:
    if name in ("data", "labels", "targets", "_labels", "_image_files"):
        _native.store(self, "_nn_promise", None)
    _native.set_own(self, name, value)


def keep_promises(cls: Any) -> None:
    read = cls.__getitem__

    @wraps(read)
    def __getitem__(self: Any, index: Any) -> Any:
        image, label = read(self, index)
        promise = _native.own_attribute(self, "_nn_promise", None)
        is_any_sample = _native.is_a(index, int) and not _native.is_constant(index)
        is_plain = promise is not None and is_any_sample and self.target_transform is None
        if is_plain and promise.is_kept_by(getattr(self, promise.attribute)):
            label = promise.label_at(index, label)
        return image, label

    cls.__getitem__, cls.__setattr__ = __getitem__, _set_attribute
