from typing import Any

import _native

MISSING: Any = (None,)


class FrozenInstanceError(AttributeError):
    pass


class Field:
    _is_frozen = True

    def __init__(self, default: Any, default_factory: Any, init: bool, compare: bool, kw_only: Any) -> None:
        self.name, self.default, self.default_factory = "", default, default_factory
        self.init, self.compare, self.kw_only = init, compare, kw_only


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = None,
) -> Any:
    return Field(default, default_factory, init, compare, kw_only)


def fields(owner: Any) -> Any:
    return owner._dataclass_fields


def is_dataclass(value: Any) -> Any:
    return _native.defines(value if isinstance(value, type) else type(value), "_dataclass_fields")


def _is_missing(value: Any) -> bool:
    return _native.is_known(value) and value is MISSING


def _is_unhashable(kind: Any) -> bool:
    return kind in (list, dict, set) or (
        _native.has_own(kind, "_is_mutable_dataclass") and not _native.has_own(kind, "__hash__")
    )


def _declared_fields(cls: Any, kw_only: bool) -> Any:
    found: dict[str, Field] = {}
    for base in cls.__mro__[:0:-1]:
        found |= {item.name: item for item in _native.own_attribute(base, "_dataclass_fields", ())}
    for name, annotation in _native.own_attribute(cls, "__annotations__", {}).items():
        if "InitVar" in annotation:
            _native.give_up("InitVar is not modelled")
        kw_only = kw_only or "KW_ONLY" in annotation
        if "ClassVar" in annotation or "KW_ONLY" in annotation:
            continue
        stated = getattr(cls, name) if _native.defines(cls, name) else MISSING
        item = found[name] = stated if _native.is_a(stated, Field) else Field(stated, MISSING, True, True, None)
        item.name, item.kw_only = name, kw_only if item.kw_only is None else item.kw_only
        if _native.is_known(item.default) and _is_unhashable(type(item.default)):
            raise ValueError(f"the field '{name}' has a mutable default; use default_factory")
        if _native.is_a(stated, Field):
            delattr(cls, name) if _is_missing(item.default) else setattr(cls, name, item.default)
    return tuple(found.values())


def _initializer(cls: Any, declared: Any, store: Any) -> Any:
    positional = cls.__match_args__
    names = frozenset([item.name for item in declared if item.init])
    plan = tuple([(item.name, not _is_missing(item.default), item) for item in declared])

    def __init__(self: Any, /, *args: Any, **given: Any) -> None:
        if len(args) > len(positional):
            raise TypeError(f"{cls.__name__}() takes at most {len(positional)} positional arguments")
        for key in given:
            if key not in names or (args and key in positional[: len(args)]):
                raise TypeError(f"{cls.__name__}() takes no further argument '{key}'")
        for position in range(len(args)):
            given[positional[position]] = args[position]
        for name, has_default, item in plan:
            if name in given:
                store(self, name, given[name])
            elif has_default:
                store(self, name, item.default)
            elif item.default_factory is not MISSING:
                store(self, name, item.default_factory())
            elif item.init:
                raise TypeError(f"{cls.__name__}() is missing the argument '{name}'")
        if _native.defines(cls, "__post_init__"):
            self.__post_init__()

    return __init__


def _equal(a: Any, b: Any) -> Any:
    if type(a) is not type(b):
        return NotImplemented
    names = [item.name for item in fields(a) if item.compare]
    return [getattr(a, name) for name in names] == [getattr(b, name) for name in names]


def _guard(cls: Any) -> Any:
    def __setattr__(self: Any, name: str, value: Any) -> None:
        if type(self) is cls or name in cls.__dataclass_fields__:
            raise FrozenInstanceError(f"cannot assign to the field '{name}' of a frozen dataclass")
        super(cls, self).__setattr__(name, value)

    return __setattr__


def _check_order(declared: Any) -> None:
    follows_default = False
    for item in [item for item in declared if item.init and not item.kw_only]:
        has_default = not _is_missing(item.default) or item.default_factory is not MISSING
        if follows_default and not has_default:
            raise TypeError(f"the field '{item.name}' has no default, and follows one that has")
        follows_default = has_default


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    frozen: bool = False,
    slots: bool = False,
    kw_only: bool = False,
) -> Any:
    def decorate(cls: Any) -> Any:
        declared = cls._dataclass_fields = _declared_fields(cls, kw_only)
        vars(cls)["__match_args__"] = tuple([item.name for item in declared if item.init and not item.kw_only])
        cls.__dataclass_fields__ = {item.name: item for item in declared}
        if eq and _native.defines(cls, "_nn_kinds") and "__hash__" not in vars(cls):
            _native.give_up("a module that is a dataclass cannot be hashed, which much of PyTorch needs")
        if init and "__init__" not in vars(cls):
            _check_order(declared)
            cls.__init__ = _initializer(cls, declared, _native.set_own if frozen else setattr)
        if eq and "__eq__" not in vars(cls):
            cls.__eq__ = _equal
        if slots:
            cls.__slots__ = tuple([item.name for item in declared])
        if frozen:
            cls.__setattr__ = _guard(cls)
        elif eq:
            cls._is_mutable_dataclass = True
        return cls

    return decorate if cls is None else decorate(cls)


def replace(original: Any, /, **changes: Any) -> Any:
    kept = {item.name: getattr(original, item.name) for item in fields(original) if item.init}
    return type(original)(**kept | changes)


def _plain(value: Any) -> Any:
    from copy import deepcopy

    if not _native.is_known(value) or value is None or isinstance(value, (int, float, str)):
        return value
    if is_dataclass(value) and not isinstance(value, type):
        return {item.name: _plain(getattr(value, item.name)) for item in fields(value)}
    if type(value) in (list, tuple):
        return type(value)([_plain(item) for item in value])
    if type(value) is dict:
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, dict)):
        _native.give_up(f"asdict() of a {type(value).__name__} is not modelled")
    return deepcopy(value)


asdict = _plain
