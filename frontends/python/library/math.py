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


sin, cos, tan, tanh, exp = [_function(name) for name in ("sin", "cos", "tan", "tanh", "exp")]
_log, log2, log10 = [_function(name, lambda x: x <= 0) for name in ("log", "log2", "log10")]
sqrt = _function("sqrt", lambda x: x < 0)


def log(x: Any, base: Any = None) -> Any:
    return _log(x) if base is None else _log(x) / _log(base)


def pow(x: Any, y: Any) -> Any:
    return _native.float(x) ** _native.float(y)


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
