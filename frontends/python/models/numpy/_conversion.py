"""From Python's values to arrays, and from elements back to scalars."""

from typing import Any

import _native

from ._array import (
    contents_of,
    copied,
    is_few,
    is_in_columns,
    is_in_rows,
    ndarray,
    new,
    order_of,
    permuted,
    spread_of,
    values,
    viewed,
)
from ._checks import OVERFLOW, SIZES, TYPES, Shape, check_choice, require
from ._contents import ANYTHING, DATA, Line, Spread, any_element, cast_spread, cell, cells, is_fixed, merged, uniform
from ._layout import NO_DEPTH, ROWS, Order
from ._releases import PROMOTES_BY_VALUE
from ._types import (
    BOOL,
    FLOAT64,
    INT64,
    OBJECT,
    OF_PYTHON,
    TEXT,
    common_type,
    dtype,
    generic,
    is_castable,
    is_numeric,
    type_named,
    type_of_number,
)

ArrayLike = Any
# An array, and how often it occurs in a row. That may be symbolic, as for the results of a long loop.
Run = tuple[ndarray, int]

_MOST_CHOICES = 16


def is_number(value: Any) -> bool:
    return isinstance(value, (int, float))


def is_weak(value: Any) -> bool:
    """Whether it is one of Python's numbers, which adapts to the type of an array."""
    return isinstance(value, (int, float)) and not _native.is_numpy(value)


def is_tensor(value: Any) -> bool:
    return not is_number(value) and _native.defines(type(value), "_is_tensor")


def require_fits(value: float, of: dtype) -> None:
    """NumPy wraps its own integers around, and refuses to do that to Python's."""
    if of._range is None or of is BOOL or not is_weak(value) or not _native.is_known(value):
        return
    if isinstance(value, float) and is_fixed(value) and value - value != 0:
        raise (ValueError if value != value else OverflowError)(f"{value} cannot become an integer")
    whole = _native.trunc(value)
    if of is not INT64:
        fits = (whole >= of._range[0]) & (whole <= of._range[1])
        if PROMOTES_BY_VALUE and not _native.holds(fits):
            _native.give_up(f"what NumPy 1 makes of an integer that does not fit {of.name} is not modelled")
        require(fits, OVERFLOW, "{} does not fit NumPy's type {}", whole, of.name)


def of_number(value: float, of: dtype) -> ndarray:
    if not is_numeric(of):
        return new((), of, [str(value) if of is TEXT else value])
    return new((), of, uniform(cell(value, of)))


def runs_of(items: Any) -> list[tuple[Any, int]]:
    listed = items if isinstance(items, (list, tuple)) else [*items]
    return [(item, count) for item, count in _native.runs(listed) if not _native.holds(count == 0)]


def joined_contents(runs: list[Run], shape: Shape, axes: Order, of: dtype) -> list[Any] | Spread:
    """Of the parts one after another, each listed by these axes."""
    if is_few(shape, of) and is_fixed(*[count for _, count in runs]):
        items: list[Any] = []
        for part, count in runs:
            own = values(copied(permuted(part, axes) if axes else part, ROWS, of))
            if own is None:
                break
            items += [item for _ in range(count) for item in own]
        else:
            return items
    spreads, keeps_all = [], True
    for part, count in runs:
        if not _native.holds(part.size == 0):
            spread = cast_spread(spread_of(part), part.dtype, of)
            # A value that data decides may stand for another in each repeat.
            is_shaky = not _native.holds(count == 1) and spread.bounds is not None and not is_fixed(*spread.bounds)
            spreads.append(ANYTHING if is_shaky and part.ndim == 0 else spread)
            keeps_all = keeps_all and _native.holds(part.size * count > 0)
    return (spreads[0] if len(spreads) == 1 else merged(spreads, of, keeps_all)) if spreads else ANYTHING


def _of_sequence(items: Any, of: dtype | None) -> ndarray:
    kind = _native.kind_of_numbers(items)
    if kind is not None and (of is None or is_numeric(of)):
        of = of or OF_PYTHON[kind]
        for item in items if of.kind in "iu" and (of is not INT64 or kind is float) else ():
            require_fits(item, of)
        listed = cells(items, of)
        return new((len(items),), of, ANYTHING if listed is None else listed)
    runs = [(converted(item, of), count) for item, count in runs_of(items)]
    inner = runs[0][0].shape if runs else ()
    if of is OBJECT and any([part.shape != inner for part, _ in runs]):
        if all([part.shape[:1] == inner[:1] for part, _ in runs]):
            _native.give_up("an array of objects that are alike in length, and not in shape, is not modelled")
        return new((len(items),), of, [*items])
    for part, _ in runs:
        require(part.shape == inner, SIZES, "the rows of an array differ in shape: {} and {}", inner, part.shape)
    common = of or common_type([part.dtype for part, _ in runs], [])
    if (inner or common is not (of or FLOAT64)) and len(items) == 0:
        return new((0,), of or FLOAT64, [])
    shape = (len(items), *inner)
    return new(shape, common, joined_contents(runs, shape, ROWS, common))


def converted(value: ArrayLike, of: dtype | None) -> ndarray:
    """Makes no copy that it can do without."""
    if isinstance(value, (int, float)):
        of = of or type_of_number(value)
        require_fits(value, of)
        return of_number(value, of)
    if isinstance(value, ndarray):
        array = value
    elif isinstance(value, (list, tuple)):
        return _of_sequence(value, of)
    elif isinstance(value, range):
        array = new((len(value),), INT64, Line(value.start, value.step))
    elif isinstance(value, generic):
        array = copied(value._array)
    elif isinstance(value, str):
        array = new((), TEXT, [value])
    elif is_tensor(value):
        array = value.numpy()
    elif _native.defines(type(value), "__array__"):
        is_told = of is not None and is_numeric(of) and _native.defines(type(value), "to_numpy")
        array = value.__array__(of) if is_told else value.__array__()
    elif value is None or isinstance(value, (dict, set)) or _native.is_function(value):
        array = new((), OBJECT, [value])
    elif _native.defines(type(value), "__len__") and _native.defines(type(value), "__getitem__"):
        return _of_sequence([*value], of)
    else:
        _native.give_up(f"NumPy on a {type(value).__name__} is not modelled")
    return array if of is None or of is array.dtype else copied(array, order_of(array), of)


def as_array(value: ArrayLike) -> ndarray:
    return value if isinstance(value, ndarray) else converted(value, None)


def order_named(order: str | None, array: ndarray | None, rank: int) -> Order:
    check_choice(order, "the order", (None, "C", "F", "A", "K") if array is not None else (None, "C", "F"))
    if array is not None and order in (None, "K"):
        return order_of(array) if rank == array.ndim else ROWS
    is_columns = order == "F" or (array is not None and order == "A" and is_in_columns(array) and not is_in_rows(array))
    return tuple(range(rank))[::-1] if is_columns else ROWS


def _lies_in(array: ndarray, order: str | None) -> bool:
    return order in (None, "K", "A") or (is_in_columns(array) if order == "F" else is_in_rows(array))


def array(
    object: ArrayLike,
    dtype: Any = None,
    *,
    copy: bool | None = True,
    order: str = "K",
    subok: bool = False,
    ndmin: int = 0,
) -> ndarray:
    made = converted(object, None if dtype is None else type_named(dtype))
    is_fresh = is_number(object) or isinstance(object, (list, tuple, range))
    if copy is False and made is not object:
        _native.give_up("whether NumPy can do without a copy here is not modelled")
    if made._memory.is_vague and not copy:
        order = "K" if order == "C" else order  # Whether it is copied or not, we know no less of it.
    if (copy and not is_fresh) or not _lies_in(made, order):
        if copy is False:
            raise ValueError("the array must be copied to lie in this order, and copy is False")
        made = copied(made, order_named(order, made, made.ndim))
    added = ndmin - made.ndim
    if added <= 0:
        return made
    return viewed(made, (1,) * added + made.shape, (0,) * added + made._strides, (NO_DEPTH,) * added + made._depths)


def asarray(a: ArrayLike, dtype: Any = None, order: str | None = None, *, copy: bool | None = None) -> ndarray:
    return array(a, dtype, copy=copy, order=order or "K")


def ascontiguousarray(a: ArrayLike, dtype: Any = None) -> ndarray:
    return array(a, dtype, copy=None, order="C", ndmin=1)


def asfortranarray(a: ArrayLike, dtype: Any = None) -> ndarray:
    return array(a, dtype, copy=None, order="F", ndmin=1)


def copy(a: ArrayLike, order: str = "K") -> ndarray:
    return array(a, order=order)


def require_castable(source: dtype, target: dtype, casting: str) -> None:
    check_choice(casting, "the casting", ("no", "equiv", "safe", "same_kind", "unsafe"))
    if not is_castable(source, target, casting):
        require(False, TYPES, "NumPy does not cast {} to {} by the rule '{}'", source.name, target.name, casting)


def astype(
    x: ArrayLike, dtype: Any, order: str = "K", casting: str = "unsafe", subok: bool = True, copy: bool = True
) -> Any:
    source, target = as_array(x), type_named(dtype)
    require_castable(source.dtype, target, casting)
    if not copy and target is source.dtype and _lies_in(source, order):
        return x
    made = copied(source, order_named(order, source, source.ndim), target)
    return made if isinstance(x, ndarray) else unwrapped(made)


def element(single: ndarray) -> Any:
    """The only element, as one of Python's values."""
    contents, position = contents_of(single), single._offset
    if isinstance(contents, list):
        if _native.is_constant(position) or not is_numeric(single.dtype):
            return contents[position]
        if single.dtype._range is not None and len(contents) <= _MOST_CHOICES:
            chosen = contents[0]
            for place in range(1, len(contents)):
                chosen = _native.choose(position == place, contents[place], chosen)
            return cell(chosen, single.dtype)
    return any_element(spread_of(single), single.dtype)


def marked(value: Any) -> Any:
    return _native.as_numpy(value) if _native.is_known(value) else _native.any_numpy_float()


def boxed(single: ndarray) -> Any:
    scalar = _native.allocate(single.dtype.type)
    _native.store(scalar, "_array", single)
    return scalar


def unwrapped(result: ndarray) -> Any:
    """NumPy gives a scalar for a result without axes."""
    if result.ndim > 0:
        return result
    of = result.dtype
    if not is_numeric(of):
        return element(result)
    spread = spread_of(result)
    # A label stays an object, so that it is still known for data when it gets into a tensor.
    if (spread.kind == DATA and of.kind in "iu") or of.kind == "c" or (of.kind == "f" and of is not FLOAT64):
        return boxed(new((), of, spread))
    return (
        marked(element(result)) if of is FLOAT64 or of is INT64 or of is BOOL else boxed(of_number(element(result), of))
    )


def result_type(*arrays_and_dtypes: Any) -> dtype:
    numbers = [one for one in arrays_and_dtypes if is_weak(one)]
    others = [one for one in arrays_and_dtypes if not is_weak(one)]
    has_elements = [is_number(one) or isinstance(one, (ndarray, generic)) for one in others]
    return common_type(
        [as_array(one).dtype if has else type_named(one) for one, has in zip(others, has_elements, strict=False)],
        numbers,
    )
