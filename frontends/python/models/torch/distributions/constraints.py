"""Sets of values. `check` computes a mask, and `_nn_holds` says whether that mask is true throughout."""

from typing import Any

import _native

from .._operators import aten
from .._tensor import Tensor
from .._types import boolean as bool_type
from . import _values
from ._values import Answer, all_of, is_matrix_of_kind, is_whole, lies_within


class Constraint:
    is_discrete: Any = False
    event_dim: Any = 0
    _nn_text: Any = "within its constraint"

    def check(self, value: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} has no check method")

    def _nn_holds(self, value: Tensor) -> Answer:
        return bool(self.check(value).all())

    def _nn_require(self, value: Tensor, role: str) -> None:
        if value.ndim < self.event_dim:
            raise ValueError(f"{role} needs {self.event_dim} axes or more, and has shape {[*value.shape]}")
        if _native.has_own(type(self), "__module__"):
            answer = Constraint._nn_holds(self, value)
        else:
            answer = None if self.event_dim > 0 and value.numel() == 0 else self._nn_holds(value)
        _values.settle(answer, value, role, self._nn_text)


class _Dependent(Constraint):
    _is_frozen = True

    def __call__(self, *, is_discrete: Any = NotImplemented, event_dim: Any = NotImplemented) -> Any:
        stated = _Dependent()
        stated.is_discrete, stated.event_dim = is_discrete, event_dim
        return stated

    def check(self, x: Tensor) -> Tensor:
        raise ValueError("a dependent constraint cannot be checked")


def is_dependent(constraint: Any) -> bool:
    return isinstance(constraint, _Dependent)


class dependent_property(property, _Dependent):
    _is_frozen = True

    def __init__(self, fn: Any = None, *, is_discrete: Any = NotImplemented, event_dim: Any = NotImplemented) -> None:
        super().__init__(fn)
        self.is_discrete, self.event_dim = is_discrete, event_dim

    def __call__(self, fn: Any) -> Any:  # type: ignore[override]
        return dependent_property(fn, is_discrete=self.is_discrete, event_dim=self.event_dim)


class independent(Constraint):
    _is_frozen = True

    def __init__(self, base_constraint: Constraint, reinterpreted_batch_ndims: int) -> None:
        assert isinstance(base_constraint, Constraint), "the base must be a constraint"
        assert reinterpreted_batch_ndims >= 0, "the number of axes cannot be negative"
        self.base_constraint, self.reinterpreted_batch_ndims = base_constraint, reinterpreted_batch_ndims
        self.is_discrete, self._nn_text = base_constraint.is_discrete, base_constraint._nn_text
        self.event_dim = base_constraint.event_dim + reinterpreted_batch_ndims

    def check(self, value: Tensor) -> Tensor:
        if value.ndim < self.event_dim:
            raise ValueError(f"the value needs {self.event_dim} axes or more, and has shape {[*value.shape]}")
        mask = self.base_constraint.check(value)
        return mask.reshape((*mask.shape[: mask.ndim - self.reinterpreted_batch_ndims], -1)).all(-1)

    def _nn_holds(self, value: Tensor) -> Answer:
        return self.base_constraint._nn_holds(value)


def with_axes(constraint: Constraint, event_dim: int) -> Constraint:
    more = event_dim - constraint.event_dim
    return independent(constraint, more) if more > 0 else constraint


class MixtureSameFamilyConstraint(Constraint):
    def __init__(self, base_constraint: Constraint) -> None:
        self.base_constraint, self._nn_text = base_constraint, base_constraint._nn_text
        self.is_discrete, self.event_dim = base_constraint.is_discrete, base_constraint.event_dim

    def check(self, value: Tensor) -> Tensor:
        mask = self.base_constraint.check(value.unsqueeze(-1 - self.event_dim))
        return mask.reshape((*mask.shape[: value.ndim - self.event_dim], -1)).all(-1)

    def _nn_holds(self, value: Tensor) -> Answer:
        return self.base_constraint._nn_holds(value.unsqueeze(-1 - self.event_dim))


class _Real(Constraint):
    _is_frozen = True
    _nn_text = "free of NaN"

    def check(self, value: Tensor) -> Tensor:
        return value == value

    def _nn_holds(self, value: Tensor) -> Answer:
        return _values.has_no_nan(value)


class _Range(Constraint):
    """The numbers between two bounds, of which one may be absent."""

    _nn_opens = "[]"
    _nn_low: Any = None
    _nn_high: Any = None

    def _nn_set(self, low: Any, high: Any) -> None:
        self._nn_low, self._nn_high, words = low, high, ["whole"] * self.is_discrete
        if low is not None:
            self.lower_bound = low
            words.append(f"{'above' if self._nn_opens[0] == '(' else 'at least'} {_named(low, 'lower')}")
        if high is not None:
            self.upper_bound = high
            words.append(f"{'below' if self._nn_opens[1] == ')' else 'at most'} {_named(high, 'upper')}")
        self._nn_text = " and ".join(words)

    def check(self, value: Tensor) -> Tensor:
        mask = value % 1 == 0 if self.is_discrete else value == value
        if self._nn_low is not None:
            mask = mask & (value > self._nn_low if self._nn_opens[0] == "(" else value >= self._nn_low)
        if self._nn_high is not None:
            mask = mask & (value < self._nn_high if self._nn_opens[1] == ")" else value <= self._nn_high)
        return mask

    def _nn_holds(self, value: Tensor) -> Answer:
        return all_of(
            lies_within(value, self._nn_low, self._nn_high, self._nn_opens), not self.is_discrete or is_whole(value)
        )


def _named(bound: Any, side: str) -> str:
    is_plain = _native.is_a(bound, int) and _native.is_constant(bound)
    return f"{bound}" if is_plain else f"its {side} bound"


class interval(_Range):
    _is_frozen = True

    def __init__(self, lower_bound: Any, upper_bound: Any) -> None:
        self._nn_set(lower_bound, upper_bound)


class half_open_interval(_Range):
    _is_frozen, _nn_opens = True, "[)"
    __init__ = interval.__init__


class integer_interval(_Range):
    _is_frozen = is_discrete = True
    __init__ = interval.__init__


class greater_than_eq(_Range):
    _is_frozen = True

    def __init__(self, lower_bound: Any) -> None:
        self._nn_set(lower_bound, None)


class greater_than(_Range):
    _is_frozen, _nn_opens = True, "(]"
    __init__ = greater_than_eq.__init__


class _IntegerGreaterThan(_Range):
    _is_frozen = is_discrete = True
    __init__ = greater_than_eq.__init__


class less_than(_Range):
    _is_frozen, _nn_opens = True, "[)"

    def __init__(self, upper_bound: Any) -> None:
        self._nn_set(None, upper_bound)


class _Simplex(Constraint):
    _is_frozen, event_dim, _nn_text = True, 1, "probabilities that sum to 1"

    def check(self, value: Tensor) -> Tensor:
        return (value >= 0).all(-1) & ((value.sum(-1) - 1).abs() < 1e-6)

    def _nn_holds(self, value: Tensor) -> Answer:
        return all_of(lies_within(value, 0), _values.sums_to_one(value))


class _OneHot(_Simplex):
    _is_frozen, is_discrete, _nn_text = True, True, "one-hot"

    def check(self, value: Tensor) -> Tensor:
        return boolean.check(value).all(-1) & (value.sum(-1) == 1)

    def _nn_holds(self, value: Tensor) -> Answer:
        return all_of(super()._nn_holds(value), is_whole(value))


class multinomial(Constraint):
    is_discrete, event_dim, _nn_text = True, 1, "counts whose sum is at most the number of draws"

    def __init__(self, upper_bound: int) -> None:
        self.upper_bound = upper_bound

    def check(self, x: Tensor) -> Tensor:
        return (x >= 0).all(-1) & (x.sum(-1) <= self.upper_bound)

    def _nn_holds(self, value: Tensor) -> Answer:
        bounds, rows = _native.bounds(value), _values.listed_rows(value)
        if rows is not None:
            fits: Answer = max([_values.total(row) for row in rows]) <= self.upper_bound
        else:
            fits = bounds is None or _native.holds(bounds[1] * value.size(-1) <= self.upper_bound) or None
        return all_of(lies_within(value, 0), fits)


class _Square(Constraint):
    _is_frozen, event_dim, _nn_text = True, 2, "square"

    def check(self, value: Tensor) -> Tensor:
        return aten.full(value.shape[:-2], value.size(-2) == value.size(-1), dtype=bool_type)

    def _nn_holds(self, value: Tensor) -> Answer:
        return value.size(-2) == value.size(-1)


class _Symmetric(_Square):
    _is_frozen, _nn_text, _nn_kind = True, "symmetric", "symmetric"

    def check(self, value: Tensor) -> Tensor:
        return self._nn_mask(value) if value.size(-2) == value.size(-1) else super().check(value)

    def _nn_mask(self, value: Tensor) -> Tensor:
        return value.isclose(value.mT, atol=1e-6).all(-1).all(-1)

    def _nn_holds(self, value: Tensor) -> Answer:
        return value.size(-2) == value.size(-1) and is_matrix_of_kind(value, self._nn_kind)


class _PositiveSemidefinite(_Symmetric):
    _is_frozen, _nn_text, _nn_kind = True, "square, symmetric and positive semidefinite", "semidefinite"

    def _nn_mask(self, value: Tensor) -> Tensor:
        return super()._nn_mask(value) & (aten.linalg_eigvalsh(value) >= 0).all(-1)


class _PositiveDefinite(_Symmetric):
    _is_frozen, _nn_text, _nn_kind = True, "square, symmetric and positive definite", "definite"

    def _nn_mask(self, value: Tensor) -> Tensor:
        return super()._nn_mask(value) & (aten.linalg_cholesky_ex(value).info == 0)


class _LowerTriangular(Constraint):
    _is_frozen, event_dim, _nn_text, _nn_kind = True, 2, "lower triangular", "triangular"

    def check(self, value: Tensor) -> Tensor:
        return (value.tril() == value).all(-1).all(-1)

    def _nn_holds(self, value: Tensor) -> Answer:
        return is_matrix_of_kind(value, self._nn_kind) if value.size(-2) == value.size(-1) else None


class _LowerCholesky(_LowerTriangular):
    _is_frozen, _nn_text, _nn_kind = True, "lower triangular with a positive diagonal", "cholesky"

    def check(self, value: Tensor) -> Tensor:
        return super().check(value) & (value.diagonal(0, -2, -1) > 0).all(-1)


class _CorrCholesky(_LowerCholesky):
    _is_frozen, _nn_text = True, "the Cholesky factor of a correlation matrix"

    def check(self, value: Tensor) -> Tensor:
        return super().check(value) & ((value.square().sum(-1) - 1).abs() < 1e-5).all(-1)

    def _nn_holds(self, value: Tensor) -> Answer:
        is_plain = _values.is_data(value) or _native.origin(value)[0] == "eye"
        return all_of(super()._nn_holds(value), is_plain or None)


class cat(Constraint):
    def __init__(self, cseq: Any, dim: int = 0, lengths: Any = None) -> None:
        self.cseq, self.dim = [*cseq], dim
        self.lengths = [1] * len(self.cseq) if lengths is None else [*lengths]
        assert len(self.lengths) == len(self.cseq), "each constraint needs one length"
        self.is_discrete = any([part.is_discrete for part in self.cseq])
        self.event_dim = max([part.event_dim for part in self.cseq])

    def _nn_pieces(self, value: Tensor) -> Any:
        starts = [sum(self.lengths[:at]) for at in range(len(self.cseq))]
        return [(part, value.narrow(self.dim, starts[at], self.lengths[at])) for at, part in enumerate(self.cseq)]

    def check(self, value: Tensor) -> Tensor:
        return aten.cat([part.check(piece) for part, piece in self._nn_pieces(value)], self.dim)

    def _nn_holds(self, value: Tensor) -> Answer:
        return all_of(*[part._nn_holds(piece) for part, piece in self._nn_pieces(value)])


class stack(Constraint):
    _nn_holds = cat._nn_holds

    def __init__(self, cseq: Any, dim: int = 0) -> None:
        self.cseq, self.dim = [*cseq], dim
        self.is_discrete = any([part.is_discrete for part in self.cseq])
        inner = max([part.event_dim for part in self.cseq])
        self.event_dim = inner + (dim + inner < 0)

    def _nn_pieces(self, value: Tensor) -> Any:
        return zip(self.cseq, value.unbind(self.dim), strict=False)

    def check(self, value: Tensor) -> Tensor:
        return aten.stack([part.check(piece) for part, piece in self._nn_pieces(value)], self.dim)


class _Boolean(_Range):
    _is_frozen = is_discrete = True
    _nn_low, _nn_high, _nn_text = 0, 1, "0 or 1"


dependent, real, boolean, simplex, one_hot = _Dependent(), _Real(), _Boolean(), _Simplex(), _OneHot()
real_vector = independent(real, 1)
positive, nonnegative, unit_interval = greater_than(0), greater_than_eq(0), interval(0, 1)
nonnegative_integer, positive_integer = _IntegerGreaterThan(0), _IntegerGreaterThan(1)
square, symmetric = _Square(), _Symmetric()
positive_semidefinite, positive_definite = _PositiveSemidefinite(), _PositiveDefinite()
lower_triangular, lower_cholesky, corr_cholesky = _LowerTriangular(), _LowerCholesky(), _CorrCholesky()
