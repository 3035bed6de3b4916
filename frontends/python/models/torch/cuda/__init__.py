"""The dim `gpus` counts the devices. Which kind they are is not followed. Seeds and meters have rows."""

from typing import Any

import _native

from .._devices import gpu_count, has_cuda, require_gpu
from .._modes import MODES, Switch
from .._types import Mode

is_available, device_count = has_cuda, gpu_count


class OutOfMemoryError(RuntimeError):
    pass


def is_bf16_supported(including_emulation: bool = True) -> Any:
    return has_cuda() if including_emulation else has_cuda() and get_device_capability()[0] >= 8


def is_current_stream_capturing() -> bool:
    return False


def current_device() -> int:
    return require_gpu()


def set_device(device: Any) -> None:
    if not _native.is_a(device, int) or device >= 0:
        if not isinstance(device, int) and _native.import_module("torch").device(device).index is None:
            raise ValueError(f"set_device() needs a device with an index, and gets {device}")
        MODES.current_gpu = require_gpu(device)


def synchronize(device: Any = None) -> None:
    require_gpu(device)


init = synchronize


class _Properties:
    _is_frozen = True

    def __init__(self, device: Any = None) -> None:
        require_gpu(device)

    name = property(lambda self: _native.unknown_text("the name of the GPU"))
    major = property(lambda self: _native.any_int(5, 12))
    minor = property(lambda self: _native.any_int(0, 9))
    multi_processor_count = property(lambda self: _native.any_int(1, 1024))
    total_memory = property(lambda self: _native.any_int(2**30, 2**40))


def get_device_properties(device: Any = None) -> Any:
    return _Properties(device)


def get_device_name(device: Any = None) -> Any:
    return _Properties(device).name


def get_device_capability(device: Any = None) -> Any:
    return _Properties(device).major, _Properties(device).minor


def mem_get_info(device: Any = None) -> Any:
    return _native.any_int(0, 2**40), _Properties(device).total_memory


class _Queued:
    """The order in which kernels run makes no difference to a shape."""

    _is_frozen = True

    def __init__(self, *args: Any, **options: Any) -> None:
        require_gpu()

    record = synchronize = wait = wait_event = wait_stream = __init__


class Event(_Queued):
    _is_frozen = True

    def elapsed_time(self, end_event: Any) -> Any:
        return _native.any_float()


class Stream(_Queued, Mode):
    _is_frozen = True

    def record_event(self, event: Any = None) -> Any:
        return event or Event()


def current_stream(device: Any = None) -> Stream:
    return Stream()


default_stream = current_stream


def stream(stream: Any) -> Any:
    return Mode()


class device(Switch):
    def __init__(self, device: Any) -> None:
        is_named = device is not None and (not isinstance(device, int) or device >= 0)
        super().__init__(**({"current_gpu": require_gpu(device)} if is_named else {}))


def __getattr__(name: str) -> Any:
    creation = _native.import_module("torch._creation")
    on_cpu = getattr(creation, name) if name.endswith("Tensor") else None
    is_type = _native.is_a(on_cpu, creation.TensorType)
    return creation.TensorType(on_cpu.dtype, True) if is_type else _native.unmodelled(f"torch.cuda.{name}")  # type: ignore[union-attr]
