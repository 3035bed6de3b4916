"""An optimizer changes values, and never a shape."""

from typing import Any

import _native


class Optimizer:
    _is_frozen = True

    def __init__(self, params: Any, *args: Any, **options: Any) -> None:
        for name, value in (dict(zip(["lr"], args, strict=False)) | options).items():
            if name in ("lr", "eps", "weight_decay") and _native.is_a(value, str):
                raise TypeError(f"the optimizer's {name} must be a number, and is the string {value!r}")
        if not [*params]:
            raise ValueError("the optimizer got no parameters")

    def step(self) -> None:
        pass

    def zero_grad(self, set_to_none: bool = True) -> None:
        pass


class _Scheduler:
    _is_frozen = True

    def __init__(self, optimizer: Any, *args: Any, **options: Any) -> None:
        pass

    def step(self, *metrics: Any) -> None:
        pass


# fmt: off
class SGD(Optimizer): _is_frozen = True  # noqa: E701
class Adam(Optimizer): _is_frozen = True  # noqa: E701
class AdamW(Adam): _is_frozen = True  # noqa: E701
class RMSprop(Optimizer): _is_frozen = True  # noqa: E701
# fmt: on


class lr_scheduler:
    """Those that accept any number of steps."""

    CosineAnnealingLR = ExponentialLR = LinearLR = MultiStepLR = ReduceLROnPlateau = StepLR = _Scheduler
