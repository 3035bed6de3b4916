"""A random number stands for every value that it can take, whatever the seed."""

from typing import Any

import _native

_MAX_PERMUTED = 5


def _shuffle_array(x: Any) -> None:
    """Swapping the rows of a matrix, which are views, would lose some."""
    if not _native.defines(type(x), "_shares_memory") or x.ndim != 1:
        _native.give_up(f"shuffling a {type(x).__name__} is not modelled")
    _native.import_module("numpy.random").shuffle(x)


class Random:
    _is_frozen = True

    def __init__(self, x: Any = None) -> None:
        self.seed(x)

    def seed(self, a: Any = None, version: int = 2) -> None:
        is_object = _native.is_known(a) and _native.defines(type(a), "_as_tensor")
        if is_object or (_native.is_a(a, int) and _native.is_numpy(a)):
            raise TypeError("a seed must be a number or text of Python's, and this is NumPy's; call int() on it")
        if not _native.is_a(a, type(None)):
            _native.note_seed("random")

    def getstate(self) -> Any:
        return (3, (0,) * 625, None)

    def setstate(self, state: Any) -> None:
        _native.note_seed("random")

    def random(self) -> Any:
        return _native.random_float()

    def uniform(self, a: Any, b: Any) -> Any:
        return a + (b - a) * _native.random_float()

    def triangular(self, low: Any = 0.0, high: Any = 1.0, mode: Any = None) -> Any:
        return self.uniform(low, high)

    def betavariate(self, alpha: Any, beta: Any) -> Any:
        if alpha <= 0 or beta <= 0:
            raise ValueError("alpha and beta must be positive")
        return _native.random_float()

    def gauss(self, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
        return mu + sigma * _native.any_float()

    normalvariate = gauss

    def expovariate(self, lambd: Any = 1.0) -> Any:
        return abs(_native.any_float()) / lambd

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> Any:
        values = range(start) if stop is None else range(start, stop, step)
        if len(values) == 0:
            raise ValueError(f"there is nothing to choose from between {values.start} and {values.stop - 1}")
        if values.step == 1:
            return _native.random_int(values.start, values.stop - 1)
        return values.start + values.step * _native.random_int(0, len(values) - 1)

    def randint(self, a: Any, b: Any) -> Any:
        return self.randrange(a, b + 1)

    def getrandbits(self, k: int) -> Any:
        return _native.random_int(0, 2**k - 1)

    def choice(self, seq: Any) -> Any:
        if len(seq) == 0:
            raise IndexError("cannot choose from an empty sequence")
        return seq[_native.random_int(0, len(seq) - 1)]

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> Any:
        given = cum_weights if weights is None else weights
        if given is None:
            return [self.choice(population) for _ in range(k)]
        if len(list(given)) != len(population):
            raise ValueError("the number of weights does not match the population")
        # An item may have no weight, so none is certain to come up.
        return [population[_native.any_int(0, len(population) - 1)] for _ in range(k)]

    def shuffle(self, x: Any) -> None:
        if _native.is_constant(len(x)) and len(x) <= _MAX_PERMUTED:
            for last in range(len(x) - 1, 0, -1):
                other = _native.random_int(0, last)
                x[last], x[other] = x[other], x[last]
        elif _native.has_runs(x) and _native.import_module("_file_names").are_in_any_order(x, None):
            pass
        elif isinstance(x, list):
            _native.fill(x, _native.any_item(x) * len(x) if x else [])
        else:
            _shuffle_array(x)

    def sample(self, population: Any, k: int) -> Any:
        if isinstance(population, (set, dict)):
            raise TypeError("the population must be a sequence")
        if not 0 <= k <= len(population):
            raise ValueError(f"a sample of {k} cannot be drawn from {len(population)}")
        if k <= 1:
            return [self.choice(population) for _ in range(k)]
        # As draws, they could be one item twice.
        return [population[_native.any_int(0, len(population) - 1)] for _ in range(k)]


SystemRandom = Random
_shared = Random()
betavariate, choice, choices, expovariate = _shared.betavariate, _shared.choice, _shared.choices, _shared.expovariate
gauss, getrandbits, getstate, normalvariate = _shared.gauss, _shared.getrandbits, _shared.getstate, _shared.gauss
randint, random, randrange, sample = _shared.randint, _shared.random, _shared.randrange, _shared.sample
seed, setstate, shuffle = _shared.seed, _shared.setstate, _shared.shuffle
triangular, uniform = _shared.triangular, _shared.uniform
