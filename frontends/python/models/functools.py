"""What CPython writes in C, and what every model is decorated with. The rest is CPython's."""

from typing import Any

import _native


class partial:
    _unmodelled = " "
    func: Any
    args: Any
    keywords: Any

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if _native.is_known(func) and not callable(func):
            raise TypeError("the first argument of partial() must be callable")
        if _native.is_a(func, partial) and type(func) is partial:
            func, args, keywords = func.func, (*func.args, *args), {**func.keywords, **keywords}
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return _native.call_for_user(self.func, *self.args, *args, **{**self.keywords, **keywords})


class partialmethod:
    _is_frozen = True

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if not _native.is_function(func):
            _native.give_up("partialmethod() of anything but a function is not modelled")
        self._call = lambda owner, /, *more, **named: _native.call_for_user(
            func, owner, *args, *more, **{**keywords, **named}
        )

    def __get__(self, instance: Any, owner: Any) -> Any:
        return self._call if instance is None else _native.bind(self._call, instance)


class cached_property:
    _is_frozen = True

    def __init__(self, func: Any) -> None:
        self.func = func

    def __set_name__(self, owner: Any, name: str) -> None:
        self.attrname = name

    def __get__(self, instance: Any, owner: Any) -> Any:
        if instance is None:
            return self
        value = self.func(instance)
        _native.set_own(instance, self.attrname, value)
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
    name = getattr(wrapped, "__name__", None)
    if not _native.is_known(name) or name is not None:
        wrapper.__name__ = name
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any) -> Any:
    return lambda wrapper: update_wrapper(wrapper, wrapped)


def _has_size(key: Any) -> Any:
    if isinstance(key, tuple):
        return any([_has_size(part) for part in key])
    return isinstance(key, int) and not _native.is_constant(key)


def _are_equal(a: Any, b: Any) -> Any:
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all([_are_equal(x, y) for x, y in zip(a, b, strict=True)])
    return a == b if isinstance(a, int) and isinstance(b, int) else not _has_size((a, b)) and a in {b: None}


def _cached(function: Any, maxsize: Any, is_typed: bool = False) -> Any:
    results: Any = {}
    sized: Any = {}  # The entries whose key holds a size.

    def entry_for(key: Any) -> Any:
        """Hashing a size would split a case for each of its values, and comparing it splits only two."""
        has_size = _has_size(key)
        for entry in [*results] if has_size else [entry for entry in sized if entry in results]:
            if _are_equal(results[entry][0], key):
                return entry
        return sized.setdefault(len(sized), len(sized)) if has_size else key

    def cached(*args: Any, **kwargs: Any) -> Any:
        key = (args, tuple(kwargs.items()), tuple(map(type, (*args, *kwargs.values()))) if is_typed else ())
        entry = entry_for(key)
        result = results.pop(entry)[1] if entry in results else _native.call_for_user(function, *args, **kwargs)
        results[entry] = (key, result)
        if maxsize is not None and len(results) > maxsize:
            del results[next(iter(results))]
        return result

    wrapper = wraps(function)(cached)
    wrapper.cache_clear = results.clear
    wrapper.cache_info = lambda: _native.unmodelled("the count of a cache's hits")
    return wrapper


def cache(function: Any) -> Any:
    return _cached(function, None)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    return _cached(maxsize, 128, typed) if callable(maxsize) else lambda function: _cached(function, maxsize, typed)
