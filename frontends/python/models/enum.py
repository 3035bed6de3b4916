from typing import Any

import _native

_FUNCTION = type(lambda: None)
_DATA_TYPES: tuple[type, ...] = (str, int, float)


class auto:
    _is_frozen = True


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


class EnumMeta(type):
    _takes_members_once = True

    def __new__(mcs, name: str, bases: Any, body: Any) -> Any:
        if (
            "__new__" in body
            or "_ignore_" in body
            or any(["__new__" in vars(base) for base in bases if base not in _DATA_TYPES])
        ):
            _native.give_up("an enum with __new__ or _ignore_ is not modelled")
        if any([isinstance(base, EnumMeta) and len(base) > 0 for base in bases]):
            raise TypeError(f"{name} cannot extend an enum that has members")
        private = f"_{name}__"
        values = {key: value for key, value in body.items() if not key.startswith(private) and _is_member(key, value)}
        cls: Any = super().__new__(mcs, name, bases, {key: body[key] for key in body if key not in values})
        # Members never change, so the table stays out of reach of code that is not followed.
        cls._is_frozen, cls._named = True, ()
        cls._mixed_in = ([kind for kind in _DATA_TYPES if issubclass(cls, kind)] or [object])[0]
        for hook in ("__repr__", "__str__") if cls._mixed_in is not object else ():
            # The enum's way to show a member comes before that of the type that is mixed in.
            owner = [base for base in cls.__mro__ if base not in _DATA_TYPES and hook in vars(base)][0]
            _native.set_own(cls, hook, vars(owner)[hook])
        made: Any = {}
        for key, value in values.items():
            if _native.is_a(value, auto):
                if id(value) not in made:
                    made[id(value)] = cls._generate_next_value_(key, 1, len(cls), [member._value_ for member in cls])
                value = made[id(value)]
            elif _native.is_a(value, tuple) and any([_native.is_a(part, auto) for part in value]):
                _native.give_up("auto() inside a tuple is not modelled")
            cls._add(key, value)
        return cls

    def _add(cls: Any, name: str, value: Any) -> None:
        same = [member for _, member in cls._named if _is_equal(member._value_, value)]
        member = same[0] if same else cls._mixed_in.__new__(cls, value)
        if not same:
            member._name_, member._value_ = name, value
            if cls.__init__ is not object.__init__:
                member.__init__(*value if isinstance(value, tuple) else (value,))
        _native.set_own(cls, "_named", (*cls._named, (name, member)))
        _native.set_own(cls, name, member)

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in dict(_native.own_attribute(cls, "_named", ())):
            raise AttributeError(f"cannot reassign the member '{name}'")
        _native.set_own(cls, name, value)

    __members__ = property(lambda cls: dict(cls._named))

    def __call__(cls: Any, value: Any) -> Any:
        if isinstance(value, cls):
            return value
        for member in cls:
            if member._value_ == value:
                return member
        found = cls._missing_(value)
        if found is None:
            raise ValueError(f"{value!r} is not a valid {cls.__name__}")
        return found

    def __getitem__(cls, name: str) -> Any:
        return _native.item(cls.__members__, name)

    def __iter__(cls: Any) -> Any:
        return iter([member for name, member in cls._named if member._name_ == name])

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

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"


Enum._unmodelled = " _member_map_ _member_names_ _value2member_map_ "


class StrEnum(str, Enum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: Any) -> Any:
        return name.lower()

    def __str__(self) -> Any:
        return self._value_


class IntEnum(int, Enum):
    def __str__(self) -> Any:
        return str(self._value_)


StrEnum._unmodelled = IntEnum._unmodelled = " "


def unique(enumeration: Any) -> Any:
    if len(enumeration) != len(enumeration.__members__):
        raise ValueError(f"{enumeration.__name__} has a value twice")
    return enumeration
