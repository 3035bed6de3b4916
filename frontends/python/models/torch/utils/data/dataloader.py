"""A loader makes each batch when the loop gets to it. Its place is a plain counter, which a long loop can leap."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import _native

from . import _batches
from ._orders import Listed, Order, Part, expect_samples, item, length
from ._utils import worker
from ._utils.collate import default_collate as default_collate
from ._utils.collate import default_convert as default_convert
from ._utils.worker import get_worker_info as get_worker_info
from .dataset import Dataset as Dataset
from .dataset import IterableDataset as IterableDataset
from .dataset import _reader_of, _samples_at
from .sampler import BatchSampler as BatchSampler
from .sampler import RandomSampler as RandomSampler
from .sampler import Sampler as Sampler
from .sampler import SequentialSampler as SequentialSampler
from .sampler import _batch_count, _in_lists, _order_of

_FIXED = ("batch_sampler", "batch_size", "dataset", "drop_last", "persistent_workers", "sampler")


class _InfiniteConstantSampler(Sampler):
    def __iter__(self) -> Iterator[None]:
        while True:
            yield None


def _check_workers(count: int, timeout: float, prefetch_factor: int | None, are_persistent: bool, context: Any) -> None:
    for name, value in (("num_workers", count), ("timeout", timeout), ("prefetch_factor", prefetch_factor or 0)):
        if _native.is_a(value, (str, type(None))):
            raise TypeError(f"{name} must be a number, and is {value!r}")
        if value < 0:
            raise ValueError(f"{name} is {value}, and cannot be negative")
    needs = {
        "prefetch_factor": prefetch_factor is not None,
        "persistent_workers": are_persistent,
        "multiprocessing_context": context is not None,
    }
    for name, is_given in needs.items():
        if is_given and count == 0:
            raise ValueError(f"{name} needs workers, and num_workers is 0")
    if context is not None and context != "fork":
        if isinstance(context, str) and context not in ("spawn", "forkserver"):
            raise ValueError(f"there is no way of starting a process called {context!r}")
        _native.unmodelled("pickling a dataset for workers that are not forked")()


class DataLoader:
    _unmodelled = (
        " _IterableDataset_len_called __class_getitem__ __orig_bases__ __parameters__ _dataset_kind _iterator "
    )
    _nn_is_made = False

    def __init__(
        self,
        dataset: Dataset,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[list[Any]] | None = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], None] | None = None,
        multiprocessing_context: Any = None,
        generator: Any = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        pin_memory_device: str = "",
        in_order: bool = True,
    ) -> None:
        _check_workers(num_workers, timeout, prefetch_factor, persistent_workers, multiprocessing_context)
        is_stream = isinstance(dataset, IterableDataset)
        if is_stream and (shuffle or sampler is not None or batch_sampler is not None):
            raise ValueError("an IterableDataset has an order of its own, and takes neither shuffle nor a sampler")
        if sampler is not None and shuffle:
            raise ValueError("a loader takes either a sampler or shuffle, and got both")
        if batch_sampler is not None and (batch_size != 1 or shuffle or sampler is not None or drop_last):
            raise ValueError("a loader with a batch_sampler takes no batch_size, shuffle, sampler or drop_last")
        if batch_size is None and drop_last:
            raise ValueError("drop_last needs batches, and batch_size is None")
        if is_stream:
            sampler = _InfiniteConstantSampler()
        elif sampler is None:
            sized: Any = dataset
            sampler = RandomSampler(sized, generator=generator) if shuffle else SequentialSampler(sized)
        self.batch_size = batch_size if batch_sampler is None else None
        if self.batch_size is not None:
            batch_sampler = BatchSampler(sampler, self.batch_size, drop_last)
        if collate_fn is None:
            collate_fn = default_convert if batch_sampler is None else default_collate
        self.dataset, self.sampler, self.batch_sampler, self.drop_last = dataset, sampler, batch_sampler, drop_last
        self.collate_fn, self.generator, self.in_order = collate_fn, generator, in_order
        self.num_workers, self.worker_init_fn, self.timeout = num_workers, worker_init_fn, timeout
        self.prefetch_factor = 2 if prefetch_factor is None and num_workers > 0 else prefetch_factor
        self.persistent_workers, self.multiprocessing_context = persistent_workers, multiprocessing_context
        self.pin_memory, self.pin_memory_device = pin_memory, pin_memory_device
        self._nn_workers: list[worker.WorkerInfo] = []
        self._nn_place = _native.place_of_call()
        self._nn_is_made = True

    def __setattr__(self, attr: str, val: Any) -> None:
        if self._nn_is_made and attr in _FIXED:
            raise ValueError(f"the {attr} of a loader cannot be set once it is made")
        super().__setattr__(attr, val)

    @property
    def _auto_collation(self) -> bool:
        return self.batch_sampler is not None

    @property
    def _index_sampler(self) -> Any:
        return self.batch_sampler if self._auto_collation else self.sampler

    def check_worker_number_rationality(self) -> None:
        pass

    def __len__(self) -> int:
        if not isinstance(self.dataset, IterableDataset):
            return length(self._index_sampler)
        return _batch_count(length(self.dataset), self.batch_size or 1, self.drop_last)

    def __iter__(self) -> "_BaseDataLoaderIter":
        return self._get_iterator()

    def _get_iterator(self) -> "_BaseDataLoaderIter":
        assert self.timeout == 0 or self.num_workers > 0, "a timeout needs workers, and num_workers is 0"
        assert self.prefetch_factor != 0, "prefetch_factor is 0, and must be positive"
        return (_Streamed if isinstance(self.dataset, IterableDataset) else _Indexed)(self)

    def _nn_start_workers(self, ids: Iterable[int]) -> list[worker.WorkerInfo]:
        workers = self._nn_workers or [worker._start(self, id) for id in ids]
        if self.persistent_workers:
            self._nn_workers = workers
        return workers


class _BaseDataLoaderIter:
    def __init__(self, loader: DataLoader) -> None:
        self._index_sampler, self._collate_fn = loader._index_sampler, loader.collate_fn

    def __len__(self) -> int:
        return length(self._index_sampler)

    def __iter__(self) -> "_BaseDataLoaderIter":
        return self


def _parts(order: Order, size: int, drop_last: bool, place: tuple[str, int, int]) -> Iterator[Part]:
    """What a BatchSampler makes of an order: the full batches, and then the short one."""
    expect_samples(order.length, 2 * size)
    full, short = divmod(order.length, size)
    if not drop_last:
        size, short = _native.batch_sizes(place, order.length, size, short)

    def part(step: int) -> Part:
        return Part(order, step * size, size) if drop_last or step < full else Part(order, order.length - short, short)

    return map(part, range(_batch_count(order.length, size, drop_last)))


class _Indexed(_BaseDataLoaderIter):
    """Goes through a dataset that has `__getitem__`. Any worker may get any batch, so one stands for them all."""

    def __init__(self, loader: DataLoader) -> None:
        super().__init__(loader)
        self._loader = loader
        self._worker, self._dataset, self._has_batches = None, loader.dataset, loader._auto_collation
        if loader.num_workers > 0:
            (self._worker,) = loader._nn_start_workers([_native.any_int(0, loader.num_workers - 1)])
            self._dataset = self._worker.dataset
        batcher = self._index_sampler
        is_plain = isinstance(batcher, BatchSampler) and type(batcher).__iter__ is BatchSampler.__iter__
        order = _order_of(batcher.sampler) if is_plain and self._has_batches else None
        self._nn_source = (
            _native.call_for_user(iter, batcher)
            if order is None
            else _parts(order, batcher.batch_size, batcher.drop_last, loader._nn_place)
        )

    def __next__(self) -> Any:
        return worker._call_in(self._worker, self._fetch, _native.call_for_user(next, self._nn_source))

    def _fetch(self, indices: Any) -> Any:
        if not self._has_batches:
            return _native.call_for_user(self._collate_fn, item(self._dataset, indices))
        read = _reader_of(self._dataset)
        if read is None:
            return _native.call_for_user(self._collate_fn, _samples_at(self._dataset, list(indices)))
        if not isinstance(indices, Part):
            listed = Listed(_native.call_for_user(list, indices))
            indices = Part(listed, 0, listed.length)
        return _batches.fetch(read, indices, self._collate_fn, self._loader)


class _Streamed(_BaseDataLoaderIter):
    """Goes through an IterableDataset. Each worker goes through all of it, and they take turns."""

    def __init__(self, loader: DataLoader) -> None:
        super().__init__(loader)
        workers: Any = loader._nn_start_workers(range(_native.fix(loader.num_workers))) or [None]
        self._streams = [(one, worker._call_in(one, self._open, loader, one)) for one in workers]

    @staticmethod
    def _open(loader: DataLoader, one: worker.WorkerInfo | None) -> Iterator[Any]:
        dataset: Any = (one or loader).dataset
        if loader.batch_size is None:
            return _native.call_for_user(iter, dataset)
        return _in_lists(dataset, loader.batch_size, loader.drop_last)

    def _fetch(self, stream: Iterator[Any]) -> Any:
        return _native.call_for_user(self._collate_fn, _native.call_for_user(next, stream))

    def __next__(self) -> Any:
        while self._streams:
            one, stream = self._streams[0]
            try:
                batch = worker._call_in(one, self._fetch, stream)
            except StopIteration:
                del self._streams[0]
            else:
                self._streams.append(self._streams.pop(0))
                return batch
        raise StopIteration
