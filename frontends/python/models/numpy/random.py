"""Every draw is checked whatever its seed, so a source of random numbers keeps no state."""

import math
from typing import Any

import _native

from ._array import copied, fixed_values, ndarray, new, order_of, spread_of, write
from ._checks import (
    ARGUMENT,
    SIZES,
    Shape,
    axis_of,
    broadcast_all,
    greatest,
    integer,
    product,
    require,
    require_broadcasts,
    require_rank,
    sizes_of,
)
from ._contents import ANYTHING, BOUNDED, DATA, DRAWN, EXACT, NOT_NEGATIVE, Spread, between, cell, is_fixed
from ._conversion import ArrayLike, as_array, converted, element, unwrapped
from ._elementwise import add, multiply, subtract
from ._indexing import along, get_item
from ._ranges import require_values
from ._types import FLOAT32, FLOAT64, INT64, dtype, is_integral, type_or

# So few integers are each a draw of their own, since they may be sizes.
_MOST_LISTED = 4
_BELOW_ONE = {8: 1 - 2.0**-53, 4: 1 - 2.0**-24}
_NORMAL = Spread(DRAWN)
_TOLERANCE = 2.0**-26

# What a parameter must be: its least value, whether that is allowed, and its greatest.
_ANY, _FROM_ZERO, _POSITIVE, _CHANCE = None, (0, True, math.inf), (0, False, math.inf), (0, True, 1)
_REQUIRED: Any = None
# For each distribution: its parameters with their defaults and ranges, and then the type and the spread of its values.
_DISTRIBUTIONS: dict[str, tuple[list[tuple[str, Any, Any]], dtype, Spread]] = {
    "beta": ([("a", _REQUIRED, _POSITIVE), ("b", _REQUIRED, _POSITIVE)], FLOAT64, between(0.0, 1.0)),
    "chisquare": ([("df", _REQUIRED, _POSITIVE)], FLOAT64, NOT_NEGATIVE),
    "exponential": ([("scale", 1.0, _FROM_ZERO)], FLOAT64, NOT_NEGATIVE),
    "gamma": ([("shape", _REQUIRED, _FROM_ZERO), ("scale", 1.0, _FROM_ZERO)], FLOAT64, NOT_NEGATIVE),
    "geometric": ([("p", _REQUIRED, (0, False, 1))], INT64, between(1, 1 << 48)),
    "gumbel": ([("loc", 0.0, _ANY), ("scale", 1.0, _FROM_ZERO)], FLOAT64, ANYTHING),
    "laplace": ([("loc", 0.0, _ANY), ("scale", 1.0, _FROM_ZERO)], FLOAT64, ANYTHING),
    "logistic": ([("loc", 0.0, _ANY), ("scale", 1.0, _FROM_ZERO)], FLOAT64, ANYTHING),
    "lognormal": ([("mean", 0.0, _ANY), ("sigma", 1.0, _FROM_ZERO)], FLOAT64, NOT_NEGATIVE),
    "normal": ([("loc", 0.0, _ANY), ("scale", 1.0, _FROM_ZERO)], FLOAT64, ANYTHING),
    "poisson": ([("lam", 1.0, _FROM_ZERO)], INT64, between(0, 1 << 48)),
    "rayleigh": ([("scale", 1.0, _FROM_ZERO)], FLOAT64, NOT_NEGATIVE),
    "standard_cauchy": ([], FLOAT64, ANYTHING),
    "standard_exponential": ([], FLOAT64, NOT_NEGATIVE),
    "standard_t": ([("df", _REQUIRED, _POSITIVE)], FLOAT64, ANYTHING),
    "vonmises": ([("mu", _REQUIRED, _ANY), ("kappa", _REQUIRED, _FROM_ZERO)], FLOAT64, between(-math.pi, math.pi)),
}


def _as_parameter(value: ArrayLike) -> ndarray:
    array = as_array(value)
    if array.dtype.kind == "c":
        _native.give_up("a complex parameter of a distribution is not modelled")
    return converted(array, FLOAT64)


def _check_range(name: str, parameter: ndarray, allowed: tuple[float, bool, float]) -> None:
    spread, (lowest, is_closed, highest) = spread_of(parameter), allowed
    # The bounds of a single number may depend on the sizes.
    bounds = spread.bounds if spread.kind < EXACT else spread.limits(parameter.dtype)
    fits = bounds is not None and (bounds[0] >= lowest if is_closed else bounds[0] > lowest) & (
        highest == math.inf or bounds[1] <= highest
    )
    if spread.kind <= EXACT:
        require(
            fits | (parameter.size == 0), ARGUMENT, "the parameter {} of this distribution is out of its range", name
        )
    elif spread.kind != DATA and not _native.holds(fits):
        _native.unmodelled(f"whether the parameter {name} of this distribution is in its range")()


def _shape_for(size: Any, parameters: list[ndarray]) -> Shape | None:
    """None for a single number."""
    own = broadcast_all([parameter.shape for parameter in parameters])
    if size is None:
        return own or None
    require_broadcasts(own, sizes_of(size))
    return sizes_of(size)


def _drawn(shape: Shape | None, of: dtype, spread: Spread) -> Any:
    if shape is not None:
        return new(shape, of, spread)
    if is_integral(of):
        return (_native.random_int if spread.kind == DRAWN else _native.any_int)(*spread.integer_limits(of))
    lo, hi = spread.limits(of) or (-math.inf, math.inf)
    return lo + (hi - lo) * _native.random_float() if math.isfinite(hi - lo) else _native.any_float()


def _distribution(name: str) -> Any:
    def draw(self: Any, *args: Any, **kwargs: Any) -> Any:
        parameters, of, spread = _DISTRIBUTIONS[name]
        names = [*[one for one, _, _ in parameters], "size"]
        given = dict(zip(names, args, strict=False)) | kwargs
        stated = [given.get(one, default) for one, default, _ in parameters]
        if (
            len(given) != len(args) + len(kwargs)
            or any([one not in names for one in given])
            or any([one is None for one in stated])
        ):
            _native.give_up(f"{name}() is not modelled with these arguments")
        arrays = [_as_parameter(one) for one in stated]
        for (one, _, allowed), array in zip(parameters, arrays, strict=False):
            if allowed is not None:
                _check_range(one, array, allowed)
        return _drawn(_shape_for(given.get("size"), arrays), of, spread)

    return draw


def _integers(low: ArrayLike, high: ArrayLike, size: Any, of: dtype, is_closed: bool = False) -> ndarray:
    low, high = (0, low) if high is None else (low, high)
    if not is_integral(of):
        raise TypeError(f"integers cannot be drawn in the type {of.name}")
    lows, highs = converted(as_array(low), INT64), converted(as_array(high), INT64)
    shape = _shape_for(size, [lows, highs]) or ()
    is_single = lows.ndim == highs.ndim == 0
    first, last = (
        (element(lows),) * 2 if is_single else spread_of(lows).integer_limits(INT64),
        (element(highs),) * 2 if is_single else spread_of(highs).integer_limits(INT64),
    )
    lo, hi, is_unused = first[0], last[1] - (not is_closed), product(shape) == 0
    if is_single:
        require(is_unused | (lo <= hi), ARGUMENT, "no integer lies in {} up to {}", lo, hi + 1)
    elif not _native.holds(first[1] <= last[0] - (not is_closed)):
        _native.unmodelled("whether each of these ranges holds an integer")()
    if of is not INT64 and of._range is not None:
        require(
            is_unused | ((lo >= of._range[0]) & (hi <= of._range[1])),
            ARGUMENT,
            "{} up to {} do not fit the type {}",
            lo,
            hi + 1,
            of.name,
        )
    if is_single and is_fixed(*shape) and product(shape) <= _MOST_LISTED:
        return new(shape, of, [cell(_native.random_int(lo, hi), of) for _ in range(product(shape))])
    return new(shape, of, between(lo, hi, DRAWN if is_single else BOUNDED))


def _as_asked(drawn: ndarray, size: Any, stated: Any) -> Any:
    """A single integer is Python's if its type was."""
    if size is not None or drawn.ndim > 0:
        return drawn
    return element(drawn) if stated is int or stated is bool else unwrapped(drawn)


def _listed_chances(chances: ndarray) -> list[float] | None:
    listed = fixed_values(chances)
    if listed is None and spread_of(chances).kind != DATA:
        _native.unmodelled("whether these chances add up to 1")()
    return listed


def _check_chances(p: ArrayLike, count: int) -> list[float] | None:
    chances = converted(as_array(p), FLOAT64)
    require(chances.shape == (count,), SIZES, "chances of shape {} do not fit {} choices", chances.shape, count)
    listed = _listed_chances(chances)
    total = 0.0
    for chance in listed or ():
        total += chance
    tolerance = _TOLERANCE if as_array(p).dtype is not FLOAT32 else 2.0**-11.5
    if listed is not None and (min(listed, default=0) < 0 or abs(total - 1) > tolerance):
        raise ValueError("the chances must not be negative, and must add up to 1")
    return listed


def _shuffled(array: ndarray, order: Any = ()) -> ndarray:
    spread = spread_of(array)
    return new(
        array.shape,
        array.dtype,
        Spread(DRAWN, spread.bounds) if spread.kind == EXACT and array.ndim == 1 else spread,
        order,
    )


def _chosen(a: ArrayLike, size: Any, replace: bool, p: ArrayLike, axis: int | None) -> Any:
    """Without an axis, it takes only a vector."""
    pool, shape = as_array(a), () if size is None else sizes_of(size)
    if pool.ndim == 0:
        require(is_integral(pool.dtype), ARGUMENT, "choice() needs an integer or an array to choose from")
    elif axis is None:
        require_rank(pool.shape, 1, 1, "the array to choose from")
    axis = axis_of(axis or 0, max(pool.ndim, 1))
    count = pool.shape[axis] if pool.ndim else _native.index(element(pool))
    require((count > 0) | (product(shape) == 0), ARGUMENT, "there is nothing to choose from")
    chances = None if p is None else _check_chances(p, count)
    available = count if chances is None else sum([chance > 0 for chance in chances])
    require(
        bool(replace) | (product(shape) <= greatest(available, 0)),
        ARGUMENT,
        "cannot choose {} different ones of {}",
        product(shape),
        available,
    )
    is_fair = p is None or (chances is not None and available == count)
    if size is None:
        place = (_native.random_int if is_fair else _native.any_int)(0, count - 1)
        return get_item(pool, (*[slice(None)] * axis, place)) if pool.ndim else place
    places = new(shape, INT64, between(0, count - 1, DRAWN if is_fair else BOUNDED))
    return copied(along(pool, axis, places)) if pool.ndim else places


class _Source:
    _is_frozen = True

    def standard_normal(self, size: Any = None, dtype: Any = None) -> Any:
        return _drawn(None if size is None else sizes_of(size), type_or(dtype, FLOAT64), _NORMAL)

    def random(self, size: Any = None, dtype: Any = None) -> Any:
        of = type_or(dtype, FLOAT64)
        return (
            _native.random_float() if size is None else new(sizes_of(size), of, between(0.0, _BELOW_ONE[of.itemsize]))
        )

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Any = None) -> Any:
        start, stop = [_as_parameter(end) for end in (low, high)]
        shape, width = _shape_for(size, [start, stop]), subtract.apply((stop, start))
        if isinstance(self, Generator):
            _check_range("high", width, _FROM_ZERO)
        if shape is None:
            return element(start) + element(width) * self.random()
        return copied(add.apply((start, multiply.apply((width, self.random(shape))))))

    def binomial(self, n: ArrayLike, p: ArrayLike, size: Any = None) -> Any:
        trials, chances = converted(as_array(n), INT64), as_array(p)
        require_values(trials, 0, None, ARGUMENT, "there cannot be {} trials")
        _check_range("p", chances, _CHANCE)
        limits = spread_of(chances).limits(chances.dtype)
        is_open = trials.ndim == 0 and limits is not None and limits[0] > 0 and limits[1] < 1
        most = spread_of(trials).integer_limits(INT64)[1]
        return _drawn(
            _shape_for(size, [trials, chances]),
            INT64,
            between(0, most, DRAWN if is_open and _native.holds(most == 1) else BOUNDED),
        )

    def multinomial(self, n: int, pvals: ArrayLike, size: Any = None) -> ndarray:
        trials, chances = integer(n), converted(as_array(pvals), FLOAT64)
        if chances.ndim != 1 or chances.size == 0:
            _native.give_up("multinomial() is modelled only for a vector of chances")
        require(trials >= 0, ARGUMENT, "there cannot be {} trials", trials)
        _check_range("pvals", chances, _CHANCE)
        # The last takes what the others leave.
        if sum((_listed_chances(chances) or [])[:-1]) > 1 + 1e-12:
            raise ValueError("the chances add up to more than 1")
        return new((() if size is None else sizes_of(size)) + chances.shape, INT64, between(0, trials))

    def dirichlet(self, alpha: ArrayLike, size: Any = None) -> ndarray:
        weights = as_array(alpha)
        require_rank(weights.shape, 1, 1, "alpha")
        _check_range("alpha", weights, _FROM_ZERO if isinstance(self, Generator) else _POSITIVE)
        return new((() if size is None else sizes_of(size)) + weights.shape, FLOAT64, between(0.0, 1.0))

    def multivariate_normal(self, mean: ArrayLike, cov: ArrayLike, size: Any = None) -> ndarray:
        centre, matrix = as_array(mean), as_array(cov)
        require_rank(centre.shape, 1, 1, "the mean")
        require(
            matrix.shape == centre.shape * 2,
            SIZES,
            "a covariance of shape {} does not fit a mean of shape {}",
            matrix.shape,
            centre.shape,
        )
        return new((() if size is None else sizes_of(size)) + centre.shape, FLOAT64, ANYTHING)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        if isinstance(x, list):
            return _native.import_module("random").shuffle(x)  # type: ignore[no-any-return]
        if not isinstance(x, ndarray):
            _native.give_up("shuffling anything but an array or a list is not modelled")
        len(x)  # Refuses one without axes.
        axis_of(axis, x.ndim)
        return write(x, _shuffled(x))

    def permutation(self, x: ArrayLike, axis: int = 0) -> ndarray:
        array = as_array(x)
        if array.ndim == 0 and not isinstance(x, ndarray) and is_integral(array.dtype):
            count = greatest(_native.index(element(array)), 0)
            return new((count,), INT64, between(0, count - 1, DRAWN))
        axis = axis_of(axis, array.ndim)
        is_picked = array.ndim > 1 and array.size > 0
        return _shuffled(array, order_of(along(array, axis, new((2,), INT64, between(0, 0)))) if is_picked else ())


for _name in _DISTRIBUTIONS:
    setattr(_Source, _name, _distribution(_name))


def _check_seed(seed: Any, highest: int | None) -> None:
    if not _native.is_a(seed, (type(None), _BitGenerator)):
        _native.note_seed("numpy")
    if _native.is_a(seed, (float, str)):
        raise TypeError("a seed of NumPy's must be an integer")
    if _native.is_a(seed, int):
        require((seed >= 0) & (highest is None or seed <= highest), ARGUMENT, "NumPy does not take the seed {}", seed)


class RandomState(_Source):
    _is_frozen = True

    def __init__(self, seed: Any = None) -> None:
        self.seed(seed)

    def seed(self, seed: Any = None) -> None:
        _check_seed(seed, 2**32 - 1)

    def get_state(self) -> Any:
        return _native.unmodelled("the state of NumPy's random numbers")

    def set_state(self, state: Any) -> None:
        _native.note_seed("numpy")

    def rand(self, *sizes: int) -> Any:
        return self.random(sizes or None)

    def randn(self, *sizes: int) -> Any:
        return self.standard_normal(sizes or None)

    def random_sample(self, size: Any = None) -> Any:
        return self.random(size)

    def randint(self, low: ArrayLike, high: ArrayLike = None, size: Any = None, dtype: Any = int) -> Any:
        return _as_asked(_integers(low, high, size, type_or(dtype, INT64)), size, dtype)

    def choice(self, a: ArrayLike, size: Any = None, replace: bool = True, p: ArrayLike = None) -> Any:
        return _chosen(a, size, replace, p, None)


class _BitGenerator:
    _is_frozen = True

    def __init__(self, seed: Any = None) -> None:
        _check_seed(seed, None)


# fmt: off
class MT19937(_BitGenerator): ...
class PCG64(_BitGenerator): ...
class Philox(_BitGenerator): ...
class SFC64(_BitGenerator): ...
class SeedSequence(_BitGenerator): ...
# fmt: on


class Generator(_Source):
    _is_frozen = True
    # What only the older interface has is a mistake here.
    _unmodelled = (
        " bit_generator bytes f hypergeometric logseries multivariate_hypergeometric negative_binomial"
        " noncentral_chisquare noncentral_f pareto permuted power spawn standard_gamma triangular wald weibull zipf "
    )

    def __init__(self, bit_generator: Any) -> None:
        pass

    def integers(
        self, low: ArrayLike, high: ArrayLike = None, size: Any = None, dtype: Any = None, endpoint: bool = False
    ) -> Any:
        return _as_asked(_integers(low, high, size, type_or(dtype, INT64), endpoint), size, dtype)

    def choice(
        self,
        a: ArrayLike,
        size: Any = None,
        replace: bool = True,
        p: ArrayLike = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        return _chosen(a, size, replace, p, axis)


def default_rng(seed: Any = None) -> Generator:
    return Generator(PCG64(seed))


_LEGACY = RandomState()


def __getattr__(name: str) -> Any:
    method = "random_sample" if name in ("ranf", "sample") else name
    return (
        getattr(_LEGACY, method) if _native.defines(RandomState, method) else _native.unmodelled(f"numpy.random.{name}")
    )
