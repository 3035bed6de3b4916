import _native

if False:  # Annotations are never evaluated, and `typing` itself needs this module.
    from typing import Any


class _Type:
    def __new__(mcs, name: str, bases: Any, members: Any, /, **options: Any) -> Any:
        return _native.new_class(mcs, name, bases, members, **options)

    def __init__(cls, *args: Any, **options: Any) -> None:
        pass

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return _native.instantiate(cls, *args, **kwargs)

    def __instancecheck__(cls, value: Any) -> Any:
        return _native.isinstance(value, cls, True)

    def __subclasscheck__(cls, other: Any) -> Any:
        return _native.issubclass(other, cls, True)

    def __repr__(cls: Any) -> Any:
        module = cls.__module__
        if _native.is_text(module, "builtins"):
            return f"<class '{cls.__name__}'>"
        return f"<class '{module}.{cls.__qualname__}'>"

    def mro(cls: Any) -> Any:
        return [*cls.__mro__]


_native.extend(type, _Type)
