from typing import Any

from .._creation import tensor
from .._tensor import Tensor
from .._types import int64


def shape_as_tensor(x: Tensor) -> Any:
    return tensor([*x.shape], dtype=int64)


def reshape_from_tensor_shape(x: Tensor, shape: Tensor) -> Any:
    return x.reshape(shape.tolist())
