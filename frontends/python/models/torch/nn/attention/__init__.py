"""Which kernel computes an attention makes no difference to a shape."""

from enum import Enum

from ..._types import Mode


class SDPBackend(Enum):
    ERROR, MATH, FLASH_ATTENTION, EFFICIENT_ATTENTION, CUDNN_ATTENTION, OVERRIDEABLE = range(-1, 5)


def sdpa_kernel(backends: "SDPBackend | list[SDPBackend]", set_priority: bool = False) -> Mode:
    return Mode()
