"""`torch._foreach_add_` and its kin, which apply one operator to each tensor of some lists."""

from typing import Any

import _native

_OPERATORS = " abs add addcdiv addcmul clamp_max clamp_min copy div exp lerp mul neg norm pow sign sqrt sub zero "


def _at(argument: Any, position: int, count: int) -> Any:
    if not isinstance(argument, (list, tuple)):
        return argument
    if len(argument) != count:
        raise RuntimeError(f"the lists must have one length, and have {count} and {len(argument)} items")
    return argument[position]


def function_named(name: str) -> Any:
    method = name.removeprefix("_foreach_")
    plain = method.removesuffix("_")
    if f" {plain} " not in _OPERATORS or method in ("copy", "zero", "norm_"):
        return _native.unmodelled(f"torch.{name}")

    def for_each(self: Any, *args: Any, **kwargs: Any) -> Any:
        if not self:
            raise RuntimeError(f"torch.{name} needs at least one tensor")
        if "scalar" in kwargs:
            args = (*args, kwargs.pop("scalar"))
        if plain in ("addcdiv", "addcmul") and len(args) == 3:
            args, kwargs["value"] = args[:-1], args[-1]
        results = [
            getattr(tensor, method)(
                *[_at(argument, position, len(self)) for argument in args],
                **{keyword: _at(kwargs[keyword], position, len(self)) for keyword in kwargs},
            )
            for position, tensor in enumerate(self)
        ]
        return self if method.endswith("_") else tuple(results)

    return for_each
