"""What these functions raise does not change the exit status, so they are never run."""

from collections.abc import Callable


def register[F: Callable[..., object]](function: F, /, *args: object, **kwargs: object) -> F:
    return function


def unregister(function: Callable[..., object], /) -> None:
    pass
