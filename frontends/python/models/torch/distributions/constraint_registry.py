"""The transforms from all real numbers to those that meet a constraint."""

from typing import Any

from . import _event_transforms as of_events
from . import constraints
from .transforms import AffineTransform, ComposeTransform, ExpTransform, SigmoidTransform, identity_transform


class ConstraintRegistry:
    def __init__(self) -> None:
        self._registry: dict[type, Any] = {}

    def register(self, constraint: Any, factory: Any = None) -> Any:
        if factory is None:
            return lambda function: self.register(constraint, function)
        kind = constraint if isinstance(constraint, type) else type(constraint)
        if not issubclass(kind, constraints.Constraint):
            raise TypeError(f"{kind.__name__} is no constraint")
        self._registry[kind] = factory
        return factory

    def __call__(self, constraint: Any) -> Any:
        if type(constraint) not in self._registry:
            raise NotImplementedError("no transform is registered for this constraint")
        return self._registry[type(constraint)](constraint)


def _to_interval(interval: Any) -> Any:
    low, high = interval.lower_bound, interval.upper_bound
    if isinstance(low, (int, float)) and isinstance(high, (int, float)) and (low, high) == (0, 1):
        return SigmoidTransform()
    return ComposeTransform([SigmoidTransform(), AffineTransform(low, high - low)])


def _to_above(ray: Any) -> Any:
    return ComposeTransform([ExpTransform(), AffineTransform(ray.lower_bound, 1)])


def _registry(*own: tuple[Any, Any]) -> ConstraintRegistry:
    to = ConstraintRegistry()
    for constraint, factory in (
        (constraints.real, lambda _: identity_transform),
        (constraints.greater_than, _to_above),
        (constraints.greater_than_eq, _to_above),
        (constraints.less_than, lambda ray: ComposeTransform([ExpTransform(), AffineTransform(ray.upper_bound, -1)])),
        (constraints.interval, _to_interval),
        (constraints.half_open_interval, _to_interval),
        (constraints.corr_cholesky, lambda _: of_events.CorrCholeskyTransform()),
        (constraints.cat, lambda joined: of_events.CatTransform([*map(to, joined.cseq)], joined.dim, joined.lengths)),
        (constraints.stack, lambda joined: of_events.StackTransform([*map(to, joined.cseq)], joined.dim)),
        (
            constraints.independent,
            lambda outer: of_events.IndependentTransform(to(outer.base_constraint), outer.reinterpreted_batch_ndims),
        ),
        *own,
    ):
        to.register(constraint, factory)
    return to


biject_to = _registry((constraints.simplex, lambda _: of_events.StickBreakingTransform()))
transform_to = _registry(
    (constraints.simplex, lambda _: of_events.SoftmaxTransform()),
    (constraints.lower_cholesky, lambda _: of_events.LowerCholeskyTransform()),
    (constraints.positive_definite, lambda _: of_events.PositiveDefiniteTransform()),
    (constraints.positive_semidefinite, lambda _: of_events.PositiveDefiniteTransform()),
)
