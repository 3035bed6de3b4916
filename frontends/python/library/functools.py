from typing import Any

import _native


class partial:
    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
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


def wraps(wrapped: Any) -> Any:
    def decorate(wrapper: Any) -> Any:
        wrapper.__name__, wrapper.__wrapped__ = wrapped.__name__, wrapped
        return wrapper

    return decorate


def cache(function: Any) -> Any:
    results = {}

    def cached(*args: Any, **kwargs: Any) -> Any:
        key = (args, tuple(kwargs.items()))
        if key not in results:
            results[key] = function(*args, **kwargs)
        return results[key]

    return wraps(function)(cached)


def lru_cache(maxsize: Any = 128) -> Any:
    return cache(maxsize) if callable(maxsize) else cache
