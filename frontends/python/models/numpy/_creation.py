"""Arrays that are made from sizes and numbers."""

import math
from typing import Any

import _native

from ._array import copied, is_few, ndarray, new, stretched, write
from ._checks import ARGUMENT, Shape, check_choice, greatest, integer, require, require_rank, sizes_of
from ._contents import ANYTHING, GIVEN, Line, between, cell, cells, fitted, is_fixed, uniform
from ._conversion import ArrayLike, as_array, converted, element, is_number, is_weak, order_named, result_type
from ._elementwise import UFUNCS, add, divide, greater_equal, invert, multiply, power, subtract
from ._indexing import get_item, nonzero_positions, set_item
from ._layout import Order
from ._shapes import diagonal, expand_dims, flat, moveaxis, reshape, writeable_diagonal
from ._types import BOOL, FLOAT64, INT64, OBJECT, common_type, dtype, is_integral, is_numeric, type_or

__all__ = [
    "arange", "bartlett", "blackman", "diag", "diag_indices", "diagflat", "empty", "empty_like", "eye", "fromfunction",
    "fromiter", "full", "full_like", "geomspace", "hamming", "hanning", "identity", "indices", "ix_", "kaiser",
    "linspace", "logspace", "meshgrid", "mgrid", "ogrid", "ones", "ones_like", "s_", "tri", "tril_indices",
    "triu_indices", "zeros", "zeros_like",
]  # fmt: skip

_SLACK = 2.0**-40


def _filled(shape: Shape, of: dtype, order: Order, value: int | None) -> ndarray:
    """Elements that the program never sets stand for data."""
    if of is OBJECT:
        return new(shape, of, [value for _ in range(math.prod(shape))], order)
    if not is_numeric(of):
        _native.give_up("a new array of text is not modelled")
    return new(shape, of, GIVEN if value is None else uniform(cell(value, of)), order)


def _maker(value: int | None) -> Any:
    def make(shape: Any, dtype: Any = None, order: str = "C") -> ndarray:
        sizes = sizes_of(shape)
        return _filled(sizes, type_or(dtype, FLOAT64), order_named(order, None, len(sizes)), value)

    return make


def _copier(value: int | None) -> Any:
    def make_like(a: ArrayLike, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None) -> ndarray:
        model = as_array(a)
        sizes = model.shape if shape is None else sizes_of(shape)
        return _filled(sizes, type_or(dtype, model.dtype), order_named(order, model, len(sizes)), value)

    return make_like


empty, zeros, ones = _maker(None), _maker(0), _maker(1)
empty_like, zeros_like, ones_like = _copier(None), _copier(0), _copier(1)


def _fill(array: ndarray, value: ArrayLike) -> ndarray:
    set_item(array, ..., value if isinstance(value, int) else as_array(value))
    return array


def full(shape: Any, fill_value: ArrayLike, dtype: Any = None, order: str = "C") -> ndarray:
    return _fill(empty(shape, type_or(dtype, as_array(fill_value).dtype), order), fill_value)


def full_like(a: ArrayLike, fill_value: ArrayLike, dtype: Any = None, order: str = "K", shape: Any = None) -> ndarray:
    return _fill(empty_like(a, dtype, order, shape=shape), fill_value)


def _number(value: Any) -> Any:
    if is_number(value):
        return value
    single = as_array(value)
    if single.ndim > 0 or not is_numeric(single.dtype):
        _native.give_up("a range is modelled only between numbers")
    return element(single)


def counting(count: int, start: int = 0, step: int = 1) -> ndarray:
    return new((count,), INT64, Line(start, step))


def arange(start: Any = None, stop: Any = None, step: Any = None, dtype: Any = None) -> ndarray:
    start, stop = (0, start) if stop is None else (0 if start is None else start, stop)
    start, stop, step = [_number(one) for one in (start, stop, 1 if step is None else step)]
    if _native.is_known(step) and step == 0:
        raise ZeroDivisionError("the step of arange() must not be zero")
    if all([isinstance(one, int) for one in (start, stop, step)]):
        start, stop, step = integer(start), integer(stop), integer(step)
        line, of = counting(greatest(-((start - stop) // step), 0), start, step), type_or(dtype, INT64)
        if of is BOOL or (is_integral(of) and not _native.holds(cell(start, of) == start) and of is not INT64):
            _native.give_up("a range that does not fit its type is not modelled")
        return line if of is INT64 else copied(line, of=of)
    count, of = greatest(_native.ceil((float(stop) - float(start)) / float(step)), 0), type_or(dtype, FLOAT64)
    first, second = cell(start, of), cell(start + step, of)
    stride = None if first is None or second is None or of is BOOL else cell(second - first, of)
    if stride is None:
        return new((count,), of, ANYTHING)
    if is_few((count,), of):
        items = cells([first + cell(index * stride, of) for index in range(count)], of)
        return new((count,), of, ANYTHING if items is None else items)
    ends = (first, first + (count - 1) * stride)
    return new((count,), of, fitted(between(*(ends if stride > 0 else ends[::-1])), of))


def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
    axis: int = 0,
) -> Any:
    count = integer(num)
    require(count >= 0, ARGUMENT, "linspace() cannot give {} numbers", count)
    common = result_type(*[end if is_weak(end) else as_array(end) for end in (start, stop)], 1.0)
    start, stop = [end if is_weak(end) else converted(end, common) for end in (start, stop)]
    width = subtract.apply((stop, start * 1.0 if is_weak(start) else start))
    step = divide.apply((width, greatest(count - 1 if endpoint else count, 1)))
    ramp = reshape(copied(counting(count), of=width.dtype), (count, *[1] * width.ndim))
    points = add.apply((multiply.apply((ramp, step)), start))
    if not is_few(points.shape, points.dtype) and is_fixed(start, stop):
        points = new(points.shape, points.dtype, between(float(min(start, stop)), float(max(start, stop))))
    elif endpoint and _native.holds(count > 1):
        set_item(points, -1, stop)
    of = type_or(dtype, points.dtype)
    if is_integral(of):
        points = UFUNCS["floor"].apply((points,))
    made = converted(moveaxis(points, 0, axis), of)
    return (made, get_item(step, ()) if count > endpoint else math.nan) if retstep else made


def logspace(
    start: ArrayLike, stop: ArrayLike, num: int = 50, endpoint: bool = True, base: float = 10.0, dtype: Any = None
) -> ndarray:
    return converted(
        power.apply((_number(base), linspace(start, stop, num, endpoint))),
        None if dtype is None else type_or(dtype, FLOAT64),
    )


def geomspace(start: float, stop: float, num: int = 50, endpoint: bool = True, dtype: Any = None) -> ndarray:
    ends = sorted([float(_number(start)), float(_number(stop))])
    if 0 in ends:
        raise ValueError("a geometric sequence cannot hold 0")
    require(integer(num) >= 0, ARGUMENT, "geomspace() cannot give {} numbers", num)
    # Rounding may take one a little beyond an end.
    spread = between(ends[0] * (1 - _SLACK), ends[1] * (1 + _SLACK)) if ends[0] > 0 else ANYTHING
    return converted(new((integer(num),), FLOAT64, spread), type_or(dtype, FLOAT64))


def eye(N: int, M: int | None = None, k: int = 0, dtype: Any = None) -> ndarray:
    matrix: ndarray = zeros((N, N if M is None else M), dtype)
    write(writeable_diagonal(matrix, integer(k), 0, 1), as_array(True))
    return matrix


def identity(n: int, dtype: Any = None) -> ndarray:
    return eye(n, dtype=dtype)


def tri(N: int, M: int | None = None, k: int = 0, dtype: Any = None) -> ndarray:
    rows, columns = [greatest(integer(count), 0) for count in (N, N if M is None else M)]
    mask = greater_equal.apply((expand_dims(counting(rows), 1), counting(columns, -integer(k))))
    return copied(mask, of=type_or(dtype, FLOAT64))


def _triangle_positions(is_lower: bool) -> Any:
    def positions(n: int, k: int = 0, m: int | None = None) -> tuple[ndarray, ...]:
        mask = tri(n, m, k if is_lower else k - 1, BOOL)
        if is_few(mask.shape, BOOL) and is_fixed(k):
            return tuple(nonzero_positions(mask if is_lower else invert.apply((mask,))))
        (rows, columns), side = mask.shape, mask.shape[0] + k - (not is_lower)
        # A triangle from the lower left corner, less what sticks out above and on the right.
        sides = [greatest(side - cut, 0) for cut in (0, rows, columns, rows + columns)]
        whole, above, right, both = [length * (length + 1) // 2 for length in sides]
        count = whole - above - right + both
        return tuple(
            [new((count if is_lower else mask.size - count,), INT64, between(0, size - 1)) for size in mask.shape]
        )

    return positions


tril_indices, triu_indices = _triangle_positions(True), _triangle_positions(False)


def diag_indices(n: int, ndim: int = 2) -> tuple[ndarray, ...]:
    return (arange(n),) * ndim


def diagflat(v: ArrayLike, k: int = 0) -> ndarray:
    line = flat(v)
    side = line.size + abs(integer(k))
    matrix: ndarray = zeros((side, side), line.dtype)
    write(writeable_diagonal(matrix, k, 0, 1), line)
    return matrix


def diag(v: ArrayLike, k: int = 0) -> ndarray:
    array = as_array(v)
    require_rank(array.shape, 1, 2, "the array for diag()")
    return diagflat(array, k) if array.ndim == 1 else diagonal(array, k)


def _along_own_axes(lines: list[ndarray], axes: list[int]) -> list[ndarray]:
    return [
        reshape(line, [line.size if at == axis else 1 for at in range(len(lines))])
        for line, axis in zip(lines, axes, strict=False)
    ]


def meshgrid(*xi: ArrayLike, copy: bool = True, sparse: bool = False, indexing: str = "xy") -> tuple[ndarray, ...]:
    check_choice(indexing, "the indexing", ("xy", "ij"))
    lines = [reshape(line, -1) for line in xi]
    axes = [1, 0, *range(2, len(lines))] if indexing == "xy" and len(lines) > 1 else [*range(len(lines))]
    shape = tuple([lines[axis].size for axis in axes])
    grids = [line if sparse else stretched(line, shape) for line in _along_own_axes(lines, axes)]
    return tuple([copied(grid) if copy else grid for grid in grids])


def ix_(*args: ArrayLike) -> tuple[ndarray, ...]:
    lines = []
    for one in args:
        line = as_array(one)
        require_rank(line.shape, 1, 1, "an index for ix_()")
        line = converted(line, INT64) if not isinstance(one, ndarray) and line.size == 0 else line
        lines.append(nonzero_positions(line)[0] if line.dtype is BOOL else line)
    return tuple(_along_own_axes(lines, [*range(len(lines))]))


def indices(dimensions: Any, dtype: Any = int, sparse: bool = False) -> Any:
    grids = meshgrid(*[arange(size, dtype=dtype) for size in sizes_of([*dimensions])], sparse=sparse, indexing="ij")
    return grids if sparse else converted(grids, type_or(dtype, INT64))


def fromfunction(function: Any, shape: Any, *, dtype: Any = float, **kwargs: Any) -> Any:
    return _native.call_for_user(function, *indices(shape, dtype), **kwargs)


def fromiter(iter: Any, dtype: Any, count: int = -1) -> ndarray:
    items = list(iter) if count < 0 else [item for _, item in zip(range(count), iter, strict=False)]
    line = converted(items, type_or(dtype, FLOAT64))
    require_rank(line.shape, 1, 1, "what fromiter() goes through")
    require(count <= line.size, ARGUMENT, "fromiter() wants {} items, and gets {}", count, line.size)
    return line


def range_of_slice(part: slice) -> ndarray:
    return arange(part.start or 0, part.stop, part.step)


class _Grid:
    _is_frozen = True

    def __init__(self, is_sparse: bool) -> None:
        self.sparse = is_sparse

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return range_of_slice(key)
        if not self.sparse and any([(part.stop - (part.start or 0)) * (part.step or 1) < 0 for part in key]):
            _native.give_up("a grid whose steps lead away from its end is not modelled")
        lines = [range_of_slice(part) for part in key]
        of = common_type([line.dtype for line in lines], [])
        grids = meshgrid(*[converted(line, of) for line in lines], sparse=self.sparse, indexing="ij")
        return grids if self.sparse else as_array(grids)


mgrid, ogrid = _Grid(False), _Grid(True)


class _IndexMaker:
    _is_frozen = True

    def __getitem__(self, key: Any) -> Any:
        return key


s_ = _IndexMaker()


def _window(M: int) -> ndarray:
    return new((greatest(integer(M), 0),), FLOAT64, ANYTHING)


bartlett = blackman = hamming = hanning = _window


def kaiser(M: int, beta: float) -> ndarray:
    return _window(M)
