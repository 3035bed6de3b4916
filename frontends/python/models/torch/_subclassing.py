"""Subclasses of Tensor, whose `__torch_function__` decides the class of what is computed from them.

Methods go through it. Functions do not, and give plain tensors, so only classes that do the same are modelled.
"""

from typing import Any

import _native

from ._operators import aten
from ._tensor import Tensor

_KNOWN_HOOKS = ("torchvision.tv_tensors._tv_tensor",)
# These give no tensor.
_QUERIES = ("dim", "is_floating_point", "item", "numel", "size")
_IN_PLACE_OPERATORS = ("__iadd__", "__imul__", "__isub__", "__itruediv__")
_dispatches = True


class DisableTorchFunctionSubclass:
    def __enter__(self) -> None:
        global _dispatches
        self._outer, _dispatches = _dispatches, False

    def __exit__(self, *details: Any) -> None:
        global _dispatches
        _dispatches = self._outer


def _through_hook(method: Any) -> Any:
    def dispatch(self: Any, *args: Any, **kwargs: Any) -> Any:
        if not _dispatches:
            return _native.call_for_user(method, self, *args, **kwargs)
        return self.__torch_function__(method, (type(self),), (self, *args), kwargs)

    # The interpreter goes by the name in what it forgets.
    dispatch.__name__ = method.__name__
    return dispatch


def _install_hook(base: Any) -> None:
    for name, method in _native.own_attributes(Tensor).items():
        is_computing = name in _IN_PLACE_OPERATORS or not (name[0] == "_" or name in (*_QUERIES, "as_subclass"))
        if is_computing and callable(method) and not _native.has_own(base, name):
            setattr(base, name, _through_hook(method))
    base.__init__ = lambda self, *args, **kwargs: None
    base._has_hook = True


def as_subclass(tensor: Any, cls: Any) -> Any:
    alias = aten.alias(tensor)
    if cls is Tensor:
        return alias
    base = [one for one in cls.__mro__ if _native.has_own(one, "__torch_function__")][:1]
    if not base or base[0].__module__ not in _KNOWN_HOOKS:
        _native.give_up("a subclass of Tensor, which what is computed from it keeps, is not modelled")
    if not _native.has_own(base[0], "_has_hook"):
        _install_hook(base[0])
    if type(cls.__torch_function__(aten.alias, (cls,), (alias,))) is not Tensor:
        _native.give_up("functions that keep a subclass of Tensor are not modelled")
    _native.set_class(alias, cls)
    return alias
