"""Sharding is not modelled, so no module is one of these."""

import _native


class FullyShardedDataParallel:
    def __new__(cls, *args: object, **options: object) -> "FullyShardedDataParallel":
        _native.give_up("FullyShardedDataParallel is not modelled")


class FSDPModule:
    pass
