from typing import Any

import _native

from ..._arguments import is_plain_int, unboxed
from ..._devices import place_on
from ..._operators import aten
from ..module import Parameter


def _ntuple(n: int, name: str = "parse") -> Any:
    return lambda x: (unboxed(x),) * n if x is None or isinstance(unboxed(x), (int, float)) else tuple(x)


_single, _pair, _triple, _quadruple = _ntuple(1), _ntuple(2), _ntuple(3), _ntuple(4)


def _reverse_repeat_tuple(t: Any, n: int) -> Any:
    return tuple([item for item in t[::-1] for _ in range(n)])


def _list_with_default(out_size: Any, defaults: Any) -> Any:
    """None stands for the input's own size along that axis."""
    if is_plain_int(out_size):
        return out_size
    if out_size is None or isinstance(unboxed(out_size), (int, float)):
        raise TypeError(f"the output size is {out_size}, and must be an int of Python's or one for each axis")
    if len(defaults) <= len(out_size):
        raise ValueError(f"the input {[*defaults]} must have more axes than the output size, {len(out_size)}")
    return [defaults[at] if out_size[at] is None else out_size[at] for at in range(-len(out_size), 0)]


def _padding_row(padding_idx: int, rows: int) -> int:
    """Counted from the front."""
    if padding_idx == 0:
        return padding_idx
    assert (padding_idx >= -rows) & (padding_idx < rows), "padding_idx lies outside the table"
    return padding_idx + rows if padding_idx < 0 else padding_idx


def _with_lazy_layers(home: str) -> Any:
    """The `__getattr__` of a file of layers. Their lazy forms are kept apart, since few models need to read them."""

    def find(name: str) -> Any:
        if name.startswith(("Lazy", "_Lazy")):
            return getattr(_native.import_module("torch.nn.modules._lazy_layers"), name)
        return _native.unmodelled(f"torch.nn.modules.{home}.{name}")

    return find


def _new_state(sizes: Any, device: Any, dtype: Any) -> Any:
    return _native.put_on(_native.initialised(aten.empty(sizes, dtype=dtype)), place_on(device))


def _hold(layer: Any, **settings: Any) -> None:
    """Sets attributes that are neither parameters nor layers, at less cost than `Module.__setattr__`."""
    for name in settings:
        _native.set_own(layer, name, settings[name])


def _hold_parameter(layer: Any, name: str, sizes: Any, device: Any, dtype: Any, is_present: Any = True) -> None:
    layer.register_parameter(name, Parameter(_new_state(sizes, device, dtype)) if is_present else None)
