"""The % operator of str. Text that is not modelled costs nothing, but each value is still converted."""

from typing import Any

import _native


def _number(value: Any, letter: str) -> Any:
    if not _native.is_known(value) or isinstance(value, int) or (isinstance(value, float) and letter in "eEfFgG"):
        return value
    methods = ["__float__"] if letter in "eEfFgG" else ["__int__"] if letter in "diu" else []
    if isinstance(value, float) and methods:
        return int(value)
    for method in [*methods, "__index__"]:
        if _native.defines(type(value), method):
            return _converted(value, method)
    if type(value) not in (type(None), float, str, list, tuple, dict, set):
        _native.call_for_user(_native.index, value)  # It knows whether the class is modelled in full.
    raise TypeError(f"%{letter} needs a number, and gets a value of type '{type(value).__name__}'")


def _converted(value: Any, method: str) -> Any:
    if not _native.defines(type(value), "_is_tensor"):
        return getattr(value, method)()
    if value.numel() != 1:
        kind = ValueError if method == "__float__" else TypeError
        raise kind(f"a tensor of shape {[*value.shape]} is not one number")
    if method == "__index__" and value.is_floating_point():
        raise TypeError("this format needs an integer, and gets a tensor of floats")
    return _native.unmodelled("the text of a tensor")


def _field(value: Any, spec: str, letter: str) -> Any:
    if letter in "sra":
        text = str(value) if letter == "s" else repr(value)
        return text if not spec and letter != "a" else _native.unmodelled("this % format")
    if letter not in "diuoxXeEfFgG":
        _native.give_up(f"the format %{letter} is not modelled")
    number = _number(value, letter)
    is_plain = spec.lstrip("0123456789." if letter == "f" else "0123456789") == "" and letter in "df"
    if not is_plain or not _native.is_known(number):
        return _native.unmodelled("this % format")
    return format(number + 0, spec + letter if spec or letter == "f" else "")


def interpolated(text: Any, values: Any) -> Any:
    pending = [*values] if isinstance(values, tuple) else [values]
    pieces, rest = [], text
    while "%" in rest:
        before, _, rest = rest.partition("%")
        if rest.startswith("("):
            key, _, rest = rest[1:].partition(")")
            pending = [_native.item(values, key) if type(values) is dict else values[key]]
        length = len(rest) - len(rest.lstrip("0123456789.+-# "))
        spec, letter, rest = rest[:length], rest[length : length + 1], rest[length + 1 :]
        if not letter:
            raise ValueError("the format ends in the middle of a field")
        if (letter != "%" or spec) and not pending:
            raise TypeError("the format has more fields than there are values")
        pieces += [before, "%" if letter == "%" and not spec else _field(pending.pop(0), spec, letter)]
    if pending and isinstance(values, (tuple, int, float, str, type(None))):
        raise TypeError("the format has fewer fields than there are values")
    return "".join([*pieces, rest])
