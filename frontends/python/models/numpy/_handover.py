"""Where NumPy meets PyTorch's ways. Some functions first ask their argument for a method of the same name."""

from typing import Any

import _native

from ._conversion import as_array, is_tensor

# The tensor's method refuses NumPy's keywords.
_REFUSED = "all amax amin any max mean min prod std sum var"
# NumPy does the work, and makes a tensor of the result.
_WRAPPED = (
    "argmax argmin argpartition argsort around clip cumprod cumsum matmul ptp repeat reshape round searchsorted squeeze"
    " swapaxes take transpose"
)
_UNMODELLED = "array_split argwhere dsplit flip hsplit imag moveaxis nonzero real rollaxis size split vsplit"


def minding_keywords(name: str, function: Any) -> Any:
    def call(*args: Any, **kwargs: Any) -> Any:
        for torchs, own in (("dim", "axis"), ("keepdim", "keepdims")) if kwargs else ():
            if torchs in kwargs:
                raise TypeError(f"NumPy's {name}() has no keyword '{torchs}'; it calls that '{own}'")
        return function(*args, **kwargs)

    call.__name__ = name
    return call


def _asking(name: str, function: Any) -> Any:
    def ask(*args: Any, **kwargs: Any) -> Any:
        if not args or not is_tensor(args[0]):
            return function(*args, **kwargs)
        if name in _REFUSED.split():
            raise TypeError(f"numpy.{name}() does not take a tensor; call its own method, or numpy() first")
        if name in _UNMODELLED.split():
            _native.give_up(f"numpy.{name}() of a tensor is not modelled")
        if name in ("reshape", "squeeze", "swapaxes", "transpose"):
            return function(*args, **kwargs)._as_tensor(True)
        return as_array(function(*args, **kwargs))._as_tensor()

    return ask


def hand_over(module: Any) -> None:
    for name in f"{_REFUSED} {_WRAPPED} {_UNMODELLED}".split():
        setattr(module, name, minding_keywords(name, _asking(name, getattr(module, name))))
    for name in ("concatenate", "expand_dims", "sort", "stack"):
        setattr(module, name, minding_keywords(name, getattr(module, name)))
