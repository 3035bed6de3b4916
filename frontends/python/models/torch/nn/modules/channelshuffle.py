from ..._operators import aten
from ..._tensor import Tensor
from ..module import Module
from .utils import _hold


class ChannelShuffle(Module):
    _unmodelled = " "

    def __init__(self, groups: int) -> None:
        super().__init__()
        _hold(self, groups=groups)

    def forward(self, input: Tensor) -> Tensor:
        return aten.channel_shuffle(input, self.groups)
