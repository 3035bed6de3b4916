"""Devices. The interpreter knows each by a number, and sees to it that an operator's tensors are on one."""

from typing import Any

import _gpus
import _native

from ._modes import MODES, Switch

# As in heap/objects.h. A GPU's number is its index.
ANYWHERE, ON_CPU, ON_META = -2, -1, 1 << 30

_MOVE = "a tensor leaves the CPU"
_KINDS = (
    " cpu cuda ipu xpu mkldnn opengl opencl ideep hip ve fpga maia xla lazy vulkan mps meta hpu mtia privateuseone "
)


def _parsed(name: str) -> tuple[str, int | None]:
    kind, colon, number = name.partition(":")
    if not kind or " " in kind or f" {kind} " not in _KINDS:
        advice = "; a GPU is 'cuda'" if kind.lower() in ("gpu", "cuda") else ""
        raise RuntimeError(f"there is no kind of device called '{kind}'{advice}")
    if not colon:
        return kind, None
    index = None if "," in number or " " in number else _native.parse_int(number, 10)
    if index is None or (_native.is_constant(index) and (index < 0 or str(index) != number)):
        raise RuntimeError(f"'{name}' names no device; after the colon comes one index")
    return kind, index


class device:
    _is_frozen = _is_value = True
    _schema_type = "Device"
    type: Any
    index: Any

    def __init__(self, type: Any = None, index: int | None = None, *, device: Any = None) -> None:
        given = device if type is None else type
        if isinstance(given, str):
            self.type, self.index = _parsed(given)
            if index is not None and self.index is not None:
                raise RuntimeError(f"'{given}' has an index already")
            self.index = self.index if index is None else index
        elif index is None and isinstance(given, self.__class__):
            self.type, self.index = given.type, given.index
        elif index is None and isinstance(given, int) and not isinstance(given, bool):
            self.type, self.index = "cuda", given
        else:
            raise TypeError(f"a device is made from a name or an index, and not from a {given.__class__.__name__}")
        if _native.is_a(self.index, int) and self.index < 0:
            raise RuntimeError(f"the index of a device is {self.index}, and cannot be negative")

    def __str__(self) -> Any:
        return self.type if self.index is None else f"{self.type}:{self.index}"

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, device) and self.type == other.type and self.index == other.index

    def __hash__(self) -> int:
        return 0

    def __enter__(self) -> Any:
        self._switch = Switch(default_device=place_on(self))
        self._switch.__enter__()
        return self

    def __exit__(self, *details: Any) -> None:
        self._switch.__exit__()


def _named(kind: Any, index: Any) -> Any:
    made = _native.allocate(device)
    made.type, made.index = kind, index
    return made


CPU, _META = _named("cpu", None), _named("meta", None)
_SOME_DEVICE = _named(*[_native.unmodelled("the device of a tensor that a library has made")] * 2)


def device_numbered(number: int) -> Any:
    if number == ON_CPU:
        return CPU
    if number == ANYWHERE:
        return _SOME_DEVICE if _native.may_have_happened(_MOVE) else CPU
    return _META if number == ON_META else _named("cuda", number)


def is_on_gpu(tensor: Any) -> Any:
    number = _native.device_of(tensor)
    if _native.holds(number == ANYWHERE):
        return _native.may_have_happened(_MOVE) and _native.any_int(0, 1) == 1
    return (number >= 0) & (number != ON_META)


def is_on_cpu(tensor: Any) -> Any:
    number = _native.device_of(tensor)
    return is_on_gpu(tensor) == False if _native.holds(number == ANYWHERE) else number == ON_CPU  # noqa: E712


def is_surely_on_cpu(tensor: Any) -> bool:
    return not MODES.places_freely and _native.holds(is_on_cpu(tensor))


def gpu_count() -> Any:
    return _gpus.count()


has_cuda = _gpus.are_present


def require_gpu(where: Any = None) -> int:
    """Gives the index of a GPU, from a device, its name or its index. None is the current one."""
    _native.require(has_cuda(), "this needs CUDA, and there is no GPU")
    named = where if where is None or isinstance(where, device) else device(where)
    if named is not None and named.type != "cuda":
        raise ValueError(f"this needs a GPU, and gets the device {named}")
    if named is None or named.index is None:
        return MODES.current_gpu
    if not _native.holds(named.index <= 0):
        count = _gpus.count(named.index + 1)
        _native.require(
            named.index < count, f"there is no device cuda:{named.index}, since the number of GPUs is {count}"
        )
    return named.index


def place_on_gpu(where: Any) -> int:
    _native.note_event(_MOVE)
    return require_gpu(where)


def place_on(where: Any) -> int:
    """Gives the number of a device on which a tensor is made, or to which it is moved. None is the default one."""
    if where is None:
        return MODES.default_device
    if where is _SOME_DEVICE:
        return ANYWHERE
    named = where if isinstance(where, device) else device(where)
    if named.type == "cpu":
        return ON_CPU
    if named.type == "cuda":
        return place_on_gpu(named)
    if named.type != "meta":
        _native.give_up(f"devices of the kind '{named.type}' are not modelled")
    _native.note_event(_MOVE)
    return ON_META


MODES.place_on = place_on
