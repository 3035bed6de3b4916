"""Which device a tensor is on is not followed. But until the program names another, each is on the CPU."""

from typing import Any

import _gpus
import _native

_MOVE = "a tensor leaves the CPU"
_last_on_cpu: Any = None  # A tensor that was made there, if nothing has moved since.


class device:
    _is_frozen = True
    _schema_type = "Device"
    _name: Any
    _index: int | None

    def __init__(self, type: Any = None, index: int | None = None, *, device: Any = None) -> None:
        """Without a name, it is the device of some tensor."""
        name = device if _native.is_a(type, None.__class__) else type
        self._name, self._index = (name._name, name._index) if _native.is_a(name, self.__class__) else (name, index)

    def _part(self, position: int) -> Any:
        if not _native.is_known(self._name):
            return self._name
        if self._name is None:
            return _native.unmodelled("a tensor's device, in a program that may move tensors off the CPU,")
        if isinstance(self._name, int):
            return ("cuda", self._name)[position]
        kind, _, number = self._name.partition(":")
        return (kind, int(number) if number else self._index)[position]

    type = property(lambda self: self._part(0))
    index = property(lambda self: self._part(1))

    def __str__(self) -> Any:
        if _native.is_a(self._name, type(None)):
            # Models use it as the key of a cache.
            _native.assuming("the tensors are on the device cuda:0")
            return "cuda:0"
        parts = ("cuda", self._name) if _native.is_a(self._name, int) else (self._name, self._index)
        return ":".join([str(part) for part in parts if not _native.is_a(part, type(None))])

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, device):
            return False
        if not _native.is_known(self.type) or not _native.is_known(other.type):
            return other.type if _native.is_known(self.type) else self.type
        return self.type == other.type and self.index == other.index


CPU, SOME_DEVICE = device("cpu"), device()


def device_of_tensors() -> device:
    return SOME_DEVICE if _native.may_have_happened(_MOVE) else CPU


def gpu_count() -> Any:
    return _gpus.count()


has_cuda = _gpus.are_present


def is_surely_on_cpu() -> bool:
    """For any tensor."""
    return device_of_tensors() is CPU or not has_cuda()


def require_gpu(where: Any = None) -> None:
    """For a device, its name or its index, of which None is the current one."""
    _native.require(has_cuda(), "this needs CUDA, and there is no GPU")
    name = where._name if _native.is_a(where, device) else where
    index: Any = device(where).index if _native.is_a(name, (int, str)) else None
    if _native.is_a(index, int) and not _native.holds(index <= 0):
        count = _gpus.count(index + 1)
        _native.require(index < count, f"there is no device cuda:{index}, since the number of GPUs is {count}")


def may_leave_cpu() -> None:
    global _last_on_cpu
    _native.note_event(_MOVE)
    _last_on_cpu = None


def note_on_cpu(tensor: Any) -> Any:
    """A loader makes its samples there, while the model is elsewhere."""
    global _last_on_cpu
    if _native.may_have_happened(_MOVE):
        _last_on_cpu = tensor
    return tensor


def is_still_on_cpu(tensor: Any) -> bool:
    """Whether it only rearranges the one that was last made there."""
    if not _native.is_a(_last_on_cpu, _native.builtin_types()[10]):
        return False
    sources = [tensor]
    while len(sources) == 1 and not _native.shares_memory(sources[0], _last_on_cpu):
        sources = _native.origin(sources[0])[2]
    return len(sources) == 1


def place_on(where: Any) -> None:
    """To be called with every device on which a tensor is made, or to which it is moved."""
    name = where._name if _native.is_a(where, device) else where
    if _native.is_a(where, type(None)) or _native.is_text(name, "cpu"):
        return
    may_leave_cpu()
    if _native.is_a(name, int) or (_native.is_a(name, str) and name.startswith("cuda")):
        require_gpu(where)


def place_on_gpu(where: Any) -> None:
    may_leave_cpu()
    require_gpu(where)


def are_tensors_on(kind: str) -> Any:
    """Once tensors may have moved, a branch on it is followed both ways."""
    return kind == "cpu" if device_of_tensors() is CPU else _native.any_int(0, 1) == 1
