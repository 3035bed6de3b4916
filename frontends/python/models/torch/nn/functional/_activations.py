"""The activation functions that PyTorch writes in Python."""

from ... import _types
from ..._operators import aten
from ..._tensor import Tensor


def relu(input: Tensor, inplace: bool = False) -> Tensor:
    return (aten.relu_ if inplace else aten.relu)(input)


def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    return (aten.relu6_ if inplace else aten.relu6)(input)


def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    return (aten.leaky_relu_ if inplace else aten.leaky_relu)(input, negative_slope)


def rrelu(
    input: Tensor, lower: float = 1.0 / 8, upper: float = 1.0 / 3, training: bool = False, inplace: bool = False
) -> Tensor:
    return (aten.rrelu_ if inplace else aten.rrelu)(input, lower, upper, training)


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    return (aten.elu_ if inplace else aten.elu)(input, alpha)


def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    return (aten.celu_ if inplace else aten.celu)(input, alpha)


def selu(input: Tensor, inplace: bool = False) -> Tensor:
    return (aten.selu_ if inplace else aten.selu)(input)


def silu(input: Tensor, inplace: bool = False) -> Tensor:
    return (aten.silu_ if inplace else aten.silu)(input)


def mish(input: Tensor, inplace: bool = False) -> Tensor:
    return (aten.mish_ if inplace else aten.mish)(input)


def hardsigmoid(input: Tensor, inplace: bool = False) -> Tensor:
    return (aten.hardsigmoid_ if inplace else aten.hardsigmoid)(input)


def hardswish(input: Tensor, inplace: bool = False) -> Tensor:
    return (aten.hardswish_ if inplace else aten.hardswish)(input)


def threshold(input: Tensor, threshold: float, value: float, inplace: bool = False) -> Tensor:
    return (aten.threshold_ if inplace else aten.threshold)(input, threshold, value)


def hardtanh(input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False) -> Tensor:
    if min_val > max_val:
        raise ValueError(f"max_val is {max_val}, and must be {min_val} or more")
    return (aten.hardtanh_ if inplace else aten.hardtanh)(input, min_val, max_val)


def sigmoid(input: Tensor) -> Tensor:
    return input.sigmoid()


def tanh(input: Tensor) -> Tensor:
    return input.tanh()


def tanhshrink(input: Tensor) -> Tensor:
    return input - input.tanh()


def softsign(input: Tensor) -> Tensor:
    return input / (input.abs() + 1)


def glu(input: Tensor, dim: int = -1) -> Tensor:
    return aten.glu(input, dim)


def _axis(input: Tensor, dim: int | None) -> int:
    """Without one, it is that of the channels, if the rank suggests that there is a batch."""
    return int(input.ndim not in (0, 1, 3)) if dim is None else dim


def softmax(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: _types.dtype | None = None) -> Tensor:
    return input.softmax(_axis(input, dim), dtype)


def log_softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: _types.dtype | None = None
) -> Tensor:
    return input.log_softmax(_axis(input, dim), dtype)


def softmin(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: _types.dtype | None = None) -> Tensor:
    return input.neg().softmax(_axis(input, dim), dtype)


def gumbel_softmax(logits: Tensor, tau: float = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1) -> Tensor:
    noise = logits.new_empty(logits.shape).exponential_().log().neg()
    soft = ((logits + noise) / tau).softmax(dim)
    if not hard:
        return soft
    winners = soft.max(dim, keepdim=True).indices
    return logits.new_zeros(logits.shape).scatter_(dim, winners, 1.0) - soft.detach() + soft
