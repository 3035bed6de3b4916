"""Choices among categories."""

from math import inf, nan
from typing import Any

import _native

from .._operators import aten
from .._tensor import Tensor
from .._types import finfo
from . import _values, constraints
from .distribution import NO_AXES, Distribution, Shape, as_size, chosen_parameter, rank_of
from .utils import broadcast_all, lazy_property, logits_to_probs, probs_to_logits

_CONSTRAINTS = {"probs": constraints.simplex, "logits": constraints.real_vector}


def _can_be_normalized(weights: Tensor) -> _values.Answer:
    """Those of a row must have one sign, which dividing by their sum removes."""
    if _values.is_data(weights):
        return True
    least, most, is_reached = _native.bounds(weights)
    if least == most == 0:
        return False
    if weights.dtype.itemsize < 4 and weights.is_floating_point():
        return None
    rows = _values.listed_rows(weights)
    if rows is not None:
        return all([(min(row) >= 0 or max(row) <= 0) and _values.total(row) != 0 for row in rows])
    if least >= 0 or most <= 0:
        return True
    return weights.size(-1) == 1 if is_reached and least == -inf else None


class Categorical(Distribution):
    _nn_batched, _nn_shared = (), ("_num_events",)
    arg_constraints, has_enumerate_support = _CONSTRAINTS, True
    logits: Any = lazy_property(lambda self: probs_to_logits(self.probs))
    probs: Any = lazy_property(lambda self: logits_to_probs(self.logits))
    param_shape = property(lambda self: as_size((*self._batch_shape, self._num_events)))
    support = property(lambda self: constraints.integer_interval(0, self._num_events - 1))
    mean = variance = property(lambda self: self._nn_filled(nan, self.probs))
    mode = property(lambda self: self.probs.argmax(-1))

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: bool | None = None) -> None:
        name, given = chosen_parameter(probs=probs, logits=logits), logits if probs is None else probs
        if rank_of(given, f"the {name}") < 1:
            raise ValueError(f"the {name} of Categorical need an axis")
        self._num_events = given.size(-1)
        super().__init__(given.shape[:-1], NO_AXES, validate_args)
        if self._validate_args and given.numel() == 0:
            _native.give_up("a Categorical without elements is not modelled")
        if probs is None:
            if self._validate_args:
                constraints.real._nn_require(logits, "the logits of Categorical")
            self.logits = logits - logits.logsumexp(-1, True)
            return
        self.probs = probs / probs.sum(-1, True)
        if self._validate_args:
            _values.settle(_can_be_normalized(probs), probs, "each row of probs", "of one sign, and not all 0")
            self.probs = self.probs.clamp(0, 1)

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        draws = self.probs.reshape(-1, self._num_events).multinomial(as_size(sample_shape).numel(), True)
        return draws.T.reshape(self._extended_shape(sample_shape))

    def _validate_sample(self, value: Tensor) -> None:
        # The bounds of integers are left to `gather`, which follows them more closely.
        is_integer = isinstance(value, Tensor) and not value.is_floating_point()
        self._nn_check_shape(value) if is_integer else super()._validate_sample(value)

    def log_prob(self, value: Tensor) -> Tensor:
        chosen, logits = broadcast_all(self._nn_checked(value).long().unsqueeze(-1), self.logits)
        return logits.gather(-1, chosen.narrow(-1, 0, 1)).squeeze(-1)

    def entropy(self) -> Tensor:
        return (self.logits.clamp(min=finfo(self.logits.dtype).min) * -self.probs).sum(-1)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._nn_enumerated(aten.arange(self._num_events), expand)


class OverCategories(Distribution):
    """An event is a vector with an element for each category."""

    arg_constraints = _CONSTRAINTS
    logits = property(lambda self: self._categorical.logits)
    probs = property(lambda self: self._categorical.probs)
    param_shape = property(lambda self: self._categorical.param_shape)

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: bool | None = None) -> None:
        self._categorical = Categorical(probs, logits)
        super().__init__(self._categorical.batch_shape, self.param_shape[-1:], validate_args)

    def _nn_validate(self) -> None:
        """The Categorical has done that."""


class OneHotCategorical(OverCategories):
    _nn_batched = ("_categorical",)
    support, has_enumerate_support = constraints.one_hot, True
    mean = property(lambda self: self.probs)
    mode = property(lambda self: self._nn_encoded(self._categorical.mode))
    variance = property(lambda self: (1 - self.probs) * self.probs)

    def _nn_encoded(self, categories: Tensor) -> Tensor:
        return aten.one_hot(categories, self._event_shape[0]).to(self.probs.dtype)

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return self._nn_encoded(self._categorical.sample(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._categorical.log_prob(self._nn_checked(value).max(-1)[1])

    def entropy(self) -> Tensor:
        return self._categorical.entropy()

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._nn_enumerated(
            aten.eye(self._event_shape[0], dtype=self.probs.dtype, device=self.probs.device), expand
        )


class OneHotCategoricalStraightThrough(OneHotCategorical):
    has_rsample = True

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return self._nn_drawn(self.sample(sample_shape) + (self.probs - self.probs.detach()))


class Multinomial(OverCategories):
    _nn_batched, _nn_shared = ("_categorical",), ("total_count",)
    support = property(lambda self: constraints.multinomial(self.total_count))
    mean = property(lambda self: self.probs * self.total_count)
    variance = property(lambda self: (1 - self.probs) * self.mean)

    def __init__(
        self, total_count: int = 1, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        if not isinstance(total_count, int):
            raise NotImplementedError("the number of draws of Multinomial must be one integer")
        if total_count < 0:
            raise ValueError(f"the number of draws is {total_count}, and cannot be negative")
        self.total_count = total_count
        super().__init__(probs, logits, validate_args)
        self._nn_is_original = True

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        draws = self._categorical.sample((self.total_count, *as_size(sample_shape))).movedim(0, -1)
        counts = draws.new_zeros(self._extended_shape(sample_shape)).scatter_add_(-1, draws, aten.ones_like(draws))
        return self._nn_drawn(counts.type_as(self.probs))

    def log_prob(self, value: Tensor) -> Tensor:
        probs, value = broadcast_all(self.probs, self._nn_checked(value))
        return (value.xlogy(probs) - (value + 1).lgamma()).sum(-1) + (value.sum(-1) + 1).lgamma()

    def entropy(self) -> Tensor:
        from ._trials import Binomial

        if not _native.has_own(self, "_nn_is_original"):
            raise AttributeError("PyTorch has no entropy() for a Multinomial that was expanded")
        each, draws = Binomial(self.total_count, self.probs, validate_args=False), self.total_count
        counts = each._nn_enumerated(aten.arange(draws + 1, dtype=self.probs.dtype, device=self.probs.device), False)
        mean_log_factorials = (each.log_prob(counts).exp() * (counts + 1).lgamma()).sum((0, -1))
        return self._categorical.entropy() * draws + mean_log_factorials - aten.full((), draws + 1).lgamma()
