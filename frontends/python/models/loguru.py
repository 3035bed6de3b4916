"""`catch` swallows exceptions. The logger's other methods have rows."""

from typing import Any

import _native
from _effects import Handle


class _Catcher:
    _is_frozen = True
    _may_catch = True

    def __init__(self, kinds: Any, exclude: Any, reraise: bool, onerror: Any, default: Any) -> None:
        self._kinds, self._exclude, self._reraise = kinds, exclude or (), reraise
        self._onerror, self._default = onerror, default

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, exception: Any, traceback: Any) -> bool:
        if not isinstance(exception, self._kinds) or isinstance(exception, self._exclude):
            return False
        if self._onerror is not None:
            self._onerror(exception)
        return not self._reraise

    def __call__(self, function: Any) -> Any:
        def caught(*args: Any, **kwargs: Any) -> Any:
            with self:
                return _native.call_for_user(function, *args, **kwargs)
            return self._default

        return caught


class _Logger(Handle):  # type: ignore[misc]
    _is_frozen = True
    _real_name = "loguru.logger"

    def catch(
        self,
        exception: Any = Exception,
        *,
        reraise: bool = False,
        onerror: Any = None,
        exclude: Any = None,
        default: Any = None,
        **options: Any,
    ) -> Any:
        if callable(exception) and not isinstance(exception, type):
            return self.catch()(exception)
        return _Catcher(exception, exclude, reraise, onerror, default)

    def bind(self, *args: Any, **kwargs: Any) -> Any:
        return self

    opt = contextualize = bind


logger = _Logger()
