from typing import Any

from ._vectors import ndarray


class TensorArray(ndarray):
    """What `Tensor.numpy()` gives. It can be read, and handed back to PyTorch."""

    _shares_memory = True

    def __init__(self, tensor: Any) -> None:
        self._tensor = tensor

    shape = property(lambda self: tuple(self._tensor.shape))
    ndim = property(lambda self: self._tensor.ndim)
    size = property(lambda self: self._tensor.numel())

    def __len__(self) -> int:
        return len(self._tensor)

    def tolist(self) -> Any:
        return self._tensor.tolist()

    def _as_tensor(self) -> Any:
        return self._tensor.detach()
