"""No tensor that we follow is sparse, and these take dense ones too."""

from ._operators import aten
from ._tensor import Tensor


def mm(mat1: Tensor, mat2: Tensor) -> Tensor:
    product: Tensor = aten.mm(mat1, mat2)
    return product
