from typing import Any

from ... import distributed
from ._orders import Cycled, Order, Part, Shuffled, length
from .sampler import _Ordered


class DistributedSampler(_Ordered):
    def __init__(
        self,
        dataset: Any,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = True,
        seed: int = 0,
        drop_last: bool = False,
    ) -> None:
        group: Any = distributed
        self.num_replicas = group.get_world_size() if num_replicas is None else num_replicas
        self.rank = group.get_rank() if rank is None else rank
        if not 0 <= self.rank < self.num_replicas:
            raise ValueError(f"there is no rank {self.rank} among {self.num_replicas} replicas")
        self.dataset, self.shuffle, self.seed, self.drop_last, self.epoch = dataset, shuffle, seed, drop_last, 0
        self.num_samples = (length(dataset) + (0 if drop_last else self.num_replicas - 1)) // self.num_replicas
        self.total_size = self.num_samples * self.num_replicas

    def __len__(self) -> int:
        return self.num_samples

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def _nn_order(self) -> Order:
        """The samples are dealt out in turn, and the first ones fill up the last round."""
        order = (Shuffled if self.shuffle else Order)(length(self.dataset))
        return Part(Cycled(order, self.total_size), self.rank, self.num_samples, self.num_replicas)
