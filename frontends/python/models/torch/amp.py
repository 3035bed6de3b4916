from typing import Any

import _native

from ._arguments import MISSING, bound, check_number
from ._tensor import Tensor, unfollowed
from ._types import Mode

_AUTOCAST = {"dtype": None, "enabled": True, "cache_enabled": None}
_SCALING = {"init_scale": 65536.0, "growth_factor": 2.0, "backoff_factor": 0.5, "growth_interval": 2000}
_SCALING |= {"enabled": True}


class autocast(Mode):
    _is_frozen = True
    _parameters: Any = {"device_type": MISSING} | _AUTOCAST

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        device_type = bound("autocast", cls._parameters, args, kwargs).get("device_type", "cuda")
        if _native.is_known(device_type) and not isinstance(device_type, str):
            raise ValueError(f"autocast needs the name of a kind of device, and got a {type(device_type).__name__}")
        return _native.allocate(cls)


def custom_fwd(fwd: Any = None, *, device_type: str = "cuda") -> Any:
    return custom_fwd if fwd is None else fwd


custom_bwd = custom_fwd


class GradScaler:
    _is_frozen = True
    _parameters: Any = {"device": "cuda"} | _SCALING

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        settings = bound("GradScaler", self._parameters, args, kwargs)
        growth, backoff = settings["growth_factor"], settings["backoff_factor"]
        if (growth, backoff) != (2.0, 0.5) and settings["enabled"]:
            check_number(growth, "growth_factor")
            check_number(backoff, "backoff_factor")
            assert growth > 1, f"growth_factor is {growth}, and must be above 1"
            assert backoff < 1, f"backoff_factor is {backoff}, and must be below 1"

    def scale(self, outputs: Any) -> Any:
        return unfollowed(outputs.clone()) if _native.is_a(outputs, Tensor) else outputs

    def step(self, optimizer: Any) -> None:
        pass

    def unscale_(self, optimizer: Any) -> None:
        pass

    def update(self, new_scale: Any = None) -> None:
        pass
