"""Continuous stand-ins for discrete choices, which a temperature sharpens."""

from typing import Any

from .._operators import aten
from .._tensor import Tensor
from . import constraints
from ._categorical import OverCategories
from ._composed import TransformedDistribution
from ._trials import Trials
from .distribution import NO_AXES, Shape, rank_of
from .transforms import ExpTransform, SigmoidTransform
from .utils import broadcast_all, clamp_probs, probs_to_logits


class LogitRelaxedBernoulli(Trials):
    _nn_batched, _nn_shared = (), ("temperature",)
    support = constraints.real

    def __init__(
        self, temperature: Tensor, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self.temperature = temperature
        super().__init__(probs, logits, validate_args)

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        noise = probs_to_logits(
            aten.rand(self._extended_shape(sample_shape), dtype=self.probs.dtype, device=self.probs.device), True
        )
        return (noise + self.logits) / self.temperature

    def log_prob(self, value: Tensor) -> Tensor:
        rank_of(self.temperature, "the temperature")
        gap = self.logits - self._nn_checked(value) * self.temperature
        return gap - gap.exp().log1p() * 2 + self.temperature.log()


class ExpRelaxedCategorical(OverCategories):
    _nn_batched, _nn_shared = ("_categorical",), ("temperature",)
    support, has_rsample = constraints.real_vector, True

    def __init__(
        self, temperature: Tensor, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self.temperature = temperature
        super().__init__(probs, logits, validate_args)

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        share = clamp_probs(
            aten.rand(self._extended_shape(sample_shape), dtype=self.logits.dtype, device=self.logits.device)
        )
        return ((self.logits - (-share.log()).log()) / self.temperature).log_softmax(-1)

    def log_prob(self, value: Tensor) -> Tensor:
        logits, value = broadcast_all(self.logits, self._nn_checked(value))
        count = self._event_shape[0]
        if not isinstance(self.temperature, Tensor):
            raise TypeError("log_prob() needs the temperature to be a tensor")
        constant = aten.full_like(self.temperature, count).lgamma() + self.temperature.log() * (count - 1)
        return (logits - value * self.temperature).log_softmax(-1).sum(-1) + constant


class _Relaxed(TransformedDistribution):
    has_rsample = True
    temperature = property(lambda self: self.base_dist.temperature)
    logits = property(lambda self: self.base_dist.logits)
    probs = property(lambda self: self.base_dist.probs)

    def _nn_validate(self) -> None:
        """The base has done that."""


class RelaxedBernoulli(_Relaxed):
    _nn_batched = ()
    arg_constraints, support = Trials.arg_constraints, constraints.unit_interval

    def __init__(
        self, temperature: Tensor, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        super().__init__(LogitRelaxedBernoulli(temperature, probs, logits), SigmoidTransform(), validate_args)


class RelaxedOneHotCategorical(_Relaxed):
    _nn_batched = ()
    arg_constraints, support = OverCategories.arg_constraints, constraints.simplex

    def __init__(
        self, temperature: Tensor, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        base = ExpRelaxedCategorical(temperature, probs, logits, validate_args)
        super().__init__(base, ExpTransform(), validate_args)
