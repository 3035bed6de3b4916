from typing import Any

import _native


def is_available() -> bool:
    return device_count() > 0 if _native.is_declared("gpus") else True


def device_count() -> Any:
    return _native.dim("gpus", 1, 8, None, False)


def synchronize(device: Any = None) -> None:
    pass


def empty_cache() -> None:
    pass
