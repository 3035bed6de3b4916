"""The gamma distribution and those that are drawn from it."""

from math import nan
from typing import Any

from .._operators import aten
from .._tensor import Tensor
from .._types import finfo
from .constraints import independent, nonnegative, positive, simplex, unit_interval
from .distribution import NO_AXES, Distribution, ExponentialFamily, Shape, rank_of
from .utils import broadcast_all


def log_beta(a: Tensor, b: Tensor) -> Tensor:
    return a.lgamma() + b.lgamma() - (a + b).lgamma()


def _draw_gamma(concentration: Tensor, rate: Tensor, shape: Shape) -> Tensor:
    value = aten._standard_gamma(concentration.expand(shape)) / rate
    return value.clamp(min=finfo(value.dtype).tiny)


class Exponential(ExponentialFamily):
    _nn_batched = ()
    arg_constraints, support, has_rsample = {"rate": positive}, nonnegative, True
    mean = stddev = property(lambda self: self.rate.reciprocal())
    mode = property(lambda self: aten.zeros_like(self.rate))
    variance = property(lambda self: self.rate.pow(-2))
    rate: Tensor

    def __init__(self, rate: Tensor | float, validate_args: bool | None = None) -> None:
        self._nn_take(validate_args, rate=rate)

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return self._nn_drawn(self._nn_empty(sample_shape, self.rate).exponential_() / self.rate)

    def log_prob(self, value: Tensor) -> Tensor:
        return self.rate.log() - self._nn_checked(value) * self.rate

    def cdf(self, value: Tensor) -> Tensor:
        return -(self._nn_checked(value) * -self.rate).expm1()

    def icdf(self, value: Tensor) -> Tensor:
        return aten.log1p(-value) / -self.rate

    def entropy(self) -> Tensor:
        return 1 - self.rate.log()


class Gamma(ExponentialFamily):
    _nn_batched: Any = ()
    arg_constraints, support, has_rsample = {"concentration": positive, "rate": positive}, nonnegative, True
    mean = property(lambda self: self.concentration / self.rate)
    mode = property(lambda self: (self.concentration - 1).clamp(min=0) / self.rate)
    variance = property(lambda self: self.concentration / self.rate.square())
    concentration: Tensor
    rate: Tensor

    def __init__(self, concentration: Tensor | float, rate: Tensor | float, validate_args: bool | None = None) -> None:
        self._nn_take(validate_args, concentration=concentration, rate=rate)

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return _draw_gamma(self.concentration, self.rate, self._extended_shape(sample_shape))

    def log_prob(self, value: Any) -> Tensor:
        from .._creation import as_tensor

        value = self._nn_checked(as_tensor(value, self.rate.dtype, self.rate.device))
        a, rate = self.concentration, self.rate
        return (a - 1).xlogy(value) - value * rate + a * rate.log() - a.lgamma()

    def cdf(self, value: Tensor) -> Tensor:
        return self.concentration.igamma(self._nn_checked(value) * self.rate)

    def entropy(self) -> Tensor:
        a = self.concentration
        return a + a.lgamma() - (a - 1) * a.digamma() - self.rate.log()


class Chi2(Gamma):
    _nn_batched = ("concentration", "rate")
    arg_constraints = {"df": positive}
    df = property(lambda self: self._nn_df.expand(self._batch_shape))
    _nn_shared = ("_nn_df",)

    def __init__(self, df: Tensor | float, validate_args: bool | None = None) -> None:
        (self._nn_df,) = broadcast_all(df)
        super().__init__(self._nn_df / 2, 0.5, validate_args)


class FisherSnedecor(Distribution):
    _nn_batched = ()
    arg_constraints, support, has_rsample = {"df1": positive, "df2": positive}, positive, True
    mean = property(lambda self: self.df2 / (self.df2.masked_fill(self.df2 <= 2, nan) - 2))
    df1: Tensor
    df2: Tensor

    def __init__(self, df1: Tensor | float, df2: Tensor | float, validate_args: bool | None = None) -> None:
        self._nn_take(validate_args, df1=df1, df2=df2)

    @property
    def mode(self) -> Tensor:
        return ((self.df1 - 2) * self.df2 / (self.df1 * (self.df2 + 2))).masked_fill(self.df1 <= 2, nan)

    @property
    def variance(self) -> Tensor:
        finite = self.mean.square() * 2 * (self.df1 + self.df2 - 2) / (self.df1 * (self.df2 - 4))
        return finite.masked_fill(self.df2 <= 4, nan)

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        shape = self._extended_shape(sample_shape)
        return _draw_gamma(self.df1 / 2, self.df1 * _draw_gamma(self.df2 / 2, self.df2, shape), shape)

    def log_prob(self, value: Tensor) -> Tensor:
        a, b, scaled = self.df1 / 2, self.df2 / 2, self._nn_checked(value) * self.df1 / self.df2
        return a * scaled.log() - (a + b) * scaled.log1p() - value.log() - log_beta(a, b)


class Dirichlet(ExponentialFamily):
    _nn_batched = ()
    arg_constraints, support, has_rsample = {"concentration": independent(positive, 1)}, simplex, True
    mean = property(lambda self: self.concentration / self.concentration.sum(-1, True))
    variance = property(lambda self: self.mean * (1 - self.mean) / (self.concentration.sum(-1, True) + 1))

    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        if rank_of(concentration, "the concentration") < 1:
            raise ValueError("the concentration of Dirichlet needs an axis")
        self.concentration = concentration
        super().__init__(concentration.shape[:-1], concentration.shape[-1:], validate_args)

    @property
    def mode(self) -> Tensor:
        excess = (self.concentration - 1).clamp(min=0)
        corner = aten.one_hot(excess.argmax(-1), excess.size(-1)).to(excess.dtype)
        return aten.where((self.concentration < 1).all(-1, True), corner, excess / excess.sum(-1, True))

    def _nn_log_beta(self) -> Tensor:
        return self.concentration.lgamma().sum(-1) - self.concentration.sum(-1).lgamma()

    def _nn_mean_log(self) -> Tensor:
        return self.concentration.digamma() - self.concentration.sum(-1, True).digamma()

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return aten._sample_dirichlet(self.concentration.expand(self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        return (self.concentration - 1).xlogy(self._nn_checked(value)).sum(-1) - self._nn_log_beta()

    def entropy(self) -> Tensor:
        return self._nn_log_beta() - ((self.concentration - 1) * self._nn_mean_log()).sum(-1)


class Beta(ExponentialFamily):
    _nn_batched = ()
    arg_constraints = {"concentration1": positive, "concentration0": positive}
    support, has_rsample = unit_interval, True
    mean = property(lambda self: self.concentration1 / (self.concentration1 + self.concentration0))
    mode = property(lambda self: self._dirichlet.mode[..., 0])
    variance = property(lambda self: self._dirichlet.variance[..., 0])
    _dirichlet = property(lambda self: Dirichlet(aten.stack([self.concentration1, self.concentration0], -1), False))

    def __init__(
        self, concentration1: Tensor | float, concentration0: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self._nn_take(validate_args, concentration1=concentration1, concentration0=concentration0)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self._dirichlet.rsample(sample_shape).select(-1, 0)

    def log_prob(self, value: Tensor) -> Tensor:
        return self._dirichlet.log_prob(aten.stack([self._nn_checked(value), 1.0 - value], -1))

    def entropy(self) -> Tensor:
        return self._dirichlet.entropy()
