"""Invertible maps between distributions: the base, those of single numbers, and chains of them."""

from math import log
from typing import Any

import _native

from .._operators import aten
from .._tensor import Tensor
from .._types import finfo
from ..functional._shapes import broadcast_shapes
from . import constraints
from .constraints import positive, real, unit_interval, with_axes
from .distribution import Shape
from .utils import _sum_rightmost, broadcast_all

_OF_EVENTS = (
    " CatTransform CorrCholeskyTransform IndependentTransform LowerCholeskyTransform PositiveDefiniteTransform"
    " ReshapeTransform SoftmaxTransform StackTransform StickBreakingTransform "
)


def __getattr__(name: str) -> Any:
    if f" {name} " in _OF_EVENTS:
        return getattr(_native.import_module("torch.distributions._event_transforms"), name)
    return _native.unmodelled(f"torch.distributions.transforms.{name}")


class Transform:
    bijective: Any = False
    domain: Any
    codomain: Any

    def __init__(self, cache_size: int = 0) -> None:
        if cache_size not in (0, 1):
            raise ValueError(f"the size of the cache is {cache_size}, and must be 0 or 1")
        self._cache_size = cache_size
        self._inv: Any = None
        self._cached_x_y: Any = (None, None)
        super().__init__()

    @property
    def event_dim(self) -> int:
        if self.domain.event_dim != self.codomain.event_dim:
            raise ValueError(f"{type(self).__name__} changes the number of an event's axes")
        return self.domain.event_dim

    @property
    def inv(self) -> Any:
        if self._inv is None:
            self._inv = _InverseTransform(self)
        return self._inv

    @property
    def sign(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} is not known to be monotonic")

    def with_cache(self, cache_size: int = 1) -> Any:
        if cache_size == self._cache_size:
            return self
        own = [base for base in type(self).__mro__ if _native.has_own(base, "__init__")][0]
        if _native.has_own(own, "__module__"):
            raise NotImplementedError(f"{type(self).__name__} has its own __init__, and so needs its own with_cache()")
        cached = _native.allocate(type(self))
        for name, value in _native.own_attributes(self).items():
            _native.set_own(cached, name, value)
        Transform.__init__(cached, cache_size)
        return cached

    def __eq__(self, other: object) -> bool:
        return self is other

    def __call__(self, x: Tensor) -> Tensor:
        if self._cache_size == 0:
            return self._call(x)
        if x is not self._cached_x_y[0]:
            self._cached_x_y = x, self._call(x)
        return self._cached_x_y[1]

    def _inv_call(self, y: Tensor) -> Tensor:
        if self._cache_size == 0:
            return self._inverse(y)
        if y is not self._cached_x_y[1]:
            self._cached_x_y = self._inverse(y), y
        return self._cached_x_y[0]

    def _call(self, x: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} cannot be applied")

    def _inverse(self, y: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} has no inverse")

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} has no Jacobian")

    def forward_shape(self, shape: Shape) -> Shape:
        return shape

    def inverse_shape(self, shape: Shape) -> Shape:
        return shape


class _InverseTransform(Transform):
    domain = property(lambda self: self._inv.codomain)
    codomain = property(lambda self: self._inv.domain)
    bijective = property(lambda self: self._inv.bijective)
    sign = property(lambda self: self._inv.sign)

    def __init__(self, transform: Transform) -> None:
        super().__init__(transform._cache_size)
        self._inv = transform

    def with_cache(self, cache_size: int = 1) -> Any:
        return self._inv.with_cache(cache_size).inv

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _InverseTransform) and self._inv == other._inv

    def __call__(self, x: Tensor) -> Tensor:
        return self._inv._inv_call(x)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -self._inv.log_abs_det_jacobian(y, x)

    def forward_shape(self, shape: Shape) -> Shape:
        return self._inv.inverse_shape(shape)

    def inverse_shape(self, shape: Shape) -> Shape:
        return self._inv.forward_shape(shape)


class ComposeTransform(Transform):
    bijective = property(lambda self: all([part.bijective for part in self.parts]))
    domain = property(lambda self: self._nn_end([(part.codomain, part.domain) for part in self.parts[::-1]]))
    codomain = property(lambda self: self._nn_end([(part.domain, part.codomain) for part in self.parts]))
    inv = property(lambda self: ComposeTransform([part.inv for part in self.parts[::-1]]))

    def __init__(self, parts: list[Transform], cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.parts = [part.with_cache(cache_size) for part in parts] if cache_size else parts

    def _nn_end(self, steps: Any) -> Any:
        """The set that some steps lead to, with as many axes to an event as any of them needs."""
        axes, reached = 0, real
        for start, reached in steps:
            axes = max(axes - start.event_dim, 0) + reached.event_dim
        return with_axes(reached, axes)

    @property
    def sign(self) -> Any:
        product = 1
        for part in self.parts:
            product = part.sign * product
        return product

    def with_cache(self, cache_size: int = 1) -> Any:
        return self if cache_size == self._cache_size else ComposeTransform(self.parts, cache_size)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ComposeTransform) and self.parts == other.parts

    def __call__(self, x: Tensor) -> Tensor:
        for part in self.parts:
            x = part(x)
        return x

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        total: Any = 0 if self.parts else aten.zeros_like(x)
        axes = self.domain.event_dim
        for position, part in enumerate(self.parts, 1):
            after, spare = y if position == len(self.parts) else part(x), axes - part.domain.event_dim
            total = _sum_rightmost(part.log_abs_det_jacobian(x, after), spare) + total
            x, axes = after, spare + part.codomain.event_dim
        return total

    def forward_shape(self, shape: Shape) -> Shape:
        for part in self.parts:
            shape = part.forward_shape(shape)
        return shape

    def inverse_shape(self, shape: Shape) -> Shape:
        for part in self.parts[::-1]:
            shape = part.inverse_shape(shape)
        return shape


identity_transform = ComposeTransform([])


class Parameterless(Transform):
    def __eq__(self, other: object) -> bool:
        return isinstance(other, [base for base in type(self).__mro__ if not _native.has_own(base, "__module__")][0])


class ExpTransform(Parameterless):
    domain, codomain, bijective, sign = real, positive, True, 1

    def _call(self, x: Tensor) -> Tensor:
        return x.exp()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x


class SigmoidTransform(Parameterless):
    domain, codomain, bijective, sign = real, unit_interval, True, 1

    def _call(self, x: Tensor) -> Tensor:
        floats = finfo(x.dtype)
        return x.sigmoid().clamp(floats.tiny, 1 - floats.eps)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.logit(finfo(y.dtype).eps)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x - aten.softplus(x) * 2


class SoftplusTransform(Parameterless):
    domain, codomain, bijective, sign = real, positive, True, 1

    def _call(self, x: Tensor) -> Tensor:
        return aten.softplus(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.expm1().log()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x - aten.softplus(x)


class TanhTransform(Parameterless):
    domain, codomain, bijective, sign = real, constraints.interval(-1, 1), True, 1

    def _call(self, x: Tensor) -> Tensor:
        return x.tanh()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.atanh()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return (x - aten.softplus(x * 2.0) + log(2)) * 2


class AbsTransform(Parameterless):
    domain, codomain = real, positive

    def _call(self, x: Tensor) -> Tensor:
        return x.abs()

    def _inverse(self, y: Tensor) -> Tensor:
        return y


def _are_equal(a: Any, b: Any) -> bool:
    return a is b or bool((a == b).all() if isinstance(a, Tensor) or isinstance(b, Tensor) else a == b)


class PowerTransform(Transform):
    domain, codomain, bijective = positive, positive, True
    sign = property(lambda self: self.exponent.sign())

    def __init__(self, exponent: Tensor | float, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        (self.exponent,) = broadcast_all(exponent)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PowerTransform) and _are_equal(self.exponent, other.exponent)

    def _call(self, x: Tensor) -> Tensor:
        return x**self.exponent

    def _inverse(self, y: Tensor) -> Tensor:
        return y ** (1 / self.exponent)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return (y / x * self.exponent).abs().log()

    def forward_shape(self, shape: Shape) -> Shape:
        return broadcast_shapes(shape, self.exponent.shape)

    inverse_shape = forward_shape


class AffineTransform(Transform):
    bijective = True
    event_dim = property(lambda self: self._event_dim)
    domain = codomain = property(lambda self: with_axes(real, self._event_dim))

    def __init__(self, loc: Any, scale: Any, event_dim: int = 0, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.loc, self.scale, self._event_dim = loc, scale, event_dim

    @property
    def sign(self) -> Any:
        return self.scale.sign() if isinstance(self.scale, Tensor) else (self.scale > 0) - (self.scale < 0)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, AffineTransform)
            and _are_equal(self.loc, other.loc)
            and _are_equal(self.scale, other.scale)
        )

    def _call(self, x: Tensor) -> Tensor:
        return self.loc + self.scale * x

    def _inverse(self, y: Tensor) -> Tensor:
        return (y - self.loc) / self.scale

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        each = self.scale.abs().log() if isinstance(self.scale, Tensor) else aten.full_like(x, log(abs(self.scale)))
        return _sum_rightmost(each, self._event_dim).expand(x.shape[: max(x.ndim - self._event_dim, 0)])

    def forward_shape(self, shape: Shape) -> Shape:
        return broadcast_shapes(shape, *[part.shape for part in (self.loc, self.scale) if isinstance(part, Tensor)])

    inverse_shape = forward_shape


class CumulativeDistributionTransform(Transform):
    codomain, bijective, sign = unit_interval, True, 1
    domain = property(lambda self: self.distribution.support)

    def __init__(self, distribution: Any, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.distribution = distribution

    def _call(self, x: Tensor) -> Tensor:
        return self.distribution.cdf(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return self.distribution.icdf(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return self.distribution.log_prob(x)
