from typing import Any

import _native


def _parse_int(text: str) -> int:
    digits = text.strip()
    sign = -1 if digits.startswith("-") else 1
    digits = digits[1:] if digits.startswith(("-", "+")) else digits
    if "_" in digits:
        _native.give_up("int() of digits with underscores is not modelled")
    if not digits.isdigit():
        raise ValueError(f"invalid literal for int(): {text!r}")
    value = 0
    for digit in digits:
        value = value * 10 + ord(digit) - ord("0")
    return sign * value


class _Int:
    _unmodelled = (
        " as_integer_ratio bit_count conjugate denominator from_bytes imag is_integer numerator real to_bytes "
    )

    def __new__(cls, x: Any = 0) -> Any:
        if isinstance(x, (int, float)):
            return _native.trunc(x)
        return _parse_int(x) if isinstance(x, str) else x.__int__()

    def bit_length(self: Any) -> Any:
        magnitude = abs(self)
        return sum(magnitude >= 1 << power for power in range(63))


class _Bool:
    _unmodelled = " "

    def __new__(cls, x: Any = False) -> Any:
        return _native.truth(x)


class _Float:
    _unmodelled = " as_integer_ratio conjugate fromhex hex imag real "

    def __new__(cls, x: Any = 0.0) -> Any:
        value = _native.float(x) if isinstance(x, (int, float, str)) else x.__float__()
        return _native.unmodelled(f"float({x!r})")() if value is None else value

    def is_integer(self: Any) -> Any:
        return _native.floor(self) == _native.ceil(self)


_native.extend(int, _Int)
_native.extend(bool, _Bool)
_native.extend(float, _Float)
