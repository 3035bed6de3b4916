from typing import Any

import _native
from _effects import handle

_AXES = handle("matplotlib.axes.Axes")


class _Grid:
    """NumPy's array of axes. They keep no state, so one stands for all."""

    _is_frozen = True

    def __init__(self, *shape: int) -> None:
        self.shape, self.ndim, self.size = shape, len(shape), shape[0] * (shape[1] if len(shape) > 1 else 1)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        positions = index if isinstance(index, tuple) else (index,)
        if len(positions) > self.ndim:
            raise IndexError(f"{len(positions)} indices are too many for a grid of axes of shape {self.shape}")
        kept = []
        for axis, size in enumerate(self.shape):
            position = positions[axis] if axis < len(positions) else slice(None)
            if isinstance(position, slice):
                kept.append(len(range(size)[position]))
            elif not -size <= _native.index(position) < size:
                raise IndexError(f"index {position} is out of range for a grid of axes of shape {self.shape}")
        return _Grid(*kept) if kept else _AXES

    def __iter__(self) -> Any:
        return iter([_Grid(self.shape[1]) if self.ndim > 1 else _AXES] * len(self))

    def flatten(self) -> "_Grid":
        return _Grid(self.size)

    ravel = flatten
    flat = property(flatten)


def subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **options: Any) -> Any:
    _native.assuming("matplotlib's calls return")
    if nrows < 1 or ncols < 1:
        raise ValueError(f"a figure cannot have {nrows} rows and {ncols} columns of axes")
    shape = [size for size in (nrows, ncols) if size > 1 or not squeeze]
    return handle("matplotlib.figure.Figure"), _Grid(*shape) if shape else _AXES
