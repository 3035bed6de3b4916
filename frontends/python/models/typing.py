"""The forms of annotations, as far as programs take them apart. All models import this, so it starts small."""

from types import GenericAlias, NoneType, UnionType, _all_shown, _distinct, _Form, _is_surely, _shown, _Subscripted

import _native

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import Any
else:

    class Any:
        def __new__(cls, *args: object, **kwargs: object) -> object:
            if cls is Any:
                raise TypeError("Any cannot be instantiated")
            return _native.allocate(cls)

        @staticmethod
        def _has_instance(value: object) -> bool:
            raise TypeError("typing.Any cannot be used with isinstance()")


class _Typings(_Form):
    _is_typings, _unmodelled = True, " "


class ForwardRef(_Typings):
    _is_frozen = True

    def __init__(self, text: str) -> None:
        self.__forward_arg__ = text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ForwardRef) and self.__forward_arg__ == other.__forward_arg__

    def __hash__(self) -> int:
        return hash(self.__forward_arg__)

    def __repr__(self) -> str:
        return f"ForwardRef({self.__forward_arg__!r})"


def _as_type(argument: Any) -> Any:
    if _native.is_a(argument, str):
        return ForwardRef(argument)
    return NoneType if _native.is_a(argument, NoneType) else argument


def _listed(arguments: Any) -> Any:
    return arguments if _native.is_a(arguments, tuple) else (arguments,)


def _types_in(name: str, arguments: Any, count: Any = None) -> Any:
    listed = _listed(arguments)
    if count is not None and len(listed) != count and _native.is_known(arguments):
        raise TypeError(f"{name}[...] takes {count} {'type' if count == 1 else 'types'}, and gets {len(listed)}")
    return tuple([_as_type(argument) for argument in listed])


def _with_generic(origin: Any, alias: Any, bases: Any) -> Any:
    """What stands among the bases of a class for an alias, after which the class can be subscripted too."""
    position = [base is alias for base in bases].index(True)
    is_generic = any(
        [
            isinstance(base, (_Alias, _ClassAlias)) or issubclass(get_origin(base) or base, Generic)
            for base in bases[position + 1 :]
        ]
    )
    if origin is Generic:
        return () if is_generic or any([base is Protocol for base in bases]) else (Generic,)
    own = () if any([base is origin for base in bases]) else (origin,)
    return own if is_generic or issubclass(origin, Generic) else (*own, Generic)


class _Alias(_Subscripted, _Typings):
    """`List[int]`."""

    _is_frozen = True
    _unmodelled = " "

    def __init__(self, origin: Any, arguments: Any, name: Any = None) -> None:
        self.__origin__, self.__args__, self._name = origin, arguments, name

    def __mro_entries__(self, bases: Any) -> Any:
        if not isinstance(self.__origin__, type):
            raise TypeError(f"{self!r} cannot be subclassed")
        return _with_generic(self.__origin__, self, bases)

    def __repr__(self) -> Any:
        name = _shown(self.__origin__) if self._name is None else f"typing.{self._name}"
        parts = [f"[{_all_shown(part)}]" if _native.is_a(part, list) else _shown(part) for part in get_args(self)]
        return f"{name}[{', '.join(parts) or '()'}]"


class _Union(_Alias):
    _is_frozen = True
    _unmodelled = " "
    __instancecheck__, __subclasscheck__ = UnionType.__instancecheck__, UnionType.__subclasscheck__
    __hash__ = UnionType.__hash__

    def __eq__(self, other: Any) -> Any:
        return {*self.__args__} == {*other.__args__} if isinstance(other, (_Union, UnionType)) else NotImplemented

    def __repr__(self) -> Any:
        others = [part for part in self.__args__ if not _is_surely(part, NoneType)]
        return f"typing.Optional[{_shown(others[0])}]" if len(others) == 1 else _Alias.__repr__(self)


class _Annotated(_Alias):
    _is_frozen = True
    _unmodelled = " "
    __metadata__: Any

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, _Annotated) and (self.__args__, self.__metadata__) == (
            other.__args__,
            other.__metadata__,
        )

    def __repr__(self) -> Any:
        return f"typing.Annotated[{_shown(self.__origin__)}, {', '.join([repr(part) for part in self.__metadata__])}]"


class _SpecialForm(_Typings):
    """`Optional` and the like."""

    _is_frozen = True
    _unmodelled = " "

    def __init__(self, name: str, subscript: Any = None) -> None:
        self._name, self._subscript = name, subscript

    __name__ = property(lambda self: self._name)

    def __getitem__(self, arguments: Any) -> Any:
        if self._subscript is None:
            raise TypeError(f"{self!r} cannot be subscripted")
        return self._subscript(self, arguments)

    def __instancecheck__(self, value: Any) -> Any:
        raise TypeError(f"{self!r} cannot be tested for")

    __subclasscheck__ = __instancecheck__

    def __repr__(self) -> str:
        return f"typing.{self._name}"


def _union(form: Any, arguments: Any) -> Any:
    members: Any = []
    for member in _types_in("Union", arguments):
        members += member.__args__ if _native.is_a(member, (_Union, UnionType)) else [member]
    members = _distinct(members)
    if not members:
        raise TypeError("Union[...] takes at least one type")
    is_optional = len(members) == 2 and any([_is_surely(member, NoneType) for member in members])
    return members[0] if len(members) == 1 else _Union(Union, members, "Optional" if is_optional else "Union")


def _annotated(form: Any, arguments: Any) -> Any:
    listed = _listed(arguments)
    inner, metadata = listed[0], listed[1:]
    if not metadata and _native.is_known(arguments):
        raise TypeError("Annotated[...] takes a type and at least one annotation")
    if _native.is_a(inner, _Annotated):
        inner, metadata = inner.__origin__, inner.__metadata__ + metadata
    alias = _Annotated(_as_type(inner), (_as_type(inner),))
    alias.__metadata__ = metadata
    return alias


def _qualifier(form: Any, argument: Any) -> Any:
    return _Alias(form, _types_in(form._name, argument, 1), form._name)


Union, Annotated = _SpecialForm("Union", _union), _SpecialForm("Annotated", _annotated)
Optional = _SpecialForm("Optional", lambda form, argument: Union[(*_types_in("Optional", argument, 1), None)])
Literal = _SpecialForm("Literal", lambda form, values: _Alias(form, _distinct(_listed(values)), "Literal"))
Concatenate = _SpecialForm("Concatenate", lambda form, types: _Alias(form, _types_in("", types), "Concatenate"))


class _ClassAlias(_Typings):
    """`List`, which stands for `list`."""

    _is_frozen = True
    _unmodelled = " "

    def __init__(self, name: str, module: str, origin: str, count: Any) -> None:
        self._name, self._path, self._count = name, (module, origin), count

    __name__ = property(lambda self: self._name)
    __origin__ = property(lambda self: getattr(_native.import_module(self._path[0]), self._path[1]))
    __repr__ = _SpecialForm.__repr__

    def __getitem__(self, arguments: Any) -> Any:
        if self._name == "Callable" and _native.is_a(arguments, tuple) and _native.is_a(arguments[0], list):
            arguments = (*arguments[0], *arguments[1:])
        return _Alias(self.__origin__, _types_in(self._name, arguments, self._count), self._name)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if self._path[0] == "builtins":
            raise TypeError(f"{self!r} cannot be instantiated; use {self._path[1]}()")
        return _native.call_for_user(self.__origin__, *args, **kwargs)

    def __instancecheck__(self, value: Any) -> Any:
        return isinstance(value, self.__origin__)

    def __subclasscheck__(self, cls: Any) -> Any:
        return issubclass(cls, self.__origin__)

    def __mro_entries__(self, bases: Any) -> Any:
        return _with_generic(self.__origin__, self, bases)


class TypeVar(_Typings):
    _is_frozen = True

    def __init__(self, name: str, *constraints: Any, bound: Any = None, **variance: Any) -> None:
        self.__name__, self.__constraints__ = name, constraints
        self.__bound__ = None if _native.is_a(bound, NoneType) else _as_type(bound)

    def __repr__(self) -> Any:
        return _native.unknown_text("the text of a type variable")


class ParamSpec(TypeVar):
    _is_frozen = True
    args = kwargs = _native.harmless("the parts of a ParamSpec are not modelled")


class NewType(_Typings):
    _is_frozen = True

    def __init__(self, name: str, tp: Any) -> None:
        self.__name__, self.__supertype__ = name, tp

    def __call__(self, value: Any, /) -> Any:
        return value


class Generic:
    _unmodelled = " __orig_bases__ __orig_class__ __parameters__ "

    def __class_getitem__(cls, arguments: Any) -> Any:
        return _Alias(cls, _types_in("", arguments))


class Protocol(Generic):
    _unmodelled = " __protocol_attrs__ _is_protocol "

    def __init_subclass__(cls) -> None:
        if Protocol in cls.__bases__:
            cls._includes = _native.unmodelled("a test of types with a protocol")
            if cls.__init__ is Protocol.__init__:
                cls.__init__ = _refusing_init(cls)  # type: ignore[method-assign]


def _refusing_init(protocol: Any) -> Any:
    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        if Protocol in type(self).__bases__:
            raise TypeError("a protocol cannot be instantiated")
        super(protocol, self).__init__(*args, **kwargs)

    return __init__


def runtime_checkable(protocol: Any) -> Any:
    names: Any = []
    for base in protocol.__mro__[: protocol.__mro__.index(Protocol)]:
        names += [*vars(base), *base.__annotations__]
    ignored = ("__annotations__", "__init__", "__module__", "__slots__", "_includes", "_has_instance", "_abstract")
    needed = tuple([name for name in names if name not in ignored])
    protocol._has_instance = lambda value: all([hasattr(value, name) for name in needed])
    return protocol


class NamedTuple(tuple[Any, ...]):
    def __new__(cls, typename: str, fields: Any, /) -> Any:
        from collections import namedtuple

        return namedtuple(typename, [name for name, _ in fields])

    def __init_subclass__(cls) -> None:
        from collections import _name_fields

        if NamedTuple is cls.__mro__[1]:
            names = [*_native.own_attribute(cls, "__annotations__", ())]
            _name_fields(cls, names, [vars(cls)[name] for name in names if name in vars(cls)])


def _refuse_typed_dict(value: Any) -> bool:
    raise TypeError("a TypedDict cannot be tested for")


class TypedDict:
    def __init_subclass__(cls, total: bool = True) -> None:
        inherited: Any = {}
        for base in cls.__mro__[::-1]:
            inherited |= _native.own_attribute(base, "__annotations__", {})
        cls.__annotations__, cls.__total__ = inherited, total
        cls._has_instance = _refuse_typed_dict

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        if cls is TypedDict:
            return type(args[0], (TypedDict,), {"__annotations__": args[1]})
        return dict(*args, **kwargs)


def is_typeddict(tp: Any) -> bool:
    return isinstance(tp, type) and issubclass(tp, TypedDict) and tp is not TypedDict


def cast(typ: Any, val: Any) -> Any:
    return val


def final(definition: Any) -> Any:
    return definition


overload = override = no_type_check = final


def dataclass_transform(**options: Any) -> Any:
    return final


def get_origin(tp: Any) -> Any:
    if isinstance(tp, (_Annotated, UnionType)):
        return Annotated if isinstance(tp, _Annotated) else UnionType
    return tp.__origin__ if isinstance(tp, (_Subscripted, _ClassAlias)) else Generic if tp is Generic else None


def get_args(tp: Any) -> Any:
    if isinstance(tp, _Annotated):
        return (tp.__origin__, *tp.__metadata__)
    if isinstance(tp, _Alias) and tp._name == "Callable" and not _native.is_a(tp.__args__[0], (type(...), ParamSpec)):
        return [*tp.__args__[:-1]], tp.__args__[-1]
    return tp.__args__ if isinstance(tp, (_Subscripted, UnionType)) else ()


def _resolved(hint: Any, namespaces: Any, keeps_extras: bool) -> Any:
    """With each text in it evaluated."""
    if (text := _native.as_written(hint)) is not None:
        try:
            hint = _native.eval_annotation(text, *namespaces)
        except NameError:  # It was evaluated among a function's variables, which are gone.
            return hint
    if _native.is_a(hint, (str, ForwardRef)):
        text = hint if isinstance(hint, str) else hint.__forward_arg__
        return _resolved(_native.eval_annotation(text, *namespaces), namespaces, keeps_extras)
    if not _native.is_a(hint, (_Subscripted, UnionType)) or (isinstance(hint, _Alias) and hint._name == "Literal"):
        return _as_type(hint)
    parts = tuple([_resolved(part, namespaces, keeps_extras) for part in hint.__args__])
    if isinstance(hint, _Annotated):
        return Annotated[(*parts, *hint.__metadata__)] if keeps_extras else parts[0]
    if isinstance(hint, _Alias):
        if hint._name in ("Required", "NotRequired") and not keeps_extras:
            return parts[0]
        return Union[parts] if isinstance(hint, _Union) else _Alias(hint.__origin__, parts, hint._name)
    return UnionType(_distinct(parts)) if isinstance(hint, UnionType) else GenericAlias(hint.__origin__, parts)


def _as_evaluated(hint: Any, cls: Any) -> Any:
    """A class's annotation as Python holds it. Those of a library are evaluated only when they are asked for."""
    text = _native.as_written(hint)
    if text is None:
        return hint
    try:
        return _native.eval_annotation(text, _globals_of(cls, None), {})
    except NameError:  # It names a variable of the class, or of a function around it.
        return hint


def _globals_of(definition: Any, given: Any) -> Any:
    module = _native.module_of(definition)
    return given if given is not None else {} if module is None else vars(module)


def get_type_hints(obj: Any, globalns: Any = None, localns: Any = None, include_extras: bool = False) -> Any:
    if not isinstance(obj, type):
        function = obj.__func__ if _native.is_method(obj) else obj
        while _native.has_own(function, "__wrapped__"):
            function = function.__wrapped__
        if not _native.is_function(function):
            _native.give_up("get_type_hints() is modelled only for classes and functions")
        namespaces = _globals_of(function, globalns), localns or {}
        return {name: _resolved(hint, namespaces, include_extras) for name, hint in obj.__annotations__.items()}
    hints = {}
    for base in obj.__mro__[::-1]:
        is_dataclass = _native.has_own(base, "__declared_fields__")
        if is_dataclass or _native.has_own(base, "__module__") or _native.module_of(base) is None:
            module = _globals_of(base, globalns)
            annotations = _native.own_attribute(base, "__annotations__", {})
            # A field's default, as in `date: "date" = None`, does not hide the module's name.
            members = {name: member for name, member in vars(base).items() if name not in module} if annotations else {}
            namespaces = module, members if localns is None else localns
            hints |= {name: _resolved(hint, namespaces, include_extras) for name, hint in annotations.items()}
        elif _native.has_own(base, "_annotated"):
            hints |= dict.fromkeys(base._annotated.split(), _native.unmodelled(f"an annotation of {base.__name__}"))
        elif _native.module_of(base).__name__.partition(".")[0] not in ("abc", "builtins", "collections", "typing"):
            _native.give_up(f"the annotations of {base.__name__} are not modelled")
    return hints


_QUALIFIERS = " ClassVar Final NotRequired Required TypeGuard Unpack "
_BARE_FORMS = " LiteralString Never NoReturn Self TypeAlias "
# The module and the name of the class that each stands for, and how many types it takes.
_ALIASES = {
    "List": ("builtins", "list", 1),
    "Dict": ("builtins", "dict", 2),
    "Tuple": ("builtins", "tuple", None),
    "Set": ("builtins", "set", 1),
    "FrozenSet": ("builtins", "frozenset", 1),
    "Type": ("builtins", "type", 1),
    "AbstractSet": ("collections.abc", "Set", 1),
    "ChainMap": ("collections", "ChainMap", 2),
    "Counter": ("collections", "Counter", 1),
    "DefaultDict": ("collections", "defaultdict", 2),
    "Deque": ("collections", "deque", 1),
    "OrderedDict": ("collections", "OrderedDict", 2),
    "ContextManager": ("contextlib", "AbstractContextManager", None),
    "Match": ("re", "Match", 1),
    "Pattern": ("re", "Pattern", 1),
}
_ABSTRACT = (
    " AsyncGenerator AsyncIterable AsyncIterator Awaitable Callable Collection Container Coroutine Generator Hashable"
    " ItemsView Iterable Iterator KeysView Mapping MappingView MutableMapping MutableSequence MutableSet Reversible"
    " Sequence Sized ValuesView "
)


def _arity_of_abstract(name: str) -> Any:
    if name in ("Callable", "Hashable", "Sized") or name.endswith(("Generator", "Coroutine")):
        return None
    return 2 if name in ("ItemsView", "Mapping", "MutableMapping") else 1


def __getattr__(name: str) -> Any:
    if f" {name} " in _QUALIFIERS + _BARE_FORMS:
        form = _SpecialForm(name, _qualifier if f" {name} " in _QUALIFIERS else None)
    elif name in _ALIASES or f" {name} " in _ABSTRACT:
        form = _ClassAlias(name, *_ALIASES.get(name, ("collections.abc", name, _arity_of_abstract(name))))
    elif name == "Text":
        return str
    else:
        return _native.unmodelled(f"typing.{name}")
    setattr(_native.import_module("typing"), name, form)
    return form
