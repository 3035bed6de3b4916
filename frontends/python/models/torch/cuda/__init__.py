from typing import Any

import _native


def is_available() -> bool:
    return True


def device_count() -> Any:
    return _native.dim("gpus", 1, 8, None, False)


def synchronize(device: Any = None) -> None:
    pass


def empty_cache() -> None:
    pass
