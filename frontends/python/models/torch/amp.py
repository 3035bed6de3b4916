"""Mixed precision. Which types autocast chooses is not followed."""

from typing import Any

import _native

from ._arguments import check_number
from ._operators import aten
from ._tensor import Tensor
from ._types import Mode

_AUTOCAST = "autocast"


class autocast(Mode):
    _is_frozen = True

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        _native.note_event(_AUTOCAST)
        return _native.allocate(cls)

    def __init__(
        self, device_type: str, dtype: Any = None, enabled: bool = True, cache_enabled: bool | None = None
    ) -> None:
        if _native.is_known(device_type) and not isinstance(device_type, str):
            raise ValueError(f"autocast needs the name of a kind of device, and got a {type(device_type).__name__}")


def is_autocast_enabled(device_type: str = "cuda") -> Any:
    return _native.unmodelled("whether autocast is on") if _native.may_have_happened(_AUTOCAST) else False


def custom_fwd(fwd: Any = None, *, device_type: str, cast_inputs: Any = None) -> Any:
    if fwd is None:
        return lambda function: custom_fwd(function, device_type=device_type, cast_inputs=cast_inputs)

    def casting(*args: Any, **kwargs: Any) -> Any:
        if _native.may_have_happened(_AUTOCAST):
            _native.give_up("casting the inputs of a function under autocast is not modelled")
        return _native.call_for_user(fwd, *args, **kwargs)

    return fwd if cast_inputs is None else casting


def custom_bwd(bwd: Any = None, *, device_type: str) -> Any:
    return custom_fwd(bwd, device_type=device_type)


class GradScaler:
    _is_frozen = True

    def __init__(
        self,
        device: str = "cuda",
        init_scale: float = 65536.0,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        self._enabled = enabled
        if (growth_factor, backoff_factor) != (2.0, 0.5) and enabled:
            check_number(growth_factor, "growth_factor")
            check_number(backoff_factor, "backoff_factor")
            assert growth_factor > 1, f"growth_factor is {growth_factor}, and must be above 1"
            assert backoff_factor < 1, f"backoff_factor is {backoff_factor}, and must be below 1"

    def scale(self, outputs: Any) -> Any:
        return aten.mul(outputs, _native.any_float()) if _native.is_a(outputs, Tensor) else outputs

    def step(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        return _native.call_for_user(optimizer.step, *args, **kwargs)

    def unscale_(self, optimizer: Any) -> None:
        pass

    def update(self, new_scale: Any = None) -> None:
        pass

    def get_scale(self) -> Any:
        return _native.any_float()

    def is_enabled(self) -> bool:
        return self._enabled

    def state_dict(self) -> Any:
        return _native.unmodelled("the state of a GradScaler")
