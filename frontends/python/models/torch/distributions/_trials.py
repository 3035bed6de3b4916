"""Distributions of trials that succeed or fail, and of counts."""

from math import nan
from typing import Any

import _native

from .._modes import no_grad
from .._operators import aten
from .._tensor import Tensor
from .._types import finfo
from . import constraints
from .constraints import nonnegative, nonnegative_integer, real, unit_interval
from .distribution import NO_AXES, Distribution, ExponentialFamily, Shape, chosen_parameter
from .utils import broadcast_all, clamp_probs, lazy_property, logits_to_probs, probs_to_logits

_NO_REDUCTION = 0


def _cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    return aten.binary_cross_entropy_with_logits(*broadcast_all(logits, target), None, None, _NO_REDUCTION)


class Trials(Distribution):
    """The chance of success is given either as probabilities or as logits."""

    arg_constraints: Any = {"probs": unit_interval, "logits": real}
    logits: Any = lazy_property(lambda self: probs_to_logits(self.probs, True))
    probs: Any = lazy_property(lambda self: logits_to_probs(self.logits, True))
    param_shape = property(lambda self: self._batch_shape)

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: bool | None = None) -> None:
        self._nn_take(validate_args, **self._nn_chance(probs, logits))

    def _nn_chance(self, probs: Any, logits: Any) -> dict[str, Any]:
        return {chosen_parameter(probs=probs, logits=logits): logits if probs is None else probs}

    def _nn_take_count(self, total_count: Any, probs: Any, logits: Any, validate_args: bool | None) -> None:
        ((name, chance),) = self._nn_chance(probs, logits).items()
        total_count, chance = broadcast_all(total_count, chance)
        self._nn_take(validate_args, total_count=total_count.type_as(chance), **{name: chance})


class Bernoulli(Trials, ExponentialFamily):
    _nn_batched = ()
    support, has_enumerate_support = constraints.boolean, True
    mean = property(lambda self: self.probs)
    mode = property(lambda self: (self.probs > 0.5).to(self.probs.dtype).masked_fill(self.probs == 0.5, nan))
    variance = property(lambda self: (1 - self.probs) * self.probs)

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        with no_grad():
            return self.probs.expand(self._extended_shape(sample_shape)).bernoulli()

    def log_prob(self, value: Tensor) -> Tensor:
        return -_cross_entropy(self.logits, self._nn_checked(value))

    def entropy(self) -> Tensor:
        return _cross_entropy(self.logits, self.probs)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._nn_enumerated(aten.arange(2, dtype=self.probs.dtype, device=self.probs.device), expand)


class ContinuousBernoulli(Trials, ExponentialFamily):
    _nn_batched, _nn_shared = (), ("_lims",)
    support, has_rsample = unit_interval, True
    probs = lazy_property(lambda self: clamp_probs(self.logits.sigmoid()))

    def __init__(
        self,
        probs: Any = None,
        logits: Any = None,
        lims: tuple[float, float] = (0.499, 0.501),
        validate_args: bool | None = None,
    ) -> None:
        if probs is not None and logits is None:
            (probs,) = broadcast_all(probs)
            if validate_args is not None:
                unit_interval._nn_require(probs, "the probs of ContinuousBernoulli")
            probs = clamp_probs(probs)
        self._lims = lims
        super().__init__(probs, logits, validate_args)

    def _nn_unless_even(self, formula: Tensor, limit: Any) -> Tensor:
        """Each formula divides 0 by 0 where the probability is a half."""
        return aten.where((self.probs <= self._lims[0]) | (self.probs > self._lims[1]), formula, limit)

    def _cont_bern_log_norm(self) -> Tensor:
        return self._nn_unless_even(self.logits / (self.probs * 2 - 1), 2.0).log()

    @property
    def mean(self) -> Tensor:
        return self._nn_unless_even(self.probs / (self.probs * 2 - 1) - 1 / self.logits, 0.5)

    @property
    def variance(self) -> Tensor:
        return self._nn_unless_even(
            self.logits.pow(-2) - self.probs * (1 - self.probs) / (self.probs * 2 - 1) ** 2, 1 / 12
        )

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return self.icdf(
            aten.rand(self._extended_shape(sample_shape), dtype=self.probs.dtype, device=self.probs.device)
        ).clamp(0, 1)

    def log_prob(self, value: Tensor) -> Tensor:
        return self._cont_bern_log_norm() - _cross_entropy(self.logits, self._nn_checked(value))

    def cdf(self, value: Tensor) -> Tensor:
        return self._nn_unless_even((self._nn_checked(value) * self.logits).expm1() / self.logits.expm1(), value).clamp(
            0, 1
        )

    def icdf(self, value: Tensor) -> Tensor:
        return self._nn_unless_even((value * self.logits.expm1()).log1p() / self.logits, value)

    def entropy(self) -> Tensor:
        return -self.mean * self.logits - (-self.probs).log1p() - self._cont_bern_log_norm()


class Geometric(Trials):
    _nn_batched = ()
    support = nonnegative_integer
    mean = property(lambda self: 1 / self.probs - 1)
    mode = property(lambda self: aten.zeros_like(self.probs))
    variance = property(lambda self: self.mean / self.probs)

    def _nn_validate(self) -> None:
        super()._nn_validate()
        if _native.has_own(self, "probs"):
            constraints.positive._nn_require(self.probs, "the probs of Geometric")

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        with no_grad():
            share = self._nn_empty(sample_shape, self.probs).uniform_(finfo(self.probs.dtype).tiny, 1)
            return self._nn_drawn((share.log() / (-self.probs).log1p()).floor())

    def log_prob(self, value: Tensor) -> Tensor:
        return aten.xlogy(self._nn_checked(value), 1 - self.probs) + self.probs.log()

    def entropy(self) -> Tensor:
        return _cross_entropy(self.logits, self.probs) / self.probs


class Binomial(Trials):
    _nn_batched, has_enumerate_support = (), True
    arg_constraints = {"total_count": nonnegative_integer, "probs": unit_interval, "logits": real}
    support = property(lambda self: constraints.integer_interval(0, self.total_count))
    mean = property(lambda self: self.probs * self.total_count)
    mode = property(lambda self: (self.mean + self.probs).floor().minimum(self.total_count))
    variance = property(lambda self: (1 - self.probs) * self.mean)
    total_count: Tensor

    def __init__(
        self, total_count: Tensor | int = 1, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self._nn_take_count(total_count, probs, logits, validate_args)

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        with no_grad():
            shape = self._extended_shape(sample_shape)
            return self._nn_drawn(aten.binomial(self.total_count.expand(shape), self.probs.expand(shape)))

    def _nn_log_mass(self, value: Tensor) -> Tensor:
        count = self.total_count
        log_ways = (count + 1).lgamma() - aten.lgamma(value + 1) - (count - value + 1).lgamma()
        return log_ways + value * self.logits - count * aten.softplus(self.logits)

    def log_prob(self, value: Tensor) -> Tensor:
        return self._nn_log_mass(self._nn_checked(value))

    def enumerate_support(self, expand: bool = True) -> Tensor:
        bounds = _native.bounds(self.total_count)
        if bounds is None or not bounds[2]:
            _native.give_up("enumerating the counts of a number of trials that is not constant is not modelled")
        if bounds[0] != bounds[1]:
            raise NotImplementedError("the counts can be enumerated only if all have the same number of trials")
        return self._nn_enumerated(
            aten.arange(int(bounds[1]) + 1, dtype=self.total_count.dtype, device=self.total_count.device), expand
        )

    def entropy(self) -> Tensor:
        log_mass = self._nn_log_mass(self.enumerate_support(False))
        return (log_mass.exp() * -log_mass).sum(0)


class NegativeBinomial(Trials):
    _nn_batched, support = (), nonnegative_integer
    arg_constraints = {"total_count": nonnegative, "probs": constraints.half_open_interval(0, 1), "logits": real}
    mean = property(lambda self: self.logits.exp() * self.total_count)
    mode = property(lambda self: (self.mean - self.logits.exp()).floor().clamp(min=0))
    variance = property(lambda self: self.mean / (-self.logits).sigmoid())
    total_count: Tensor

    def __init__(
        self, total_count: Tensor | float, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self._nn_take_count(total_count, probs, logits, validate_args)

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        with no_grad():
            gamma = aten._standard_gamma(self.total_count.expand(self._extended_shape(sample_shape)))
            return aten.poisson(gamma * self.logits.exp())

    def log_prob(self, value: Tensor) -> Tensor:
        trials = self._nn_checked(value) + self.total_count
        log_ways = trials.lgamma() - aten.lgamma(value + 1) - self.total_count.lgamma()
        return log_ways.masked_fill(trials == 0, 0) + value * self.logits - trials * aten.softplus(self.logits)


class Poisson(ExponentialFamily):
    _nn_batched = ()
    arg_constraints, support = {"rate": nonnegative}, nonnegative_integer
    mean = variance = property(lambda self: self.rate)
    mode = property(lambda self: self.rate.floor())
    rate: Tensor

    def __init__(self, rate: Tensor | float, validate_args: bool | None = None) -> None:
        self._nn_take(validate_args, rate=rate)

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        with no_grad():
            return aten.poisson(self.rate.expand(self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        rate, value = broadcast_all(self.rate, self._nn_checked(value))
        return value.xlogy(rate) - (value + 1).lgamma() - rate

    entropy = Distribution.entropy
