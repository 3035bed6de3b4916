from typing import Any

import _native
from _native import apply

from . import functional as F
from .convolutions import _weight
from .module import Module


class Identity(Module):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def forward(self, input: Any) -> Any:
        return input


class Linear(Module):
    _unmodelled = " reset_parameters "

    def __init__(self, in_features: int, out_features: int, bias: bool = True, device: Any = None) -> None:
        self.in_features, self.out_features = in_features, out_features
        self.weight = _weight(out_features, in_features)
        self.bias = _weight(out_features) if bias else None

    def forward(self, input: Any) -> Any:
        return F.linear(input, self.weight, self.bias)


class Embedding(Module):
    def __init__(self, num_embeddings: int, embedding_dim: int, padding_idx: Any = None) -> None:
        if padding_idx is not None:
            assert -num_embeddings <= padding_idx < num_embeddings, "padding_idx lies outside the table"
        self.num_embeddings, self.embedding_dim, self.padding_idx = num_embeddings, embedding_dim, padding_idx
        self.weight = _weight(num_embeddings, embedding_dim)

    def forward(self, input: Any) -> Any:
        return F.embedding(input, self.weight)


class LayerNorm(Module):
    _unmodelled = " reset_parameters "

    def __init__(
        self, normalized_shape: Any, eps: float = 1e-5, elementwise_affine: bool = True, bias: bool = True
    ) -> None:
        self.normalized_shape = (normalized_shape,) if isinstance(normalized_shape, int) else tuple(normalized_shape)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        self.weight = _weight(*self.normalized_shape) if elementwise_affine else None
        self.bias = _weight(*self.normalized_shape) if elementwise_affine and bias else None

    def forward(self, input: Any) -> Any:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias)


class GroupNorm(Module):
    def __init__(self, num_groups: int, num_channels: int, eps: float = 1e-5, affine: bool = True) -> None:
        if num_channels % num_groups != 0:
            raise ValueError(f"{num_channels} channels do not divide into {num_groups} groups")
        self.num_groups, self.num_channels, self.eps = num_groups, num_channels, eps
        self.weight = _weight(num_channels) if affine else None
        self.bias = _weight(num_channels) if affine else None

    def forward(self, input: Any) -> Any:
        return F.group_norm(input, self.num_groups, self.weight, self.bias)


class GRU(Module):
    _states, _gates = 1, 3

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
    ) -> None:
        if (hidden_size <= 0) | (num_layers <= 0):
            raise ValueError("hidden_size and num_layers must be positive")
        self.input_size, self.hidden_size, self.num_layers = input_size, hidden_size, num_layers
        self.batch_first, self.bidirectional = batch_first, bidirectional
        self.weight_ih_l0 = _weight(self._gates * hidden_size, input_size)

    def flatten_parameters(self) -> None:
        pass

    def forward(self, input: Any, hx: Any = None) -> Any:
        states: Any = () if hx is None else (hx,) if self._states == 1 else (hx[0], hx[1])
        is_single, batch_axis = input.ndim == 2, 0 if self.batch_first else 1
        if is_single:
            input, states = input.unsqueeze(batch_axis), [state.unsqueeze(1) for state in states]
        layout = (self.num_layers, 2 if self.bidirectional else 1, self.hidden_size)
        name = "gru" if self._states == 1 else "lstm"
        output, *states = apply(
            name, input, self.weight_ih_l0, layout, self.batch_first, *states, outputs=1 + self._states
        )
        if is_single:
            output, states = output.squeeze(batch_axis), [state.squeeze(1) for state in states]
        return output, states[0] if self._states == 1 else tuple(states)


class LSTM(GRU):
    _states, _gates = 2, 4


def _stateless(function: Any) -> Any:
    """A layer whose constructor takes the rest of a function's arguments."""

    class Layer(Module):
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            self._args, self._kwargs = args, kwargs

        def forward(self, *inputs: Any) -> Any:
            return function(*inputs, *self._args, **self._kwargs)

    return Layer


def _padding(mode: str, axes: int) -> Any:
    return lambda input, padding, value=None: F.pad(
        input, (padding,) * 2 * axes if isinstance(padding, int) else padding, mode, value
    )


# fmt: off
_STATELESS = {
    "CELU": "celu", "ELU": "elu", "GELU": "gelu", "GLU": "glu", "Hardsigmoid": "hardsigmoid", "Hardswish": "hardswish",
    "Hardtanh": "hardtanh", "LeakyReLU": "leaky_relu", "LogSigmoid": "logsigmoid", "LogSoftmax": "log_softmax",
    "Mish": "mish", "ReLU": "relu", "ReLU6": "relu6", "SELU": "selu", "SiLU": "silu", "Sigmoid": "sigmoid",
    "Softmax": "softmax", "Softplus": "softplus", "Tanh": "tanh", "PixelShuffle": "pixel_shuffle",
    "Upsample": "interpolate", "L1Loss": "l1_loss", "MSELoss": "mse_loss", "SmoothL1Loss": "smooth_l1_loss",
    "BCELoss": "binary_cross_entropy", "BCEWithLogitsLoss": "binary_cross_entropy_with_logits",
    "CrossEntropyLoss": "cross_entropy", "NLLLoss": "nll_loss",
    "Dropout": lambda input, p=0.5, inplace=False: F.dropout(input, p),
    "Flatten": lambda input, start_dim=1, end_dim=-1: input.flatten(start_dim, end_dim),
    "Unflatten": lambda input, dim, unflattened_size: input.unflatten(dim, unflattened_size),
}
# fmt: on
for _axes in (1, 2, 3):
    for _layer, _function in (
        ("MaxPool", "max_pool"),
        ("AvgPool", "avg_pool"),
        ("AdaptiveMaxPool", "adaptive_max_pool"),
        ("AdaptiveAvgPool", "adaptive_avg_pool"),
    ):
        _STATELESS[f"{_layer}{_axes}d"] = f"{_function}{_axes}d"
    for _layer, _mode in (
        ("ZeroPad", "constant"),
        ("ConstantPad", "constant"),
        ("ReflectionPad", "reflect"),
        ("ReplicationPad", "replicate"),
    ):
        _STATELESS[f"{_layer}{_axes}d"] = _padding(_mode, _axes)


def stateless_layer(name: str) -> Any:
    """Makes these classes on first use."""
    if name not in _STATELESS:
        return _native.unmodelled(f"torch.nn.{name}")
    found = _STATELESS[name]
    if not isinstance(found, type):
        _STATELESS[name] = _stateless(getattr(F, found) if isinstance(found, str) else found)
    return _STATELESS[name]
