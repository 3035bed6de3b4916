"""Distributions that are built on others."""

from typing import Any

import _native

from .._modes import no_grad
from .._tensor import Tensor
from . import _values, constraints
from .distribution import NO_AXES, Distribution, Shape, as_size
from .utils import _sum_rightmost


class Independent(Distribution):
    _nn_batched, _nn_shared = ("base_dist",), ("reinterpreted_batch_ndims",)
    arg_constraints: Any = {}
    has_rsample = property(lambda self: self.base_dist.has_rsample)
    has_enumerate_support = property(lambda self: self._nn_keeps_events() and self.base_dist.has_enumerate_support)
    mean = property(lambda self: self.base_dist.mean)
    mode = property(lambda self: self.base_dist.mode)
    variance = property(lambda self: self.base_dist.variance)

    def __init__(
        self, base_distribution: Distribution, reinterpreted_batch_ndims: int, validate_args: bool | None = None
    ) -> None:
        batch = base_distribution.batch_shape
        cut = len(batch) - reinterpreted_batch_ndims
        if cut < 0:
            raise ValueError(f"the batch shape {[*batch]} has no {reinterpreted_batch_ndims} axes to make events of")
        if reinterpreted_batch_ndims < 0:
            _native.give_up("reinterpreting a negative number of axes is not modelled")
        self.base_dist, self.reinterpreted_batch_ndims = base_distribution, reinterpreted_batch_ndims
        super().__init__(batch[:cut], batch[cut:] + base_distribution.event_shape, validate_args)

    def _nn_keeps_events(self) -> bool:
        return self.reinterpreted_batch_ndims == 0

    @property
    def support(self) -> Any:
        inner = self.base_dist.support
        return constraints.with_axes(inner, inner.event_dim + self.reinterpreted_batch_ndims)

    def _nn_drawn(self, sample: Tensor) -> Tensor:
        return self.base_dist._nn_drawn(sample)

    def _nn_is_own(self, value: Tensor) -> bool:
        return self.base_dist._nn_is_own(value)

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return self.base_dist.sample(sample_shape)

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return self.base_dist.rsample(sample_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return _sum_rightmost(self.base_dist.log_prob(value), self.reinterpreted_batch_ndims)

    def entropy(self) -> Tensor:
        return _sum_rightmost(self.base_dist.entropy(), self.reinterpreted_batch_ndims)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self.base_dist.enumerate_support(expand) if self._nn_keeps_events() else super().enumerate_support()


class MixtureSameFamily(Distribution):
    _nn_batched, _nn_shared = ("_component_distribution",), ("_num_component", "_event_ndims")
    arg_constraints: Any = {}
    mixture_distribution = property(lambda self: self._mixture_distribution)
    component_distribution = property(lambda self: self._component_distribution)
    support = property(lambda self: constraints.MixtureSameFamilyConstraint(self._component_distribution.support))
    mean = property(lambda self: self._nn_averaged(self._component_distribution.mean))

    def __init__(
        self, mixture_distribution: Any, component_distribution: Any, validate_args: bool | None = None
    ) -> None:
        from ._categorical import Categorical

        if not isinstance(mixture_distribution, Categorical) or not isinstance(component_distribution, Distribution):
            raise ValueError("a mixture needs a Categorical, and a distribution of the components")
        weights, components = mixture_distribution.param_shape, component_distribution.batch_shape
        if len(components) == 0:
            raise IndexError("the components of a mixture need a batch axis")
        is_mismatched = weights[-1] != components[-1]
        for back in range(2, min(len(weights), len(components)) + 1):
            is_mismatched |= (weights[-back] != components[-back]) & (weights[-back] != 1) & (components[-back] != 1)
        if is_mismatched:
            raise ValueError(f"weights of shape {[*weights]} do not fit components of batch shape {[*components]}")
        self._mixture_distribution, self._component_distribution = mixture_distribution, component_distribution
        self._num_component, self._event_ndims = weights[-1], len(component_distribution.event_shape)
        super().__init__(components[:-1], component_distribution.event_shape, validate_args)

    def expand(self, batch_shape: Shape, _instance: Any = None) -> Any:
        new = super().expand(batch_shape, _instance)
        new._mixture_distribution = self._mixture_distribution.expand(batch_shape)
        return new

    def _pad(self, x: Tensor) -> Tensor:
        return x.unsqueeze(-1 - self._event_ndims)

    def _nn_averaged(self, values: Tensor) -> Tensor:
        probs = self._mixture_distribution.probs
        missing = 0 if probs.ndim == 2 else len(self._batch_shape) + 1 - probs.ndim
        weights = probs.reshape((*probs.shape[:-1], *[1] * missing, probs.size(-1), *[1] * self._event_ndims))
        return (weights * values).sum(-1 - self._event_ndims)

    @property
    def variance(self) -> Tensor:
        parts = self._component_distribution
        return self._nn_averaged(parts.variance + (parts.mean - self._pad(self.mean)).square())

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        with no_grad():
            axis, chosen = (
                len(as_size(sample_shape)) + len(self._batch_shape),
                self._mixture_distribution.sample(sample_shape),
            )
            index = chosen.reshape((*chosen.shape, 1, *[1] * self._event_ndims)).repeat(
                (*[1] * chosen.ndim, 1, *self._event_shape)
            )
            picked = self._component_distribution.sample(sample_shape).gather(axis, index).squeeze(axis)
            # One component's sample may lie outside another's support, if that depends on the parameters.
            has_one_support = not isinstance(type(self._component_distribution).support, property)
            return self._nn_drawn(picked) if has_one_support else picked

    def log_prob(self, x: Tensor) -> Tensor:
        parts, value = self._component_distribution, self._pad(self._nn_checked(x))
        each = parts.log_prob(parts._nn_drawn(value) if self._validate_args else value)
        return (each + self._mixture_distribution.logits.log_softmax(-1)).logsumexp(-1)

    def cdf(self, x: Tensor) -> Tensor:
        parts, value = self._component_distribution, self._pad(x)
        return (
            parts.cdf(parts._nn_drawn(value) if self._nn_is_own(x) else value) * self._mixture_distribution.probs
        ).sum(-1)


class TransformedDistribution(Distribution):
    _nn_batched: Any = ()
    _nn_shared = ("transforms",)
    arg_constraints: Any = {}
    has_rsample = property(lambda self: self.base_dist.has_rsample)

    def __init__(self, base_distribution: Any, transforms: Any, validate_args: bool | None = None) -> None:
        from .transforms import ComposeTransform, Transform

        self.transforms = transforms if isinstance(transforms, list) else [transforms]
        if not all([isinstance(part, Transform) for part in self.transforms]):
            raise ValueError("it needs one transform or a list of transforms")
        whole, base = ComposeTransform(self.transforms), base_distribution
        takes, gives, has = whole.domain.event_dim, whole.codomain.event_dim, len(base.event_shape)
        before = base._extended_shape()
        if len(before) < takes:
            raise ValueError(f"the transforms need {takes} axes or more, and get samples of shape {[*before]}")
        after = as_size(whole.forward_shape(before))
        needed = whole.inverse_shape(after)
        if needed != before:
            base = base.expand(needed[: len(needed) - has])
        self.base_dist = Independent(base, takes - has) if takes > has else base
        cut = len(after) - gives - max(has - takes, 0)
        super().__init__(after[:cut], after[cut:], validate_args)

    def expand(self, batch_shape: Shape, _instance: Any = None) -> Any:
        new = super().expand(batch_shape, _instance)
        shape = new._extended_shape()
        for transform in self.transforms[::-1]:
            shape = transform.inverse_shape(shape)
        new.base_dist = self.base_dist.expand(shape[: len(shape) - len(self.base_dist.event_shape)])
        return new

    @property
    def support(self) -> Any:
        if not self.transforms:
            return self.base_dist.support
        return constraints.with_axes(self.transforms[-1].codomain, len(self._event_shape))

    def _nn_forward(self, value: Tensor) -> Tensor:
        for transform in self.transforms:
            value = transform(value)
        return value

    def _nn_sampled(self, value: Tensor) -> Tensor:
        """A transform with a cache knows its result by identity, so that cannot be copied."""
        value = self._nn_forward(value)
        return value if any([part._cache_size for part in self.transforms]) else self._nn_drawn(value)

    def _nn_for_base(self, inverse: Tensor, value: Tensor) -> Tensor:
        """What is valid here comes from something that is valid there."""
        return self.base_dist._nn_drawn(inverse) if self._nn_is_own(value) or _values.is_data(value) else inverse

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        with no_grad():
            return self._nn_sampled(self.base_dist.sample(sample_shape))

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return self._nn_sampled(self.base_dist.rsample(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        after, axes, stretch = self._nn_checked(value), len(self._event_shape), 0.0
        for transform in self.transforms[::-1]:
            before = transform.inv(after)
            spare = axes - transform.codomain.event_dim
            stretch = _sum_rightmost(transform.log_abs_det_jacobian(before, after), spare) + stretch
            after, axes = before, spare + transform.domain.event_dim
        inner = self.base_dist.log_prob(self._nn_for_base(after, value))
        return _sum_rightmost(inner, axes - len(self.base_dist.event_shape)) - stretch

    def _monotonize_cdf(self, value: Tensor) -> Tensor:
        sign = 1
        for transform in self.transforms:
            sign = transform.sign * sign
        return value if isinstance(sign, int) and sign == 1 else (value - 0.5) * sign + 0.5

    def cdf(self, value: Tensor) -> Tensor:
        before = value
        for transform in self.transforms[::-1]:
            before = transform.inv(before)
        before = self._nn_for_base(before, value)
        if self._validate_args:
            self.base_dist._validate_sample(before)
        return self._monotonize_cdf(self.base_dist.cdf(before))

    def icdf(self, value: Tensor) -> Tensor:
        return self._nn_forward(self.base_dist.icdf(self._monotonize_cdf(value)))
