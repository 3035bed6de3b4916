"""The transforms that take whole vectors or matrices."""

from functools import reduce
from math import isqrt
from typing import Any

from .._operators import aten
from .._tensor import Tensor
from . import constraints
from .constraints import independent, real, real_vector, simplex
from .distribution import Shape, as_size
from .transforms import Parameterless, SigmoidTransform, TanhTransform, Transform
from .utils import _sum_rightmost


def _check_rank(shape: Shape, least: int) -> None:
    if len(shape) < least:
        raise ValueError(f"the transform needs {least} axes or more, and gets the shape {[*shape]}")


def _shifted(products: Tensor) -> Tensor:
    """Running products that leave out the element at their own position."""
    return aten.constant_pad_nd(products, (1, 0), 1)


class IndependentTransform(Transform):
    domain = property(lambda self: independent(self.base_transform.domain, self.reinterpreted_batch_ndims))
    codomain = property(lambda self: independent(self.base_transform.codomain, self.reinterpreted_batch_ndims))
    bijective = property(lambda self: self.base_transform.bijective)
    sign = property(lambda self: self.base_transform.sign)

    def __init__(self, base_transform: Transform, reinterpreted_batch_ndims: int, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.base_transform = base_transform.with_cache(cache_size)
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims

    def _call(self, x: Tensor) -> Tensor:
        _check_rank(x.shape, self.domain.event_dim)
        return self.base_transform(x)

    def _inverse(self, y: Tensor) -> Tensor:
        _check_rank(y.shape, self.codomain.event_dim)
        return self.base_transform.inv(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return _sum_rightmost(self.base_transform.log_abs_det_jacobian(x, y), self.reinterpreted_batch_ndims)

    def forward_shape(self, shape: Shape) -> Shape:
        return self.base_transform.forward_shape(shape)

    def inverse_shape(self, shape: Shape) -> Shape:
        return self.base_transform.inverse_shape(shape)


def _batch_of(shape: Shape, event: Shape) -> Shape:
    return shape[: len(shape) - len(event)]


def _with_event(shape: Shape, old: Shape, new: Shape) -> Shape:
    _check_rank(shape, len(old))
    if shape[len(shape) - len(old) :] != old:
        raise ValueError(f"the shape {[*shape]} must end in {[*old]}")
    return _batch_of(shape, old) + new


class ReshapeTransform(Transform):
    bijective = True
    domain = property(lambda self: independent(real, len(self.in_shape)))
    codomain = property(lambda self: independent(real, len(self.out_shape)))

    def __init__(self, in_shape: Shape, out_shape: Shape, cache_size: int = 0) -> None:
        self.in_shape, self.out_shape = as_size(in_shape), as_size(out_shape)
        if self.in_shape.numel() != self.out_shape.numel():
            raise ValueError(f"the shapes {[*in_shape]} and {[*out_shape]} differ in their number of elements")
        super().__init__(cache_size)

    def _call(self, x: Tensor) -> Tensor:
        return x.reshape(_batch_of(x.shape, self.in_shape) + self.out_shape)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.reshape(_batch_of(y.shape, self.out_shape) + self.in_shape)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x.new_zeros(_batch_of(x.shape, self.in_shape))

    def forward_shape(self, shape: Shape) -> Shape:
        return _with_event(shape, self.in_shape, self.out_shape)

    def inverse_shape(self, shape: Shape) -> Shape:
        return _with_event(shape, self.out_shape, self.in_shape)


class SoftmaxTransform(Parameterless):
    domain, codomain = real_vector, simplex

    def _call(self, x: Tensor) -> Tensor:
        return x.softmax(-1)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()

    def forward_shape(self, shape: Shape) -> Shape:
        _check_rank(shape, 1)
        return shape

    inverse_shape = forward_shape


class StickBreakingTransform(Parameterless):
    domain, codomain, bijective = real_vector, simplex, True

    def _nn_offsets(self, x: Tensor) -> Tensor:
        return aten.arange(x.size(-1), 0, -1, dtype=x.dtype, device=x.device).log()

    def _call(self, x: Tensor) -> Tensor:
        shares = SigmoidTransform()(x - self._nn_offsets(x))
        return aten.constant_pad_nd(shares, (0, 1), 1) * _shifted(aten.cumprod(1 - shares, -1))

    def _inverse(self, y: Tensor) -> Tensor:
        pieces = y[..., :-1]
        return (pieces / (1 - pieces.cumsum(-1))).log() + self._nn_offsets(pieces)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return (y[..., :-1].log() - aten.softplus(x - self._nn_offsets(x))).sum(-1)

    def forward_shape(self, shape: Shape) -> Shape:
        _check_rank(shape, 1)
        return as_size((*shape[:-1], shape[-1] + 1))

    def inverse_shape(self, shape: Shape) -> Shape:
        _check_rank(shape, 1)
        return as_size((*shape[:-1], shape[-1] - 1))


class LowerCholeskyTransform(Parameterless):
    domain, codomain = independent(real, 2), constraints.lower_cholesky

    def _call(self, x: Tensor) -> Tensor:
        return x.diagonal(0, -2, -1).exp().diag_embed() + x.tril(-1)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.diagonal(0, -2, -1).log().diag_embed() + y.tril(-1)


class PositiveDefiniteTransform(Parameterless):
    domain, codomain = independent(real, 2), constraints.positive_definite

    def _call(self, x: Tensor) -> Tensor:
        factor = LowerCholeskyTransform()(x)
        return factor @ factor.mT

    def _inverse(self, y: Tensor) -> Tensor:
        return LowerCholeskyTransform().inv(aten.linalg_cholesky(y))


class CorrCholeskyTransform(Transform):
    domain, codomain, bijective = real_vector, constraints.corr_cholesky, True

    def _call(self, x: Tensor) -> Tensor:
        shares = x.new_zeros(self.forward_shape(x.shape))
        rows, columns = aten.tril_indices(shares.size(-1), shares.size(-1), -1).unbind()
        shares[..., rows, columns] = x.tanh()
        room = _shifted((1 - shares.square()).sqrt().cumprod(-1)[..., :-1])
        return (shares + aten.eye(shares.size(-1), dtype=x.dtype, device=x.device)) * room

    def _nn_below_diagonal(self, y: Tensor) -> tuple[Tensor, Tensor]:
        """The entries, and the squared length that is left in its row for each."""
        rows, columns = aten.tril_indices(y.size(-1), y.size(-1), -1).unbind()
        return y[..., rows, columns], _shifted(1 - y.square().cumsum(-1)[..., :-1])[..., rows, columns]

    def _inverse(self, y: Tensor) -> Tensor:
        self.inverse_shape(y.shape)
        entries, room = self._nn_below_diagonal(y)
        return (entries * room.rsqrt()).atanh()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor, intermediates: Any = None) -> Tensor:
        return self._nn_below_diagonal(y)[1].log().sum(-1) / 2 + TanhTransform().log_abs_det_jacobian(x, y).sum(-1)

    def forward_shape(self, shape: Shape) -> Shape:
        _check_rank(shape, 1)
        side = (isqrt(8 * shape[-1] + 1) + 1) // 2
        if side * (side - 1) != 2 * shape[-1]:
            raise ValueError(f"no square matrix has {shape[-1]} entries below its diagonal")
        return as_size((*shape[:-1], side, side))

    def inverse_shape(self, shape: Shape) -> Shape:
        _check_rank(shape, 2)
        if shape[-2] != shape[-1]:
            raise ValueError(f"the matrices of the shape {[*shape]} are not square")
        return as_size((*shape[:-2], shape[-1] * (shape[-1] - 1) // 2))


class _Piecewise(Transform):
    """Each of its transforms takes a piece along one axis."""

    bijective = property(lambda self: all([part.bijective for part in self.transforms]))
    _nn_pieces: Any
    _nn_join: Any

    def __init__(self, tseq: Any, dim: int = 0, cache_size: int = 0) -> None:
        assert all([isinstance(part, Transform) for part in tseq]), "each part must be a Transform"
        super().__init__(cache_size)
        self.transforms, self.dim = [part.with_cache(cache_size) if cache_size else part for part in tseq], dim

    def _nn_check(self, x: Tensor, length: int) -> None:
        assert -x.ndim <= self.dim < x.ndim, f"there is no axis {self.dim} in the shape {[*x.shape]}"
        assert x.size(self.dim) == length, f"axis {self.dim} of the shape {[*x.shape]} must have the size {length}"

    def _call(self, x: Tensor) -> Tensor:
        return self._nn_join([self.transforms[at](piece) for at, piece in enumerate(self._nn_pieces(x))])

    def _inverse(self, y: Tensor) -> Tensor:
        return self._nn_join([self.transforms[at].inv(piece) for at, piece in enumerate(self._nn_pieces(y))])

    def _nn_jacobians(self, x: Tensor, y: Tensor) -> list[Tensor]:
        before, after = self._nn_pieces(x), self._nn_pieces(y)
        return [part.log_abs_det_jacobian(before[at], after[at]) for at, part in enumerate(self.transforms)]


class CatTransform(_Piecewise):
    event_dim = property(lambda self: max([part.event_dim for part in self.transforms]))
    length = property(lambda self: sum(self.lengths))
    domain = property(lambda self: constraints.cat([part.domain for part in self.transforms], self.dim, self.lengths))
    codomain = property(
        lambda self: constraints.cat([part.codomain for part in self.transforms], self.dim, self.lengths)
    )

    def __init__(self, tseq: Any, dim: int = 0, lengths: Any = None, cache_size: int = 0) -> None:
        super().__init__(tseq, dim, cache_size)
        self.lengths = [1] * len(self.transforms) if lengths is None else [*lengths]
        assert len(self.lengths) == len(self.transforms), "each transform needs one length"

    def _nn_pieces(self, x: Tensor) -> tuple[Tensor, ...]:
        self._nn_check(x, self.length)
        return x.split_with_sizes(self.lengths, self.dim)

    def _nn_join(self, pieces: list[Tensor]) -> Tensor:
        return aten.cat(pieces, self.dim)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        spare = [self.event_dim - part.event_dim for part in self.transforms]
        each = [_sum_rightmost(term, spare[at]) for at, term in enumerate(self._nn_jacobians(x, y))]
        axis = self.dim % x.ndim - x.ndim + self.event_dim
        return aten.cat(each, axis) if axis < 0 else reduce(aten.add, each)


class StackTransform(_Piecewise):
    domain = property(lambda self: constraints.stack([part.domain for part in self.transforms], self.dim))
    codomain = property(lambda self: constraints.stack([part.codomain for part in self.transforms], self.dim))

    def _nn_pieces(self, x: Tensor) -> tuple[Tensor, ...]:
        self._nn_check(x, len(self.transforms))
        return x.unbind(self.dim)

    def _nn_join(self, pieces: list[Tensor]) -> Tensor:
        return aten.stack(pieces, self.dim)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return self._nn_join(self._nn_jacobians(x, y))
