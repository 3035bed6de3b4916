"""Adaptive softmax. PyTorch runs a cluster only on the rows that need it; running each on all gives the same values."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import _native

from ..._operators import aten
from ..._tensor import Tensor
from ..._types import int64
from ..containers import ModuleList, Sequential
from ..module import Module
from .linear import Linear
from .utils import _hold


class _ASMoutput(NamedTuple):
    output: Tensor
    loss: Tensor


class AdaptiveLogSoftmaxWithLoss(Module):
    _unmodelled = " "

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        div_value: float = 4.0,
        head_bias: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        starts = [*cutoffs]
        ends = [*starts[1:], n_classes]
        if not starts or starts[0] <= 0 or any([start >= end for start, end in zip(starts, ends, strict=True)]):
            raise ValueError(f"the cutoffs {starts} must increase, from 1 or more to {n_classes - 1} at most")
        _hold(self, in_features=in_features, n_classes=n_classes, cutoffs=[*starts, n_classes], div_value=div_value)
        _hold(
            self,
            head_bias=head_bias,
            shortlist_size=starts[0],
            n_clusters=len(starts),
            head_size=starts[0] + len(starts),
        )
        self.head = Linear(in_features, self.head_size, head_bias, device, dtype)
        self.tail = ModuleList()
        for cluster in range(len(starts)):
            width = int(in_features // div_value ** (cluster + 1))
            classes = ends[cluster] - starts[cluster]
            self.tail.append(
                Sequential(
                    Linear(in_features, width, False, device, dtype), Linear(width, classes, False, device, dtype)
                )
            )

    def reset_parameters(self) -> None:
        self.head.reset_parameters()
        for cluster in self.tail:
            for layer in cluster:
                layer.reset_parameters()

    def forward(self, input_: Tensor, target_: Tensor) -> _ASMoutput:
        if target_.ndim > 1 or input_.ndim != target_.ndim + 1 or input_.shape[:-1] != target_.shape:
            raise RuntimeError(
                f"a target of shape {[*target_.shape]} does not label the rows of the input {[*input_.shape]}"
            )
        if target_.dtype is not int64:
            _native.give_up("whether a target that is not int64 works depends on its values")
        rows = input_ if target_.ndim == 1 else input_.unsqueeze(0)
        output = self.log_prob(rows).gather(1, target_.reshape(len(rows), 1)).reshape(target_.shape)
        return _ASMoutput(output, (-output).mean())

    def _get_full_log_prob(self, input: Tensor, head_output: Tensor) -> Tensor:
        if input.ndim != 2:
            _native.give_up("adaptive softmax over other than a batch of rows is not modelled")
        head = head_output.log_softmax(1)
        parts = [head[:, : self.shortlist_size]]
        for position, cluster in enumerate(self.tail, self.shortlist_size):
            parts.append(cluster(input).log_softmax(1) + head[:, position].unsqueeze(1))
        return aten.cat(parts, 1)

    def log_prob(self, input: Tensor) -> Tensor:
        return self._get_full_log_prob(input, self.head(input))

    def predict(self, input: Tensor) -> Tensor:
        return self.log_prob(input).argmax(1)
