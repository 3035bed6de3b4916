"""A loader's workers take turns in this one process."""

from collections.abc import Callable
from typing import Any

import _native


class WorkerInfo:
    def __init__(self, id: int, num_workers: int, dataset: Any) -> None:
        self.id, self.num_workers, self.dataset = id, num_workers, dataset
        self.seed = _native.any_int(0, 1 << 62)


_worker_info: WorkerInfo | None = None


def get_worker_info() -> WorkerInfo | None:
    return _worker_info


def _call_in(worker: WorkerInfo | None, function: Callable[..., Any], *args: Any) -> Any:
    """Without a worker, it is a plain call."""
    global _worker_info
    if worker is None:
        return function(*args)
    outer, _worker_info = _worker_info, worker
    try:
        return _native.call_apart(lambda: function(*args), worker)
    finally:
        _worker_info = outer


def _start(loader: Any, id: int) -> WorkerInfo:
    """What a worker sets on its dataset, or puts in one of its containers, is lost to the others."""
    original = loader.dataset
    worker: WorkerInfo = _native.call_apart(lambda: WorkerInfo(id, loader.num_workers, original), None)
    if _native.has_own(type(original), "__module__") and not isinstance(original, (list, tuple, dict)):
        dataset = worker.dataset = _native.allocate(type(original))
        for name, value in _native.own_attributes(original).items():
            _native.store(dataset, name, value.copy() if _native.is_a(value, (list, dict, set)) else value)
    if loader.worker_init_fn is not None:
        _call_in(worker, _native.call_for_user, loader.worker_init_fn, id)
    return worker
