"""What NumPy demands of sizes, axes and shapes. A demand splits no case, unless the program may catch its failure."""

from typing import Any

import _native

Shape = tuple[int, ...]
Fault = tuple[type[Exception], str]


class AxisError(ValueError, IndexError):
    pass


# What NumPy raises, and the kind of problem that is reported.
ARGUMENT: Fault = (ValueError, "argument")
AXIS: Fault = (AxisError, "index")
BROADCAST: Fault = (ValueError, "broadcast")
EMPTY: Fault = (ValueError, "small")
INDEX: Fault = (IndexError, "index")
OVERFLOW: Fault = (OverflowError, "argument")
RANK: Fault = (ValueError, "rank")
RESHAPE: Fault = (ValueError, "reshape")
SIZES: Fault = (ValueError, "size")
TYPES: Fault = (TypeError, "type")


def require(condition: bool, fault: Fault, text: str, *values: "int | str | Shape | list[int]") -> None:
    """The text has a `{}` for each value."""
    if not _native.insist(condition, fault[1], text, values):
        raise fault[0](text.format(*values))


def check_choice(value: object, role: str, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{role} is {value!r}, and must be one of {[*choices]}")


def least(a: int, b: int) -> int:
    return a if _native.holds(a <= b) else b if _native.holds(b <= a) else _native.min(a, b)


def greatest(a: int, b: int) -> int:
    return a if _native.holds(a >= b) else b if _native.holds(b >= a) else _native.max(a, b)


def product(sizes: "Shape | list[int]") -> int:
    count = 1
    for size in sizes:
        count *= size
    return count


def replaced(shape: Shape, axis: int, *sizes: int) -> Shape:
    return (*shape[:axis], *sizes, *shape[axis + 1 :])


def at_axes(items: Shape, axes: "Shape | list[int]") -> Shape:
    return tuple([items[axis] for axis in axes])


def integer(value: Any) -> int:
    if not isinstance(value, int) and (value is None or isinstance(value, (float, str, list, tuple))):
        name = "float" if isinstance(value, float) else type(value).__name__
        require(False, TYPES, "NumPy needs an integer for a size or an axis, and got a value of type '{}'", name)
    return _native.index(value)


def is_listing(value: Any) -> bool:
    if isinstance(value, (int, float)):
        return False
    return isinstance(value, (list, tuple, range)) or (
        _native.defines(type(value), "_shares_memory") and value.ndim > 0
    )


def integers(values: Any) -> Shape:
    """Of one integer or several."""
    is_several = is_listing(values) or _native.defines(type(values), "_is_sequence")
    return tuple([integer(value) for value in values]) if is_several else (integer(values),)


def sizes_of(shape: Any) -> Shape:
    sizes = integers(shape)
    for size in sizes:
        require(size >= 0, ARGUMENT, "an array cannot have the negative size {}, as in {}", size, sizes)
    return sizes


def axis_of(axis: Any, rank: int) -> int:
    stated = _native.fix(integer(axis))
    require(-rank <= stated < rank, AXIS, "there is no axis {} in an array of rank {}", stated, rank)
    return stated + rank if stated < 0 else stated


def axes_of(axes: Any, rank: int) -> Shape:
    """None stands for all."""
    if axes is None:
        return tuple(range(rank))
    found = tuple([axis_of(axis, rank) for axis in integers(axes)])
    require(len({*found}) == len(found), ARGUMENT, "the axes {} name one twice", found)
    return found


def require_rank(shape: Shape, lowest: int, highest: int | None, role: str) -> None:
    if len(shape) < lowest or (highest is not None and len(shape) > highest):
        wanted = (
            f"{lowest}" if lowest == highest else f"{lowest} or more" if highest is None else f"{lowest} to {highest}"
        )
        require(False, RANK, "{} must have rank {}, but has shape {}", role, wanted, shape)


def are_same(a: Shape, b: Shape) -> bool:
    return _native.holds(a == b)


def broadcast_size(x: int, y: int) -> int:
    if _native.holds((x == y) | (y == 1)):
        return y if _native.is_constant(y) and _native.holds(x == y) else x
    if _native.holds((x == y) | (x == 1)):
        return y
    return _native.max(x, y) if _native.holds((x >= 1) & (y >= 1)) else _native.choose(x == 1, y, x)


def broadcast(a: Shape, b: Shape, fault: Fault = BROADCAST) -> Shape:
    if not a or not b:
        return a or b
    sizes = [*(a if len(a) >= len(b) else b)]
    for back in range(-1, -_native.min(len(a), len(b)) - 1, -1):
        x, y = a[back], b[back]
        fits = (x == y) | (x == 1) | (y == 1)
        require(fits, fault, "cannot broadcast {} with {}, in arrays of shapes {} and {}", x, y, a, b)
        sizes[back] = broadcast_size(x, y)
    return tuple(sizes)


def broadcast_all(shapes: list[Shape], fault: Fault = BROADCAST) -> Shape:
    common: Shape = ()
    for shape in shapes:
        common = broadcast(common, shape, fault)
    return common


def require_broadcasts(shape: Shape, target: Shape) -> None:
    fits = len(shape) <= len(target)
    for size, wanted in zip(shape[::-1], target[::-1], strict=False):
        fits &= (size == wanted) | (size == 1)
    require(fits, BROADCAST, "cannot broadcast an array of shape {} into the shape {}", shape, target)
