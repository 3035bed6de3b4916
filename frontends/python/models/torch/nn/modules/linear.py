from typing import Any

from .. import functional as F
from ..module import Module
from .utils import _hold, _hold_parameter


class Identity(Module):
    _unmodelled = " "

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input


class Linear(Module):
    _unmodelled = " "

    def __init__(
        self, in_features: int, out_features: int, bias: bool = True, device: Any = None, dtype: Any = None
    ) -> None:
        super().__init__()
        _hold(self, in_features=in_features, out_features=out_features)
        _hold_parameter(self, "weight", (out_features, in_features), dtype)
        _hold_parameter(self, "bias", (out_features,), dtype, bias)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Any) -> Any:
        return F.linear(input, self.weight, self.bias)


class NonDynamicallyQuantizableLinear(Linear):
    pass
