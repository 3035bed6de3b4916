from typing import Any

import _native

pi = 3.141592653589793
e = 2.718281828459045
inf = _native.float("inf")
nan = _native.float("nan")
ceil, floor, trunc = _native.ceil, _native.floor, _native.trunc


def _function(name: str, is_outside: Any = None) -> Any:
    def compute(x: Any) -> Any:
        if is_outside is not None and _native.is_known(x) and is_outside(x):
            raise ValueError("math domain error")
        return _native.real_function(name, x)

    return compute


sin, cos, tan, tanh, atan, erf = [_function(name) for name in ("sin", "cos", "tan", "tanh", "atan", "erf")]
_log, log2, log10 = [_function(name, lambda x: x <= 0) for name in ("log", "log2", "log10")]
sqrt = _function("sqrt", lambda x: x < 0)


def exp(x: Any) -> Any:
    if _native.is_known(x) and 709.782712893384 < x < inf:
        raise OverflowError("math range error")
    return _native.real_function("exp", x)


def log(x: Any, base: Any = None) -> Any:
    return _log(x) if base is None else _log(x) / _log(base)


def pow(x: Any, y: Any) -> Any:
    return _native.float(x) ** _native.float(y)


def fabs(x: Any) -> Any:
    return _native.float(abs(x))


def modf(x: Any) -> Any:
    whole = _native.float(trunc(x))
    return x - whole, whole


def isnan(x: Any) -> Any:
    return x != x


def isinf(x: Any) -> Any:
    return abs(x) == inf


def isfinite(x: Any) -> Any:
    return abs(x) < inf


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    return a == b or (isfinite(a - b) and abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


def isqrt(n: int) -> Any:
    if n >= 1 << 52:
        _native.give_up("isqrt of so large a number is not modelled")
    return floor(sqrt(n))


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


def prod(values: Any, *, start: Any = 1) -> Any:
    for value in values:
        start = start * value
    return start


def gcd(*integers: int) -> int:
    a = 0
    for integer in integers:
        b = _native.fix(abs(integer))
        while b:
            a, b = b, a % b
    return a


def lcm(a: int, b: int) -> int:
    return abs(a * b) // gcd(a, b) if a and b else 0
