"""Whether all of a tensor's elements have some property, judged by the operators that made it.

Each answer is True, False, or None if it is not known. The user's data is taken to be valid, and
neither it nor the weights nor a draw to make a number NaN or round it to 0.
"""

from math import inf
from typing import Any

import _native

from .._tensor import Tensor
from .._types import float32, float64

Answer = bool | None

_MARGIN = 1e-4  # A bound must be this far outside before rounding cannot be the cause.
_LARGEST_EXPONENT = 80  # Of e, within the range of float32.
_MAX_STEPS = 12
_MAX_LISTED = 256
_COPIES = " alias broadcast_tensors broadcast_to clone contiguous detach expand expand_as repeat unsqueeze "
_CONTINUOUS = " cauchy_ exponential_ log_normal_ normal_ rand rand_like randn randn_like uniform_ _standard_gamma "


def settle(answer: Answer, value: Tensor, role: str, requirement: str) -> None:
    if answer is None:
        _native.unmodelled(f"whether {role} is {requirement}")()
    elif not answer and value.numel() > 0:
        raise ValueError(f"{role} must be {requirement}")


def all_of(*answers: Answer) -> Answer:
    if any([answer is not None and not answer for answer in answers]):
        return False
    return None if any([answer is None for answer in answers]) else True


def is_data(value: Tensor) -> bool:
    return _native.bounds(value) is None


def listed_rows(value: Tensor) -> list[list[float]] | None:
    """The elements, cut into the rows of the last axis, if they are a few constants."""
    count = value.numel()
    if _native.holds_data(value) or not _native.is_constant(count) or not 0 < count <= _MAX_LISTED:
        return None
    least, most, _ = _native.bounds(value)
    numbers = [least] * count if least == most else value.reshape(-1).tolist()
    if not all([_native.is_known(number) for number in numbers]):
        return None
    return _cut(numbers, value.size(-1) if value.ndim > 0 else 1)


def _cut(items: list[Any], length: int) -> list[list[Any]]:
    return [items[start : start + length] for start in range(0, len(items), length)]


def _bounds(value: Tensor | float) -> Any:
    if isinstance(value, Tensor):
        return _native.bounds(value)
    return (value, value, True) if _native.is_known(value) else (-inf, inf, False)


def _is_nonzero(value: Tensor | float, steps: int = _MAX_STEPS) -> bool:
    bounds = _bounds(value)
    if bounds is None or _native.holds(bounds[0] > 0) or _native.holds(bounds[1] < 0):
        return True
    if steps == 0 or not isinstance(value, Tensor):
        return False
    name, arguments, sources = _native.origin(value)
    if f" {name} " in f"{_CONTINUOUS}_sample_dirichlet ":
        return True
    if name in ("exp", "exp2", "sigmoid", "softmax", "softplus"):
        return _native.holds_data(value) or lies_within(arguments["self"], -_LARGEST_EXPONENT) is True
    if name in ("abs", "div", "mul", "neg", "pow", "reciprocal", "rsqrt", "sqrt", "square"):
        sources = [arguments[key] for key in arguments if key != "exponent"]
    elif name == "add" and len(arguments) == 2:
        terms = [*arguments.values()]
        cannot_cancel = all([lies_within(term, 0) is True for term in terms])
        return cannot_cancel and any([_is_nonzero(term, steps - 1) for term in terms])
    keeps = value.is_floating_point() and len(sources) > 0
    return keeps and all([source is not None and _is_nonzero(source, steps - 1) for source in sources])


def is_below(small: Any, large: Any, is_strict: bool = True) -> Answer:
    if small is None or large is None:
        return True
    below, above = _bounds(small), _bounds(large)
    if below is None or above is None:
        return None
    top, bottom = below[1], above[0]
    if _native.holds(top < bottom) or (not is_strict and _native.holds(top <= bottom)):
        return True
    if _native.holds(top == 0) and _native.holds(bottom == 0) and (_is_nonzero(small) or _is_nonzero(large)):
        return True
    if below[0] != top and above[1] != bottom:
        return is_below(0, large - small, is_strict)
    is_past = top > bottom + _MARGIN or (is_strict and top >= bottom)
    return False if below[2] and above[2] and is_past else None


def lies_within(value: Tensor, low: Any, high: Any = None, opens: str = "[]") -> Answer:
    """A bound is a number, a tensor or None. `opens` is written as an interval's brackets are."""
    return is_data(value) or all_of(is_below(low, value, opens[0] == "("), is_below(value, high, opens[1] == ")"))


def is_whole(value: Tensor, steps: int = _MAX_STEPS) -> Answer:
    bounds = _native.bounds(value)
    if bounds is None or not value.is_floating_point():
        return True
    if bounds[0] == bounds[1] and -inf < bounds[0] < inf:
        return int(bounds[0]) == bounds[0]
    rows = listed_rows(value)
    if rows is not None:
        return all([int(number) == number for row in rows for number in row])
    name, arguments, sources = _native.origin(value)
    if name in (
        "bernoulli",
        "binomial",
        "ceil",
        "eye",
        "floor",
        "poisson",
        "randint",
        "randint_like",
        "round",
        "trunc",
    ):
        return "decimals" not in arguments or None
    if f" {name} " in _CONTINUOUS:
        return False
    answers = [is_whole(source, steps - 1) for source in sources] if steps > 0 else []
    return True if answers and all_of(*answers) else None


def has_no_nan(value: Tensor) -> Answer:
    return None if _native.may_make_nan(value) or _may_be_written_as_nan(value) else True


def _may_be_written_as_nan(value: Tensor, steps: int = _MAX_STEPS) -> bool:
    bounds = _native.bounds(value)
    if bounds is None or bounds[0] > -inf or steps == 0:
        return False
    name, _, sources = _native.origin(value)
    if bounds[0] != bounds[0] or (name == "tensor" and not _native.holds_data(value)):
        return True
    return any([_may_be_written_as_nan(source, steps - 1) for source in sources])


def _unbatched(value: Tensor, rank: int) -> Any:
    """What made the last `rank` axes, past the operators that only copy them or repeat them along others."""
    name, arguments, sources = _native.origin(value)
    is_copy = f" {name} " in _COPIES or (name in ("to", "type_as") and value.dtype in (float32, float64))
    if is_copy and sources and _native.holds(sources[0].shape[-rank:] == value.shape[-rank:]):
        return _unbatched(sources[0], rank)
    return value, name, arguments


def sums_to_one(value: Tensor) -> Answer:
    """Along its last axis."""
    value, name, arguments = _unbatched(value, 1)
    if is_data(value) or name in ("_sample_dirichlet", "one_hot"):
        return True
    if name == "softmax":
        return (value.dtype.itemsize >= 4 and arguments["dim"].item() in (-1, value.ndim - 1)) or None
    rows = listed_rows(value)
    if rows is None:
        return False if f" {name} " in _CONTINUOUS else None
    errors = [abs(total(row) - 1) for row in rows]
    return True if max(errors) < 5e-7 else False if max(errors) > _MARGIN else None


def total(numbers: list[float]) -> float:
    """`sum` gives a float that is not followed, since versions of Python round it differently."""
    result = 0.0
    for number in numbers:
        result += number
    return result


def _is_positive_diagonal(value: Tensor, steps: int = _MAX_STEPS) -> bool:
    value, name, arguments = _unbatched(value, 2)
    if name == "eye":
        return True
    if name in ("diag", "diag_embed") and len(arguments) == 1:
        return value.ndim > arguments["self"].ndim and lies_within(arguments["self"], 0, opens="(]") is True
    if name not in ("mul", "div") or len(arguments) != 2 or steps == 0:
        return False
    pairs = [(arguments["self"], arguments["other"])] + [(arguments["other"], arguments["self"])] * (name == "mul")
    return any(
        [
            _native.holds(matrix.shape[-2:] == value.shape[-2:])
            and _is_positive_diagonal(matrix, steps - 1)
            and lies_within(factor, 0, opens="(]") is True
            for matrix, factor in pairs
        ]
    )


def _pivots(rows: Any) -> list[float]:
    """Of Gaussian elimination, up to the first that is not positive."""
    first = rows[0][0]
    if len(rows) == 1 or first <= 0:
        return [first]
    rest = [[row[at] - row[0] * rows[0][at] / first for at in range(1, len(row))] for row in rows[1:]]
    return [first, *_pivots(rest)]


def _judge_matrix(rows: Any, kind: str) -> Answer:
    above = [(rows[i][j], rows[j][i]) for j in range(len(rows)) for i in range(j)]
    if kind in ("triangular", "cholesky"):
        has_diagonal = kind == "triangular" or all([rows[at][at] > 0 for at in range(len(rows))])
        return has_diagonal and all([entry == 0 for entry, _ in above])
    skew = max([0, *[abs(entry - mirrored) / (1 + abs(entry)) for entry, mirrored in above]])
    if skew > 0:
        return False if skew > _MARGIN else None
    least = 1 if kind == "symmetric" else min(_pivots(rows))
    scale = _MARGIN * max([abs(rows[at][at]) for at in range(len(rows))])
    if kind == "symmetric" or least > scale:
        return True
    return False if least < -scale or (scale == 0 and kind == "definite") else None


def is_matrix_of_kind(value: Tensor, kind: str) -> Answer:
    """One of triangular, cholesky, symmetric, semidefinite and definite. The matrices are square."""
    value, name, arguments = _unbatched(value, 2)
    if is_data(value) or _is_positive_diagonal(value):
        return True
    is_lower = kind in ("triangular", "cholesky")
    if is_lower and name in ("cholesky", "linalg_cholesky") and len(arguments) == 1:
        return True
    if kind == "triangular" and name == "tril" and len(arguments) == 1:
        return True
    rows = listed_rows(value)
    if rows is not None:
        return all_of(*[_judge_matrix(matrix, kind) for matrix in _cut(rows, value.size(-2))])
    return False if f" {name} " in _CONTINUOUS and value.size(-1) > 1 else None
