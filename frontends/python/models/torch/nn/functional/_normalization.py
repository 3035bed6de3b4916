from typing import TYPE_CHECKING

import _native

from ..._arguments import check_positive
from ..._operators import aten
from ..._tensor import Tensor

if TYPE_CHECKING:
    from collections.abc import Sequence

# PyTorch makes these checks in Python. As rules they name the sizes, and split no case.
_check_batch = _native.operator("aten", "F.batch_norm")
_check_groups = _native.operator("aten", "F.group_norm")
_check_instances = _native.operator("aten", "F.instance_norm")


def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    if training:
        _check_batch(input)
    check_positive(eps, "eps", ValueError)
    return aten.batch_norm(input, weight, bias, running_mean, running_var, training, momentum, eps, True)


def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    if use_input_stats:
        _check_instances(input)
    return aten.instance_norm(input, weight, bias, running_mean, running_var, use_input_stats, momentum, eps, True)


def group_norm(
    input: Tensor, num_groups: int, weight: Tensor | None = None, bias: Tensor | None = None, eps: float = 1e-5
) -> Tensor:
    _check_groups(input, num_groups)
    return aten.group_norm(input, num_groups, weight, bias, eps)


def layer_norm(
    input: Tensor,
    normalized_shape: "Sequence[int]",
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    return aten.layer_norm(input, normalized_shape, weight, bias, eps)


def rms_norm(
    input: Tensor, normalized_shape: "Sequence[int]", weight: Tensor | None = None, eps: float | None = None
) -> Tensor:
    return aten.rms_norm(input, normalized_shape, weight, eps)


def local_response_norm(input: Tensor, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> Tensor:
    if input.ndim < 3:
        raise ValueError(f"local_response_norm needs three axes or more, and got {[*input.shape]}")
    if input.numel() == 0:
        return input
    # The channels become a spatial axis, along which the squares are averaged.
    squares, margins = input.mul(input), (size // 2, (size - 1) // 2)
    if input.ndim == 3:
        means = aten.avg_pool2d(aten.pad(squares.unsqueeze(1), (0, 0, *margins)), (size, 1), 1).squeeze(1)
    else:
        volume = squares.view(input.size(0), 1, input.size(1), input.size(2), -1)
        means = aten.avg_pool3d(aten.pad(volume, (0, 0, 0, 0, *margins)), (size, 1, 1), 1).squeeze(1).view(input.shape)
    return input.div(means.mul(alpha).add(k).pow(beta))


def normalize(input: Tensor, p: float = 2.0, dim: int = 1, eps: float = 1e-12, out: Tensor | None = None) -> Tensor:
    return aten.div(input, input.norm(p, dim, keepdim=True).clamp_min(eps).expand_as(input), out=out)
