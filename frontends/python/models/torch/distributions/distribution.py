from typing import Any

import _native

from .._modes import no_grad
from .._operators import aten
from .._tensor import Tensor
from .._types import Size
from .constraints import is_dependent
from .utils import broadcast_all, lazy_property

Shape = tuple[int, ...]
NO_AXES = Size()


def as_size(sizes: Any) -> Size:
    if _native.is_a(sizes, (int, float, type(None))):
        raise TypeError(f"a shape must be a sequence of integers, and is {sizes!r}")
    return Size([_native.index(size) for size in sizes])


def rank_of(parameter: Any, role: str) -> int:
    if _native.is_a(parameter, (int, float, list, tuple, type(None))):
        raise AttributeError(f"{role} must be a tensor, and is of type '{type(parameter).__name__}'")
    return parameter.dim()


def chosen_parameter(**alternatives: Any) -> str:
    """The name of the one that is given."""
    given = [name for name in alternatives if alternatives[name] is not None]
    if len(given) != 1:
        raise ValueError(f"exactly one of {' and '.join(alternatives)} is needed, and {len(given)} are given")
    return given[0]


def _lacking(name: str) -> Any:
    def refuse(self: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no {name}")

    refuse.__name__ = name
    return refuse


class Distribution:
    has_rsample: Any = False
    has_enumerate_support: Any = False
    _validate_args = True
    # What `expand` does with each attribute: it expands those that start with the batch's axes, and shares the others.
    # The parameters are among the first. None for a distribution that cannot be expanded.
    _nn_batched: Any = None
    _nn_shared: tuple[str, ...] = ()
    _nn_sample: Any = None  # The latest, which lies in the support though its bounds may not show it.

    batch_shape: Any = property(lambda self: self._batch_shape)
    event_shape: Any = property(lambda self: self._event_shape)
    arg_constraints: Any = property(_lacking("arg_constraints"))
    support: Any = property(_lacking("support"))
    mean: Any = property(_lacking("mean"))
    mode: Any = property(_lacking("mode"))
    variance: Any = property(_lacking("variance"))
    stddev: Any = property(lambda self: self.variance.sqrt())

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        if value not in (True, False):
            raise ValueError(f"validation is either on or off, and not {value!r}")
        Distribution._validate_args = value

    def __init__(
        self, batch_shape: Shape = NO_AXES, event_shape: Shape = NO_AXES, validate_args: bool | None = None
    ) -> None:
        self._batch_shape, self._event_shape = batch_shape, event_shape
        if validate_args is not None:
            self._validate_args = validate_args
        if self._validate_args and type(self).arg_constraints is not Distribution.arg_constraints:
            self._nn_validate()
        super().__init__()

    def _nn_take(self, validate_args: bool | None, **parameters: Any) -> None:
        """Initialises a distribution of single numbers, whose parameters broadcast to its batch."""
        tensors = broadcast_all(*parameters.values())
        for position, name in enumerate(parameters):
            setattr(self, name, tensors[position])
        Distribution.__init__(self, tensors[0].shape, NO_AXES, validate_args)

    def _nn_validate(self) -> None:
        for name, constraint in self.arg_constraints.items():
            is_unset = not _native.has_own(self, name) and isinstance(getattr(type(self), name), lazy_property)
            if not is_unset and not is_dependent(constraint):
                constraint._nn_require(getattr(self, name), f"the {name} of {type(self).__name__}")

    def _get_checked_instance(self, cls: Any, _instance: Any = None) -> Any:
        if _instance is None and type(self).__init__ is not cls.__init__:
            raise NotImplementedError(f"{type(self).__name__} has its own __init__, and so needs its own expand()")
        return _native.allocate(type(self)) if _instance is None else _instance

    def expand(self, batch_shape: Shape, _instance: Any = None) -> Any:
        if self._nn_batched is None:
            raise NotImplementedError(f"{type(self).__name__} cannot be expanded")
        ours = [base for base in type(self).__mro__ if _native.has_own(base, "_nn_batched")][0]
        new, shape = self._get_checked_instance(ours, _instance), as_size(batch_shape)
        for name, part in _native.own_attributes(self).items():
            if name in self._nn_shared or name in ("_event_shape", "_validate_args"):
                _native.set_own(new, name, part)
            elif name in self._nn_batched or (name in self.arg_constraints and _native.is_a(part, Tensor)):
                own = part.shape if isinstance(part, Tensor) else part.batch_shape
                _native.set_own(new, name, part.expand((*shape, *own[len(self._batch_shape) :])))
        new._batch_shape = shape
        return new

    def _extended_shape(self, sample_shape: Shape = NO_AXES) -> Size:
        return Size((*as_size(sample_shape), *self._batch_shape, *self._event_shape))

    def _nn_filled(self, number: float, like: Tensor) -> Tensor:
        return aten.full(self._extended_shape(), number, dtype=like.dtype, device=like.device)

    def _nn_empty(self, sample_shape: Shape, like: Tensor) -> Tensor:
        return like.new_empty(self._extended_shape(sample_shape))

    def _nn_drawn(self, sample: Tensor) -> Tensor:
        self._nn_sample = sample.clone()
        return self._nn_sample

    def _nn_is_own(self, value: Tensor) -> bool:
        """Whether it is the latest sample, and nothing has written to it since."""
        return _native.is_known(self._nn_sample) and value is self._nn_sample and _native.origin(value)[0] == "clone"

    def _nn_check_shape(self, value: Tensor) -> None:
        if not isinstance(value, Tensor):
            raise ValueError(f"the value must be a tensor, and is of type '{type(value).__name__}'")
        events, whole = self._event_shape, self._extended_shape()
        if value.ndim < len(events) or value.shape[value.ndim - len(events) :] != events:
            raise ValueError(f"the value has shape {[*value.shape]}, which must end in the event shape {[*events]}")
        for back in range(1, min(value.ndim, len(whole)) + 1):
            given, own = value.shape[-back], whole[-back]
            if (given != own) & (given != 1) & (own != 1):
                raise ValueError(f"a value of shape {[*value.shape]} does not broadcast with samples of {[*whole]}")

    def _validate_sample(self, value: Tensor) -> None:
        self._nn_check_shape(value)
        if type(self).support is not Distribution.support and not self._nn_is_own(value):
            self.support._nn_require(value, f"a value of {type(self).__name__}")

    def _nn_checked(self, value: Tensor) -> Tensor:
        if self._validate_args:
            self._validate_sample(value)
        return value

    def _nn_enumerated(self, values: Tensor, expand: bool) -> Tensor:
        """`values` has one axis before those of an event."""
        count, *event = values.shape
        listed = values.view((count, *[1] * len(self._batch_shape), *event))
        return listed.expand((count, *self._batch_shape, *event)) if expand else listed

    def sample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return no_grad().run(self.rsample, sample_shape)

    def sample_n(self, n: int) -> Tensor:
        return self.sample((n,))

    def rsample(self, sample_shape: Shape = NO_AXES) -> Tensor:
        return _lacking("rsample()")(self)

    def log_prob(self, value: Tensor) -> Tensor:
        return _lacking("log_prob()")(self)

    def cdf(self, value: Tensor) -> Tensor:
        return _lacking("cdf()")(self)

    def icdf(self, value: Tensor) -> Tensor:
        return _lacking("icdf()")(self)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return _lacking("enumerate_support()")(self)

    def entropy(self) -> Tensor:
        return _lacking("entropy()")(self)

    def perplexity(self) -> Tensor:
        return self.entropy().exp()


class ExponentialFamily(Distribution):
    def entropy(self) -> Tensor:
        _native.give_up("an entropy that autograd derives from the log normalizer is not modelled")
