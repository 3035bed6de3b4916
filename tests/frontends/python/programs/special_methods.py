import math
from collections import OrderedDict, namedtuple


def outcome(action):
    try:
        return action()
    except (AttributeError, OverflowError, TypeError, ValueError) as error:
        return type(error).__name__


class Sized:
    def __init__(self, size):
        self.size = size

    def __len__(self):
        return self.size


class Flag(Sized):
    def __bool__(self):
        return self.size


class Returning:
    def __init__(self):
        return self


assert [outcome(lambda n=n: len(Sized(n))) for n in (0, -1, 1.5, None)] == [0, "ValueError", "TypeError", "TypeError"]
assert [outcome(lambda n=n: bool(Sized(n))) for n in (2, 0, -1)] == [True, False, "ValueError"]
assert [outcome(lambda n=n: bool(Flag(n))) for n in (False, 1)] == [False, "TypeError"]
assert outcome(Returning) == "TypeError"


class Left:
    def __add__(self, other):
        return "add"

    def __radd__(self, other):
        return "radd"

    def __lt__(self, other):
        return "lt"

    def __gt__(self, other):
        return "gt"


class Heir(Left):
    pass


class Overriding(Left):
    def __radd__(self, other):
        return "overridden"


assert [Left() + right for right in (Left(), Heir(), Overriding())] == ["add", "add", "overridden"]
assert [Left() < Left(), Left() < Heir(), Heir() < Left()] == ["lt", "gt", "lt"]


class Wrapper:
    absent = property(lambda self: Left().nothing)
    broken = property(lambda self: len(Sized(-1)))
    present = property(lambda self: 1)

    def __getattr__(self, name):
        return name


assert (Wrapper().absent, Wrapper().present, outcome(lambda: Wrapper().broken)) == ("absent", 1, "ValueError")


def derive_twice():
    class Twice(Left, Left):
        pass


assert outcome(derive_twice) == "TypeError"
assert OrderedDict(a=1, b=2) != OrderedDict(b=2, a=1)
assert OrderedDict(a=1, b=2) == {"b": 2, "a": 1} == OrderedDict(b=2, a=1) == OrderedDict(b=2, a=1) != 1
assert [outcome(lambda f=f: namedtuple("Point", f)) for f in ("x x", "_x")] == ["ValueError"] * 2
assert outcome(lambda: math.exp(710)) == "OverflowError"
assert math.exp(709) < math.exp(math.inf)

assert outcome(lambda: Left[int]) == "TypeError"


def formatted(value, spec):
    return outcome(lambda: f"{value:{spec}}")


def filled(template, values):
    return outcome(lambda: template % values)


assert formatted(1.5, "d") == formatted(1, "s") == formatted("a", ".2f") == "ValueError"
assert formatted(None, ">3") == formatted([1], "3") == "TypeError"
assert (formatted(1, "3d"), formatted("a", "2s")) == ("  1", "a ")
assert [filled("%d%%%s", values) for values in ((1, 2), (1,), (1, 2, 3), 1)] == ["1%2"] + ["TypeError"] * 3


class Pair(tuple):
    def __format__(self, spec):
        return spec.join(self)


assert formatted(Pair(["a", "b"]), "-") == "a-b"


class Doubling(dict):
    def __getitem__(self, key):
        return 2 * super().__getitem__(key)


class Listing(Doubling):
    def __iter__(self):
        return super().__iter__()


assert {**Doubling(a=1)} == dict(Doubling(a=1)) == (lambda **named: named)(**Doubling(a=1)) == {"a": 1}
assert {**Listing(a=1)} == dict(Listing(a=1)) == {"a": 2}
Sizes = list[int]
assert Sizes((1, 2)) == [1, 2]
assert not isinstance(Sizes, type)
