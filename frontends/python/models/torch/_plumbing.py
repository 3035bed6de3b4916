"""Names of `torch` that have nothing to do with shapes, but that model code passes on its way."""

from typing import Any

import _native
from packaging.version import Version


def _assert(condition: Any, message: Any) -> None:
    if not condition:
        raise AssertionError(message)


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
}
