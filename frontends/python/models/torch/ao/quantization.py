"""The marks of where a model is to be quantized. Quantizing it is not modelled."""

from typing import Any

from .._tensor import Tensor
from ..nn.module import Module


class QuantStub(Module):
    def __init__(self, qconfig: Any = None) -> None:
        Module.__init__(self)
        if qconfig:
            self.qconfig = qconfig

    def forward(self, x: Tensor) -> Tensor:
        return x


class DeQuantStub(Module):
    __init__, forward = QuantStub.__init__, QuantStub.forward
