"""Distributions of vectors and matrices, which rest on a Cholesky factor."""

from math import log, nan, pi
from typing import Any

import _native

from .._modes import no_grad
from .._operators import aten
from .._tensor import Tensor
from ..functional._shapes import broadcast_shapes
from . import constraints
from .constraints import independent, positive, positive_definite, real, real_vector
from .distribution import NO_AXES, Distribution, ExponentialFamily, Shape, as_size, chosen_parameter, rank_of
from .utils import broadcast_all, lazy_property

_MATRICES = {
    "covariance_matrix": positive_definite,
    "precision_matrix": positive_definite,
    "scale_tril": constraints.lower_cholesky,
}


def half_log_det(factor: Tensor) -> Tensor:
    return factor.diagonal(0, -2, -1).log().sum(-1)


def whitened_square(factor: Tensor, columns: Tensor) -> Tensor:
    """The sum of the squared Mahalanobis lengths of some columns."""
    return aten.linalg_solve_triangular(factor, columns, upper=False).square().sum((-2, -1))


class _Factored(Distribution):
    """The factor keeps the shape in which it was given, and the matrices have the whole batch's."""

    _nn_shared = ("_unbroadcasted_scale_tril",)
    _unbroadcasted_scale_tril: Any
    scale_tril: Any = lazy_property(lambda self: self._nn_batch_of(self._unbroadcasted_scale_tril))
    covariance_matrix: Any = lazy_property(lambda self: self.scale_tril @ self.scale_tril.mT)
    precision_matrix: Any = lazy_property(lambda self: self.scale_tril.cholesky_inverse())

    def _nn_batch_of(self, matrix: Tensor) -> Tensor:
        return matrix.expand((*self._batch_shape, self._event_shape[-1], self._event_shape[-1]))

    def _nn_take_matrix(self, name: str, matrix: Tensor, batch: Shape, event: Shape, validate_args: Any) -> None:
        setattr(self, name, matrix.expand((*batch, -1, -1)))
        Distribution.__init__(self, batch, event, validate_args)
        # A covariance and its inverse have factors of one shape. Validation has judged the values, unless it is off.
        factor = None if name == "scale_tril" else aten.linalg_cholesky_ex(matrix, check_errors=not self._validate_args)
        self._unbroadcasted_scale_tril = matrix if factor is None else factor[0]


def _chosen_matrix(*given: Any) -> tuple[str, Tensor]:
    matrices = dict(zip(_MATRICES, given, strict=True))
    name = chosen_parameter(**matrices)
    if rank_of(matrices[name], f"the {name}") < 2:
        raise ValueError(f"the {name} needs two axes or more, and has shape {[*matrices[name].shape]}")
    return name, matrices[name]


class _Gaussian(_Factored):
    support, has_rsample = real_vector, True
    mean = mode = property(lambda self: self.loc)
    variance = property(lambda self: self._unbroadcasted_scale_tril.square().sum(-1).expand(self._extended_shape()))
    loc: Tensor

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        noise = self._nn_empty(sample_shape, self.loc).normal_()
        return self.loc + (self._unbroadcasted_scale_tril @ noise.unsqueeze(-1)).squeeze(-1)

    def log_prob(self, value: Tensor) -> Tensor:
        offset, factor = self._nn_checked(value) - self.loc, self._unbroadcasted_scale_tril
        side = offset.size(-1)
        if factor.size(-1) != side and factor.numel() % (side * side) == 0:
            _native.give_up("PyTorch cuts a covariance of the wrong size into a batch of smaller ones, which may fit")
        return (whitened_square(factor, offset.unsqueeze(-1)) + side * log(2 * pi)) / -2 - half_log_det(factor)

    def entropy(self) -> Tensor:
        constant = self._event_shape[0] * (1 + log(2 * pi)) / 2
        return (half_log_det(self._unbroadcasted_scale_tril) + constant).expand(self._batch_shape)


class MultivariateNormal(_Gaussian):
    _nn_batched = ()
    arg_constraints = {"loc": real_vector, **_MATRICES}

    def __init__(
        self,
        loc: Tensor,
        covariance_matrix: Tensor | None = None,
        precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        if rank_of(loc, "the loc") < 1:
            raise ValueError("the loc of MultivariateNormal needs an axis")
        name, matrix = _chosen_matrix(covariance_matrix, precision_matrix, scale_tril)
        batch = broadcast_shapes(matrix.shape[:-2], loc.shape[:-1])
        self.loc = loc.expand((*batch, -1))
        self._nn_take_matrix(name, matrix, batch, loc.shape[-1:], validate_args)


class LowRankMultivariateNormal(_Gaussian):
    _nn_batched = ()
    arg_constraints = {"loc": real_vector, "cov_factor": independent(real, 2), "cov_diag": independent(positive, 1)}

    def __init__(self, loc: Tensor, cov_factor: Tensor, cov_diag: Tensor, validate_args: bool | None = None) -> None:
        if rank_of(loc, "the loc") < 1 or rank_of(cov_factor, "the cov_factor") < 2:
            raise ValueError("the loc needs an axis, and the cov_factor two")
        event = loc.shape[-1:]
        if cov_factor.shape[-2:-1] != event or cov_diag.shape[-1:] != event:
            raise ValueError(
                f"the loc has {event[0]} elements, which a cov_factor of shape {[*cov_factor.shape]} and a cov_diag of"
                f" shape {[*cov_diag.shape]} must have too"
            )
        if cov_factor.dtype is not cov_diag.dtype:
            _native.give_up("a cov_factor and a cov_diag of different types are not modelled")
        batch = broadcast_shapes(loc.shape[:-1], cov_factor.shape[:-2], cov_diag.shape[:-1])
        self.loc, self.cov_diag = loc.expand((*batch, -1)), cov_diag.expand((*batch, -1))
        self.cov_factor = cov_factor.expand((*batch, -1, -1))
        super().__init__(batch, event, validate_args)
        covariance = cov_factor @ cov_factor.mT
        self._unbroadcasted_scale_tril = aten.linalg_cholesky_ex(
            covariance + cov_diag.diag_embed(), check_errors=not self._validate_args
        )[0]


class Wishart(_Factored, ExponentialFamily):
    _nn_batched = ()
    support, has_rsample = positive_definite, True
    arg_constraints = property(lambda self: {**_MATRICES, "df": constraints.greater_than(self._event_shape[-1] - 1)})
    mean = property(lambda self: self._nn_for_each(self.df) * self.covariance_matrix)

    def __init__(
        self,
        df: Tensor | float,
        covariance_matrix: Tensor | None = None,
        precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        name, matrix = _chosen_matrix(covariance_matrix, precision_matrix, scale_tril)
        batch = broadcast_shapes(matrix.shape[:-2], df.shape if isinstance(df, Tensor) else ())
        self.df = (
            df.expand(batch) if isinstance(df, Tensor) else aten.full((), df, dtype=matrix.dtype, device=matrix.device)
        )
        constraints.greater_than(matrix.size(-1) - 1)._nn_require(self.df, "the df of Wishart")
        self._nn_take_matrix(name, matrix, batch, matrix.shape[-2:], validate_args)

    def _nn_for_each(self, numbers: Tensor) -> Tensor:
        return numbers.view((*self._batch_shape, 1, 1))

    def _nn_halves(self) -> Tensor:
        """Half the degrees of freedom of each row in Bartlett's decomposition."""
        return (
            self.df.unsqueeze(-1)
            - aten.arange(self._event_shape[-1], dtype=self.scale_tril.dtype, device=self.scale_tril.device)
        ) / 2

    def _nn_log_normalizer(self) -> Tensor:
        side = self._event_shape[-1]
        log_gamma = self._nn_halves().lgamma().sum(-1) + side * (side - 1) * log(pi) / 4
        return (half_log_det(self._unbroadcasted_scale_tril) + side * log(2) / 2) * self.df + log_gamma

    @property
    def mode(self) -> Tensor:
        spare = self.df - self._event_shape[-1] - 1
        return self._nn_for_each(spare.masked_fill(spare <= 0, nan)) * self.covariance_matrix

    @property
    def variance(self) -> Tensor:
        diagonal = self.covariance_matrix.diagonal(0, -2, -1).unsqueeze(-1)
        return self._nn_for_each(self.df) * (self.covariance_matrix.square() + diagonal * diagonal.mT)

    def rsample(self, sample_shape: Shape = NO_AXES, max_try_correction: int | None = None) -> Tensor:
        noise = self._nn_empty(sample_shape, self.scale_tril).normal_().tril(-1)
        squares = aten._standard_gamma(self._nn_halves().expand(noise.shape[:-1])) * 2
        root = self._unbroadcasted_scale_tril @ (noise + squares.sqrt().diag_embed())
        return self._nn_drawn(root @ root.mT)

    def log_prob(self, value: Tensor) -> Tensor:
        trace = self._nn_checked(value).cholesky_solve(self._unbroadcasted_scale_tril).diagonal(0, -2, -1).sum(-1)
        power = self.df - self._event_shape[-1] - 1
        return (power * aten.linalg_slogdet(value).logabsdet - trace) / 2 - self._nn_log_normalizer()

    def entropy(self) -> Tensor:
        side = self._event_shape[-1]
        mean_log_det = (
            self._nn_halves().digamma().sum(-1) + side * log(2) + half_log_det(self._unbroadcasted_scale_tril) * 2
        )
        return self._nn_log_normalizer() + (self.df * side - (self.df - side - 1) * mean_log_det) / 2


class LKJCholesky(Distribution):
    _nn_batched, _nn_shared = (), ("dim",)
    arg_constraints, support = {"concentration": positive}, constraints.corr_cholesky

    def __init__(self, dim: int, concentration: Tensor | float = 1.0, validate_args: bool | None = None) -> None:
        if dim < 2:
            raise ValueError(f"a correlation matrix needs two rows or more, and has {dim}")
        self.dim, (self.concentration,) = dim, broadcast_all(concentration)
        super().__init__(self.concentration.shape, as_size((dim, dim)), validate_args)

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        """Each row is a random direction, whose length the diagonal makes up to 1."""
        with no_grad():
            rows = self._nn_empty(sample_shape, self.concentration).normal_().tril(-1)
            shapes = self.concentration.unsqueeze(-1) + aten.arange(self.dim - 1, -1, -1) / 2
            rows = rows + (aten._standard_gamma(shapes.expand(rows.shape[:-1])) * 2).sqrt().diag_embed()
            return self._nn_drawn(rows / rows.square().sum(-1, True).sqrt())

    def log_prob(self, value: Tensor) -> Tensor:
        later = aten.arange(self.dim - 2, -1, -1)
        shapes = self.concentration.unsqueeze(-1) + later / 2
        density = (shapes * 2 - 2) * self._nn_checked(value).diagonal(0, -2, -1)[..., 1:].log()
        constant = (shapes.lgamma() + (later + 1) * (log(pi) / 2)).sum(-1)
        return density.sum(-1) - constant + (self.concentration + (self.dim - 1) / 2).lgamma() * (self.dim - 1)
