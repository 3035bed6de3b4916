from typing import Any

from .. import functional as F
from ..module import Module
from .utils import _hold


class _DropoutNd(Module):
    _unmodelled = " "
    _function: str

    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        super().__init__()
        F._check_probability(p)
        _hold(self, p=p, inplace=inplace)

    def forward(self, input: Any) -> Any:
        return getattr(F, self._function)(input, self.p, self.training, self.inplace)


class Dropout(_DropoutNd):
    _function, _unmodelled = "dropout", " "


class Dropout1d(_DropoutNd):
    _function, _unmodelled = "dropout1d", " "


class Dropout2d(_DropoutNd):
    _function, _unmodelled = "dropout2d", " "


class Dropout3d(_DropoutNd):
    _function, _unmodelled = "dropout3d", " "


class AlphaDropout(_DropoutNd):
    _function, _unmodelled = "alpha_dropout", " "
