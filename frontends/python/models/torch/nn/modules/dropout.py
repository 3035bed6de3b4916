from ..._arguments import check_number
from ..._tensor import Tensor
from .. import functional as F
from ..module import Module
from .utils import _hold


class _DropoutNd(Module):
    _unmodelled = " "
    _nn_function: str

    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        super().__init__()
        check_number(p, "the dropout probability", 0, 1, ValueError)
        _hold(self, p=p, inplace=inplace)

    def forward(self, input: Tensor) -> Tensor:
        return getattr(F, self._nn_function)(input, self.p, self.training, self.inplace)


class Dropout(_DropoutNd):
    _nn_function, _unmodelled = "dropout", " "


class Dropout1d(_DropoutNd):
    _nn_function, _unmodelled = "dropout1d", " "


class Dropout2d(_DropoutNd):
    _nn_function, _unmodelled = "dropout2d", " "


class Dropout3d(_DropoutNd):
    _nn_function, _unmodelled = "dropout3d", " "


class AlphaDropout(_DropoutNd):
    _unmodelled = " "

    def forward(self, input: Tensor) -> Tensor:
        return F.alpha_dropout(input, self.p, self.training)


class FeatureAlphaDropout(_DropoutNd):
    _unmodelled = " "

    def forward(self, input: Tensor) -> Tensor:
        return F.feature_alpha_dropout(input, self.p, self.training)
