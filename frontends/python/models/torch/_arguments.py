"""Checks of the arguments that have no bearing on a shape, and so never reach a rule. An unknown value passes."""

from typing import Any

import _native

MISSING: Any = (None,)
_LARGEST = {"float16": 65504.0, "bfloat16": 3.3895313892515355e38, "float32": 3.4028234663852886e38}


def is_plain_int(value: Any) -> bool:
    """As PyTorch's own `isinstance(value, int)`, which NumPy's integers fail."""
    return isinstance(value, int) and not _native.is_numpy(value)


def unboxed(value: Any) -> Any:
    """One of NumPy's scalars as a number. Any other value is itself."""
    is_boxed = not isinstance(value, (int, float)) and _native.defines(type(value), "_as_argument")
    return value._as_argument() if is_boxed else value


def check_number(value: Any, role: str, least: Any = None, most: Any = None, error: Any = RuntimeError) -> None:
    if not _native.is_known(value):
        return
    if not isinstance(value, (int, float)):
        if value is None or isinstance(value, (str, list, tuple, dict)):
            raise TypeError(f"{role} must be a number, and is the {type(value).__name__} {value!r}")
        if value.ndim > 0:
            _native.give_up(f"a tensor with axes is not modelled as {role}")
        return check_number(value.item(), role, least, most, error)
    if least is not None and value < least:
        raise error(f"{role} is {value}, and must be {least} or more")
    if most is not None and value > most:
        raise error(f"{role} is {value}, and must be {most} or less")
    return None


def check_positive(value: Any, role: str, error: Any = RuntimeError) -> None:
    check_number(value, role, 0, None, error)
    if _native.is_a(value, (int, float)) and _native.is_known(value) and value == 0:
        raise error(f"{role} is 0, and must be positive")


def check_flags(**flags: Any) -> None:
    """PyTorch's native functions take nothing but a bool for one."""
    for name in flags:
        if _native.is_known(flags[name]) and not isinstance(flags[name], bool):
            raise TypeError(f"{name} must be a bool, and is of type '{type(flags[name]).__name__}'")


def check_integers(**values: Any) -> None:
    for name in values:
        if _native.is_a(values[name], (bool, float, str, list, tuple, type(None))):
            raise TypeError(f"{name} must be an integer, and is {values[name]!r}")


def check_generator(generator: Any) -> None:
    if _native.is_known(generator) and generator is not None and not _native.defines(type(generator), "manual_seed"):
        raise TypeError(f"the generator must be a torch.Generator, and is of type '{type(generator).__name__}'")


def check_choice(value: Any, role: str, choices: Any, error: Any = RuntimeError) -> None:
    if _native.is_known(value) and value not in choices:
        raise error(f"{role} is {value!r}, and must be one of {[*choices]}")


def check_fits(value: Any, dtype: Any) -> None:
    """For a number that is stored as an element."""
    if not _native.is_a(value, (int, float)) or not _native.is_known(value) or dtype.itemsize > 4:
        return
    if dtype._name in _LARGEST:
        overflows = _LARGEST[dtype._name] < abs(value) < 1.7e308
    else:
        half = 2 ** (8 * dtype.itemsize - 1)
        least, most = (-255 * isinstance(value, int), 255) if dtype._name == "uint8" else (-half, half - 1)
        overflows = dtype._name != "bool" and (value < least) | (value > most)
    if overflows:
        raise RuntimeError(f"{value} does not fit the type {dtype}")


def bound(name: str, parameters: Any, args: Any, kwargs: Any, named_only: Any = ()) -> Any:
    """The arguments by name, for a signature that is given as the defaults of its positional parameters."""
    given = dict(zip(parameters, args, strict=False))
    if len(args) > len(parameters):
        raise TypeError(f"{name}() takes {len(parameters)} positional arguments, and got {len(args)}")
    for key in kwargs:
        if key in given:
            raise TypeError(f"{name}() got two values for '{key}'")
        if key not in parameters and key not in named_only:
            raise TypeError(f"{name}() takes no argument '{key}'")
    settings = parameters | given | kwargs
    for key in parameters:
        if _native.is_a(settings[key], tuple) and settings[key] is MISSING:
            raise TypeError(f"{name}() is missing the argument '{key}'")
    return settings
