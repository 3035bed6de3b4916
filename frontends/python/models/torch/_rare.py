"""The functions that most models never call. `_tensor.py` lists them, and this file is read on the first call."""

from typing import Any

import _native
from _native import apply

from . import _creation, _shapes
from ._arguments import MISSING, check_flags, check_generator, check_integers, check_number
from ._reductions import chosen
from ._tensor import FUNCTIONS, Tensor, as_argument, listed, unfollowed
from ._types import boolean, float32, int32, int64


def _axis(input: Any, dim: int) -> Any:
    input.size(dim)
    return _native.fix(dim % input.ndim)


def movedim(input: Any, source: Any, destination: Any) -> Any:
    if input.ndim == 0:
        _native.give_up("moving the axes of a scalar is not modelled")
    sources, places = [[_axis(input, dim) for dim in listed((dims,))] for dims in (source, destination)]
    if not len(sources) == len(places) == len(set(sources)) == len(set(places)):
        raise RuntimeError(f"cannot move the axes {sources} to {places}")
    rest = [axis for axis in range(input.ndim) if axis not in sources]
    return input.permute([sources[places.index(at)] if at in places else rest.pop(0) for at in range(input.ndim)])


moveaxis = movedim


def tensor_split(input: Any, given: Any = None, dim: int = 0, *, sections: Any = None, indices: Any = None) -> Any:
    given = given if given is not None else sections if indices is None else indices
    given = given.tolist() if isinstance(given, Tensor) else given
    size = _shapes._size_to_split(input, dim)
    if not isinstance(given, int):
        cuts = [0, *given, size]
        return tuple([apply("slice", input, dim, cuts[part], cuts[part + 1], 1) for part in range(len(cuts) - 1)])
    check_integers(sections=given)
    if given <= 0:
        raise RuntimeError(f"cannot make {given} sections")
    return input.split([(size + given - 1 - part) // given for part in range(_native.fix(given))], dim)


def _with_rank(tensor: Any, rank: int) -> Any:
    return tensor.view([1] * (rank - tensor.ndim) + [*tensor.shape]) if tensor.ndim < rank else tensor


def atleast_1d(input: Any) -> Any:
    return _with_rank(input, 1)


def atleast_2d(input: Any) -> Any:
    return _with_rank(input, 2)


def hstack(tensors: Any) -> Any:
    parts = [atleast_1d(part) for part in _shapes.as_list(tensors, "hstack")]
    return _shapes.cat(parts, 1 if parts and parts[0].ndim > 1 else 0)


def vstack(tensors: Any) -> Any:
    return _shapes.cat([atleast_2d(part) for part in _shapes.as_list(tensors, "vstack")])


def diff(input: Any, n: int = 1, dim: int = -1, prepend: Any = None, append: Any = None) -> Any:
    check_integers(n=n, dim=dim)
    if input.dtype is boolean or n < 1 or input.ndim == 0:
        _native.give_up("diff with these arguments is not modelled")
    if prepend is not None or append is not None:
        input = _shapes.cat([part for part in (prepend, input, append) if part is not None], dim)
    for _ in range(n):
        input = apply("slice", input, dim, 1, None, 1) - apply("slice", input, dim, None, -1, 1)
    return input


def diag(input: Any, diagonal: int = 0) -> Any:
    check_integers(diagonal=diagonal)
    if input.ndim not in (1, 2):
        raise RuntimeError(f"diag() needs a vector or a matrix, and got {[*input.shape]}")
    if not input.is_floating_point():
        _native.give_up("diag() of integers is not modelled")
    if input.ndim == 1:
        return unfollowed(input.new_empty((len(input) + abs(diagonal),) * 2))
    length = min(len(input) + min(diagonal, 0), input.size(1) - max(diagonal, 0))
    return unfollowed(input.new_empty((max(length, 0),)))


def _plus_combined(rule: str, input: Any, tensor1: Any, tensor2: Any, value: Any) -> Any:
    check_number(value, "the value")
    if not all([as_argument(part, f"addc{rule}").is_floating_point() for part in (input, tensor1, tensor2)]):
        _native.give_up("addcmul and addcdiv of integers are not modelled")
    return input + apply(rule, tensor1 * value, tensor2)


def addcmul(input: Any, tensor1: Any, tensor2: Any, *, value: Any = 1) -> Any:
    return _plus_combined("mul", input, tensor1, tensor2, value)


def addcdiv(input: Any, tensor1: Any, tensor2: Any, *, value: Any = 1) -> Any:
    return _plus_combined("div", input, tensor1, tensor2, value)


def addcmul_(self: Any, tensor1: Any, tensor2: Any, *, value: Any = 1) -> Any:
    return self.copy_(addcmul(self, tensor1, tensor2, value=value))


def addcdiv_(self: Any, tensor1: Any, tensor2: Any, *, value: Any = 1) -> Any:
    return self.copy_(addcdiv(self, tensor1, tensor2, value=value))


def lerp(input: Any, end: Any, weight: Any) -> Any:
    if not input.is_floating_point() or any(
        [getattr(part, "dtype", input.dtype) is not input.dtype for part in (end, weight)]
    ):
        _native.give_up("lerp of integers or of mixed types is not modelled")
    return input + weight * (as_argument(end, "lerp") - input)


def lerp_(self: Any, end: Any, weight: Any) -> Any:
    return self.copy_(lerp(self, end, weight))


def _plus_product(input: Any, product: Any, beta: Any, alpha: Any) -> Any:
    check_number(beta, "beta")
    check_number(alpha, "alpha")
    if input.dtype is not product.dtype:
        _native.give_up("adding another type to a product is not modelled")
    return unfollowed(product.add_(input))


def addmm(input: Any, mat1: Any, mat2: Any, *, beta: Any = 1, alpha: Any = 1) -> Any:
    return _plus_product(input, apply("mm", mat1, mat2), beta, alpha)


def baddbmm(input: Any, batch1: Any, batch2: Any, *, beta: Any = 1, alpha: Any = 1) -> Any:
    return _plus_product(input, apply("bmm", batch1, batch2), beta, alpha)


def dot(input: Any, tensor: Any) -> Any:
    if input.ndim != 1 or tensor.ndim != 1:
        raise RuntimeError(f"dot() needs two vectors, and got {[*input.shape]} and {[*tensor.shape]}")
    return input @ tensor


def cdist(x1: Any, x2: Any, p: float = 2.0) -> Any:
    if x1.ndim < 2 or x2.ndim < 2 or not x1.is_floating_point():
        raise RuntimeError(f"cdist() needs matrices of floats, and got {[*x1.shape]} and {[*x2.shape]}")
    check_number(p, "p", 0)
    return unfollowed(x1 @ x2.mT)


def var_mean(input: Any, *args: Any, **options: Any) -> Any:
    spread = input.var(*args, **options)
    return spread, unfollowed(spread.to(input.dtype).clone())


std_mean = var_mean


def cumprod(input: Any, dim: int, *, dtype: Any = None) -> Any:
    return unfollowed(input.cumsum(dim, dtype))


def median(input: Any, dim: Any = MISSING, keepdim: Any = MISSING) -> Any:
    return chosen("median", input, dim, keepdim)


def bucketize(input: Any, boundaries: Any, *, out_int32: bool = False, right: bool = False) -> Any:
    check_flags(out_int32=out_int32)
    return apply("bucketize", input, boundaries, right).to(int32 if out_int32 else int64)


def count_nonzero(input: Any, dim: Any = None) -> Any:
    return (input != 0).sum(dim)


def masked_select(input: Any, mask: Any) -> Any:
    if mask.dtype is not boolean:
        raise RuntimeError(f"the mask must be bool, but is {mask.dtype}")
    if mask.shape != input.shape:
        input, mask = _shapes.broadcast_tensors(input, mask)
    return input[mask]


def scatter_add(input: Any, dim: int, index: Any, src: Any) -> Any:
    if not input.is_floating_point() or src.ndim == 0:
        _native.give_up("scatter_add of integers or of a scalar is not modelled")
    return unfollowed(input.scatter(dim, index, src))


def scatter_add_(self: Any, dim: int, index: Any, src: Any) -> Any:
    return self.copy_(scatter_add(self, dim, index, src))


def index_add(input: Any, dim: int, index: Any, source: Any, *, alpha: Any = 1) -> Any:
    part = input.index_select(dim, index)
    if not input.is_floating_point() or source.dtype is not input.dtype or source.ndim == 0:
        _native.give_up("index_add of integers, of mixed types or of a scalar is not modelled")
    if part.shape != source.shape:
        raise RuntimeError(f"the source has shape {[*source.shape]}, and must have {[*part.shape]}")
    check_number(alpha, "alpha")
    return unfollowed(input.contiguous().clone())


def index_add_(self: Any, dim: int, index: Any, source: Any, *, alpha: Any = 1) -> Any:
    return self.copy_(index_add(self, dim, index, source, alpha=alpha))


def bernoulli(input: Any, p: Any = None, *, generator: Any = None) -> Any:
    check_generator(generator)
    if p is None:
        return apply("bernoulli", input)
    check_number(p, "the probability", 0, 1)
    return (apply("rand", input.shape) < p).to(input.dtype)


def multinomial(input: Any, num_samples: int, replacement: bool = False, *, generator: Any = None) -> Any:
    check_generator(generator)
    return apply("multinomial", input, num_samples, replacement)


def unique(input: Any, sorted: bool = True, *, return_counts: bool = False) -> Any:
    if input.is_complex() or _native.holds_data(input) or not sorted:
        _native.give_up("unique() is modelled only for whole numbers that are followed")
    counts: Any = {}
    for value in input.flatten().tolist():
        if value != int(value):
            _native.give_up("unique() is modelled only for whole numbers that are followed")
        value = _native.fix(int(value))
        counts[value] = counts.get(value, 0) + 1
    values = [*counts]
    values.sort()
    distinct = _creation.tensor(values, dtype=input.dtype)
    return (distinct, _creation.tensor([counts[value] for value in values], dtype=int64)) if return_counts else distinct


def equal(input: Any, other: Any) -> Any:
    if input.shape != other.shape:
        return False
    return (input == other).all().item()


def isclose(input: Any, other: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Any:
    if input.dtype is not other.dtype:
        raise RuntimeError(f"isclose() needs one type, and got {input.dtype} and {other.dtype}")
    check_number(rtol, "rtol", 0)
    check_number(atol, "atol", 0)
    check_flags(equal_nan=equal_nan)
    return unfollowed(input.logical_and(other))


def allclose(input: Any, other: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Any:
    return isclose(input, other, rtol, atol, equal_nan).all().item()


def promote_types(type1: Any, type2: Any) -> Any:
    return (apply("empty", (1,), dtype=type1.number) * apply("empty", (1,), dtype=type2.number)).dtype


def logspace(start: Any, end: Any, steps: int, base: float = 10.0, *, dtype: Any = None, **options: Any) -> Any:
    check_number(base, "the base")
    return (base ** _creation.linspace(start, end, steps, **options)).to(dtype or float32)


def normal(mean: Any, std: Any = 1.0, size: Any = None, **options: Any) -> Any:
    if size is None:
        _native.give_up("normal() without a size is not modelled")
    check_number(mean, "the mean")
    check_number(std, "std", 0)
    return unfollowed(FUNCTIONS["randn"](size=size, **options))
