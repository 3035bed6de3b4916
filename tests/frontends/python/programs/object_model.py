import enum
import math


def fails(kind, action):
    try:
        action()
    except kind:
        return True
    return False


class Name:
    def __init__(self, text):
        self.text = text

    def __eq__(self, other):
        return self.text == getattr(other, "text", other)

    def __hash__(self):
        return hash(self.text)


class Colliding(Name):
    def __hash__(self):
        return 7


class Unhashable:
    def __eq__(self, other):
        return super().__eq__(other)


table = {Name("a"): 1, "b": 2, (Name("c"), 1): 3, Colliding("x"): 4, Colliding("y"): 5, 7: 6, frozenset({1, 2}): 7}
keys = ["a", Name("b"), ("c", 1.0), Colliding("x"), Colliding("y"), 7, frozenset([2, 1])]
assert [table[key] for key in keys] == [1, 2, 3, 4, 5, 6, 7]
assert (Name("z") in table, Unhashable() == Unhashable(), keys.append in {keys.append}, hash(5)) == (
    False,
    False,
    True,
    5,
)
assert fails(TypeError, lambda: {Unhashable()})
assert fails(TypeError, lambda: {([],): 1})

numbers = {1, 2, 3}
numbers ^= {3, 4}
numbers.intersection_update([1, 4, 5], (1, 4))
assert (numbers, numbers > {1}, type(frozenset() | numbers), isinstance(frozenset(), set), {7}.pop()) == (
    {1, 4},
    True,
    frozenset,
    False,
    7,
)
assert fails(TypeError, lambda: numbers | [1])
assert fails(AttributeError, lambda: frozenset().add)
sizes = dict.fromkeys("ab", 1)
assert (
    sizes.keys() >= {"a"},
    ("a", 1) in sizes.items(),
    repr(sizes.values()),
    [*reversed(sizes)],
    sizes.popitem(),
) == (
    True,
    True,
    "dict_values([1, 1])",
    ["b", "a"],
    ("b", 1),
)

items = [*range(6)]
items[::2] = "abc"
del items[1:3]
assert (items, items.index(5, -2), list.__add__(items, [0])[-1], [*iter(items.pop, "a")]) == ([], 3, 0, [5, "c", 3])
assert sorted([(1, "b"), (0, "z"), (1, "a")], key=lambda pair: pair[0], reverse=True) == [(1, "b"), (1, "a"), (0, "z")]
assert fails(TypeError, lambda: sorted([1, "a"]))
assert (sum([0.5, 0.25, 0.25]), slice(1, 2) == slice(1, 2, None), repr(...)) == (1.0, True, "Ellipsis")


class Aliased:
    """Reads `size` as `width`."""

    width = 3

    def __getattribute__(self, name):
        return super().__getattribute__("width" if name == "size" else name)

    def __getattr__(self, name):
        return name.upper()


class Attributes(dict):
    def __init__(self, **values):
        super().__init__(**values)
        self.__dict__ = self


class Slotted:
    __slots__ = ("_size",)

    @property
    def size(self):
        return self._size

    @size.deleter
    def size(self):
        del self._size

    class Inner:
        def method(self):
            return lambda: None


attributes, slotted = Attributes(a=1), Slotted()
attributes.b, attributes["c"], slotted._size = 2, 3, 4
del slotted.size
assert (Aliased().size, Aliased().other, Aliased.__doc__, Slotted.__doc__) == (
    3,
    "OTHER",
    "Reads `size` as `width`.",
    None,
)
assert (attributes.c, vars(attributes), hasattr(slotted, "size"), hasattr(slotted, "__dict__")) == (
    3,
    {"a": 1, "b": 2, "c": 3},
    False,
    False,
)
assert fails(AttributeError, lambda: delattr(slotted, "_size"))
assert Slotted.Inner().method().__qualname__ == "Slotted.Inner.method.<locals>.<lambda>"
assert (repr(int), repr(Slotted.Inner)[-16:], bool.__bases__, Colliding.mro()) == (
    "<class 'int'>",
    ".Slotted.Inner'>",
    (int,),
    [Colliding, Name, object],
)
assert [name for name in dir(Colliding("a")) if not name.startswith("_")] == ["text"]
renamed = Name("a")
renamed.__class__ = Colliding
assert (type(renamed), Name.__eq__.__get__(renamed)("a"), vars(renamed) | {"b": 1}) == (
    Colliding,
    True,
    {"text": "a", "b": 1},
)


class Even(type):
    @classmethod
    def __prepare__(mcs, name, bases):
        return {"step": 2}

    def __instancecheck__(cls, value):
        return value % cls.half == 0


class Multiple(metaclass=Even):
    half = step  # noqa: F821


assert [isinstance(value, Multiple) for value in (2, 3)] == [True, False]

error = ImportError("no module", name="layers")
error.add_note("install it")
assert (repr(error), error.name, error.__notes__, error.__cause__, StopIteration(1).value) == (
    "ImportError('no module')",
    "layers",
    ["install it"],
    None,
    1,
)


class Access(enum.Flag):
    READ = enum.auto()
    WRITE = enum.auto()
    BOTH = READ | WRITE


class Size(enum.Enum):
    def __new__(cls, code, width):
        member = object.__new__(cls)
        member._value_, member.width = code, width
        return member

    SMALL = "s", 8


assert (Access.READ | Access.WRITE, [*Access], ~Access.READ, Access.READ in Access.BOTH, bool(Access(0))) == (
    Access.BOTH,
    [Access.READ, Access.WRITE],
    Access.WRITE,
    True,
    False,
)
assert (Size("s").width, enum.Enum("Color", "RED GREEN").GREEN.value, f"{Size.SMALL:>11}") == (8, 2, " Size.SMALL")

assert (math.fsum([0.1] * 10), math.hypot(3, 4), math.copysign(2, -0.0), math.isqrt(10**40), math.gcd(2**70, 12)) == (
    1.0,
    5.0,
    -2.0,
    10**20,
    4,
)
assert (
    math.degrees(math.pi),
    math.atan2(1, 0),
    math.log1p(0),
    math.ldexp(1.5, 3),
    math.modf(2.5),
    math.perm(4, 2),
) == (
    180.0,
    math.pi / 2,
    0.0,
    12.0,
    (0.5, 2.0),
    12,
)
assert fails(ValueError, lambda: math.acos(2))
assert fails(OverflowError, lambda: math.cosh(1000))
