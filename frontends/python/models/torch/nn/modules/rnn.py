from typing import Any

import _native

from ..._arguments import check_flags, check_integers
from ..._tensor import in_any_layout
from .. import functional as F
from ..module import Module
from ..utils.rnn import PackedSequence
from .utils import _hold, _hold_parameter


class RNNBase(Module):
    _states = 1
    _gates: int

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        *,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        F._check_probability(dropout)
        if _native.is_a(dropout, bool):
            raise ValueError("the dropout probability is a bool; bidirectional comes after it")
        check_integers(hidden_size=hidden_size * 1, num_layers=num_layers)
        if (hidden_size <= 0) | (num_layers <= 0):
            raise ValueError("hidden_size and num_layers must be positive")
        _hold(self, input_size=input_size, hidden_size=hidden_size, num_layers=num_layers, bias=bias, proj_size=0)
        _hold(self, batch_first=batch_first, dropout=dropout, bidirectional=bidirectional)
        rows, endings = self._gates * hidden_size, ("", "_reverse") if bidirectional else ("",)
        for layer in range(num_layers):
            shapes = {
                "weight_ih": (rows, hidden_size * len(endings) if layer else input_size),
                "weight_hh": (rows, hidden_size),
            }
            for ending in endings:
                for name, shape in (shapes | ({"bias_ih": (rows,), "bias_hh": (rows,)} if bias else {})).items():
                    _hold_parameter(self, f"{name}_l{layer}{ending}", shape, dtype)

    def flatten_parameters(self) -> None:
        pass

    reset_parameters = flatten_parameters

    def forward(self, input: Any, hx: Any = None) -> Any:
        states: Any = () if hx is None else (hx,) if self._states == 1 else (hx[0], hx[1])
        packed = input if isinstance(input, PackedSequence) else None
        check_flags(bias=self.bias, bidirectional=self.bidirectional)
        if packed is None:
            check_flags(batch_first=self.batch_first)
        is_batch_first = self.batch_first and packed is None
        input = input if packed is None else packed._padded
        is_single, batch_axis = input.ndim == 2, 0 if is_batch_first else 1
        if is_single and packed is not None:
            _native.give_up("a packed sequence of scalars is not modelled")
        if is_single:
            input, states = input.unsqueeze(batch_axis), [state.unsqueeze(1) for state in states]
        layout = (self.num_layers, 2 if self.bidirectional else 1, self.hidden_size)
        # A plain RNN has the shapes of a GRU.
        weight = self.weight_ih_l0.repeat(3, 1) if self._gates == 1 else self.weight_ih_l0
        name = "gru" if self._states == 1 else "lstm"
        output, *states = _native.apply(name, input, weight, layout, is_batch_first, *states, outputs=1 + self._states)
        if is_single:
            output, states = output.squeeze(batch_axis), [state.squeeze(1) for state in states]
        return output if packed is None else packed._holding(output), states[0] if self._states == 1 else tuple(states)


def _check_nonlinearity(name: str) -> None:
    if name not in ("tanh", "relu"):
        raise ValueError(f"the nonlinearity is '{name}', and must be 'tanh' or 'relu'")


class RNN(RNNBase):
    _gates = 1

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        _check_nonlinearity(nonlinearity)
        super().__init__(input_size, hidden_size, num_layers, *args, **kwargs)
        self.nonlinearity = nonlinearity


class GRU(RNNBase):
    _gates = 3


class LSTM(RNNBase):
    _states, _gates = 2, 4


class RNNCellBase(Module):
    _states = 1
    _gates: int

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, *, device: Any = None, dtype: Any = None
    ) -> None:
        super().__init__()
        _hold(self, input_size=input_size, hidden_size=hidden_size, bias=bias)
        rows = self._gates * hidden_size
        _hold_parameter(self, "weight_ih", (rows, input_size), dtype)
        _hold_parameter(self, "weight_hh", (rows, hidden_size), dtype)
        _hold_parameter(self, "bias_ih", (rows,), dtype, bias)
        _hold_parameter(self, "bias_hh", (rows,), dtype, bias)

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Any, hx: Any = None) -> Any:
        if input.ndim not in (1, 2):
            raise ValueError(f"{type(self).__name__} cannot take an input of shape {[*input.shape]}")
        output = F.linear(input, self.weight_ih[: self.hidden_size])
        for state in () if hx is None else (hx,) if self._states == 1 else (hx[0], hx[1]):
            if _native.may_be_strided(state):
                output = in_any_layout(output)
            if state.ndim != input.ndim or state.dtype is not output.dtype:
                _native.give_up("a state of another rank or type than the input is not modelled")
            if state.shape != output.shape:
                raise RuntimeError(f"the state has shape {[*state.shape]}, and must have {[*output.shape]}")
        return output if self._states == 1 else (output, output.clone())


class RNNCell(RNNCellBase):
    _gates = 1

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, nonlinearity: str = "tanh", **options: Any
    ) -> None:
        _check_nonlinearity(nonlinearity)
        super().__init__(input_size, hidden_size, bias, **options)
        self.nonlinearity = nonlinearity


class GRUCell(RNNCellBase):
    _gates = 3


class LSTMCell(RNNCellBase):
    _states, _gates = 2, 4
