from typing import Any

from ..._arguments import check_number
from ..._operators import aten
from ..._tensor import Tensor
from .. import functional as F
from ..module import Module
from .utils import _hold, _hold_parameter


class ReLU(Module):
    _unmodelled = " "

    def __init__(self, inplace: bool = False) -> None:
        super().__init__()
        _hold(self, inplace=inplace)

    def forward(self, input: Tensor) -> Tensor:
        return F.relu(input, self.inplace)


class LeakyReLU(Module):
    _unmodelled = " "

    def __init__(self, negative_slope: float = 1e-2, inplace: bool = False) -> None:
        super().__init__()
        _hold(self, negative_slope=negative_slope, inplace=inplace)

    def forward(self, input: Tensor) -> Tensor:
        return F.leaky_relu(input, self.negative_slope, self.inplace)


class RReLU(Module):
    _unmodelled = " "

    def __init__(self, lower: float = 1.0 / 8, upper: float = 1.0 / 3, inplace: bool = False) -> None:
        super().__init__()
        _hold(self, lower=lower, upper=upper, inplace=inplace)

    def forward(self, input: Tensor) -> Tensor:
        return F.rrelu(input, self.lower, self.upper, self.training, self.inplace)


class PReLU(Module):
    _unmodelled = " "

    def __init__(self, num_parameters: int = 1, init: float = 0.25, device: Any = None, dtype: Any = None) -> None:
        super().__init__()
        check_number(init, "init")
        _hold(self, num_parameters=num_parameters, init=init)
        _hold_parameter(self, "weight", (num_parameters,), device, dtype)

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Tensor) -> Tensor:
        return F.prelu(input, self.weight)


class Threshold(Module):
    _unmodelled = " "

    def __init__(self, threshold: float, value: float, inplace: bool = False) -> None:
        super().__init__()
        _hold(self, threshold=threshold, value=value, inplace=inplace)

    def forward(self, input: Tensor) -> Tensor:
        return F.threshold(input, self.threshold, self.value, self.inplace)


class Hardtanh(Module):
    _unmodelled = " "

    def __init__(
        self,
        min_val: float = -1.0,
        max_val: float = 1.0,
        inplace: bool = False,
        min_value: float | None = None,
        max_value: float | None = None,
    ) -> None:
        super().__init__()
        min_val = min_val if min_value is None else min_value
        max_val = max_val if max_value is None else max_value
        assert max_val > min_val, "max_val must be greater than min_val"
        _hold(self, min_val=min_val, max_val=max_val, inplace=inplace)

    def forward(self, input: Tensor) -> Tensor:
        return F.hardtanh(input, self.min_val, self.max_val, self.inplace)


class ReLU6(Hardtanh):
    _unmodelled = " "

    def __init__(self, inplace: bool = False) -> None:
        super().__init__(0.0, 6.0, inplace)


class ELU(Module):
    _unmodelled = " "

    def __init__(self, alpha: float = 1.0, inplace: bool = False) -> None:
        super().__init__()
        _hold(self, alpha=alpha, inplace=inplace)

    def forward(self, input: Tensor) -> Tensor:
        return F.elu(input, self.alpha, self.inplace)


class CELU(Module):
    _unmodelled = " "

    def __init__(self, alpha: float = 1.0, inplace: bool = False) -> None:
        super().__init__()
        _hold(self, alpha=alpha, inplace=inplace)

    def forward(self, input: Tensor) -> Tensor:
        return F.celu(input, self.alpha, self.inplace)


class SELU(Module):
    _unmodelled = " "

    def __init__(self, inplace: bool = False) -> None:
        super().__init__()
        _hold(self, inplace=inplace)

    def forward(self, input: Tensor) -> Tensor:
        return F.selu(input, self.inplace)


class GELU(Module):
    _unmodelled = " "

    def __init__(self, approximate: str = "none") -> None:
        super().__init__()
        _hold(self, approximate=approximate)

    def forward(self, input: Tensor) -> Tensor:
        return F.gelu(input, approximate=self.approximate)


class GLU(Module):
    _unmodelled = " "

    def __init__(self, dim: int = -1) -> None:
        super().__init__()
        _hold(self, dim=dim)

    def forward(self, input: Tensor) -> Tensor:
        return F.glu(input, self.dim)


class SiLU(Module):
    _unmodelled = " "

    def __init__(self, inplace: bool = False) -> None:
        super().__init__()
        _hold(self, inplace=inplace)

    def forward(self, input: Tensor) -> Tensor:
        return F.silu(input, self.inplace)


class Mish(Module):
    _unmodelled = " "

    def __init__(self, inplace: bool = False) -> None:
        super().__init__()
        _hold(self, inplace=inplace)

    def forward(self, input: Tensor) -> Tensor:
        return F.mish(input, self.inplace)


class Hardswish(Module):
    _unmodelled = " "

    def __init__(self, inplace: bool = False) -> None:
        super().__init__()
        _hold(self, inplace=inplace)

    def forward(self, input: Tensor) -> Tensor:
        return F.hardswish(input, self.inplace)


class Hardsigmoid(Module):
    _unmodelled = " "

    def __init__(self, inplace: bool = False) -> None:
        super().__init__()
        _hold(self, inplace=inplace)

    def forward(self, input: Tensor) -> Tensor:
        return F.hardsigmoid(input, self.inplace)


class Sigmoid(Module):
    _unmodelled = " "

    def forward(self, input: Tensor) -> Tensor:
        return aten.sigmoid(input)


class LogSigmoid(Module):
    _unmodelled = " "

    def forward(self, input: Tensor) -> Tensor:
        return F.logsigmoid(input)


class Tanh(Module):
    _unmodelled = " "

    def forward(self, input: Tensor) -> Tensor:
        return aten.tanh(input)


class Tanhshrink(Module):
    _unmodelled = " "

    def forward(self, input: Tensor) -> Tensor:
        return F.tanhshrink(input)


class Hardshrink(Module):
    _unmodelled = " "

    def __init__(self, lambd: float = 0.5) -> None:
        super().__init__()
        _hold(self, lambd=lambd)

    def forward(self, input: Tensor) -> Tensor:
        return F.hardshrink(input, self.lambd)


class Softshrink(Module):
    _unmodelled = " "

    def __init__(self, lambd: float = 0.5) -> None:
        super().__init__()
        _hold(self, lambd=lambd)

    def forward(self, input: Tensor) -> Tensor:
        return F.softshrink(input, self.lambd)


class Softplus(Module):
    _unmodelled = " "

    def __init__(self, beta: float = 1.0, threshold: float = 20.0) -> None:
        super().__init__()
        _hold(self, beta=beta, threshold=threshold)

    def forward(self, input: Tensor) -> Tensor:
        return F.softplus(input, self.beta, self.threshold)


class Softsign(Module):
    _unmodelled = " "

    def forward(self, input: Tensor) -> Tensor:
        return F.softsign(input)


class Softmax(Module):
    _unmodelled = " "

    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        _hold(self, dim=dim)

    def forward(self, input: Tensor) -> Tensor:
        return F.softmax(input, self.dim)


class LogSoftmax(Module):
    _unmodelled = " "

    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        _hold(self, dim=dim)

    def forward(self, input: Tensor) -> Tensor:
        return F.log_softmax(input, self.dim)


class Softmin(Module):
    _unmodelled = " "

    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        _hold(self, dim=dim)

    def forward(self, input: Tensor) -> Tensor:
        return F.softmin(input, self.dim)


class Softmax2d(Module):
    _unmodelled = " "

    def forward(self, input: Tensor) -> Tensor:
        if input.ndim not in (3, 4):
            raise ValueError(f"Softmax2d needs rank 3 or 4, and got the shape {[*input.shape]}")
        return F.softmax(input, -3)


def __getattr__(name: str) -> Any:
    """PyTorch has MultiheadAttention in this file too."""
    from . import _layer

    return _layer(name)
