"""Demands on the values of an array of integers, as on indices."""

import _native

from ._array import ndarray, spread_of
from ._checks import TYPES, Fault, Shape, require
from ._contents import BOUNDED, DATA, DRAWN
from ._types import is_integral


def require_values(
    array: ndarray,
    lowest: int,
    highest: int | None,
    fault: Fault,
    text: str,
    *values: "int | Shape",
    is_unused: bool = False,
) -> None:
    """The text gets the value that does not fit, and then the others."""
    require(is_integral(array.dtype), TYPES, "NumPy needs integers here, and gets {}", array.dtype.type.__name__)
    spread = spread_of(array)
    lo, hi = spread.integer_limits(array.dtype)
    is_unused |= array.size == 0

    def fits(value: int) -> bool:
        return is_unused | ((value >= lowest) & (highest is None or value <= highest))

    if _native.holds(fits(lo) & fits(hi)):
        return
    if spread.kind == DATA:
        _native.assuming("indices that come from data are valid")
        ends = [lowest]
    else:
        ends = [_native.any_int(lo, hi)] if spread.kind == BOUNDED else [hi, lo]
    for end in ends:
        require(
            fits(end), fault, text + (", and a random draw can give it" if spread.kind == DRAWN else ""), end, *values
        )
