"""Folding a batch norm into the layer before it."""

from copy import deepcopy
from typing import Any

from ..._tensor import Tensor
from ..module import Module, Parameter


def _folded(weight: Tensor, bias: Any, statistics: Any, channels: list[int]) -> tuple[Parameter, Parameter]:
    """`channels` is the shape in which one factor for each channel meets the weight."""
    mean, variance, eps, gain, shift = statistics
    factor = (variance + eps).rsqrt() * (1 if gain is None else gain)
    moved = (-mean if bias is None else bias - mean) * factor + (0 if shift is None else shift)
    scaled = weight * factor.reshape(channels)
    return Parameter(scaled.to(weight.dtype)), Parameter(moved.to((weight if bias is None else bias).dtype))


def fuse_conv_bn_weights(
    conv_w: Tensor,
    conv_b: Tensor | None,
    bn_rm: Tensor,
    bn_rv: Tensor,
    bn_eps: float,
    bn_w: Tensor | None,
    bn_b: Tensor | None,
    transpose: bool = False,
) -> tuple[Parameter, Parameter]:
    channels = ([1, -1] if transpose else [-1, 1]) + [1] * (conv_w.ndim - 2)
    return _folded(conv_w, conv_b, (bn_rm, bn_rv, bn_eps, bn_w, bn_b), channels)


def fuse_linear_bn_weights(
    linear_w: Tensor, linear_b: Tensor | None, bn_rm: Tensor, bn_rv: Tensor, bn_eps: float, bn_w: Any, bn_b: Any
) -> tuple[Parameter, Parameter]:
    if bn_w is None or bn_b is None:
        raise TypeError("only a batch norm with a weight and a bias can be folded into a linear layer")
    return _folded(linear_w, linear_b, (bn_rm, bn_rv, bn_eps, bn_w, bn_b), [-1, 1])


def _fused(layer: Module, bn: Module, fuse: Any, *options: bool) -> Module:
    assert {layer.training, bn.training} == {False}, "only layers in evaluation mode can be fused"
    assert bn.running_mean is not None, "the batch norm keeps no running statistics"
    fused = deepcopy(layer)
    statistics = bn.running_mean, bn.running_var, bn.eps, bn.weight, bn.bias
    fused.weight, fused.bias = fuse(fused.weight, fused.bias, *statistics, *options)
    return fused


def fuse_conv_bn_eval(conv: Module, bn: Module, transpose: bool = False) -> Module:
    return _fused(conv, bn, fuse_conv_bn_weights, transpose)


def fuse_linear_bn_eval(linear: Module, bn: Module) -> Module:
    message = f"the layer has {linear.out_features} outputs, and the batch norm {bn.num_features} features"
    assert bn.num_features in (1, linear.out_features), message
    return _fused(linear, bn, fuse_linear_bn_weights)
