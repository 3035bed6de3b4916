"""Prepared loaders. Several processes deal out the batches, and fill up the last round from the first samples."""

from collections.abc import Iterator
from typing import Any

import _native
from torch.utils.data import BatchSampler, DataLoader, IterableDataset
from torch.utils.data._orders import Cycled, Listed, Order, Part, length
from torch.utils.data.sampler import _order_of, _Ordered

from .state import Process, accumulation
from .utils import DataLoaderConfiguration, send_to_device

_KEPT = ("num_workers", "collate_fn", "pin_memory", "timeout", "worker_init_fn", "generator", "persistent_workers")
_END = object()


def _order_in(sampler: Any) -> Order:
    order = _order_of(sampler)
    return Listed(_native.call_for_user(list, sampler)) if order is None else order


class _Dealt(Order):
    """Of each round of a batch for each process, that of this one."""

    def __init__(self, whole: Order, size: int, rounds: int) -> None:
        self.size, self.length = size, rounds * size
        self.whole = Cycled(whole, self.length * Process.current.num_processes)

    def at(self, position: int, roughly: bool = False) -> Any:
        process = Process.current
        others = position // self.size * (process.num_processes - 1) + process.process_index
        return self.whole.at(position + others * self.size, roughly)


class _Shard(_Ordered):
    def __init__(self, batches: BatchSampler, size: int) -> None:
        self.sampler, self.size, self.drop_last = batches.sampler, size, batches.drop_last

    def _rounds(self) -> int:
        in_round = self.size * Process.current.num_processes
        return (length(self.sampler) + (0 if self.drop_last else in_round - 1)) // in_round

    def __len__(self) -> int:
        return self._rounds() * self.size

    def _nn_order(self) -> Order:
        return _Dealt(_order_in(self.sampler), self.size, self._rounds())


class _Rest(_Ordered):
    def __init__(self, sampler: Any, skipped: int) -> None:
        self.sampler, self.skipped = sampler, skipped

    def __len__(self) -> int:
        return max(length(self.sampler) - self.skipped, 0)

    def _nn_order(self) -> Order:
        return Part(_order_in(self.sampler), self.skipped, len(self))


class DataLoaderShard(DataLoader):
    _is_accelerate_prepared = True
    device: Any = None
    remainder, iteration = -1, 0
    _nn_left = -1  # The batches that are still to come.
    _nn_drops_last, _nn_processes = False, 1
    end_of_dataloader = property(lambda self: self._nn_left == 0)
    total_dataset_length = property(lambda self: length(self.dataset))

    @property
    def total_batch_size(self) -> Any:
        return _native.call_for_user(getattr, self.batch_sampler, "batch_size") * self._nn_processes

    def set_epoch(self, epoch: int) -> None:
        self.iteration = epoch
        sampler: Any = self.batch_sampler
        while isinstance(sampler, (BatchSampler, _Shard, _Rest)) and not _native.defines(type(sampler), "set_epoch"):
            sampler = sampler.sampler
        part: Any
        for part in (sampler, self.dataset):
            if _native.is_known(part) and _native.defines(type(part), "set_epoch"):
                part.set_epoch(epoch)

    def __iter__(self) -> Any:
        self.set_epoch(self.iteration)
        is_sized = isinstance(self.batch_sampler, BatchSampler) and _native.defines(type(self.dataset), "__len__")
        self.remainder = length(self.dataset) % self.total_batch_size if is_sized and not self._nn_drops_last else -1
        return _Pass(self)


class _Pass:
    """The real one reads a batch ahead to know the last. A count does as well, and a long loop can leap it."""

    def __init__(self, loader: DataLoaderShard) -> None:
        self._loader, self._batches = loader, loader._get_iterator()
        self._outer = None if accumulation.loader is loader else accumulation.loader
        batches: Any = loader.batch_sampler
        is_counted = type(batches) is BatchSampler and isinstance(batches.sampler, _Ordered)
        self._ahead = None if is_counted else [next(self._batches, _END)]
        loader._nn_left = len(loader) if is_counted else -1
        accumulation.loader = loader

    def __iter__(self) -> Iterator[Any]:
        return self

    def _next_ahead(self, ahead: list[Any]) -> Any:
        batch = ahead[0]
        if batch is not _END:
            ahead[0] = next(self._batches, _END)
            self._loader._nn_left = 0 if ahead[0] is _END else -1
        return batch

    def __next__(self) -> Any:
        loader = self._loader
        if self._ahead is not None:
            batch = self._next_ahead(self._ahead)
        elif loader._nn_left > 0:
            loader._nn_left -= 1
            batch = next(self._batches)
        else:
            batch = _END
        if _native.is_known(batch) and batch is _END:
            loader.iteration += 1
            accumulation.loader = self._outer
            raise StopIteration
        return batch if loader.device is None else send_to_device(batch, loader.device)


def _rebuilt[Loader: DataLoader](kind: type[Loader], old: Any, **batching: Any) -> Loader:
    made = kind(old.dataset, **{name: getattr(old, name) for name in _KEPT}, **batching)
    for name in ("_nn_place", "device", "iteration", "_nn_drops_last", "_nn_processes"):
        if _native.has_own(old, name):
            setattr(made, name, getattr(old, name))
    return made


def _plain_batches(loader: Any, purpose: str) -> BatchSampler:
    if isinstance(loader.dataset, IterableDataset) or type(loader.batch_sampler) is not BatchSampler:
        _native.give_up(f"{purpose} is modelled only for a loader that has a batch_size and a dataset with indices")
    return loader.batch_sampler


def _sharded(loader: DataLoader, config: DataLoaderConfiguration) -> BatchSampler:
    batches, processes = _plain_batches(loader, "sharding"), Process.current.num_processes
    if not config.even_batches or config.dispatch_batches:
        _native.give_up("sharding with dispatch_batches, or without even_batches, is not modelled")
    size = batches.batch_size
    if config.split_batches:
        if size % processes != 0:
            raise ValueError(f"split_batches cannot divide a batch of {size} among {processes} processes")
        size //= processes
    return BatchSampler(_Shard(batches, size), size, True)


def prepare_data_loader(loader: DataLoader, device: Any, config: DataLoaderConfiguration) -> DataLoaderShard:
    processes = Process.current.num_processes
    if processes > 1:
        made = _rebuilt(DataLoaderShard, loader, batch_sampler=_sharded(loader, config))
    elif isinstance(loader.dataset, IterableDataset):
        made = _rebuilt(DataLoaderShard, loader, batch_size=loader.batch_size, drop_last=loader.drop_last)
    elif loader.batch_sampler is None or isinstance(loader.sampler, BatchSampler):
        sampler = loader.sampler if isinstance(loader.sampler, BatchSampler) else None
        made = _rebuilt(DataLoaderShard, loader, sampler=sampler, batch_size=loader.batch_size)
    else:
        made = _rebuilt(DataLoaderShard, loader, batch_sampler=loader.batch_sampler)
    made.device, made._nn_drops_last, made._nn_processes = device, loader.drop_last, processes
    return made


def skip_first_batches(dataloader: DataLoader, num_batches: int = 0) -> DataLoader:
    batches = _plain_batches(dataloader, "skip_first_batches")
    rest = BatchSampler(_Rest(batches.sampler, num_batches * batches.batch_size), batches.batch_size, batches.drop_last)
    return _rebuilt(
        DataLoaderShard if isinstance(dataloader, DataLoaderShard) else DataLoader, dataloader, batch_sampler=rest
    )
