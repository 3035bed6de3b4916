"""What a universal function does with its operands: their type, their shape, and then their values or bounds."""

from collections.abc import Callable
from typing import Any

import _native

from ._array import (
    common_order,
    contents_of,
    copied,
    is_few,
    ndarray,
    new,
    require_writeable,
    spread_of,
    stretched,
    values,
    viewed,
    write,
    write_at,
)
from ._checks import Shape, broadcast_all, require_broadcasts
from ._contents import (
    ANYTHING,
    BOUNDED,
    DATA,
    DRAWN,
    EXACT,
    UNIFORM,
    Bounds,
    Spread,
    between,
    cast_spread,
    cell,
    cells,
    fitted,
    hull,
    uniform,
)
from ._conversion import (
    ArrayLike,
    as_array,
    is_tensor,
    is_weak,
    marked,
    of_number,
    require_castable,
    require_fits,
    unwrapped,
)
from ._layout import NO_DEPTH, ROWS
from ._releases import PROMOTES_BY_VALUE
from ._types import BOOL, FLOAT64, INT64, OBJECT, OF_PYTHON, common_type, dtype, is_integral, is_numeric, type_named

# From the common type of the operands, the one in which it works and that of its result. None if it takes no such type.
Typing = Callable[[dtype], tuple[dtype, dtype] | None]
# Gives None for a value that we do not follow.
Kernel = Callable[..., Any]
Bounding = Callable[..., Bounds | None]

# After so many steps bounds are dropped, so that a running total comes to rest.
_OLDEST_BOUNDS = 8


def at_corners(kernel: Kernel) -> Bounding:
    """For a function that is monotonic in each operand."""

    def bound(a: Bounds | None, b: Bounds | None = (None, None)) -> Bounds | None:
        if a is None or b is None:
            return None
        return hull([kernel(x) for x in a] if b[0] is None else [kernel(x, y) for x in a for y in b])

    return bound


def _require_same_in_release(given: list[ndarray | None], common: dtype) -> None:
    """None stands for one of Python's numbers."""
    if not PROMOTES_BY_VALUE:
        return
    types = [array.dtype for array in given if array is not None and array.ndim > 0]
    if not types:
        is_same = common.itemsize == 8 or all([array is not None for array in given])
    else:
        own = common_type(types, [])
        is_same = common is own or (is_integral(own) and common is FLOAT64)
    if not is_same:
        _native.give_up("the type that NumPy 1 gives to arithmetic with this scalar is not modelled")


class ufunc:
    _is_frozen = True

    def __init__(
        self,
        name: str,
        nin: int,
        typing: Typing,
        kernel: Kernel | None = None,
        bound: "Bounding | Bounds | None" = None,
        *,
        is_monotonic: bool = False,
        is_rough: bool = False,
        identity: int | None = None,
        check: Callable[..., None] | None = None,
    ) -> None:
        """A rough one has kernels of its own for narrow floats, whose last bits we cannot tell."""
        self.__name__, self.nin, self.identity = name, nin, identity
        self._typing, self._kernel, self._is_rough, self._check = typing, kernel, is_rough, check
        self._is_monotonic = is_monotonic
        self._bound = at_corners(kernel) if is_monotonic and kernel is not None and bound is None else bound

    def _types(self, common: dtype) -> tuple[dtype, dtype]:
        found = self._typing(common)
        if found is None:
            raise TypeError(f"numpy.{self.__name__} does not take the type {common.name}")
        return found

    def _kernel_for(self, working: dtype) -> Kernel | None:
        return None if self._is_rough and working is not FLOAT64 and not is_integral(working) else self._kernel

    def _spread(self, spreads: list[Spread], working: dtype, result: dtype) -> Spread:
        kernel = self._kernel_for(working)
        varying = [spread for spread in spreads if spread.kind != UNIFORM]
        numbers = [spread.value(working) for spread in spreads]
        if kernel is not None and _native.kind_of_numbers(numbers) is not None:
            value = cell(kernel(*numbers), result)
            if value is not None:
                return uniform(value)
        kinds = [spread.kind for spread in varying]
        kind = DATA if kinds and min(kinds) == DATA and result.kind in "iu" else BOUNDED
        if self._is_monotonic and kinds in ([EXACT], [DRAWN]) and is_integral(result) and is_integral(working):
            kind = kinds[0]
        age = max([spread.age for spread in spreads]) + 1
        bounds = self._bound if age <= _OLDEST_BOUNDS and is_numeric(working) and working.kind != "c" else None
        if callable(bounds):
            bounds = (
                None
                if kernel is None and self._kernel is not None
                else bounds(*[one.limits(working) for one in spreads])
            )
        return between(None, None, kind) if bounds is None else fitted(between(*bounds, kind, age), result)

    def _contents(self, arrays: list[ndarray], shape: Shape, working: dtype, result: dtype) -> list[Any] | Spread:
        kernel = self._kernel_for(working)
        is_listed = any([not isinstance(contents_of(array), Spread) for array in arrays])
        if kernel is not None and is_listed and is_few(shape, result):
            columns = []
            for array in arrays:
                column = values(stretched(array if array.dtype is working else copied(array, ROWS, working), shape))
                if column is None:
                    break
                columns.append(column)
            else:
                items = cells([kernel(*row) for row in zip(*columns, strict=False)], result)
                if items is not None:
                    return items
        if not is_numeric(working):
            return ANYTHING
        return self._spread([cast_spread(spread_of(array), array.dtype, working) for array in arrays], working, result)

    def _on_numbers(self, numbers: tuple[Any, ...], kind: type) -> Any:
        """A shortcut for arithmetic on sizes. None if it does not apply."""
        working, result = self._types(OF_PYTHON[kind])
        kernel = self._kernel_for(working)
        if kernel is None or not (result is FLOAT64 or result is INT64 or result is BOOL):
            return None
        operands = cells([*numbers], working)
        value = None if operands is None else cell(kernel(*operands), result)
        return None if value is None else marked(value)

    def apply(self, operands: tuple[Any, ...], stated: dtype | None = None, casting: str = "same_kind") -> ndarray:
        given = [None if is_weak(operand) else as_array(operand) for operand in operands]
        types = [array.dtype for array in given if array is not None]
        if all([is_numeric(of) for of in types]):
            common = common_type(types, [operand for operand in operands if is_weak(operand)])
            _require_same_in_release(given, common)
        elif self.__name__ in ("equal", "not_equal"):
            common = OBJECT
        else:
            _native.give_up(f"numpy.{self.__name__} of text or objects is not modelled")
        working, result = self._types(stated or common)
        if stated is not None and (result is not stated or working is not stated):
            _native.give_up(f"numpy.{self.__name__} is not modelled with this dtype")
        if stated is not None:
            require_castable(common, stated, casting)
        if result is BOOL and working.kind in "iu":  # Any of Python's integers can be compared.
            working = INT64
        arrays = []
        for operand, array in zip(operands, given, strict=False):
            if array is None:
                require_fits(operand, working)
            arrays.append(of_number(operand, working) if array is None else array)
        shape = broadcast_all([array.shape for array in arrays])
        if self._check is not None:
            self._check(working, shape, *arrays)
        return new(shape, result, self._contents(arrays, shape, working, result), common_order(arrays, shape))

    def __call__(
        self, *operands: Any, out: Any = None, dtype: Any = None, where: Any = None, casting: str = "same_kind"
    ) -> Any:
        if len(operands) == self.nin + 1 and out is None:
            operands, out = operands[:-1], operands[-1]
        if len(operands) != self.nin:
            raise TypeError(f"numpy.{self.__name__} takes {self.nin} operands, and got {len(operands)}")
        kind = _native.kind_of_numbers(operands) if out is None and dtype is None and where is None else None
        quick = None if kind is None else self._on_numbers(operands, kind)
        if quick is not None:
            return quick
        for operand in operands if out is None and dtype is None and where is None else ():
            if not isinstance(operand, (int, float, ndarray)) and _native.defines(type(operand), "_under_ufunc"):
                return operand._under_ufunc(self, operands)
        result = self.apply(operands, None if dtype is None else type_named(dtype), casting)
        if out is not None:
            return put_out(result, out, casting, where)
        if where is not None:
            _native.give_up("where= without out= leaves elements unset, which is not modelled")
        return result._as_tensor() if any([is_tensor(operand) for operand in operands]) else unwrapped(result)

    def outer(self, A: ArrayLike, B: ArrayLike, /) -> Any:
        a, b = as_array(A), as_array(B)
        return self(viewed(a, a.shape + (1,) * b.ndim, a._strides + (0,) * b.ndim, a._depths + (NO_DEPTH,) * b.ndim), b)


def put_out(result: ndarray, out: Any, casting: str = "same_kind", where: Any = None) -> ndarray:
    target = out[0] if isinstance(out, tuple) and len(out) == 1 else out
    if not isinstance(target, ndarray):
        raise TypeError("out must be an array; NumPy takes a further positional argument for that")
    require_writeable(target)
    require_castable(result.dtype, target.dtype, casting)
    if where is None:
        write(target, result)
    else:
        for shape in (result.shape, as_array(where).shape):
            require_broadcasts(shape, target.shape)
        write_at(target, None, result)
    return target
