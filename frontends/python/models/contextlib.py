"""CPython's managers might catch anything. These say when they cannot, which spares a case for each failure in them."""

from functools import wraps
from typing import Any

import _native

_ENDED: Any = (None,)


class _GeneratorContext:
    def __init__(self, function: Any, args: Any, kwargs: Any) -> None:
        self._start: Any = lambda: _GeneratorContext(function, args, kwargs)
        self._function, self._generator = function, function(*args, **kwargs)

    _may_catch = property(lambda self: _native.may_handle(self._function))

    def __call__(self, function: Any) -> Any:
        @wraps(function)
        def decorated(*args: Any, **kwargs: Any) -> Any:
            with self._start():
                return function(*args, **kwargs)

        return decorated

    def __enter__(self) -> Any:
        value = next(self._generator, _ENDED)
        if _native.is_known(value) and value is _ENDED:
            raise RuntimeError("generator didn't yield")
        return value

    def __exit__(self, kind: Any, exception: Any, traceback: Any) -> bool:
        value = next(self._generator, _ENDED) if exception is None else self._throw(exception)
        if not _native.is_known(value):
            return False
        if value is not _ENDED:
            raise RuntimeError("generator didn't stop")
        return True

    def _throw(self, exception: BaseException) -> Any:
        try:
            return self._generator.throw(exception)
        except StopIteration:
            return _ENDED


def contextmanager(function: Any) -> Any:
    return wraps(function)(lambda *args, **kwargs: _GeneratorContext(function, args, kwargs))


class nullcontext:
    _is_frozen = True

    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *details: Any) -> Any:
        return None


class suppress(nullcontext):
    _may_catch = True

    def __init__(self, *kinds: Any) -> None:
        super().__init__()
        self._kinds = kinds

    def __exit__(self, *details: Any) -> bool:
        return bool(_handles(details[1], self._kinds))  # type: ignore[name-defined]  # noqa: F821
