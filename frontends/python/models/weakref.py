"""Nothing is ever freed here, so whatever would show that an object is gone is not followed."""

from typing import Any, NoReturn

import _native

_LIFETIME = "when an object is freed is not followed"


class ref:
    def __init__(self, referent: object, /) -> None:
        if referent is None or type(referent) in (bool, dict, float, int, list, str, tuple):
            raise TypeError(f"cannot create weak reference to '{type(referent).__name__}' object")
        self._referent = referent

    def __call__(self) -> object:
        _native.guess(_LIFETIME)
        return self._referent


ReferenceType = ref


def _refuse_listing(self: object) -> NoReturn:
    _native.give_up(_LIFETIME)


class WeakKeyDictionary(dict[Any, Any]):
    """Whoever has a key keeps its entry alive."""

    __iter__ = __len__ = keys = values = items = _refuse_listing


class WeakSet(set[Any]):
    __iter__ = __len__ = _refuse_listing


class finalize:
    """Its function runs only if it is called."""

    def __init__(self, owner: object, function: Any, /, *args: Any, **kwargs: Any) -> None:
        self._held, self.alive = (owner, function, args, kwargs), True

    def detach(self) -> Any:
        was_alive, self.alive = self.alive, False
        return self._held if was_alive else None

    def __call__(self) -> Any:
        _, function, args, kwargs = self._held
        return _native.call_for_user(function, *args, **kwargs) if self.detach() else None
