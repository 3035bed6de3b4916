from types import MappingProxyType, SimpleNamespace
from typing import Any, ClassVar, _as_evaluated, get_origin  # type: ignore[attr-defined]

import _native


class _Sentinel:
    _is_frozen = True


MISSING: Any = _Sentinel()
KW_ONLY: Any = _Sentinel()
_FIELD, _CLASS_VARIABLE, _INIT_VARIABLE = "field", "ClassVar", "InitVar"


class FrozenInstanceError(AttributeError):
    pass


class InitVar:
    _is_frozen = True

    def __init__(self, type: Any) -> None:
        self.type = type

    def __class_getitem__(cls, type: Any) -> Any:
        return InitVar(type)


class Field:
    _is_frozen = True
    name: Any = None
    repr = init = compare = True
    hash: Any = None
    kw_only = default_factory = MISSING
    metadata: MappingProxyType[str, object] = MappingProxyType({})
    _kind, _owner, _annotation = _FIELD, None, None

    def __init__(self, default: Any) -> None:
        self.default = default

    @property
    def type(self) -> Any:
        evaluated = _as_evaluated(self._annotation, self._owner)
        if _native.is_known(evaluated):
            _native.remember(self, "_annotation", evaluated)
        return evaluated

    @type.setter
    def type(self, annotation: Any) -> None:
        self._annotation = annotation


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: Any = None,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
) -> Any:
    if not _is_missing(default) and not _is_missing(default_factory):
        raise ValueError("a field cannot have both a default and a default_factory")
    made = Field(default)
    made.default_factory, made.kw_only = default_factory, kw_only
    made.init, made.repr, made.hash, made.compare = init, repr, hash, compare
    if not _native.is_a(metadata, type(None)):
        made.metadata = MappingProxyType(metadata)
    return made


def _is_missing(value: Any) -> bool:
    return _native.is_known(value) and value is MISSING


def is_dataclass(value: Any) -> Any:
    return _native.defines(value if isinstance(value, type) else type(value), "__declared_fields__")


def fields(class_or_instance: Any) -> Any:
    if not is_dataclass(class_or_instance):
        raise TypeError("fields() needs a dataclass, or an instance of one")
    return tuple([item for item in class_or_instance.__declared_fields__ if item._kind == _FIELD])


def _role_of(annotation: Any) -> str:
    text = annotation if _native.is_a(annotation, str) else _native.as_written(annotation)
    if text is not None:
        name = text.strip("'\" ").partition("[")[0].rpartition(".")[2]
        return name if name in (_CLASS_VARIABLE, _INIT_VARIABLE, "KW_ONLY") else _FIELD
    if not _native.is_known(annotation):
        return _FIELD
    if annotation is InitVar or type(annotation) is InitVar:
        return _INIT_VARIABLE
    if annotation is ClassVar or (not isinstance(annotation, type) and get_origin(annotation) is ClassVar):
        return _CLASS_VARIABLE
    return "KW_ONLY" if annotation is KW_ONLY else _FIELD


def _is_unhashable(value: Any) -> bool:
    return _native.is_known(value) and _native.defines(type(value), "__hash__") and type(value).__hash__ is None


def _declared_fields(cls: Any, kw_only: bool) -> Any:
    found: dict[str, Field] = {}
    for base in cls.__mro__[:0:-1]:
        found |= {item.name: item for item in _native.own_attribute(base, "__declared_fields__", ())}
    annotations = _native.own_attribute(cls, "__annotations__", {})
    for name, annotation in annotations.items():
        kind = _role_of(annotation)
        if kind == "KW_ONLY":
            kw_only = True
            continue
        stated = getattr(cls, name) if _native.defines(cls, name) else MISSING
        item = found[name] = stated if _native.is_a(stated, Field) else Field(stated)
        item.name, item._kind, item._owner, item._annotation = name, kind, cls, annotation
        if item.kw_only is MISSING:
            item.kw_only = kw_only
        if kind == _FIELD and _is_unhashable(item.default):
            raise ValueError(f"the field '{name}' has a mutable default; use default_factory")
        if _native.is_a(stated, Field):
            delattr(cls, name) if _is_missing(item.default) else setattr(cls, name, item.default)
    for name, member in _native.own_attributes(cls).items():
        if _native.is_a(member, Field) and name not in annotations:
            raise TypeError(f"'{name}' is a field, but has no annotation")
    return tuple(found.values())


def _initializer(cls: Any, declared: Any, store: Any) -> Any:
    taken = [item for item in declared if item.init]
    positional = tuple([item.name for item in taken if not item.kw_only])
    names = frozenset([item.name for item in taken])
    plan = tuple([(item.name, not _is_missing(item.default), item._kind == _FIELD, item) for item in declared])

    def __init__(self: Any, /, *args: Any, **given: Any) -> None:
        if len(args) > len(positional):
            raise TypeError(f"{cls.__name__}() takes at most {len(positional)} positional arguments")
        for key in given:
            if key not in names or (args and key in positional[: len(args)]):
                raise TypeError(f"{cls.__name__}() takes no further argument '{key}'")
        for position in range(len(args)):
            given[positional[position]] = args[position]
        passed_on = []
        for name, has_default, is_stored, item in plan:
            if name in given:
                value = given[name]
            elif has_default:
                value = item.default
            elif item.default_factory is not MISSING:
                value = item.default_factory()
            elif item.init:
                raise TypeError(f"{cls.__name__}() is missing the argument '{name}'")
            else:
                continue
            store(self, name, value) if is_stored else passed_on.append(value)
        if _native.defines(cls, "__post_init__"):
            _native.call_for_user(self.__post_init__, *passed_on)

    # For inspect.signature.
    __init__._fields = tuple(sorted(taken, key=lambda item: item.kw_only))  # type: ignore[attr-defined]
    return __init__


def _values(instance: Any, chosen: Any) -> Any:
    return tuple([getattr(instance, item.name) for item in chosen])


def _comparison(cls: Any, compare: Any) -> Any:
    def method(self: Any, other: Any) -> Any:
        compared = [item for item in fields(cls) if item.compare]
        return (
            compare(_values(self, compared), _values(other, compared)) if type(self) is type(other) else NotImplemented
        )

    return method


_ORDERINGS = (
    ("__lt__", lambda a, b: a < b),
    ("__le__", lambda a, b: a <= b),
    ("__gt__", lambda a, b: a > b),
    ("__ge__", lambda a, b: a >= b),
)


def _hasher(cls: Any) -> Any:
    def __hash__(self: Any) -> int:
        return hash(_values(self, [item for item in fields(cls) if (item.compare if item.hash is None else item.hash)]))

    return __hash__


def _shower(cls: Any) -> Any:
    def __repr__(self: Any) -> str:
        shown = [f"{item.name}={getattr(self, item.name)!r}" for item in fields(cls) if item.repr]
        return f"{type(self).__qualname__}({', '.join(shown)})"

    return __repr__


def _freeze(cls: Any) -> None:
    def guard(self: Any, name: str) -> None:
        if type(self) is cls or name in cls.__dataclass_fields__:
            raise FrozenInstanceError(f"cannot assign to the field '{name}' of a frozen dataclass")

    def __setattr__(self: Any, name: str, value: Any) -> None:
        guard(self, name)
        super(cls, self).__setattr__(name, value)

    def __delattr__(self: Any, name: str) -> None:
        guard(self, name)
        super(cls, self).__delattr__(name)

    cls.__setattr__, cls.__delattr__ = __setattr__, __delattr__


def _check_order(declared: Any) -> None:
    follows_default = False
    for item in [item for item in declared if item.init and not item.kw_only]:
        has_default = not _is_missing(item.default) or item.default_factory is not MISSING
        if follows_default and not has_default:
            raise TypeError(f"the field '{item.name}' has no default, and follows one that has")
        follows_default = has_default


def _check_bases(cls: Any, frozen: bool) -> None:
    bases = [
        base.__dataclass_params__.frozen for base in cls.__mro__[1:] if _native.has_own(base, "__declared_fields__")
    ]
    if bases and any(bases) != bool(frozen):
        raise TypeError("a frozen dataclass and one that is not cannot inherit from each other")


class _Options(SimpleNamespace):
    _is_frozen = True


def _add_methods(cls: Any, declared: Any, options: Any) -> None:
    def lacks(name: str) -> bool:
        return not _native.has_own(cls, name)

    has_hash = _native.own_attribute(cls, "__hash__", None) is not None or (not lacks("__hash__") and lacks("__eq__"))
    if options.eq and _native.defines(cls, "_nn_kinds") and not has_hash and not options.unsafe_hash:
        _native.give_up("a module that is a dataclass cannot be hashed, which much of PyTorch needs")
    if options.init and lacks("__init__"):
        _check_order(declared)
        cls.__init__ = _initializer(cls, declared, _native.set_own if options.frozen else setattr)
    if options.repr and lacks("__repr__"):
        cls.__repr__ = _shower(cls)
    if options.eq and lacks("__eq__"):
        cls.__eq__ = _comparison(cls, lambda a, b: a == b)
    for name, compare in _ORDERINGS if options.order else ():
        setattr(cls, name, _comparison(cls, compare))
    if not has_hash and (options.eq or options.unsafe_hash):
        cls.__hash__ = _hasher(cls) if options.frozen or options.unsafe_hash else None
    if options.frozen:
        _freeze(cls)


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
) -> Any:
    def decorate(cls: Any) -> Any:
        _check_bases(cls, frozen)
        everything = cls.__declared_fields__ = _declared_fields(cls, kw_only)
        declared = [item for item in everything if item._kind != _CLASS_VARIABLE]
        cls.__dataclass_fields__ = {item.name: item for item in everything}
        options = _Options(init=init, repr=repr, eq=eq, order=order, unsafe_hash=unsafe_hash, frozen=frozen)
        cls.__dataclass_params__ = options
        if match_args and not _native.has_own(cls, "__match_args__"):
            vars(cls)["__match_args__"] = tuple([item.name for item in declared if item.init and not item.kw_only])
        _add_methods(cls, declared, options)
        if slots:
            cls.__slots__ = tuple([item.name for item in fields(cls)])
        return cls

    return decorate if cls is None else decorate(cls)


def make_dataclass(cls_name: str, fields: Any, *, bases: Any = (), namespace: Any = None, **options: Any) -> Any:
    members = {**(namespace or {}), "__annotations__": {}}
    for entry in fields:
        name, annotation, *stated = (entry, "typing.Any") if isinstance(entry, str) else entry
        members["__annotations__"][name] = annotation
        if stated:
            members[name] = stated[0]
    return dataclass(type(cls_name, bases, members), **options)


def replace(original: Any, /, **changes: Any) -> Any:
    for item in original.__declared_fields__:
        if not item.init and item.name in changes:
            raise ValueError(f"replace() cannot set '{item.name}', which has init=False")
        if item._kind == _INIT_VARIABLE and item.name not in changes and _is_missing(item.default):
            raise ValueError(f"replace() needs the InitVar '{item.name}'")
    kept = {item.name: getattr(original, item.name) for item in fields(original) if item.init}
    return type(original)(**kept | changes)


def _plain(value: Any, assemble: Any) -> Any:
    from copy import deepcopy

    if not _native.is_known(value) or value is None or isinstance(value, (int, float, str, type)):
        return value
    if is_dataclass(value):
        return assemble([(item.name, _plain(getattr(value, item.name), assemble)) for item in fields(value)])
    if isinstance(value, (list, tuple)):
        items = [_plain(item, assemble) for item in value]
        return type(value)(*items) if _native.defines(type(value), "_fields") else type(value)(items)
    if issubclass(type(value), dict):
        factory = [vars(value)["default_factory"]] if _native.has_own(value, "default_factory") else []
        return type(value)(*factory, [(key, _plain(item, assemble)) for key, item in value.items()])
    return deepcopy(value)


def _require_instance(value: Any) -> Any:
    if isinstance(value, type) or not is_dataclass(value):
        raise TypeError("this needs an instance of a dataclass")
    return value


def asdict(obj: Any, *, dict_factory: Any = dict) -> Any:
    return _plain(_require_instance(obj), dict_factory)


def astuple(obj: Any, *, tuple_factory: Any = tuple) -> Any:
    return _plain(_require_instance(obj), lambda pairs: tuple_factory([value for _, value in pairs]))
