"""Names of `torch` that have nothing to do with shapes, but that model code passes on its way."""

from typing import Any

import _native
from packaging.version import Version


def _assert(condition: Any, message: Any) -> None:
    if not condition:
        raise AssertionError(message)


def _check_with(error_type: type[Exception], cond: Any, message: Any) -> None:
    if not isinstance(cond, bool):
        raise TypeError(f"cond must be a bool, but got a value of type '{type(cond).__name__}'")
    if not cond:
        raise error_type("a check fails" if message is None else str(message()))


def _check_tensor_all_with(error_type: type[Exception], cond: Any, message: Any = None) -> None:
    if cond.dtype._name != "bool":
        raise TypeError(f"cond must be a tensor of bools, but is of {cond.dtype}")
    _check_with(error_type, cond.all().item(), message)


def _assert_async(input: Any, assert_msg: str = "an assertion fails") -> None:
    if not input:
        raise RuntimeError(assert_msg)


class _C:
    _is_frozen = True

    @staticmethod
    def DisableTorchFunctionSubclass() -> Any:
        return _native.import_module("torch._subclassing").DisableTorchFunctionSubclass()

    @staticmethod
    def _log_api_usage_once(name: Any) -> None:
        pass

    @staticmethod
    def _jit_set_profiling_mode(is_on: bool, /) -> None:
        pass

    _jit_set_profiling_executor = _jit_set_profiling_mode
    _jit_override_can_fuse_on_cpu = _jit_override_can_fuse_on_gpu = _jit_set_profiling_mode

    @staticmethod
    def _get_tracing_state() -> None:
        pass

    @staticmethod
    def _are_functorch_transforms_active() -> bool:
        return False

    @staticmethod
    def _len_torch_dispatch_stack() -> int:
        return 0

    @staticmethod
    def _get_accelerator() -> Any:
        devices = _native.import_module("torch._devices")
        return devices.device("cuda" if devices.has_cuda() else "cpu")


class _TorchVersion(str):
    """It compares as a version, and not as text."""

    def _beyond(self, other: Any) -> Any:
        return Version(self)._beyond(Version(".".join(map(str, other)) if isinstance(other, tuple) else other))

    def __eq__(self, other: Any) -> Any:
        return self._beyond(other) == 0

    def __lt__(self, other: Any) -> Any:
        return self._beyond(other) < 0

    def __le__(self, other: Any) -> Any:
        return self._beyond(other) <= 0

    def __gt__(self, other: Any) -> Any:
        return self._beyond(other) > 0

    def __ge__(self, other: Any) -> Any:
        return self._beyond(other) >= 0


NAMES = {
    "_C": _C,
    "__version__": _native.new_str(_TorchVersion, "2.10.0"),
    "_assert": _assert,
    "_assert_async": _assert_async,
    "_check": lambda cond, message=None: _check_with(RuntimeError, cond, message),
    "_check_tensor_all": lambda cond, message=None: _check_tensor_all_with(RuntimeError, cond, message),
    "_check_tensor_all_with": _check_tensor_all_with,
    "_check_with": _check_with,
}
