from ..._operators import aten
from ..._tensor import Tensor
from ..._types import int64
from ..modules.utils import _padding_row

_BAG_MODES = ("sum", "mean", "max")


def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    row = -1 if padding_idx is None else _padding_row(padding_idx, weight.size(0))
    if max_norm is not None:
        aten.embedding_renorm_(weight.detach(), input.contiguous(), max_norm, norm_type)
    return aten.embedding(weight, input, row, scale_grad_by_freq, sparse)


def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    # PyTorch still takes these two in the order that they once had.
    if weight.dtype is int64 and input.is_floating_point():
        input, weight = weight, input
    scales = per_sample_weights
    if scales is not None and scales.shape != input.shape:
        raise ValueError(f"per_sample_weights has shape {[*scales.shape]}, and the input {[*input.shape]}")
    if weight.ndim != 2:
        raise ValueError(f"the weight must have rank 2, but has shape {[*weight.shape]}")
    if input.ndim == 2 and offsets is None:
        offsets, include_last_offset = aten.arange(0, input.numel(), input.size(1), dtype=input.dtype), False
        input, scales = input.reshape(-1), None if scales is None else scales.reshape(-1)
    elif input.ndim != 1 or offsets is None or offsets.ndim != 1:
        raise ValueError(f"it takes a matrix of indices, or a vector with one of offsets, and got {[*input.shape]}")
    if mode not in _BAG_MODES:
        raise ValueError(f"the mode is '{mode}', and must be 'sum', 'mean' or 'max'")
    if mode == "max" and (scale_grad_by_freq or sparse):
        raise ValueError("the mode 'max' goes with neither scale_grad_by_freq nor sparse")
    if max_norm is not None:
        aten.embedding_renorm_(weight.detach(), input, max_norm, norm_type)
    if scales is not None and mode != "sum":
        raise NotImplementedError("only the mode 'sum' takes per_sample_weights")
    options = scale_grad_by_freq, _BAG_MODES.index(mode), sparse, scales, include_last_offset, padding_idx
    return aten.embedding_bag(weight, input, offsets, *options)[0]
