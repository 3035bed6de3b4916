"""The table of universal functions."""

import math
from typing import Any

import _native

from ._array import ndarray
from ._checks import ARGUMENT, Shape, product
from ._contents import Bounds, hull, is_fixed
from ._ranges import require_values
from ._types import BOOL, FLOAT64, INT8, as_inexact, as_real, dtype, is_integral, promoted
from ._ufuncs import Bounding, Kernel, Typing, at_corners, ufunc

Types = tuple[dtype, dtype] | None

_BITS = 62
_LARGEST_EXPONENT = 700
_WHOLE_FROM = 2.0**52
_NOT_NEGATIVE, _UNIT = (0, math.inf), (-1, 1)


def _same(common: dtype) -> Types:
    return common, common


def _signed(common: dtype) -> Types:
    return None if common is BOOL else _same(common)


def _counted(common: dtype) -> Types:
    return _same(INT8 if common is BOOL else common)


def _inexact(common: dtype) -> Types:
    return _same(as_inexact(common))


def _quotient(common: dtype) -> Types:
    return _same(FLOAT64 if is_integral(common) else common)


def _magnitude(common: dtype) -> Types:
    return common, as_real(common)


def _test(common: dtype) -> Types:
    return common, BOOL


def _logical(common: dtype) -> Types:
    return BOOL, BOOL


def _real(typing: Typing) -> Typing:
    return lambda common: None if common.kind == "c" else typing(common)


def _whole(typing: Typing) -> Typing:
    return lambda common: typing(common) if is_integral(common) else None


def _divide(x: float, y: float) -> float | None:
    if _native.holds(y != 0):
        return x / y
    # Which infinity it is depends on the sign of the 0.
    return math.nan if is_fixed(x, y) and (x == 0 or x != x) else None


def _by_integers(divide: Kernel) -> Kernel:
    """Dividing an integer by 0 gives 0."""

    def kernel(x: Any, y: Any) -> Any:
        if isinstance(x, int):
            return _native.choose(y == 0, 0, divide(x, _native.choose(y == 0, 1, y)))
        return divide(x, y) if is_fixed(x, y) and y != 0 and math.isfinite(x * y) and math.isfinite(x / y) else None

    return kernel


def _over_positive(kernel: Kernel) -> Bounding:
    return lambda a, b: at_corners(kernel)(a, b) if b is not None and _native.holds(b[0] > 0) else None


def _bound_remainder(a: Bounds | None, b: Bounds | None) -> Bounds | None:
    if b is None or not _native.holds(b[0] > 0):
        return None
    return 0, b[1] - isinstance(b[1], int)


def _power(x: Any, y: Any) -> Any:
    if isinstance(x, int):
        fits = math.log2(abs(x) or 1) * y < _BITS if is_fixed(x, y) else _native.holds(y < _BITS)
        return x**y if fits and _native.holds(y >= 0) else None
    if not is_fixed(x, y):
        return _root(x) if is_fixed(y) and y == 0.5 else x * x if is_fixed(y) and y == 2 else None
    if x == 0 or not math.isfinite(x * y):
        return x**y if x == 0 and y >= 0 else None
    if x < 0 and y != _rounded("floor")(y):
        return math.nan
    return x ** (y if x > 0 else int(y)) if abs(y * math.log(abs(x))) < _LARGEST_EXPONENT else None


def _bound_power(base: Bounds | None, exponent: Bounds | None) -> Bounds | None:
    if exponent is not None and _native.holds(exponent == (2, 2)):
        return _even(lambda x: x * x)(base)
    if base is None or exponent is None or not is_fixed(*base, *exponent):
        return None
    return at_corners(_power)(base, exponent) if base[0] > 0 or (base[0] == 0 and exponent[0] > 0) else None


def _check_power(working: dtype, shape: Shape, base: ndarray, exponent: ndarray) -> None:
    if is_integral(working) and is_integral(exponent.dtype):
        text = "NumPy does not raise integers to the negative power {}"
        require_values(exponent, 0, None, ARGUMENT, text, is_unused=product(shape) == 0)


def _root(x: float) -> float | None:
    return math.sqrt(x) if _native.holds(x >= 0) else math.nan if is_fixed(x) else None


def _logarithm(function: Kernel) -> Kernel:
    return lambda x: (
        function(x) if _native.holds(x > 0) else None if not is_fixed(x) else -math.inf if x == 0 else math.nan
    )


def _finite(function: Kernel) -> Kernel:
    return lambda x: function(x) if is_fixed(x) and abs(x) < _LARGEST_EXPONENT else None


def _rounded(name: str) -> Kernel:
    to_integer = getattr(_native, name)
    return lambda x: x if isinstance(x, int) or (is_fixed(x) and not abs(x) < _WHOLE_FROM) else float(to_integer(x))


def _extreme(is_max: bool, skips_nan: bool = False) -> Kernel:
    def kernel(x: Any, y: Any) -> Any:
        if isinstance(x, int) and isinstance(y, int):
            return (_native.max if is_max else _native.min)(x + 0, y + 0)
        if is_fixed(x, y) and (x != x or y != y):
            return (y if x != x else x) if skips_nan else math.nan
        larger, smaller = (x, y) if _native.holds(x >= y) else (y, x) if _native.holds(x <= y) else (None, None)
        return larger if is_max else smaller

    return kernel


def _bound_extreme(is_max: bool) -> Bounding:
    def bound(a: Bounds | None, b: Bounds | None) -> Bounds | None:
        known = a or b
        if known is None:
            return None
        everything = (-math.inf, math.inf) if isinstance(known[0] + known[1], float) else (-(1 << 48), 1 << 48)
        return at_corners(_extreme(is_max))(a or everything, b or everything)

    return bound


def _absolute(x: Any) -> Any:
    return abs(x) if isinstance(x, int) or is_fixed(x) else x if _native.holds(x >= 0) else None


def _even(kernel: Kernel) -> Bounding:
    """For a function that grows with the distance from 0."""

    def bound(a: Bounds | None) -> Bounds | None:
        ends = None if a is None else hull([kernel(a[0]), kernel(a[1])])
        return _NOT_NEGATIVE if a is None or ends is None else (ends[0] if _native.holds(a[0] >= 0) else 0, ends[1])

    return bound


def _shift(kernel: Kernel) -> Kernel:
    return lambda x, y: kernel(x, y) if _native.holds((y >= 0) & (y < 31) & (abs(x) < 1 << 31)) else None


def _classified(test: Kernel, of_finite: bool) -> Kernel:
    return lambda x: of_finite if isinstance(x, int) else test(x) if is_fixed(x) else None


def _bound_class(of_finite: bool) -> Bounding:
    is_finite = _classified(math.isfinite, True)
    return lambda a: (of_finite, of_finite) if a is not None and is_finite(a[0] + a[1]) else None


def _bound_equality(outcome: bool) -> Bounding:
    def bound(a: Bounds | None, b: Bounds | None) -> Bounds | None:
        are_apart = a is not None and b is not None and _native.holds((a[1] < b[0]) | (b[1] < a[0]))
        return (outcome, outcome) if are_apart else None

    return bound


def _monotonic(
    name: str, nin: int, typing: Typing, kernel: Kernel, bound: Bounding | None = None, **more: Any
) -> ufunc:
    return ufunc(name, nin, typing, kernel, bound, is_monotonic=True, **more)


def _rough(name: str, kernel: Kernel | None = None, bounds: Bounds | None = None) -> ufunc:
    return ufunc(name, 1, _inexact, kernel, bounds, is_rough=True)


_floor_divide = _by_integers(lambda x, y: x // y)

add = _monotonic("add", 2, _same, lambda x, y: x + y, identity=0)
subtract = _monotonic("subtract", 2, _signed, lambda x, y: x - y)
multiply = _monotonic("multiply", 2, _same, lambda x, y: x * y, identity=1)
divide = _monotonic("divide", 2, _quotient, _divide, _over_positive(_divide))
floor_divide = _monotonic("floor_divide", 2, _real(_counted), _floor_divide, _over_positive(_floor_divide))
remainder = ufunc("remainder", 2, _real(_counted), _by_integers(lambda x, y: x % y), _bound_remainder)
power = ufunc("power", 2, _counted, _power, _bound_power, is_rough=True, check=_check_power)
negative = _monotonic("negative", 1, _signed, lambda x: -x)
positive = _monotonic("positive", 1, _signed, lambda x: x)
absolute = ufunc("absolute", 1, _magnitude, _absolute, _even(_absolute))
square = ufunc("square", 1, _counted, lambda x: x * x, _even(lambda x: x * x))
sqrt = _monotonic("sqrt", 1, _inexact, _root)
maximum = _monotonic("maximum", 2, _same, _extreme(True), _bound_extreme(True))
minimum = _monotonic("minimum", 2, _same, _extreme(False), _bound_extreme(False))
rint = _monotonic("rint", 1, _inexact, _rounded("round"))
conjugate = ufunc("conjugate", 1, _counted, lambda x: x)
less = _monotonic("less", 2, _test, lambda x, y: x < y)
less_equal = _monotonic("less_equal", 2, _test, lambda x, y: x <= y)
greater = _monotonic("greater", 2, _test, lambda x, y: x > y)
greater_equal = _monotonic("greater_equal", 2, _test, lambda x, y: x >= y)
equal = ufunc("equal", 2, _test, lambda x, y: x == y, _bound_equality(False))
not_equal = ufunc("not_equal", 2, _test, lambda x, y: x != y, _bound_equality(True))
logical_and = _monotonic("logical_and", 2, _logical, lambda x, y: x & y, identity=True)
logical_or = _monotonic("logical_or", 2, _logical, lambda x, y: _native.max(x + 0, y + 0), identity=False)
logical_not = _monotonic("logical_not", 1, _logical, lambda x: 1 - x)
bitwise_and = ufunc(
    "bitwise_and", 2, _whole(_same), lambda x, y: x & y if isinstance(x, bool) or is_fixed(x, y) else None
)
bitwise_or = ufunc(
    "bitwise_or", 2, _whole(_same), lambda x, y: x | y if isinstance(x, bool) or is_fixed(x, y) else None
)
bitwise_xor = ufunc(
    "bitwise_xor", 2, _whole(_same), lambda x, y: x ^ y if isinstance(x, bool) or is_fixed(x, y) else None
)
invert = ufunc("invert", 1, _whole(_same), lambda x: not x if isinstance(x, bool) else ~x)
left_shift = ufunc("left_shift", 2, _whole(_counted), _shift(lambda x, y: x << y))
right_shift = ufunc("right_shift", 2, _whole(_counted), _shift(lambda x, y: x >> y))
isnan = ufunc("isnan", 1, _test, _classified(math.isnan, False), _bound_class(False))
isfinite = ufunc("isfinite", 1, _test, _classified(math.isfinite, True), _bound_class(True))

# fmt: off
UFUNCS = {one.__name__: one for one in (
    add, subtract, multiply, divide, floor_divide, remainder, power, negative, positive, absolute, square, sqrt,
    maximum, minimum, rint, conjugate, less, less_equal, greater, greater_equal, equal, not_equal, logical_and,
    logical_or, logical_not, bitwise_and, bitwise_or, bitwise_xor, invert, left_shift, right_shift, isnan, isfinite,
    ufunc("isinf", 1, _test, _classified(math.isinf, False), _bound_class(False)),
    ufunc("logical_xor", 2, _logical, lambda x, y: x ^ y, identity=False),
    ufunc("fmax", 2, _same, _extreme(True, True)),
    ufunc("fmin", 2, _same, _extreme(False, True)),
    ufunc("float_power", 2, lambda common: _same(promoted(common, FLOAT64)), _power),
    ufunc("fmod", 2, _real(_counted)),
    ufunc("fabs", 1, _real(_inexact), _absolute, _even(_absolute)),
    ufunc("sign", 1, _signed, lambda x: (x > 0) - (x < 0) if not is_fixed(x) or x == x else x, _UNIT),
    ufunc("signbit", 1, _real(_test)),
    ufunc("reciprocal", 1, _counted, lambda x: None if isinstance(x, int) else _divide(1.0, x)),
    ufunc("gcd", 2, _whole(_signed), lambda x, y: math.gcd(x, y) if is_fixed(x, y) else None, identity=0),
    ufunc("lcm", 2, _whole(_signed), lambda x, y: math.lcm(x, y) if is_fixed(x, y) else None),
    *[_monotonic(name, 1, _real(_same), _rounded(name)) for name in ("ceil", "floor", "trunc")],
    *[_monotonic(name, 1, _inexact, _logarithm(getattr(math, name)), is_rough=True)
      for name in ("log", "log2", "log10")],
    *[_rough(name, _finite(getattr(math, name)), _UNIT) for name in ("sin", "cos", "tanh")],
    _rough("exp", _finite(math.exp), _NOT_NEGATIVE),
    _rough("exp2", lambda x: _power(2.0, x), _NOT_NEGATIVE),
    _rough("tan", _finite(math.tan)),
    _rough("arctan", _finite(math.atan)),
    *[_rough(name) for name in ("arccos", "arccosh", "arcsin", "arcsinh", "arctanh", "cosh", "expm1", "log1p", "sinh")],
    *[ufunc(name, 1, _real(_inexact), lambda x: x * (math.pi / 180), is_rough=True) for name in ("deg2rad", "radians")],
    *[ufunc(name, 1, _real(_inexact), lambda x: x * (180 / math.pi), is_rough=True) for name in ("rad2deg", "degrees")],
    *[ufunc(name, 1, _real(_inexact)) for name in ("cbrt", "spacing")],
    *[ufunc(name, 2, _real(_inexact))
      for name in ("arctan2", "copysign", "heaviside", "hypot", "logaddexp", "logaddexp2", "nextafter")],
)}
_OTHER_NAMES = {
    "abs": "absolute", "acos": "arccos", "acosh": "arccosh", "asin": "arcsin", "asinh": "arcsinh", "atan": "arctan",
    "atan2": "arctan2", "atanh": "arctanh", "bitwise_invert": "invert", "bitwise_left_shift": "left_shift",
    "bitwise_not": "invert", "bitwise_right_shift": "right_shift", "conj": "conjugate", "fix": "trunc",
    "mod": "remainder", "pow": "power", "true_divide": "divide",
}
# fmt: on
UFUNCS |= {alias: UFUNCS[name] for alias, name in _OTHER_NAMES.items()}
