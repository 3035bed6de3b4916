from typing import Any

from _native import apply

from . import functional as F
from .convolutions import _weight
from .module import Module


class Identity(Module):
    _unmodelled = " "

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input


class Linear(Module):
    _unmodelled = " reset_parameters "

    def __init__(self, in_features: int, out_features: int, bias: bool = True, device: Any = None) -> None:
        super().__init__()
        self.in_features, self.out_features = in_features, out_features
        self.weight = _weight(out_features, in_features)
        self.bias = _weight(out_features) if bias else None

    def forward(self, input: Any) -> Any:
        return F.linear(input, self.weight, self.bias)


class Embedding(Module):
    def __init__(self, num_embeddings: int, embedding_dim: int, padding_idx: Any = None) -> None:
        super().__init__()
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
        super().__init__()
        self.normalized_shape = (normalized_shape,) if isinstance(normalized_shape, int) else tuple(normalized_shape)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        self.weight = _weight(*self.normalized_shape) if elementwise_affine else None
        self.bias = _weight(*self.normalized_shape) if elementwise_affine and bias else None

    def forward(self, input: Any) -> Any:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias)


class GroupNorm(Module):
    def __init__(self, num_groups: int, num_channels: int, eps: float = 1e-5, affine: bool = True) -> None:
        super().__init__()
        if num_channels % num_groups != 0:
            raise ValueError(f"{num_channels} channels do not divide into {num_groups} groups")
        self.num_groups, self.num_channels, self.eps = num_groups, num_channels, eps
        self.weight = _weight(num_channels) if affine else None
        self.bias = _weight(num_channels) if affine else None

    def forward(self, input: Any) -> Any:
        return F.group_norm(input, self.num_groups, self.weight, self.bias)


class _Recurrent(Module):
    _states: int
    _gates: int
    weight_ih_l0: Any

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
        super().__init__()
        if (hidden_size <= 0) | (num_layers <= 0):
            raise ValueError("hidden_size and num_layers must be positive")
        self.input_size, self.hidden_size, self.num_layers = input_size, hidden_size, num_layers
        self.batch_first, self.bidirectional = batch_first, bidirectional
        rows, endings = self._gates * hidden_size, ("", "_reverse") if bidirectional else ("",)
        for layer in range(num_layers):
            shapes = {
                "weight_ih": (rows, hidden_size * len(endings) if layer else input_size),
                "weight_hh": (rows, hidden_size),
            }
            for ending in endings:
                for name, shape in (shapes | ({"bias_ih": (rows,), "bias_hh": (rows,)} if bias else {})).items():
                    setattr(self, f"{name}_l{layer}{ending}", _weight(*shape))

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


class GRU(_Recurrent):
    _states, _gates = 1, 3


class LSTM(_Recurrent):
    _states, _gates = 2, 4
