from typing import Any

import _native

_FUNCTION = type(lambda: None)
_DATA_TYPES: tuple[type, ...] = (str, int, float)


class auto:
    """Its value is settled once the class is made, so `READ | WRITE` only notes its parts."""

    _is_frozen = True
    _parts: Any = ()

    def __or__(self, other: Any) -> Any:
        union = auto()
        union._parts = (self, other)
        return union

    __ror__ = __or__


def _settled(value: Any, cls: Any, name: str, known: Any) -> Any:
    if not _native.is_a(value, auto):
        return value
    if value._parts:
        return _settled(value._parts[0], cls, name, known) | _settled(value._parts[1], cls, name, known)
    if value not in known:
        known[value] = cls._generate_next_value_(name, 1, len(cls), [member._value_ for _, member in cls._named])
    return known[value]


def _is_member(name: str, value: Any) -> bool:
    if name.startswith("__") or (name.startswith("_") and name.endswith("_")):
        return False
    if _native.is_a(value, _FUNCTION):
        # One of PyTorch's may be a builtin, and so a member.
        return not _native.is_function(value)
    if name in ("name", "value") and not _native.is_a(value, property):
        _native.give_up(f"a member that is called {name} is not modelled")
    return not (_native.is_known(value) and _native.defines(type(value), "__get__"))


def _is_equal(a: Any, b: Any) -> Any:
    return _native.is_known(a) and _native.is_known(b) and (a is b or a == b)


def _body_for(names: Any) -> Any:
    """For `Enum("Color", "RED GREEN")`."""
    if isinstance(names, dict):
        return dict(names)
    listed = names.replace(",", " ").split() if isinstance(names, str) else names
    return dict([(entry, auto()) if isinstance(entry, str) else entry for entry in listed])


class EnumMeta(type):
    _takes_members_once = True

    def __new__(mcs, name: str, bases: Any, body: Any) -> Any:
        if "_ignore_" in body:
            _native.give_up("an enum with _ignore_ is not modelled")
        if any([isinstance(base, EnumMeta) and len(base) > 0 for base in bases]):
            raise TypeError(f"{name} cannot extend an enum that has members")
        private = f"_{name}__"
        values = {key: value for key, value in body.items() if not key.startswith(private) and _is_member(key, value)}
        cls: Any = super().__new__(mcs, name, bases, {key: body[key] for key in body if key not in values})
        # Members never change, so the table stays out of reach of code that is not followed.
        cls._is_frozen, cls._named = True, ()
        cls._mixed_in = ([kind for kind in _DATA_TYPES if issubclass(cls, kind)] or [object])[0]
        constructors = [base.__new__ for base in bases if not isinstance(base, EnumMeta)]
        if any([new is not object.__new__ and new is not cls._mixed_in.__new__ for new in constructors]):
            _native.give_up("an enum that is mixed with this class is not modelled")
        for hook in ("__repr__", "__str__", "__format__") if cls._mixed_in is not object else ():
            # The enum's way to show a member comes before that of the type that is mixed in.
            owner = [base for base in cls.__mro__ if base not in _DATA_TYPES and hook in vars(base)][0]
            _native.set_own(cls, hook, vars(owner)[hook])
        known: Any = {}
        for key, value in values.items():
            if _native.is_a(value, tuple) and any([_native.is_a(part, auto) for part in value]):
                _native.give_up("auto() inside a tuple is not modelled")
            cls._add(key, _settled(value, cls, key, known))
        return cls

    def _add(cls: Any, name: str, value: Any) -> None:
        arguments = value if _native.is_a(value, tuple) else (value,)
        member = cls.__new__(cls, *arguments)
        if not _native.has_own(member, "_value_"):
            member._value_ = value if cls._mixed_in is object else _native.plain(member)
        same = [other for _, other in cls._named if _is_equal(other._value_, member._value_)]
        if same:
            member = same[0]
        else:
            member._name_ = name
            if cls.__init__ is not object.__init__:
                member.__init__(*arguments)
        _native.set_own(cls, "_named", (*cls._named, (name, member)))
        _native.set_own(cls, name, member)

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in dict(_native.own_attribute(cls, "_named", ())):
            raise AttributeError(f"cannot reassign the member '{name}'")
        _native.set_own(cls, name, value)

    __members__ = _member_map_ = property(lambda cls: dict(cls._named))
    _member_names_ = property(lambda cls: [member._name_ for member in cls])
    _value2member_map_ = property(lambda cls: {member._value_: member for _, member in cls._named})

    def __repr__(cls) -> str:
        return f"<{'flag' if issubclass(cls, Flag) else 'enum'} {cls.__name__!r}>"

    def __call__(cls: Any, value: Any, names: Any = None, *, module: Any = None) -> Any:
        if names is not None:
            if cls._named:
                _native.give_up("looking up a member by several values is not modelled")
            return type(cls)(value, (cls,), _body_for(names))
        if isinstance(value, cls):
            return value
        for _, member in cls._named:
            if member._value_ == value:
                return member
        found = cls._missing_(value)
        if found is None:
            raise ValueError(f"{value!r} is not a valid {cls.__name__}")
        return found

    def __getitem__(cls, name: str) -> Any:
        return _native.item(cls.__members__, name)

    def __iter__(cls: Any) -> Any:
        return iter([member for name, member in cls._named if member._name_ == name and member._is_listed_()])

    def __reversed__(cls) -> Any:
        return reversed([*iter(cls)])

    def __len__(cls) -> int:
        return len([*iter(cls)])

    def __bool__(cls) -> bool:
        return True

    def __contains__(cls: Any, value: Any) -> Any:
        return isinstance(value, cls) or any([member._value_ == value for member in cls])


EnumType = EnumMeta


class Enum(metaclass=EnumMeta):
    _name_: Any
    _value_: Any
    name = property(lambda self: self._name_)
    value = property(lambda self: self._value_)

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: Any) -> Any:
        return max(last_values) + 1 if last_values else start

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def _is_listed_(self) -> Any:
        return True

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"


Enum._unmodelled = " _sort_order_ "


class StrEnum(str, Enum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: Any) -> Any:
        return name.lower()

    def __str__(self) -> Any:
        return self._value_


class IntEnum(int, Enum):
    def __str__(self) -> Any:
        return str(self._value_)

    def __format__(self, spec: str) -> str:
        return format(self._value_, spec)


def _combining(compute: Any) -> Any:
    def method(self: Any, other: Any) -> Any:
        cls = type(self)
        if isinstance(other, cls):
            return cls(compute(self._value_, other._value_))
        return cls(compute(self._value_, other)) if issubclass(cls, int) and type(other) is int else NotImplemented

    return method


_OR, _AND, _XOR = _combining(lambda a, b: a | b), _combining(lambda a, b: a & b), _combining(lambda a, b: a ^ b)


class Flag(Enum):
    __or__ = __ror__ = _OR
    __and__ = __rand__ = _AND
    __xor__ = __rxor__ = _XOR

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: Any) -> Any:
        return 1 << max(last_values).bit_length() if last_values else start

    @classmethod
    def _missing_(cls: Any, value: Any) -> Any:
        if not isinstance(value, int):
            return None
        if value < 0:
            _native.give_up("a negative flag is not modelled")
        made = _native.own_attribute(cls, "_combined", ())
        for member in made:
            if member._value_ == value:
                return member
        parts = [member for member in cls if member._value_ & value]
        is_covered = sum([part._value_ for part in parts]) == value
        if not is_covered and not issubclass(cls, int):
            return None
        member = cls._mixed_in.__new__(cls, value)
        member._value_, member._name_ = value, "|".join([part._name_ for part in parts]) or None
        if not is_covered:
            member._name_ = _native.unmodelled("the name of this flag")
        _native.set_own(cls, "_combined", (*made, member))
        return member

    def _is_listed_(self) -> Any:
        return self._value_.bit_count() == 1

    def __iter__(self: Any) -> Any:
        return iter([member for member in type(self) if member._value_ & self._value_])

    def __len__(self) -> Any:
        return self._value_.bit_count()

    def __bool__(self) -> Any:
        return self._value_ != 0

    def __contains__(self, other: Any) -> Any:
        return other._value_ & self._value_ == other._value_

    def __invert__(self: Any) -> Any:
        return type(self)(sum([member._value_ for member in type(self) if member not in self]))


class IntFlag(int, Flag):
    __str__, __format__ = IntEnum.__str__, IntEnum.__format__
    __or__ = __ror__ = _OR
    __and__ = __rand__ = _AND
    __xor__ = __rxor__ = _XOR
    __invert__: Any = Flag.__invert__


StrEnum._unmodelled = IntEnum._unmodelled = Flag._unmodelled = IntFlag._unmodelled = " "


def unique(enumeration: Any) -> Any:
    if len(enumeration) != len(enumeration.__members__):
        raise ValueError(f"{enumeration.__name__} has a value twice")
    return enumeration
