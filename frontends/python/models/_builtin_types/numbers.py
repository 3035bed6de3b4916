"""int, bool and float. The interpreter computes with them itself, so their operators serve only their subclasses."""

import _native

if False:  # Annotations are never evaluated, and `typing` itself needs this module.
    from typing import Any

_plain = _native.plain


def _operator(compute: Any) -> Any:
    def method(self: Any, other: Any) -> Any:
        fits = _native.is_a(other, int) or (_native.is_a(other, float) and type(self) is not int)
        return compute(_plain(self), _plain(other)) if fits else NotImplemented

    return method


def _both_ways(compute: Any) -> Any:
    return _operator(compute), _operator(lambda a, b: compute(b, a))


class _Number:
    _unmodelled = " "
    __add__, __radd__ = _both_ways(lambda a, b: a + b)
    __sub__, __rsub__ = _both_ways(lambda a, b: a - b)
    __mul__, __rmul__ = _both_ways(lambda a, b: a * b)
    __truediv__, __rtruediv__ = _both_ways(lambda a, b: a / b)
    __floordiv__, __rfloordiv__ = _both_ways(lambda a, b: a // b)
    __mod__, __rmod__ = _both_ways(lambda a, b: a % b)
    __pow__, __rpow__ = _both_ways(lambda a, b: a**b)
    __lt__, __gt__ = _both_ways(lambda a, b: a < b)
    __le__, __ge__ = _both_ways(lambda a, b: a <= b)
    __eq__, __ne__ = _operator(lambda a, b: a == b), _operator(lambda a, b: a != b)

    def __neg__(self) -> Any:
        return -_plain(self)

    def __pos__(self) -> Any:
        return +_plain(self)

    def __bool__(self) -> Any:
        return _plain(self) != 0

    def __int__(self) -> Any:
        return _native.trunc(self)

    def __float__(self) -> Any:
        return _native.float(self)

    def __floor__(self) -> Any:
        return _native.floor(self)

    def __ceil__(self) -> Any:
        return _native.ceil(self)

    def __repr__(self) -> Any:
        return repr(_plain(self))

    def __format__(self, spec: str) -> Any:
        return format(_plain(self), spec) if spec else str(self)

    __trunc__, conjugate, real = __int__, __pos__, property(__pos__)


def _is_text(value: Any) -> bool:
    return _native.is_a(value, (str, bytes))


def _converted(value: Any, methods: Any, name: str) -> Any:
    if not _native.is_known(value):
        return _native.trunc(value) if name == "int" else _native.float(value)
    for method in methods:
        if _native.defines(type(value), method):
            return getattr(value, method)()
    if type(value) in (type(None), list, tuple, dict, set):
        raise TypeError(f"{name}() takes no value of type '{type(value).__name__}'")
    return getattr(value, methods[0])()


class _Int:
    __and__, __rand__ = _both_ways(lambda a, b: a & b)
    __or__, __ror__ = _both_ways(lambda a, b: a | b)
    __xor__, __rxor__ = _both_ways(lambda a, b: a ^ b)
    __lshift__, __rlshift__ = _both_ways(lambda a, b: a << b)
    __rshift__, __rrshift__ = _both_ways(lambda a, b: a >> b)
    numerator, denominator, imag = property(_Number.__pos__), property(lambda self: 1), property(lambda self: 0)

    def __new__(cls, x: Any = 0, /, base: Any = None) -> Any:
        if base is None and _native.is_a(x, (int, float)):
            number = _native.trunc(x)
        elif _is_text(x):
            if base is not None and base != 0 and not 2 <= base <= 36:
                raise ValueError("the base of int() is 0, or from 2 to 36")
            number = _native.parse_int(_native.strip(x, None, True, True), 10 if base is None else base)
            if number is None:
                raise ValueError(f"invalid literal for int() with base {10 if base is None else base}: {x!r}")
        elif base is not None and _native.is_known(x):
            raise TypeError("int() takes a base only with text")
        else:
            number = _converted(x, ("__int__", "__index__"), "int")
        return number if cls is int else _native.new_number(cls, number)

    def __index__(self) -> Any:
        return _native.index(self)

    def __invert__(self) -> Any:
        return ~_plain(self)

    def __abs__(self) -> Any:
        number = +_plain(self)
        merged = _native.max(number, -number)
        return merged if merged is not None else -number if number < 0 else number

    def __round__(self, ndigits: Any = None) -> Any:
        if ndigits is None or ndigits >= 0:
            return +_plain(self)
        unit = 10**-ndigits
        units, rest = divmod(_plain(self), unit)
        return (units + (2 * rest + units % 2 > unit)) * unit

    def bit_length(self) -> Any:
        magnitude = abs(_plain(self))
        if _native.is_constant(magnitude):
            return len(f"{magnitude:b}") - (magnitude == 0)
        return sum([magnitude >= 1 << power for power in range(63)])

    def bit_count(self) -> Any:
        return f"{_plain(self):b}".count("1")

    def is_integer(self) -> bool:
        return True

    def as_integer_ratio(self) -> Any:
        return +_plain(self), 1

    def to_bytes(self, length: int = 1, byteorder: str = "big", *, signed: bool = False) -> Any:
        number, count = _plain(self), 1 << 8 * length
        if not (-count <= 2 * number < count if signed else 0 <= number < count):
            raise OverflowError("the int does not fit that many bytes")
        return _in_order(bytes([(number >> 8 * place) % 256 for place in range(length)][::-1]), byteorder)

    @classmethod
    def from_bytes(cls: Any, data: Any, byteorder: str = "big", *, signed: bool = False) -> Any:
        data = _in_order(bytes(data), byteorder)
        number = int(data.hex() or "0", 16)
        return cls(number - (1 << 8 * len(data)) if signed and data[:1] >= b"\x80" else number)


def _in_order(data: bytes, byteorder: str) -> bytes:
    if byteorder not in ("big", "little"):
        raise ValueError("byteorder must be either 'little' or 'big'")
    return data if byteorder == "big" else data[::-1]


class _Bool:
    _unmodelled = " "

    def __new__(cls, x: Any = False, /) -> Any:
        return _native.truth(x)


class _Float:
    _unmodelled = " fromhex hex "
    imag = property(lambda self: 0.0)

    def __new__(cls, x: Any = 0.0, /) -> Any:
        if _native.is_a(x, (int, float)):
            number = _native.float(x)
        elif _is_text(x):
            number = _native.float(_native.strip(x, None, True, True))
            if number is None:
                raise ValueError(f"could not convert string to float: {x!r}")
        else:
            number = _converted(x, ("__float__", "__index__"), "float")
            number = _native.float(number) if _native.is_a(number, int) else number
        return number if cls is float else _native.new_number(cls, number)

    def __abs__(self) -> Any:
        number = _plain(self)
        return 0.0 - number if number <= 0 else number

    def __round__(self, ndigits: Any = None) -> Any:
        number = _plain(self)
        if ndigits is None:
            return _native.round(number)
        if (
            not _native.is_constant(number)
            or not _native.is_constant(ndigits)
            or _native.is_numpy(number)
            or ndigits < 0
        ):
            return _native.any_float()
        return float(f"{number:.{min(ndigits, 400)}f}")

    def is_integer(self) -> Any:
        return _plain(self) * 0 == 0 and _native.floor(self) == _native.ceil(self)

    def as_integer_ratio(self) -> Any:
        mantissa, exponent = _native.frexp(self)
        numerator, exponent = _native.trunc(mantissa * 2**53), exponent - 53
        while exponent < 0 and numerator % 2 == 0:
            numerator, exponent = numerator // 2, exponent + 1
        return (numerator << exponent, 1) if exponent >= 0 else (numerator, 1 << -exponent)


_native.extend(int, _Number)
_native.extend(int, _Int)
_native.extend(bool, _Bool)
_native.extend(float, _Number)
_native.extend(float, _Float)


def bin(number: Any, /) -> str:
    return f"{_native.call_for_user(_native.index, number):#b}"


def oct(number: Any, /) -> str:
    return f"{_native.call_for_user(_native.index, number):#o}"


def hex(number: Any, /) -> str:
    return f"{_native.call_for_user(_native.index, number):#x}"


class complex:
    """Only for tests of types."""

    def __new__(cls, *args: Any) -> Any:
        return _native.unmodelled("complex")(*args)
