"""The % operator of str and bytes. Text that is not modelled costs nothing, but each value is still converted."""

from typing import Any

import _native

_FLOAT_LETTERS = "eEfFgG"


def _number(value: Any, letter: str) -> Any:
    value = _native.plain(value)
    if not _native.is_known(value) or isinstance(value, int) or (isinstance(value, float) and letter in _FLOAT_LETTERS):
        return value
    methods = ["__float__"] if letter in _FLOAT_LETTERS else ["__int__"] if letter in "diu" else []
    for method in [*methods, "__index__"]:
        if _native.defines(type(value), method):
            return _converted(value, method)
    if type(value) not in (type(None), float, str, bytes, list, tuple, dict, set):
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


def _text(value: Any, letter: str, is_binary: bool) -> Any:
    if letter == "c":
        return chr(value if isinstance(value, int) else ord(value))
    if is_binary and letter in "sb":
        if not isinstance(value, (bytes, bytearray)):
            raise TypeError(f"%{letter} needs bytes, and gets a value of type '{type(value).__name__}'")
        return value.decode("latin-1")
    return str(value) if letter == "s" else repr(value) if letter == "r" and not is_binary else ascii(value)


def _field(value: Any, flags: str, width: str, precision: str, letter: str, is_binary: bool) -> Any:
    if letter in "srac" or (is_binary and letter == "b"):
        text = _text(value, letter, is_binary)
        return format(text, f"{'<' if '-' in flags else '>'}{width}{precision}") if width or precision else text
    if letter not in "diuoxXeEfFgG":
        raise ValueError(f"the format %{letter} does not exist")
    number = _number(value, letter)
    if not _native.is_known(number):
        return _native.unknown_text(number)
    if precision and letter not in _FLOAT_LETTERS:
        if flags or width or number < 0:
            return _native.unknown_text("this % format", number)
        flags, width, precision = "0", precision[1:], ""
    sign = "+" if "+" in flags else " " if " " in flags else ""
    options = f"{'<' if '-' in flags else ''}{sign}{'#' if '#' in flags else ''}"
    zero = "0" if "0" in flags and "-" not in flags else ""
    return format(number, f"{options}{zero}{width}{precision}{'d' if letter in 'iu' else letter}")


def _taken(pending: Any) -> Any:
    if not pending:
        raise TypeError("the format has more fields than there are values")
    return pending.pop()


def _take_number(rest: str, pending: Any) -> Any:
    """A width or a precision, as text, and what follows it."""
    if rest[:1] == "*":
        return f"{_native.fix(_taken(pending))}", rest[1:]
    after = _native.strip(rest, "0123456789", True, False)
    return rest[: len(rest) - len(after)], after


def _interpolated(rest: str, values: Any, is_binary: bool) -> Any:
    pending = [*values][::-1] if _native.is_a(values, tuple) else [values]
    is_mapping = _native.is_known(values) and _native.defines(type(values), "__getitem__")
    is_mapping = is_mapping and not isinstance(values, (tuple, bytes if is_binary else str))
    pieces = []
    while "%" in rest:
        before, rest = _native.split(rest, "%", 1, False)
        if rest[:1] == "%":
            pieces.append(before + "%")
            rest = rest[1:]
            continue
        if rest[:1] == "(":
            if not is_mapping:
                raise TypeError("a format with names needs a mapping")
            name, _, rest = rest[1:].partition(")")
            key = name.encode("latin-1") if is_binary else name
            pending = [_native.item(values, key) if type(values) is dict else values[key]]
        after = _native.strip(rest, "-+ #0", True, False)
        flags = rest[: len(rest) - len(after)]
        width, rest = _take_number(after, pending)
        if width[:1] == "-":
            flags, width = flags + "-", width[1:]
        precision = ""
        if rest[:1] == ".":
            digits, rest = _take_number(rest[1:], pending)
            precision = f".{digits if digits.isdecimal() else 0}"
        rest = rest[1:] if rest[:1] in ("h", "l", "L") else rest
        if not rest:
            raise ValueError("the format ends in the middle of a field")
        pieces += [before, _field(_taken(pending), flags, width, precision, rest[0], is_binary)]
        rest = rest[1:]
    if pending and not is_mapping:
        is_certain = _native.is_float(values) or _native.is_a(values, (tuple, int, str, bytes, type(None)))
        if not is_certain and not _native.is_unknown_text(values):
            _native.give_up("whether this value can serve a format as a mapping is not modelled")
        raise TypeError("the format has fewer fields than there are values")
    return "".join([*pieces, rest])


def interpolated(text: Any, values: Any) -> Any:
    if isinstance(text, str):
        return _interpolated(text, values, False)
    return _interpolated(text.decode("latin-1"), values, True).encode("latin-1")
