"""Mixed precision. The interpreter converts what each operator gets; see native/autocast.cpp."""

from typing import Any

import _native

from . import _types
from ._arguments import check_number
from ._devices import device, has_cuda
from ._modes import MODES, Switch
from ._operators import aten
from ._tensor import Tensor

_DEFAULT_TYPES = {"cpu": _types.bfloat16, "cuda": _types.float16}


def _lowered_type(device_type: str) -> Any:
    return getattr(MODES, f"autocast_on_{device_type}") if device_type in _DEFAULT_TYPES else None


def is_autocast_enabled(device_type: str = "cuda") -> bool:
    return _lowered_type(device_type) is not None


def get_autocast_dtype(device_type: str) -> Any:
    return _lowered_type(device_type) or _DEFAULT_TYPES.get(device_type, _types.float16)


def get_autocast_gpu_dtype() -> Any:
    return get_autocast_dtype("cuda")


class autocast(Switch):
    def __init__(
        self, device_type: str, dtype: Any = None, enabled: bool = True, cache_enabled: bool | None = None
    ) -> None:
        if not isinstance(device_type, str):
            raise ValueError(f"autocast needs the name of a kind of device, and got a {type(device_type).__name__}")
        kind = device(device_type).type
        if kind == "meta":
            raise RuntimeError("there is no autocast on the meta device")
        if not isinstance(enabled, bool):
            _native.give_up("an autocast that is enabled by anything but a bool is not modelled")
        lowered = get_autocast_dtype(kind) if dtype is None else dtype
        # PyTorch warns of the others, and turns autocast off.
        is_possible = has_cuda() if kind == "cuda" else lowered in (_types.bfloat16, _types.float16)
        setting = {f"autocast_on_{kind}": lowered if enabled and is_possible else None}
        super().__init__(**(setting if kind in _DEFAULT_TYPES else {}))


def _converted(value: Any, device_type: str, dtype: Any) -> Any:
    if isinstance(value, Tensor):
        is_eligible = value.is_floating_point() and value.dtype is not _types.float64
        return value.to(dtype) if is_eligible and value.device.type == device_type else value
    if type(value) is dict:
        return {key: _converted(value[key], device_type, dtype) for key in value}
    return (
        type(value)([_converted(item, device_type, dtype) for item in value]) if type(value) in (list, tuple) else value
    )


def custom_fwd(fwd: Any = None, *, device_type: str, cast_inputs: Any = None) -> Any:
    if fwd is None:
        return lambda function: custom_fwd(function, device_type=device_type, cast_inputs=cast_inputs)

    def casting(*args: Any, **kwargs: Any) -> Any:
        if not is_autocast_enabled(device_type):
            return _native.call_for_user(fwd, *args, **kwargs)
        args, kwargs = _converted((args, kwargs), device_type, cast_inputs)
        return autocast(device_type, enabled=False).run(fwd, *args, **kwargs)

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
        self._enabled = enabled and (device != "cuda" or has_cuda())
        if (growth_factor, backoff_factor) != (2.0, 0.5) and enabled:
            check_number(growth_factor, "growth_factor")
            check_number(backoff_factor, "backoff_factor")
            assert growth_factor > 1, f"growth_factor is {growth_factor}, and must be above 1"
            assert backoff_factor < 1, f"backoff_factor is {backoff_factor}, and must be below 1"

    def scale(self, outputs: Any) -> Any:
        return aten.mul(outputs, _native.any_float()) if self._enabled and _native.is_a(outputs, Tensor) else outputs

    def step(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        if self._enabled and "closure" in kwargs:
            raise RuntimeError("a GradScaler takes no closure")
        self._check_gradients(optimizer)
        return _native.call_for_user(optimizer.step, *args, **kwargs)

    def unscale_(self, optimizer: Any) -> None:
        self._check_gradients(optimizer)

    def _check_gradients(self, optimizer: Any) -> None:
        """A model is converted as a whole, so the first parameter of each group stands for the others."""
        for group in optimizer.param_groups if self._enabled and _native.is_known(optimizer) else ():
            first: Any = group["params"][0] if _native.is_known(group) and group["params"] else None
            if _native.is_a(first, Tensor) and first.dtype is _types.float16 and first.grad is not None:
                raise ValueError("a GradScaler cannot unscale gradients of float16; keep the model in float32")

    def update(self, new_scale: Any = None) -> None:
        pass

    def get_scale(self) -> Any:
        return _native.any_float()

    def is_enabled(self) -> bool:
        return self._enabled

    def state_dict(self) -> Any:
        return _native.unmodelled("the state of a GradScaler")
