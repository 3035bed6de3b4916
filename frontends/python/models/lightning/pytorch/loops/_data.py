"""The loaders of one stage: where they come from, how the ranks share them, and how many batches are taken."""

from collections.abc import Iterator
from math import inf
from typing import Any

import _native
from torch.utils import data

from ..._subclasses import overrides
from ...fabric.utilities.exceptions import MisconfigurationException
from ..core.hooks import DataHooks
from ..trainer._hooks import call_module, has_hook
from ..utilities.combined_loader import CombinedLoader, length_of

_STEPS = {"train": "training_step", "val": "validation_step", "test": "test_step", "predict": "predict_step"}
_KEPT = ("num_workers", "collate_fn", "timeout", "worker_init_fn", "prefetch_factor", "persistent_workers")


def _batcher_of(loader: Any) -> Any:
    return loader if loader.batch_sampler is None else loader.batch_sampler


def _with_sampler(loader: Any, sampler: Any) -> Any:
    has_plain_batches = loader.batch_sampler is None or type(loader.batch_sampler) is data.BatchSampler
    if type(loader) is not data.DataLoader or not has_plain_batches:
        _native.give_up("giving another sampler to a loader or a batch sampler of the program's own is not modelled")
    batches = _batcher_of(loader)
    options = {name: getattr(loader, name) for name in _KEPT}
    made = data.DataLoader(loader.dataset, batches.batch_size, sampler=sampler, drop_last=batches.drop_last, **options)
    _native.store(made, "_nn_place", _native.own_attribute(loader, "_nn_place", None))
    return made


class _SharedOut(data.DistributedSampler[int]):
    """One rank's part of another sampler's indices."""

    def _nn_order(self) -> Any:
        orders = _native.import_module("torch.utils.data._orders")
        whole = _native.import_module("torch.utils.data.sampler")._order_of(self.dataset)
        listed = orders.Listed(list(self.dataset) if whole is None else whole)  # type: ignore[call-overload]
        listed.positions = super()._nn_order()  # type: ignore[misc]
        listed.length = listed.positions.length
        return listed


def _shared_out(trainer: Any, stage: str, loader: Any) -> Any:
    if not isinstance(loader, data.DataLoader) or isinstance(loader.dataset, data.IterableDataset):
        return loader
    if trainer.overfit_batches > 0 and trainer.state.fn == "fit" and type(loader.sampler) is not data.SequentialSampler:
        loader = _with_sampler(loader, data.SequentialSampler(loader.dataset))  # type: ignore[arg-type]
    strategy = trainer.strategy
    if not (strategy._nn_is_parallel and trainer._nn_splits_data) or isinstance(
        loader.sampler, data.DistributedSampler
    ):
        return loader
    is_plain = isinstance(loader.sampler, (data.RandomSampler, data.SequentialSampler))
    shuffles = (stage == "train" or isinstance(loader.sampler, data.RandomSampler)) and not trainer.overfit_batches
    kind, whole = (data.DistributedSampler, loader.dataset) if is_plain else (_SharedOut, loader.sampler)
    return _with_sampler(loader, kind(whole, strategy.world_size, strategy.global_rank, shuffles))


def _limited(length: int | None, limit: Any, stage: str) -> int | None:
    if isinstance(limit, int):
        return limit if length is None else min(length, limit)
    if limit == 1.0:
        return length
    if length is None:
        raise MisconfigurationException(f"the loader has no length, so limit_{stage}_batches must be an int or 1.0")
    if length > 0 and int(length * limit) == 0:
        raise MisconfigurationException(f"limit_{stage}_batches is {limit}, which of {length} batches is none")
    return int(length * limit)


class Source:
    """`origin` is a module, a data module or the loaders themselves."""

    def __init__(self, trainer: Any, stage: str, origin: Any) -> None:
        self._trainer, self._stage, self._origin = trainer, stage, origin
        self._hook, self.step = f"{stage}_dataloader", _STEPS[stage]
        self.combined: Any = None
        self.counts: list[int | None] = []
        self.loaded_at = 0

    def _limit(self) -> Any:
        return getattr(self._trainer, f"limit_{self._stage}_batches")

    def is_defined(self) -> bool:
        return not isinstance(self._origin, DataHooks) or overrides(self._origin, self._hook, DataHooks)

    def is_wanted(self) -> bool:
        return has_hook(self._trainer.lightning_module, self.step) and self._limit() != 0

    def _request(self) -> Any:
        if self._origin is self._trainer.lightning_module:
            return call_module(self._trainer, self._hook)
        is_hook = isinstance(self._origin, DataHooks)
        return _native.call_for_user(getattr(self._origin, self._hook)) if is_hook else self._origin

    def load(self) -> None:
        trainer = self._trainer
        period = trainer.reload_dataloaders_every_n_epochs
        is_fresh = self.combined is not None and (not period or trainer.current_epoch - self.loaded_at < period)
        if is_fresh or not self.is_wanted():
            return
        given = self._request()
        mode = "max_size_cycle" if self._stage == "train" else "sequential"
        combined = given if isinstance(given, CombinedLoader) else CombinedLoader(given, mode)
        if combined._mode != "sequential" and self._stage == "predict":
            raise ValueError("predict() takes a CombinedLoader only in the mode 'sequential'")
        if combined._mode == "sequential" and self._stage == "train":
            raise ValueError("training cannot take a CombinedLoader in the mode 'sequential'")
        for loader in combined.flattened:
            if not _native.defines(type(loader), "__iter__") and not _native.defines(type(loader), "__getitem__"):
                raise TypeError(f"{self._hook} is a {type(loader).__name__}, and must be iterable")
        combined.flattened = [_shared_out(trainer, self._stage, loader) for loader in combined.flattened]
        self.combined, self.loaded_at = combined, trainer.current_epoch
        self.counts = [_limited(length_of(loader), self._limit(), self._stage) for loader in combined.flattened]

    def loaders(self) -> Any:
        return None if self.combined is None else self.combined.iterables

    def shown_counts(self) -> list[float]:
        return [inf if count is None else count for count in self.counts]

    def count(self) -> int | None:
        """Of the steps that take a batch of each loader."""
        return None if self.combined is None else self.combined._nn_count(self.counts)

    def set_epoch(self) -> None:
        for loader in self.combined.flattened:
            if isinstance(loader, data.DataLoader):
                inner = _native.own_attribute(_batcher_of(loader), "sampler", None)
                for sampler in (loader.sampler,) if inner is loader.sampler else (loader.sampler, inner):
                    if _native.defines(type(sampler), "set_epoch"):
                        _native.call_for_user(sampler.set_epoch, self._trainer.current_epoch)  # type: ignore[union-attr]


def numbered(batches: Any, count: int | None) -> Iterator[tuple[int, Any]]:
    """One limit is cheaper to leap to than two, so that of a loader which ends there itself is left out."""
    is_whole = count is None or _has_length(batches, count)
    return enumerate(batches) if is_whole else zip(range(count), batches, strict=False)  # type: ignore[arg-type]


def _has_length(batches: Any, count: int) -> bool:
    return _native.has_own(batches, "_nn_source") and _native.holds(length_of(batches) == count)
