"""What a subclass of the user's has changed."""

from typing import Any

import _native


def ignore(*args: Any, **kwargs: Any) -> None:
    """Each hook that does nothing."""


def overrides(instance: Any, name: str, base: Any) -> bool:
    return _native.has_own(instance, name) or getattr(type(instance), name) is not getattr(base, name)


def require_followed(instance: Any, names: str) -> None:
    """The real class calls these methods, and its model does not."""
    if not _native.is_modelled(type(instance)):
        for name in names.split():
            if _native.defines(type(instance), name) and not _native.is_modelled(getattr(type(instance), name)):
                _native.give_up(f"a {type(instance).__name__} with its own {name} is not modelled")
