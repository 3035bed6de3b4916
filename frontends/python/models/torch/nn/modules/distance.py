from ..._operators import aten
from ..._tensor import Tensor
from ..module import Module
from .utils import _hold


class PairwiseDistance(Module):
    _unmodelled = " "

    def __init__(self, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False) -> None:
        super().__init__()
        _hold(self, norm=p, eps=eps, keepdim=keepdim)

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return aten.pairwise_distance(x1, x2, self.norm, self.eps, self.keepdim)


class CosineSimilarity(Module):
    _unmodelled = " "

    def __init__(self, dim: int = 1, eps: float = 1e-8) -> None:
        super().__init__()
        _hold(self, dim=dim, eps=eps)

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return aten.cosine_similarity(x1, x2, self.dim, self.eps)
