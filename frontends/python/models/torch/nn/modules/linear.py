from typing import Any

from ..._tensor import Tensor
from .. import functional as F
from ..module import Module
from .utils import _hold, _hold_parameter, _with_lazy_layers

__getattr__ = _with_lazy_layers("linear")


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
        _hold_parameter(self, "weight", (out_features, in_features), device, dtype)
        _hold_parameter(self, "bias", (out_features,), device, dtype, bias)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)


class NonDynamicallyQuantizableLinear(Linear):
    pass


class Bilinear(Module):
    _unmodelled = " "

    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        _hold(self, in1_features=in1_features, in2_features=in2_features, out_features=out_features)
        _hold_parameter(self, "weight", (out_features, in1_features, in2_features), device, dtype)
        _hold_parameter(self, "bias", (out_features,), device, dtype, bias)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        if self.in1_features <= 0:
            raise ValueError(f"in1_features is {self.in1_features}, and must be positive")

    def forward(self, input1: Tensor, input2: Tensor) -> Tensor:
        return F.bilinear(input1, input2, self.weight, self.bias)
