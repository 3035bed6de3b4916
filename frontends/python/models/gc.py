"""Nothing is freed here, and no program may count on when the collector frees something."""

import _native


def collect(generation: int = 2) -> int:
    return _native.any_int(0, 1 << 40)


def _tune(*thresholds: int) -> None:
    pass


disable = enable = freeze = set_threshold = unfreeze = _tune
