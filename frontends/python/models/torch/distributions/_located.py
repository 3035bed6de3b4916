"""Distributions of real numbers around a location."""

from math import inf, log, nan, pi, sqrt
from typing import Any

import _native

from .._modes import no_grad
from .._operators import aten
from .._tensor import Tensor
from .._types import finfo
from . import _values, constraints
from .constraints import positive, real
from .distribution import NO_AXES, Distribution, ExponentialFamily, Shape


class _LocationScale(Distribution):
    arg_constraints, support, has_rsample = {"loc": real, "scale": positive}, real, True
    mean = mode = property(lambda self: self.loc)
    loc: Tensor
    scale: Tensor

    def __init__(self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None) -> None:
        self._nn_take(validate_args, loc=loc, scale=scale)

    def _nn_standardized(self, value: Tensor) -> Tensor:
        return (self._nn_checked(value) - self.loc) / self.scale


class Normal(_LocationScale, ExponentialFamily):
    _nn_batched = ()
    stddev = property(lambda self: self.scale)
    variance = property(lambda self: self.scale.square())

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        with no_grad():
            shape = self._extended_shape(sample_shape)
            return aten.normal(self.loc.expand(shape), self.scale.expand(shape))

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return self.loc + self._nn_empty(sample_shape, self.loc).normal_() * self.scale

    def log_prob(self, value: Tensor) -> Tensor:
        return -self._nn_standardized(value).square() / 2 - (self.scale * sqrt(2 * pi)).log()

    def cdf(self, value: Tensor) -> Tensor:
        return ((self._nn_standardized(value) / sqrt(2)).erf() + 1) / 2

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * aten.erfinv(2 * value - 1) * sqrt(2)

    def entropy(self) -> Tensor:
        return self.scale.log() + (1 + log(2 * pi)) / 2


class Cauchy(_LocationScale):
    _nn_batched = ()
    mean = property(lambda self: self._nn_filled(nan, self.loc))
    variance = property(lambda self: self._nn_filled(inf, self.loc))

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return self.loc + self._nn_empty(sample_shape, self.loc).cauchy_() * self.scale

    def log_prob(self, value: Tensor) -> Tensor:
        return -self._nn_standardized(value).square().log1p() - (self.scale * pi).log()

    def cdf(self, value: Tensor) -> Tensor:
        return self._nn_standardized(value).atan() / pi + 0.5

    def icdf(self, value: Tensor) -> Tensor:
        return aten.tan((value - 0.5) * pi) * self.scale + self.loc

    def entropy(self) -> Tensor:
        return (self.scale * (4 * pi)).log()


class Laplace(_LocationScale):
    _nn_batched = ()
    variance = property(lambda self: self.scale.square() * 2)
    stddev = property(lambda self: self.scale * sqrt(2))

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return Laplace.icdf(self, self._nn_empty(sample_shape, self.loc).uniform_(finfo(self.loc.dtype).eps, 1))

    def log_prob(self, value: Tensor) -> Tensor:
        return -self._nn_standardized(value).abs() - (self.scale * 2).log()

    def cdf(self, value: Tensor) -> Tensor:
        z = self._nn_standardized(value)
        return (1 - z.sign() * (-z.abs()).expm1()) / 2

    def icdf(self, value: Tensor) -> Tensor:
        centred = value * 2 - 1
        return self.loc - aten.sign(centred) * (-centred.abs()).log1p() * self.scale

    def entropy(self) -> Tensor:
        return (self.scale * 2).log() + 1


class StudentT(_LocationScale):
    _nn_batched = ()
    arg_constraints = {"df": positive, "loc": real, "scale": positive}
    mean = property(lambda self: self.loc.masked_fill(self.df <= 1, nan))
    df: Tensor

    def __init__(
        self,
        df: Tensor | float,
        loc: Tensor | float = 0.0,
        scale: Tensor | float = 1.0,
        validate_args: bool | None = None,
    ) -> None:
        self._nn_take(validate_args, df=df, loc=loc, scale=scale)

    @property
    def variance(self) -> Tensor:
        finite = self.scale.square() * self.df / (self.df - 2)
        return finite.masked_fill(self.df <= 2, inf).masked_fill(self.df <= 1, nan)

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        noise = self._nn_empty(sample_shape, self.df).normal_()
        spread = aten._standard_gamma((self.df / 2).expand(noise.shape)) * 2 / self.df
        return self.loc + self.scale * noise * spread.rsqrt()

    def _nn_log_normalizer(self) -> Tensor:
        return (self.scale * (self.df * pi).sqrt()).log() + (self.df / 2).lgamma() - ((self.df + 1) / 2).lgamma()

    def log_prob(self, value: Tensor) -> Tensor:
        return (self._nn_standardized(value).square() / self.df).log1p() * (
            self.df + 1
        ) / -2 - self._nn_log_normalizer()

    def entropy(self) -> Tensor:
        half = (self.df + 1) / 2
        return half * (half.digamma() - (self.df / 2).digamma()) + self._nn_log_normalizer()


class GeneralizedPareto(_LocationScale):
    _nn_batched = ()
    arg_constraints = {"loc": real, "scale": positive, "concentration": real}
    concentration: Tensor

    def __init__(self, loc: Any, scale: Any, concentration: Any, validate_args: bool | None = None) -> None:
        self._nn_take(validate_args, loc=loc, scale=scale, concentration=concentration)

    @property
    def support(self) -> Any:  # type: ignore[override]
        if _values.lies_within(self.concentration, 0):
            return constraints.interval(self.loc, inf)
        end = (self.loc - self.scale / self.concentration).masked_fill(self.concentration >= 0, inf)
        return constraints.interval(self.loc, end)

    @property
    def mean(self) -> Tensor:
        return (self.scale / (1 - self.concentration) + self.loc).masked_fill(self.concentration >= 1, nan)

    @property
    def variance(self) -> Tensor:
        finite = (self.scale / (1 - self.concentration)).square() / (1 - self.concentration * 2)
        return finite.masked_fill(self.concentration >= 0.5, nan)

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return self._nn_drawn(
            self.icdf(aten.rand(self._extended_shape(sample_shape), dtype=self.loc.dtype, device=self.loc.device))
        )

    def log_survival_function(self, value: Tensor) -> Tensor:
        z, shape = self._nn_standardized(value), self.concentration
        return -aten.where(shape == 0, z, (z * shape).log1p() / shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return self.log_survival_function(value) * (self.concentration + 1) - self.scale.log()

    def log_cdf(self, value: Tensor) -> Tensor:
        return self.cdf(value).log()

    def cdf(self, value: Tensor) -> Tensor:
        return -self.log_survival_function(value).expm1()

    def icdf(self, value: Tensor) -> Tensor:
        tail, shape = -aten.log1p(-value), self.concentration
        return aten.where(shape == 0, tail, (tail * shape).expm1() / shape) * self.scale + self.loc

    def entropy(self) -> Tensor:
        return self.scale.log() + self.concentration + 1


class Uniform(Distribution):
    _nn_batched, has_rsample = (), True
    arg_constraints = property(
        lambda self: {"low": constraints.less_than(self.high), "high": constraints.greater_than(self.low)}
    )
    support = property(lambda self: constraints.interval(self.low, self.high))
    mean = property(lambda self: (self.low + self.high) / 2)
    mode = property(lambda self: self.high * nan)
    variance = property(lambda self: (self.high - self.low).square() / 12)
    low: Tensor
    high: Tensor

    def __init__(self, low: Tensor | float, high: Tensor | float, validate_args: bool | None = None) -> None:
        self._nn_take(validate_args, low=low, high=high)

    def _nn_validate(self) -> None:
        ends = self.low, self.high
        is_chosen = any([_values.is_data(end) for end in ends])
        if not is_chosen or any([_native.holds_data(end) and not _values.is_data(end) for end in ends]):
            _values.settle(_values.is_below(*ends), self.low, "the low end of Uniform", "below its high end")

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        share = aten.rand(self._extended_shape(sample_shape), dtype=self.low.dtype, device=self.low.device)
        return self._nn_drawn((self.low + share * (self.high - self.low)).clamp(self.low, self.high))

    def log_prob(self, value: Tensor) -> Tensor:
        is_inside = (self.low <= self._nn_checked(value)) & (self.high > value)
        return is_inside.type_as(self.low).log() - self.entropy()

    def cdf(self, value: Tensor) -> Tensor:
        return ((self._nn_checked(value) - self.low) / (self.high - self.low)).clamp(0, 1)

    def icdf(self, value: Tensor) -> Tensor:
        return value * (self.high - self.low) + self.low

    def entropy(self) -> Tensor:
        return (self.high - self.low).log()


class VonMises(Distribution):
    _nn_batched = ()
    arg_constraints, support = {"loc": real, "concentration": positive}, real
    mean = mode = property(lambda self: self.loc)
    variance = property(lambda self: 1 - aten.special_i1e(self.concentration) / aten.special_i0e(self.concentration))
    loc: Tensor
    concentration: Tensor

    def __init__(self, loc: Tensor, concentration: Tensor, validate_args: bool | None = None) -> None:
        self._nn_take(validate_args, loc=loc, concentration=concentration)

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        """PyTorch tries uniform draws until it accepts one."""
        return self._nn_empty(sample_shape, self.loc).uniform_(-pi, pi)

    def log_prob(self, value: Tensor) -> Tensor:
        return (self._nn_checked(value) - self.loc).cos() * self.concentration - (
            self.concentration.i0() * (2 * pi)
        ).log()
