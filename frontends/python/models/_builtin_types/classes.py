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


_native.extend(type, _Type)
