from typing import Any

from torch.nn import Module

from .. import _checked_sides, reduce


class Rearrange(Module):
    def __init__(self, pattern: str, **axes_lengths: Any) -> None:
        super().__init__()
        _checked_sides(pattern, "rearrange", axes_lengths)
        self.pattern, self.axes_lengths = pattern, axes_lengths

    def forward(self, input: Any) -> Any:
        return reduce(input, self.pattern, "rearrange", **self.axes_lengths)


class Reduce(Module):
    def __init__(self, pattern: str, reduction: str, **axes_lengths: Any) -> None:
        super().__init__()
        _checked_sides(pattern, reduction, axes_lengths)
        self.pattern, self.reduction, self.axes_lengths = pattern, reduction, axes_lengths

    def forward(self, input: Any) -> Any:
        return reduce(input, self.pattern, self.reduction, **self.axes_lengths)
