from typing import Any

import _native

pi = 3.141592653589793
e = 2.718281828459045
inf = _native.float("inf")
nan = _native.float("nan")
tau = 2 * pi


def _rounding(method: str, of_number: Any) -> Any:
    def compute(x: Any) -> Any:
        if not _native.is_known(x) or _native.is_a(x, (int, float)):
            return of_number(x)
        return getattr(x, method)() if _native.defines(type(x), method) else of_number(_real(x))

    return compute


ceil, floor = _rounding("__ceil__", _native.ceil), _rounding("__floor__", _native.floor)
trunc = _rounding("__trunc__", _native.trunc)


def _real(x: Any) -> Any:
    if _native.is_a(x, (str, list, tuple, type(None))):
        raise TypeError(f"this needs a real number, and gets a value of type '{type(x).__name__}'")
    return x if _native.is_a(x, (int, float)) or not _native.is_known(x) else float(x)


def _function(name: str, is_outside: Any = None, evaluate: Any = _native.real_function) -> Any:
    def compute(x: Any) -> Any:
        x = _real(x)
        if is_outside is not None and _native.is_known(x) and is_outside(x):
            raise ValueError("math domain error")
        return evaluate(name, x)

    return compute


def _in_range(name: str, *operands: Any) -> Any:
    result = _native.libm(name, *operands)
    if _native.is_constant(result) and isinf(result) and all([isfinite(operand) for operand in operands]):
        raise OverflowError("math range error")
    return result


def _of_two(name: str, divides: bool = False) -> Any:
    def compute(x: Any, y: Any) -> Any:
        if divides and ((_native.is_known(y) and y == 0) or (_native.is_known(x) and isinf(x))):
            raise ValueError("math domain error")
        return _in_range(name, _real(x), _real(y))

    return compute


def _growing(name: str, x: Any) -> Any:
    if _native.is_known(x) and not _native.is_constant(x) and abs(x) > 170:
        _native.give_up(f"whether math.{name}() overflows is not followed")
    return _in_range(name, x)


asinh, cbrt, erfc = [_function(name, None, _native.libm) for name in ("asinh", "cbrt", "erfc")]
cosh, sinh, exp2, expm1 = [_function(name, None, _growing) for name in ("cosh", "sinh", "exp2", "expm1")]
asin, acos = [_function(name, lambda x: abs(x) > 1, _native.libm) for name in ("asin", "acos")]
acosh, atanh = (
    _function("acosh", lambda x: x < 1, _native.libm),
    _function("atanh", lambda x: abs(x) >= 1, _native.libm),
)
log1p = _function("log1p", lambda x: x <= -1, _native.libm)
atan2, copysign, nextafter, ldexp = [_of_two(name) for name in ("atan2", "copysign", "nextafter", "ldexp")]
fmod, remainder = _of_two("fmod", divides=True), _of_two("remainder", divides=True)
frexp = _native.frexp
sin, cos, tan, tanh, atan, erf = [_function(name) for name in ("sin", "cos", "tan", "tanh", "atan", "erf")]
_log, log2, log10 = [_function(name, lambda x: x <= 0) for name in ("log", "log2", "log10")]
sqrt = _function("sqrt", lambda x: x < 0)


def exp(x: Any) -> Any:
    x = _real(x)
    if _native.is_known(x) and 709.782712893384 < x < inf:
        raise OverflowError("math range error")
    return _native.real_function("exp", x)


def log(x: Any, base: Any = None) -> Any:
    return _log(x) if base is None else _log(x) / _log(base)


def pow(x: Any, y: Any) -> Any:
    return _native.float(x) ** _native.float(y)


def radians(x: Any) -> Any:
    return _real(x) * (pi / 180)


def degrees(x: Any) -> Any:
    return _real(x) * (180 / pi)


def hypot(*coordinates: Any) -> Any:
    reals = [_real(coordinate) for coordinate in coordinates]
    return _in_range("hypot", *reals) if len(reals) == 2 else _native.any_float()


def fsum(values: Any) -> Any:
    floats = [_native.float(_real(value)) for value in values]
    if not all([_native.is_constant(value) and isfinite(value) for value in floats]):
        return _native.any_float()
    # Each float is a whole number of the least one.
    scale = 1 << 1074
    return sum([top * (scale // bottom) for top, bottom in [value.as_integer_ratio() for value in floats]]) / scale


def fabs(x: Any) -> Any:
    return _native.float(abs(x))


def modf(x: Any) -> Any:
    whole = _native.float(trunc(x))
    return x - whole, whole


def isnan(x: Any) -> Any:
    x = _real(x)
    return x != x


def isinf(x: Any) -> Any:
    return abs(x) == inf


def isfinite(x: Any) -> Any:
    return abs(x) < inf


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    return a == b or (isfinite(a - b) and abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


def isqrt(n: int) -> Any:
    if n < 1 << 52:
        return floor(sqrt(n))
    root = 1 << (n.bit_length() + 1) // 2
    while (closer := (root + n // root) // 2) < root:
        root = closer
    return root


def factorial(n: int) -> Any:
    if n < 0:
        raise ValueError("factorial() is not defined for negative values")
    return prod(range(1, n + 1))


def comb(n: int, k: int) -> Any:
    if n < 0 or k < 0:
        raise ValueError("comb() is not defined for negative values")
    ways = 1
    for taken in range(k):
        ways = ways * (n - taken) // (taken + 1)
    return ways


def perm(n: int, k: Any = None) -> Any:
    k = n if k is None else k
    return comb(n, k) * factorial(k)


def prod(values: Any, *, start: Any = 1) -> Any:
    for value in values:
        start = start * value
    return start


def gcd(*integers: int) -> int:
    a = 0
    for integer in integers:
        b = abs(_native.index(integer))
        b = b if _native.is_constant(b) else _native.fix(b)
        while b:
            a, b = b, a % b
    return a


def lcm(*integers: int) -> int:
    a = 1
    for b in integers:
        a = abs(a * b) // gcd(a, b) if a and b else 0
    return a
