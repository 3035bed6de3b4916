"""The Kullback-Leibler divergence. Pairs go by the names of their classes, so that only those in use are read."""

from math import inf
from typing import Any

import _native

from .._operators import aten
from .._tensor import Tensor, forget_values
from . import _values
from .utils import _sum_rightmost

_BOUNDED = "Beta ContinuousBernoulli Pareto Uniform"
_BOUNDED_BELOW = f"{_BOUNDED} Exponential Gamma"
# For each first distribution, the second ones whose support is too small.
_INFINITE = {
    "Beta": "Pareto",
    "ContinuousBernoulli": "Pareto",
    "Exponential": _BOUNDED,
    "Gamma": _BOUNDED,
    "Gumbel": _BOUNDED_BELOW,
    "Laplace": _BOUNDED_BELOW,
    "Normal": _BOUNDED_BELOW,
    "Pareto": "Beta ContinuousBernoulli Uniform",
    "Poisson": "Bernoulli Binomial",
}
# Those for which PyTorch has a formula over single elements. Its values are not followed.
_ELEMENTWISE = {
    "Bernoulli": "Bernoulli Poisson",
    "Beta": "Beta ContinuousBernoulli Exponential Gamma Normal Uniform",
    "Binomial": "Binomial",
    "Cauchy": "Cauchy",
    "ContinuousBernoulli": "ContinuousBernoulli Exponential Normal Uniform",
    "Exponential": "Exponential Gamma Gumbel Normal",
    "Gamma": "Exponential Gamma Gumbel Normal",
    "Geometric": "Geometric",
    "Gumbel": "Gumbel Normal",
    "HalfNormal": "HalfNormal",
    "Laplace": "Laplace Normal",
    "Normal": "Gumbel Laplace Normal",
    "Pareto": "Exponential Gamma Normal Pareto",
    "Poisson": "Poisson",
    "Uniform": "Beta ContinuousBernoulli Exponential Gamma Gumbel Normal Pareto Uniform",
}
# It patches some results through a mask that has the shape of one side, and that does not broadcast.
_MASKED_BY_FIRST = {"Bernoulli": "Bernoulli", "Pareto": "Exponential Gamma Normal", "Uniform": "Beta Exponential Gamma"}
_MASKED_BY_SECOND = {"Bernoulli": "Bernoulli", "Beta": "Uniform"}
_registered: dict[tuple[type, type], Any] = {}


def register_kl(type_p: type, type_q: type) -> Any:
    def register(function: Any) -> Any:
        _registered[type_p, type_q] = function
        return function

    return register


def _lists(table: dict[str, str], first: str, second: str) -> bool:
    return f" {second} " in f" {table.get(first, '')} "


def _like_parameters(distribution: Any) -> Tensor:
    parameters = [getattr(distribution, name) for name in distribution.arg_constraints]
    if not all([parameter.is_floating_point() for parameter in parameters]):
        _native.give_up("the divergence of a distribution with integer parameters is not modelled")
    return sum(parameters[1:], parameters[0])


def _elementwise(p: Any, q: Any, first: str, second: str) -> Tensor:
    if first == "Binomial":
        fits = _values.is_below(q.total_count, p.total_count, False)
        _values.settle(fits, p.total_count, "the first number of trials", "at least the second")
    sides = _like_parameters(p), _like_parameters(q)
    result = forget_values(sides[0] + sides[1])
    for side, table in zip(sides, (_MASKED_BY_FIRST, _MASKED_BY_SECOND), strict=True):
        if _lists(table, first, second):
            result[side == 0] = inf
    return result


def _of_categoricals(p: Any, q: Any) -> Tensor:
    return ((p.logits - q.logits) * p.probs).sum(-1)


def _of_dirichlets(p: Any, q: Any) -> Tensor:
    return ((p.concentration - q.concentration) * p._nn_mean_log()).sum(-1) + q._nn_log_beta() - p._nn_log_beta()


def _of_gaussians(p: Any, q: Any) -> Tensor:
    from ._multivariate import half_log_det, whitened_square

    if p.event_shape != q.event_shape:
        raise ValueError(f"the events have the shapes {[*p.event_shape]} and {[*q.event_shape]}, which must be equal")
    own, other = p._unbroadcasted_scale_tril, q._unbroadcasted_scale_tril
    squares = whitened_square(other, own) + whitened_square(other, (p.loc - q.loc).unsqueeze(-1))
    return (squares - p.event_shape[0]) / 2 + half_log_det(other) - half_log_det(own)


def _of_independents(p: Any, q: Any) -> Tensor:
    if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
        raise NotImplementedError("the two distributions reinterpret different numbers of axes")
    return _sum_rightmost(kl_divergence(p.base_dist, q.base_dist), p.reinterpreted_batch_ndims)


def _of_transformed(p: Any, q: Any) -> Tensor:
    if p.transforms != q.transforms or p.event_shape != q.event_shape:
        raise NotImplementedError("the two distributions differ in their transforms or in the shape of an event")
    return kl_divergence(p.base_dist, q.base_dist)


def _of_exponential_families(p: Any, q: Any) -> Tensor:
    if type(p) is type(q):
        _native.give_up("a divergence that autograd derives from the log normalizer is not modelled")
    return _of_others(p, q)


def _of_others(p: Any, q: Any) -> Tensor:
    raise NotImplementedError(f"PyTorch has no divergence between {type(p).__name__} and {type(q).__name__}")


_OF_ONE_KIND = {
    "Categorical": _of_categoricals,
    "Dirichlet": _of_dirichlets,
    "ExponentialFamily": _of_exponential_families,
    "Independent": _of_independents,
    "OneHotCategorical": _of_categoricals,
    "TransformedDistribution": _of_transformed,
    "_Gaussian": _of_gaussians,
}


def _builtin(first: str, second: str) -> Any:
    if _lists(_INFINITE, first, second):
        return lambda p, q: aten.full_like(p.scale if first == "Pareto" else getattr(p, [*p.arg_constraints][0]), inf)
    if _lists(_ELEMENTWISE, first, second):
        return lambda p, q: _elementwise(p, q, first, second)
    return _OF_ONE_KIND.get(first) if first == second else None


def kl_divergence(p: Any, q: Any) -> Tensor:
    for first in type(p).__mro__:
        for second in type(q).__mro__:
            is_users = _native.has_own(first, "__module__") or _native.has_own(second, "__module__")
            function = _registered.get((first, second), None if is_users else _builtin(first.__name__, second.__name__))
            if function is not None:
                return function(p, q)
    return _of_others(p, q)
