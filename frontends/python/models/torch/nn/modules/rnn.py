from typing import Any

import _native

from ..._arguments import check_number, unboxed
from ..._operators import aten
from ..._tensor import Tensor
from ..module import Module
from ..utils.rnn import PackedSequence, _sequence_count
from .utils import _hold, _hold_parameter

_GATES = {"LSTM": 4, "GRU": 3, "RNN_TANH": 1, "RNN_RELU": 1}
_check_input = _native.operator("aten", "RNNBase.check_input")
_check_hidden_size = _native.operator("aten", "RNNBase.check_hidden_size")


def _check_settings(mode: str, hidden_size: int, num_layers: int, dropout: float, proj_size: int) -> None:
    if _native.is_a(dropout, bool):
        raise ValueError("the dropout probability is a bool; bidirectional comes after it")
    check_number(dropout, "the dropout probability", 0, 1, ValueError)
    if _native.is_numpy(unboxed(hidden_size)):
        raise TypeError("hidden_size must be an int of Python's, and is one of NumPy's scalars")
    for name, size in (("hidden_size", hidden_size), ("num_layers", unboxed(num_layers))):
        if not isinstance(size, int):
            raise TypeError(f"{name} must be an integer, and is {size!r}")
        if size <= 0:
            raise ValueError(f"{name} is {size}, and must be positive")
    if (proj_size < 0) | (proj_size >= hidden_size):
        raise ValueError(
            f"proj_size is {proj_size}, and must be 0 or more, and less than the hidden size {hidden_size}"
        )
    if mode not in _GATES:
        raise ValueError(f"there is no recurrent layer of the mode '{mode}'")


def _check_rank(role: str, x: Tensor, ranks: tuple[int, ...], error: type[Exception] = ValueError) -> None:
    if _native.is_a(x, (tuple, list, dict, int, float, str, type(None))):
        raise AttributeError(f"{role} must be a tensor, and is of type '{type(x).__name__}'")
    if x.ndim not in ranks:
        raise error(f"{role} must have rank {' or '.join([str(rank) for rank in ranks])}, but has shape {[*x.shape]}")


def _two_states(hx: Any) -> Any:
    if not isinstance(hx, (tuple, list, Tensor)) or len(hx) < 2:
        raise IndexError("an LSTM takes two states")
    return hx[0], hx[1]


class RNNBase(Module):
    _unmodelled = " _flat_weight_refs _weights_have_changed "
    _flat_weights = property(lambda self: [getattr(self, name, None) for name in self._flat_weights_names])
    all_weights = property(lambda self: [[getattr(self, name) for name in names] for names in self._all_weights])

    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        _check_settings(mode, hidden_size, num_layers, dropout, proj_size)
        _hold(self, mode=mode, input_size=input_size, hidden_size=hidden_size, num_layers=num_layers, bias=bias)
        _hold(self, batch_first=batch_first, dropout=float(dropout), bidirectional=bidirectional, proj_size=proj_size)
        _hold(self, _all_weights=[], _flat_weights_names=[])
        rows, emitted = _GATES[mode] * hidden_size, proj_size or hidden_size
        endings = ("", "_reverse") if bidirectional else ("",)
        for layer in range(num_layers):
            shapes: dict[str, tuple[int, ...]] = {
                "weight_ih": (rows, emitted * len(endings) if layer else input_size),
                "weight_hh": (rows, emitted),
            }
            if bias:
                shapes["bias_ih"] = shapes["bias_hh"] = (rows,)
            if proj_size:
                shapes["weight_hr"] = (proj_size, hidden_size)
            for ending in endings:
                names = [f"{kind}_l{layer}{ending}" for kind in shapes]
                for name, shape in zip(names, shapes.values(), strict=True):
                    _hold_parameter(self, name, shape, device, dtype)
                self._all_weights.append(names)
                self._flat_weights_names.extend(names)
        self.flatten_parameters()
        self.reset_parameters()

    def reset_parameters(self) -> None:
        pass

    def flatten_parameters(self) -> None:
        pass

    _init_flat_weights = _update_flat_weights = flatten_parameters

    def check_input(self, input: Tensor, batch_sizes: Tensor | None) -> None:
        _check_input(input, 3 if batch_sizes is None else 2, self.input_size)

    def _nn_state_size(self, input: Tensor, batch_sizes: Tensor | None, width: int) -> tuple[int, int, int]:
        batch = input.size(0 if self.batch_first else 1) if batch_sizes is None else _sequence_count(batch_sizes)
        return self.num_layers * (2 if self.bidirectional else 1), batch, width

    def get_expected_hidden_size(self, input: Tensor, batch_sizes: Tensor | None) -> tuple[int, int, int]:
        return self._nn_state_size(input, batch_sizes, self.proj_size or self.hidden_size)

    def check_hidden_size(
        self, hx: Tensor, expected_hidden_size: tuple[int, int, int], msg: str = "Expected hidden size {}, got {}"
    ) -> None:
        _check_hidden_size(hx, expected_hidden_size)

    def check_forward_args(self, input: Tensor, hidden: Any, batch_sizes: Tensor | None) -> None:
        self.check_input(input, batch_sizes)
        self.check_hidden_size(hidden, self.get_expected_hidden_size(input, batch_sizes))

    def permute_hidden(self, hx: Any, permutation: Tensor | None) -> Any:
        return hx if permutation is None else hx.index_select(1, permutation)

    def _nn_run(self, input: Tensor, batch_sizes: Tensor | None, hx: Any) -> Any:
        """The output, and the state in the form of `hx`."""
        is_lstm = self.mode == "LSTM"
        if is_lstm and batch_sizes is not None:
            # PyTorch leaves these checks to the kernel, which broadcasts a cell state or a single sequence.
            if input.ndim == 2:
                self.check_input(input, batch_sizes)
            if hx is not None and _sequence_count(batch_sizes) > 1:
                self.check_hidden_size(_two_states(hx)[0], self.get_expected_hidden_size(input, batch_sizes))
        elif hx is None:
            self.check_input(input, batch_sizes)
        else:
            self.check_forward_args(input, hx, batch_sizes)
        if hx is None:
            hx = aten.zeros(self.get_expected_hidden_size(input, batch_sizes), dtype=input.dtype)
            if is_lstm:
                hx = hx, hx.new_zeros(self.get_expected_cell_size(input, batch_sizes)) if self.proj_size else hx
        layer = self._flat_weights, self.bias, self.num_layers, self.dropout, self.training, self.bidirectional
        operator = getattr(aten, self.mode.lower())
        results = (
            operator(input, hx, *layer, self.batch_first)
            if batch_sizes is None
            else operator(input, batch_sizes, hx, *layer)
        )
        return results[0], results[1:] if is_lstm else results[1]

    def _nn_forward(self, input: Tensor | PackedSequence, hx: Any) -> Any:
        if isinstance(input, PackedSequence):
            hx = None if hx is None else self.permute_hidden(hx, input.sorted_indices)
            data, hx = self._nn_run(input.data, input.batch_sizes, hx)
            return PackedSequence(data, *input[1:]), self.permute_hidden(hx, input.unsorted_indices)
        _check_rank("the input", input, (2, 3))
        is_lstm = self.mode == "LSTM"
        states: Any = () if hx is None else _two_states(hx) if is_lstm else (hx,)
        for state in states:
            _check_rank("the initial state", state, (input.ndim,), RuntimeError)
        if input.ndim == 3:
            return self._nn_run(input, None, hx)
        axis = 0 if self.batch_first else 1
        if states:
            hx = (states[0].unsqueeze(1), states[1].unsqueeze(1)) if is_lstm else hx.unsqueeze(1)
        output, hx = self._nn_run(input.unsqueeze(axis), None, hx)
        return output.squeeze(axis), (hx[0].squeeze(1), hx[1].squeeze(1)) if is_lstm else hx.squeeze(1)


def _refuse_projection(options: dict[str, Any]) -> None:
    if "proj_size" in options:
        raise ValueError("only an LSTM takes a proj_size")


def _check_nonlinearity(name: str, error: type[Exception]) -> None:
    if name not in ("tanh", "relu"):
        raise error(f"the nonlinearity is '{name}', and must be 'tanh' or 'relu'")


class RNN(RNNBase):
    _unmodelled = " "

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        _refuse_projection(kwargs)
        self.nonlinearity = args[3] if len(args) > 3 else kwargs.pop("nonlinearity", "tanh")
        _check_nonlinearity(self.nonlinearity, ValueError)
        _native.call_for_user(super().__init__, f"RNN_{self.nonlinearity.upper()}", *args[:3], *args[4:], **kwargs)

    def forward(self, input: Tensor | PackedSequence, hx: Tensor | None = None) -> Any:
        return self._nn_forward(input, hx)


class GRU(RNNBase):
    _unmodelled = " "

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        _refuse_projection(kwargs)
        _native.call_for_user(super().__init__, "GRU", *args, **kwargs)

    def forward(self, input: Tensor | PackedSequence, hx: Tensor | None = None) -> Any:
        return self._nn_forward(input, hx)


class LSTM(RNNBase):
    _unmodelled = " "

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        _native.call_for_user(super().__init__, "LSTM", *args, **kwargs)

    def get_expected_cell_size(self, input: Tensor, batch_sizes: Tensor | None) -> tuple[int, int, int]:
        return self._nn_state_size(input, batch_sizes, self.hidden_size)

    def check_forward_args(self, input: Tensor, hidden: Any, batch_sizes: Tensor | None) -> None:
        super().check_forward_args(input, _two_states(hidden)[0], batch_sizes)
        self.check_hidden_size(hidden[1], self.get_expected_cell_size(input, batch_sizes))

    def permute_hidden(self, hx: Any, permutation: Tensor | None) -> Any:
        return hx if permutation is None else tuple([state.index_select(1, permutation) for state in _two_states(hx)])

    def forward(self, input: Tensor | PackedSequence, hx: tuple[Tensor, Tensor] | None = None) -> Any:
        return self._nn_forward(input, hx)


class RNNCellBase(Module):
    _unmodelled = " "

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool, num_chunks: int, device: Any = None, dtype: Any = None
    ) -> None:
        super().__init__()
        _hold(self, input_size=input_size, hidden_size=hidden_size, bias=bias)
        rows = num_chunks * hidden_size
        _hold_parameter(self, "weight_ih", (rows, input_size), device, dtype)
        _hold_parameter(self, "weight_hh", (rows, hidden_size), device, dtype)
        _hold_parameter(self, "bias_ih", (rows,), device, dtype, bias)
        _hold_parameter(self, "bias_hh", (rows,), device, dtype, bias)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        pass

    def _nn_step(self, name: str, input: Tensor, hx: Any) -> Any:
        _check_rank("the input", input, (1, 2))
        is_lstm, is_single = name == "lstm_cell", input.ndim == 1
        for state in () if hx is None else hx if is_lstm else (hx,):
            _check_rank("the state", state, (1, 2))
        input = input.unsqueeze(0) if is_single else input
        if hx is None:
            hx = aten.zeros((input.size(0), self.hidden_size), dtype=input.dtype)
            hx = (hx, hx) if is_lstm else hx
        elif is_single:
            hx = [state.unsqueeze(0) for state in _two_states(hx)] if is_lstm else hx.unsqueeze(0)
        hx = getattr(aten, name)(input, hx, self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh)
        if not is_single:
            return hx
        return (hx[0].squeeze(0), hx[1].squeeze(0)) if is_lstm else hx.squeeze(0)


class RNNCell(RNNCellBase):
    _unmodelled = " "

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity = nonlinearity

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        _check_nonlinearity(self.nonlinearity, RuntimeError)
        return self._nn_step(f"rnn_{self.nonlinearity}_cell", input, hx)


class GRUCell(RNNCellBase):
    _unmodelled = " "

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, device: Any = None, dtype: Any = None
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 3, device, dtype)

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        return self._nn_step("gru_cell", input, hx)


class LSTMCell(RNNCellBase):
    _unmodelled = " "

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, device: Any = None, dtype: Any = None
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 4, device, dtype)

    def forward(self, input: Tensor, hx: tuple[Tensor, Tensor] | None = None) -> tuple[Tensor, Tensor]:
        return self._nn_step("lstm_cell", input, hx)
