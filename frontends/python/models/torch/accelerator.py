"""The accelerator is CUDA."""

from typing import Any

from . import cuda
from ._devices import device

is_available, device_count = cuda.is_available, cuda.device_count
current_stream, synchronize = cuda.current_stream, cuda.synchronize
current_device_index = current_device_idx = cuda.current_device
set_device_index = set_device_idx = cuda.set_device
device_index = cuda.device


def current_accelerator(check_available: bool = False) -> Any:
    return device("cuda") if is_available() else None
