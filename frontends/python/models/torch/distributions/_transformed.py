"""The named distributions that transform another. Each checks its own parameters and values, and its base does not."""

from math import inf, log, nan, pi, sqrt
from typing import Any

from .._operators import aten
from .._tensor import Tensor
from .._types import finfo
from . import constraints
from ._composed import TransformedDistribution
from ._located import Cauchy, Normal, Uniform
from ._positive import Exponential, Gamma, log_beta
from .constraints import nonnegative, positive, real
from .transforms import AbsTransform, AffineTransform, ExpTransform, PowerTransform
from .utils import broadcast_all, euler_constant


class LogNormal(TransformedDistribution):
    _nn_batched = ()
    arg_constraints, support, has_rsample = {"loc": real, "scale": positive}, positive, True
    loc = property(lambda self: self.base_dist.loc)
    scale = property(lambda self: self.base_dist.scale)
    mean = property(lambda self: (self.scale.square() / 2 + self.loc).exp())
    mode = property(lambda self: (self.loc - self.scale.square()).exp())
    variance = property(lambda self: self.scale.square().expm1() * self.mean.square())

    def __init__(self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None) -> None:
        super().__init__(Normal(loc, scale, False), ExpTransform(), validate_args)

    def entropy(self) -> Tensor:
        return self.loc + self.base_dist.entropy()


class LogisticNormal(TransformedDistribution):
    _nn_batched = ()
    arg_constraints, support, has_rsample = LogNormal.arg_constraints, constraints.simplex, True
    loc = property(lambda self: self.base_dist.base_dist.loc)
    scale = property(lambda self: self.base_dist.base_dist.scale)

    def __init__(self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None) -> None:
        from ._event_transforms import StickBreakingTransform

        base = Normal(loc, scale, False)
        super().__init__(base if base.batch_shape else base.expand((1,)), StickBreakingTransform(), validate_args)


class _Folded(TransformedDistribution):
    """The absolute value of a distribution that is symmetric around 0."""

    arg_constraints, support, has_rsample = {"scale": positive}, nonnegative, True
    scale = property(lambda self: self.base_dist.scale)
    mode = property(lambda self: aten.zeros_like(self.scale))
    _nn_base: Any

    def __init__(self, scale: Tensor | float, validate_args: bool | None = None) -> None:
        super().__init__(self._nn_base(0, scale, False), AbsTransform(), validate_args)

    def log_prob(self, value: Tensor) -> Tensor:
        return (self.base_dist.log_prob(self._nn_checked(value)) + log(2)).masked_fill(value < 0, -inf)

    def cdf(self, value: Tensor) -> Tensor:
        return self.base_dist.cdf(self._nn_checked(value)) * 2 - 1

    def icdf(self, prob: Tensor) -> Tensor:
        return self.base_dist.icdf(prob / 2 + 0.5)

    def entropy(self) -> Tensor:
        return self.base_dist.entropy() - log(2)


class HalfNormal(_Folded):
    _nn_batched, _nn_base = (), Normal
    mean = property(lambda self: self.scale * sqrt(2 / pi))
    variance = property(lambda self: self.scale.square() * (1 - 2 / pi))


class HalfCauchy(_Folded):
    _nn_batched, _nn_base = (), Cauchy
    mean = variance = property(lambda self: self._nn_filled(inf, self.scale))

    def log_prob(self, value: Tensor) -> Tensor:
        return super().log_prob(value).to(self.scale.dtype)


class Gumbel(TransformedDistribution):
    _nn_batched = ()
    arg_constraints, support = LogNormal.arg_constraints, real
    mean = property(lambda self: self.scale * euler_constant + self.loc)
    mode = property(lambda self: self.loc)
    stddev = property(lambda self: self.scale * (pi / sqrt(6)))
    variance = property(lambda self: self.stddev.square())

    def __init__(self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None) -> None:
        self.loc, self.scale = broadcast_all(loc, scale)
        floats = finfo(self.loc.dtype)
        base = Uniform(aten.full_like(self.loc, floats.tiny), 1 - floats.eps, False)
        logarithm = ExpTransform().inv
        steps = [
            logarithm,
            AffineTransform(0, -aten.ones_like(self.scale)),
            logarithm,
            AffineTransform(loc, -self.scale),
        ]
        super().__init__(base, steps, validate_args)

    def log_prob(self, value: Tensor) -> Tensor:
        z = (self._nn_checked(value) - self.loc) / self.scale
        return -(z + (-z).exp() + self.scale.log())

    def entropy(self) -> Tensor:
        return self.scale.log() + euler_constant + 1


class InverseGamma(TransformedDistribution):
    _nn_batched = ()
    arg_constraints, support, has_rsample = Gamma.arg_constraints, positive, True
    concentration = property(lambda self: self.base_dist.concentration)
    rate = property(lambda self: self.base_dist.rate)
    mean = property(lambda self: self.rate / (self.concentration - 1).clamp(min=0))
    mode = property(lambda self: self.rate / (self.concentration + 1))
    variance = property(lambda self: self.mean.square() / (self.concentration - 2).clamp(min=0))

    def __init__(self, concentration: Tensor | float, rate: Tensor | float, validate_args: bool | None = None) -> None:
        base = Gamma(concentration, rate, False)
        super().__init__(base, PowerTransform(base.rate.new_full((), -1)), validate_args)

    def entropy(self) -> Tensor:
        a = self.concentration
        return a + a.lgamma() - (a + 1) * a.digamma() + self.rate.log()


class Kumaraswamy(TransformedDistribution):
    _nn_batched = ()
    arg_constraints = {"concentration1": positive, "concentration0": positive}
    support, has_rsample = constraints.unit_interval, True
    mean = property(lambda self: self._nn_moment(1))
    variance = property(lambda self: self._nn_moment(2) - self.mean.square())

    def __init__(
        self, concentration1: Tensor | float, concentration0: Tensor | float, validate_args: bool | None = None
    ) -> None:
        a, b = self.concentration1, self.concentration0 = broadcast_all(concentration1, concentration0)
        steps = [PowerTransform(1 / b), AffineTransform(1.0, -1.0), PowerTransform(1 / a)]
        super().__init__(Uniform(aten.zeros_like(b), 1, False), steps, validate_args)

    def _nn_moment(self, order: int) -> Tensor:
        return log_beta(self.concentration1.reciprocal() * order + 1, self.concentration0).exp() * self.concentration0

    @property
    def mode(self) -> Tensor:
        a, b = self.concentration1, self.concentration0
        return ((a - 1) / (a * b - 1)).pow(1 / a).masked_fill((a < 1) | (b < 1), nan)

    def entropy(self) -> Tensor:
        a, b = self.concentration1, self.concentration0
        return (1 - 1 / a) * ((b + 1).digamma() + euler_constant) + 1 - 1 / b - (a * b).log()


class Pareto(TransformedDistribution):
    _nn_batched = ()
    arg_constraints = {"alpha": positive, "scale": positive}
    support = property(lambda self: constraints.greater_than_eq(self.scale))
    mean = property(lambda self: self.scale * self.alpha / (self.alpha - 1).clamp(min=0))
    mode = property(lambda self: self.scale)
    variance = property(lambda self: self.mean.square() / (self.alpha * (self.alpha - 2).clamp(min=0)))

    def __init__(self, scale: Tensor | float, alpha: Tensor | float, validate_args: bool | None = None) -> None:
        self.scale, self.alpha = broadcast_all(scale, alpha)
        super().__init__(
            Exponential(self.alpha, False), [ExpTransform(), AffineTransform(0, self.scale)], validate_args
        )

    def entropy(self) -> Tensor:
        return 1 / self.alpha + (self.scale / self.alpha).log() + 1


class Weibull(TransformedDistribution):
    _nn_batched = ()
    arg_constraints, support = {"scale": positive, "concentration": positive}, positive
    concentration_reciprocal = property(lambda self: 1 / self.concentration)
    mean = property(lambda self: self._nn_moment(1))
    mode = property(lambda self: (1 - 1 / self.concentration).pow(1 / self.concentration) * self.scale)
    variance = property(lambda self: self._nn_moment(2) - self.mean.square())

    def __init__(self, scale: Tensor | float, concentration: Tensor | float, validate_args: bool | None = None) -> None:
        self.scale, self.concentration = broadcast_all(scale, concentration)
        steps = [PowerTransform(1 / self.concentration), AffineTransform(0, self.scale)]
        super().__init__(Exponential(aten.ones_like(self.scale), False), steps, validate_args)

    def _nn_moment(self, order: int) -> Tensor:
        return aten.lgamma(order / self.concentration + 1).exp() * self.scale**order

    def entropy(self) -> Tensor:
        return (self.scale / self.concentration).log() + (1 - 1 / self.concentration) * euler_constant + 1
