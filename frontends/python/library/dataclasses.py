from typing import Any

import _native

MISSING: Any = (None,)


class Field:
    _is_frozen = True

    def __init__(self, default: Any, default_factory: Any, init: bool) -> None:
        self.name, self.default, self.default_factory, self.init = "", default, default_factory, init


def field(*, default: Any = MISSING, default_factory: Any = MISSING, init: bool = True, repr: bool = True) -> Any:
    return Field(default, default_factory, init)


def fields(owner: Any) -> Any:
    return owner.__dataclass_fields__


def _declared_fields(cls: Any) -> Any:
    found: dict[str, Field] = {}
    for base in cls.__mro__[:0:-1]:
        found |= {item.name: item for item in vars(base).get("__dataclass_fields__", ())}
    for name, annotation in vars(cls).get("__annotations__", {}).items():
        if "ClassVar" in annotation:
            continue
        stated = vars(cls).get(name, found[name].default if name in found else MISSING)
        found[name] = stated if isinstance(stated, Field) else field(default=stated)
        found[name].name = name
        if type(found[name].default) in (list, dict, set):
            raise ValueError(f"the field '{name}' has a mutable default; use default_factory")
        if isinstance(stated, Field):
            delattr(cls, name) if stated.default is MISSING else setattr(cls, name, stated.default)
    return tuple(found.values())


def _initializer(cls: Any, declared: Any) -> Any:
    names = [item.name for item in declared if item.init]

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        if len(args) > len(names) or any(key not in names[len(args) :] for key in kwargs):
            raise TypeError(f"{cls.__name__}() takes the fields {', '.join(names)}")
        given = dict(zip(names, args, strict=False)) | kwargs
        for item in declared:
            value = given.get(item.name, item.default)
            if value is MISSING and item.default_factory is not MISSING:
                value = item.default_factory()
            if value is not MISSING:
                object.__setattr__(self, item.name, value)
            elif item.init:
                raise TypeError(f"{cls.__name__}() is missing the argument '{item.name}'")
        if _native.defines(cls, "__post_init__"):
            self.__post_init__()

    return __init__


def _equal(a: Any, b: Any) -> Any:
    if type(a) is not type(b):
        return NotImplemented
    return [getattr(a, item.name) for item in fields(a)] == [getattr(b, item.name) for item in fields(b)]


def _refuse(self: Any, name: str, value: Any) -> None:
    raise AttributeError(f"cannot assign to the field '{name}' of a frozen dataclass")


def dataclass(
    cls: Any = None, /, *, frozen: bool = False, eq: bool = True, slots: bool = False, kw_only: bool = False
) -> Any:
    def decorate(cls: Any) -> Any:
        cls.__dataclass_fields__ = _declared_fields(cls)
        if "__init__" not in vars(cls):
            cls.__init__ = _initializer(cls, cls.__dataclass_fields__)
        if eq and "__eq__" not in vars(cls):
            cls.__eq__ = _equal
        if frozen:
            cls.__setattr__ = _refuse
        return cls

    return decorate if cls is None else decorate(cls)


def replace(original: Any, /, **changes: Any) -> Any:
    return type(original)(
        **{item.name: getattr(original, item.name) for item in fields(original) if item.init} | changes
    )
