from typing import Any

import _native


class partial:
    _unmodelled = " "
    func: Any
    args: Any
    keywords: Any

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if _native.is_a(func, partial) and type(func) is partial:
            func, args, keywords = func.func, (*func.args, *args), {**func.keywords, **keywords}
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self.func(*self.args, *args, **{**self.keywords, **keywords})


class cached_property:
    _is_frozen = True

    def __init__(self, func: Any) -> None:
        self.func = func

    def __set_name__(self, owner: Any, name: str) -> None:
        self.name = name

    def __get__(self, instance: Any, owner: Any) -> Any:
        if instance is None:
            return self
        value = self.func(instance)
        _native.set_own(instance, self.name, value)
        return value


def reduce(function: Any, iterable: Any, *initial: Any) -> Any:
    values = [*initial, *iterable]
    if not values:
        raise TypeError("reduce() of nothing needs an initial value")
    result = values[0]
    for value in values[1:]:
        result = function(result, value)
    return result


def update_wrapper(wrapper: Any, wrapped: Any) -> Any:
    if _native.is_a(wrapped, type(reduce)):
        vars(wrapper).update(_native.own_attributes(wrapped))
        wrapper.__module__ = wrapped.__module__
    wrapper.__name__, wrapper.__wrapped__ = wrapped.__name__, wrapped
    return wrapper


def wraps(wrapped: Any) -> Any:
    return lambda wrapper: update_wrapper(wrapper, wrapped)


def _cached(function: Any, maxsize: Any) -> Any:
    results: Any = {}

    def cached(*args: Any, **kwargs: Any) -> Any:
        # A size as a key would split a case for each of its values. Without an entry, the call only takes longer.
        if any([isinstance(value, int) and not _native.is_constant(value) for value in (*args, *kwargs.values())]):
            return function(*args, **kwargs)
        key = (args, tuple(kwargs.items()))
        result = results.pop(key) if key in results else function(*args, **kwargs)
        results[key] = result
        if maxsize is not None and len(results) > maxsize:
            del results[next(iter(results))]
        return result

    return wraps(function)(cached)


def cache(function: Any) -> Any:
    return _cached(function, None)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if typed:
        _native.give_up("a typed cache is not modelled")
    return _cached(maxsize, 128) if callable(maxsize) else lambda function: _cached(function, maxsize)
