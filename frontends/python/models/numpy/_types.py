"""The types of elements, the classes of their scalars, and how they combine (NEP 50)."""

from typing import TYPE_CHECKING, Any

import _native

_KINDS = "buifc"
# The most elements that an array lists. Tables of floats seldom decide a size.
_MOST_LISTED = {"f": 256, "c": 0, "U": 1_000_000, "O": 1_000_000}
_MOST_INTEGERS_LISTED = 5000
_BY_NAME: dict[str, "dtype"] = {}


class generic:
    """A scalar that is an object. It holds an array without axes; _scalars.py has its methods."""

    _dtype: "dtype | None" = None

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


# fmt: off
class number(generic): ...
class integer(number): ...
class signedinteger(integer): ...
class unsignedinteger(integer): ...
class inexact(number): ...
class floating(inexact): ...
class complexfloating(inexact): ...
class flexible(generic): ...
class character(flexible): ...
class bool_(generic): ...
class int8(signedinteger): ...
class int16(signedinteger): ...
class int32(signedinteger): ...
class int64(signedinteger): ...
class uint8(unsignedinteger): ...
class uint16(unsignedinteger): ...
class uint32(unsignedinteger): ...
class uint64(unsignedinteger): ...
class float16(floating): ...
class float32(floating): ...
class float64(floating):
    _stands_for = float
class complex64(complexfloating): ...
class complex128(complexfloating): ...
class str_(character):
    _stands_for = str
class object_(generic): ...
# fmt: on


class dtype:
    _is_frozen = True
    name: str
    kind: str
    char: str
    itemsize: int
    type: Any
    _most_listed: int
    _range: tuple[int, int] | None  # Of the integers that we follow.

    def __new__(cls, dtype: Any) -> "dtype":
        return type_named(dtype)

    @property
    def str(self) -> Any:
        return f"{'|' if self.itemsize == 1 else '<'}{self.kind}{self.itemsize}"

    def __eq__(self, other: Any) -> bool:
        is_torchs = not isinstance(other, (int, float)) and _native.defines(type(other), "_schema_type")
        return not is_torchs and not isinstance(other, (int, float)) and self is type_named(other)

    def __hash__(self) -> int:
        return id(self)

    def __str__(self) -> Any:
        return self.name

    def __repr__(self) -> Any:
        return f"dtype('{self.name}')"


def _define(scalar: Any, kind: str, itemsize: int, char: str, *other_names: str) -> dtype:
    made: dtype = _native.allocate(dtype)
    made.type, made.kind, made.char, made.name = scalar, kind, char, scalar.__name__.removesuffix("_")
    made._most_listed, made._range = _MOST_LISTED.get(kind, _MOST_INTEGERS_LISTED), (0, 1) if kind == "b" else None
    if kind in "iu":
        quarter = 1 << (8 * itemsize - 2)
        most = quarter - 1 + quarter
        made._range = (-most - 1, most) if kind == "i" else (0, most if itemsize == 8 else 2 * most + 1)
    if kind == "U":  # Its width is that of the longest text, and part of its name.
        made.name = made.itemsize = _native.unmodelled("the width of an array of text")
    else:
        made.itemsize = itemsize
    scalar._dtype, scalar._takes_unknown_floats = made, True
    for name in (scalar.__name__, f"{kind}{itemsize}", char, *other_names):
        _BY_NAME[name] = made
    return made


BOOL = _define(bool_, "b", 1, "?", "bool")
INT8, UINT8 = _define(int8, "i", 1, "b", "byte"), _define(uint8, "u", 1, "B", "ubyte")
INT16, UINT16 = _define(int16, "i", 2, "h", "short"), _define(uint16, "u", 2, "H", "ushort")
INT32, UINT32 = _define(int32, "i", 4, "i", "intc"), _define(uint32, "u", 4, "I", "uintc")
INT64 = _define(int64, "i", 8, "l", "int", "int_", "intp", "long")
UINT64 = _define(uint64, "u", 8, "L", "uint", "uintp", "ulong")
FLOAT16, FLOAT32 = _define(float16, "f", 2, "e", "half"), _define(float32, "f", 4, "f", "single")
FLOAT64 = _define(float64, "f", 8, "d", "double", "float")
COMPLEX64 = _define(complex64, "c", 8, "F", "csingle")
COMPLEX128 = _define(complex128, "c", 16, "D", "cdouble", "complex")
TEXT, OBJECT = _define(str_, "U", 0, "U", "str"), _define(object_, "O", 8, "O", "object")
OF_PYTHON = {bool: BOOL, int: INT64, float: FLOAT64, str: TEXT, object: OBJECT}


def type_named(spec: Any) -> dtype:
    if isinstance(spec, dtype):
        return spec
    if isinstance(spec, (int, float)) or _native.defines(type(spec), "_schema_type"):
        raise TypeError(f"NumPy needs one of its types of elements, and got {spec!r}")
    found: dtype | None = FLOAT64 if spec is None else None
    if isinstance(spec, str):
        found = _BY_NAME.get(spec.lstrip("<=|"))
    elif isinstance(spec, type):
        found = spec._dtype if issubclass(spec, generic) else OF_PYTHON.get(spec)
    if found is None:
        _native.give_up("this type of NumPy's is not modelled")
    return found


def type_or(spec: Any, default: dtype) -> dtype:
    return default if spec is None else type_named(spec)


def type_of_number(value: float) -> dtype:
    return FLOAT64 if isinstance(value, float) else BOOL if isinstance(value, bool) else INT64


def sized(kind: str, itemsize: int) -> dtype:
    return _BY_NAME[f"{kind}{itemsize}"]


def is_integral(of: dtype) -> bool:
    return of._range is not None


def is_numeric(of: dtype) -> bool:
    return of is not TEXT and of is not OBJECT


def as_inexact(of: dtype) -> dtype:
    """The narrowest type of floats that suits some integers."""
    return sized("f", _native.min(2 * of.itemsize, 8)) if is_integral(of) else of


def as_real(of: dtype) -> dtype:
    return sized("f", of.itemsize // 2) if of.kind == "c" else of


def promoted(a: dtype, b: dtype) -> dtype:
    if a is b:
        return a
    if a is OBJECT or b is OBJECT:
        return OBJECT
    if a is TEXT or b is TEXT:
        _native.give_up("an array of both text and numbers is not modelled")
    if _KINDS.find(a.kind) > _KINDS.find(b.kind):
        a, b = b, a
    if a is BOOL or a.kind == b.kind:
        return a if a.itemsize > b.itemsize else b
    if b.kind == "i":
        return FLOAT64 if a is UINT64 else sized("i", _native.max(2 * a.itemsize, b.itemsize))
    return sized(b.kind, _native.max(as_inexact(a).itemsize * (2 if b.kind == "c" else 1), b.itemsize))


def common_type(types: list[dtype], numbers: list[float]) -> dtype:
    """One of Python's numbers counts only if it is of a higher kind than all the types."""
    found = types[0] if types else BOOL
    for other in types:
        found = promoted(found, other)
    for value in numbers:
        own = type_of_number(value)
        if found is BOOL or found is TEXT or (own is FLOAT64 and is_integral(found)):
            found = promoted(found, own)
    return found


def promote_types(type1: Any, type2: Any, /) -> dtype:
    return promoted(type_named(type1), type_named(type2))


def is_castable(source: dtype, target: dtype, casting: str) -> bool:
    if source is target or casting == "unsafe":
        return True
    if casting == "same_kind" and is_numeric(source) and is_numeric(target):
        return _KINDS.find(source.kind) <= _KINDS.find(target.kind)
    return casting in ("safe", "same_kind") and promoted(source, target) is target


def can_cast(from_: Any, to: Any, casting: str = "safe") -> bool:
    return is_castable(type_named(from_), type_named(to), casting)


def issubdtype(arg1: Any, arg2: Any) -> bool:
    own, wanted = [
        one if isinstance(one, type) and issubclass(one, generic) else type_named(one).type for one in (arg1, arg2)
    ]
    return issubclass(own, wanted)


_ABSTRACT = generic, number, integer, signedinteger, unsignedinteger, inexact, floating, complexfloating, flexible
# As names in NumPy, these were Python's own.
_DROPPED = ("complex", "float", "object")
SCALAR_TYPES: dict[str, Any] = {name: of.type for name, of in _BY_NAME.items() if name[3:] and name not in _DROPPED}
SCALAR_TYPES |= {kind.__name__: kind for kind in (*_ABSTRACT, character)}
