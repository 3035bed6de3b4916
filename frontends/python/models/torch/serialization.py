"""`load` gives back what `save` has saved, or what the pickle of a file on the disk describes."""

from collections import Counter, OrderedDict
from typing import Any

import _native
import _stored
from _snapshots import Restorer, Snapshot, UnpicklingError

from ._devices import ANYWHERE, device, place_on
from ._operators import aten
from ._saved_tensors import place_of_checkpoint, tensor_for
from ._tensor import Tensor
from ._types import DTYPES, Size, dtype, layout
from .nn.module import Parameter

DEFAULT_PROTOCOL = 2
_WEIGHTS = (list, tuple, dict, set, bytearray, OrderedDict, Counter, Tensor, Parameter, Size, dtype, device, layout)
_PARTLY_SAFE_PACKAGES = ("__builtin__", "builtins", "collections", "torch")
_safe_globals: list[Any] = []


def add_safe_globals(safe_globals: list[Any]) -> None:
    _safe_globals.extend(safe_globals)


def get_safe_globals() -> list[Any]:
    return [*_safe_globals]


def clear_safe_globals() -> None:
    _safe_globals.clear()


class safe_globals:
    def __init__(self, safe_globals: list[Any]) -> None:
        self._count, self._added = 0, safe_globals

    def __enter__(self) -> None:
        self._count = len(_safe_globals)
        add_safe_globals(self._added)

    def __exit__(self, *details: Any) -> None:
        del _safe_globals[self._count : self._count + len(self._added)]


class _Header(str):
    """All that is known of a tensor of weights. As text, it is the same in each epoch that saves the tensor."""


class _Saving(Snapshot):  # type: ignore[misc]
    def _of_object(self, value: Any) -> Any:
        is_plain = type(value) is Tensor and _native.is_known(value.requires_grad) and not value.requires_grad
        if not is_plain or _native.may_be_strided(value) or not _native.holds_data(value):
            return super()._of_object(value)
        is_given = _native.bounds(value) is None
        numbers = (value.dtype.number, _native.device_of(value), is_given + 0, *value.shape)
        if not (is_given or value.is_floating_point()) or not _native.are_fixed(numbers):
            return super()._of_object(value)
        return _native.new_str(_Header, " ".join([str(number) for number in numbers]))


class _Loading(Restorer):  # type: ignore[misc]
    def __init__(self, number: int | None) -> None:
        super().__init__()
        self._number = number

    def of(self, value: Any) -> Any:
        if not _native.is_a(value, _Header):
            return super().of(value)
        kind, saved_from, is_given, *shape = [int(word) for word in value.split()]
        made = aten.empty(shape, dtype=DTYPES[kind])
        made = made if is_given else _native.initialised(made)
        return _native.put_on(made, saved_from if self._number is None else self._number)

    def _blank(self, value: Any) -> Any:
        made = super()._blank(value)
        return _native.put_on(made, self._number) if self._number is not None and _native.is_a(made, Tensor) else made


def save(
    obj: Any,
    f: Any,
    pickle_module: Any = None,
    pickle_protocol: int = DEFAULT_PROTOCOL,
    _use_new_zipfile_serialization: bool = True,
) -> None:
    if pickle_module is not None and pickle_module is not _native.import_module("pickle"):
        _native.give_up("saving with another pickle_module is not modelled")
    if _native.is_known(f) and not _stored.is_path(f) and not hasattr(f, "write"):
        raise AttributeError("expected 'f' to be string, path, or a file-like object with a 'write' attribute")
    try:
        _stored.save(f, "torch", _Saving(obj))
    except (FileNotFoundError, IsADirectoryError) as error:
        if not _use_new_zipfile_serialization:
            raise
        if isinstance(error, IsADirectoryError):
            raise RuntimeError(f"File {error.filename} cannot be opened.") from None
        raise RuntimeError(f"Parent directory {error.filename.rpartition('/')[0]} does not exist.") from None


def _require_only_weights(snapshot: Snapshot) -> None:
    refused = ["numpy._core.multiarray.scalar"] if snapshot.has_numpy_scalar else []
    is_certain = not (refused and _safe_globals)
    allowed = [entry for entry in (*_WEIGHTS, *_safe_globals) if _native.is_known(entry)]
    for named in snapshot.named:
        is_plain = _native.is_a(named, type) and _native.own_attribute(named, "_stands_for", None) in (list, dict)
        if not is_plain and not any([named is entry for entry in allowed]):
            refused.append(named.__name__)
            # The models have classes and functions that PyTorch lacks.
            is_certain = is_certain and not (_native.is_modelled(named) and named.__name__[0] in "_<")
    if not refused:
        return
    if not is_certain or len(allowed) < len(_WEIGHTS) + len(_safe_globals) or tuple in map(type, allowed):
        _native.give_up(f"whether torch.load takes the {refused[0]} in this file is not modelled")
    raise UnpicklingError(f"Weights only load failed, as the file holds a {refused[0]}; pass weights_only=False")


def _target_of(map_location: Any) -> int | None:
    """The number of a device. None leaves each tensor on the one that it was saved from."""
    if map_location is None:
        return None
    return place_on(map_location) if isinstance(map_location, (str, device)) else ANYWHERE


def _read(place: str, number: int | None, weights_only: bool) -> Any:
    content, foreign = _native.read_checkpoint(place, lambda header: tensor_for(header, number))
    if foreign and weights_only:
        if _safe_globals or foreign.partition(".")[0] in _PARTLY_SAFE_PACKAGES:
            _native.give_up(f"whether torch.load takes the {foreign} in this file is not modelled")
        raise UnpicklingError(f"Weights only load failed, as the file holds a {foreign}; pass weights_only=False")
    return content if _native.is_known(content) else _native.give_up(content)


def load(
    f: Any, map_location: Any = None, pickle_module: Any = None, *, weights_only: Any = None, **options: Any
) -> Any:
    stored = _stored.load(f) if _native.is_known(f) else None
    place = place_of_checkpoint(f) if stored is None and _native.is_known(f) else ""
    if stored is None and not place:
        return _native.unmodelled("the content of a checkpoint")
    if weights_only is None and pickle_module is None:
        is_forced = b"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD" in _native.import_module("posix").environ
        weights_only = not is_forced and not _native.may_load_any_pickle()
    number = _target_of(map_location)
    if stored is None:
        return _read(place, number, weights_only)
    if stored.kind != "torch":
        _native.give_up(f"torch.load of a file of the kind '{stored.kind}' is not modelled")
    if weights_only:
        _require_only_weights(stored.value)
    return stored.value.restored(_Loading(number))
