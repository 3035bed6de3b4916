"""What a model holds so that it can be quantized later. Until then, these compute with floats."""

from typing import Any

from .._operators import aten
from .._tensor import Tensor
from .module import Module
from .modules.linear import Identity


class FloatFunctional(Module):
    def __init__(self) -> None:
        super().__init__()
        self.activation_post_process = Identity()

    def forward(self, x: Tensor) -> Tensor:
        raise RuntimeError("a FloatFunctional is not called itself; call one of its methods")

    def add(self, x: Tensor, y: Tensor) -> Any:
        return self.activation_post_process(aten.add(x, y))

    def add_scalar(self, x: Tensor, y: float) -> Any:
        return aten.add(x, y)

    def add_relu(self, x: Tensor, y: Tensor) -> Any:
        return self.activation_post_process(aten.relu(aten.add(x, y)))

    def mul(self, x: Tensor, y: Tensor) -> Any:
        return self.activation_post_process(aten.mul(x, y))

    def mul_scalar(self, x: Tensor, y: float) -> Any:
        return aten.mul(x, y)

    def matmul(self, x: Tensor, y: Tensor) -> Any:
        return self.activation_post_process(aten.matmul(x, y))

    def cat(self, x: list[Tensor], dim: int = 0) -> Any:
        return self.activation_post_process(aten.cat(x, dim))


class DeQuantize(Module):
    def forward(self, Xq: Tensor) -> Any:
        return Xq.dequantize()
