import copy
from collections import namedtuple
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple


class Base:
    made = 0
    kinds: tuple = ()

    def __init_subclass__(cls):
        super().__init_subclass__()
        Base.kinds += (cls.__name__,)

    def __init__(self):
        Base.made += 1
        self.order = ["Base"]

    @classmethod
    def make(cls):
        return cls()

    @staticmethod
    def twice(n):
        return 2 * n


class Left(Base):
    def __init__(self):
        super().__init__()
        self.order.append("Left")


class Right(Base):
    def __init__(self):
        super(Right, self).__init__()  # noqa: UP008
        self.order.append("Right")


class Both(Left, Right):
    @property
    def last(self):
        return self.order[-1]

    @last.setter
    def last(self, name):
        self.order[-1] = name


both = Both.make()
assert (both.order, Base.made, both.twice(2)) == (["Base", "Right", "Left"], 1, 4)
assert Base.kinds == ("Left", "Right", "Both")
both.last = "new"
assert (both.last, list(vars(both))) == ("new", ["order"])
assert isinstance(both, (int, Right))
assert issubclass(bool, int)
assert isinstance(None, int | None)
assert not hasattr(both, "missing")
assert not hasattr([], "shape")
assert getattr(both, "missing", 7) == 7
both.__dict__.update(extra=1)
assert both.extra == 1
twin = copy.deepcopy(both)
twin.order.clear()
assert (len(both.order), len(copy.copy(both).order), type(twin)) == (3, 3, Both)


class Vector:
    def __init__(self, *parts):
        self.parts = parts

    def __add__(self, other):
        return (
            Vector(*(a + b for a, b in zip(self, other, strict=True))) if isinstance(other, Vector) else NotImplemented
        )

    def __radd__(self, other):
        return Vector(*(a + other for a in self))

    def __getitem__(self, index):
        return self.parts[index]

    def __len__(self):
        return len(self.parts)

    def __eq__(self, other):
        return self.parts == other.parts

    def __call__(self, scale):
        return [scale * a for a in self]

    def __getattr__(self, name):
        if name not in "xy":
            raise AttributeError(name)
        return self["xy".index(name)]


assert sum([Vector(1, 2), Vector(3, 4)]) == Vector(4, 6)
assert Vector(1) != Vector(2)
assert (Vector(1, 2)(3), Vector(1, 2).y, 2 in Vector(1, 2), bool(Vector())) == ([3, 6], 2, True, False)
assert not hasattr(Vector(), "z")


@dataclass
class Options:
    width: int
    depth: int = 2
    layers: list = field(default_factory=list)

    def __post_init__(self):
        self.size = self.width * self.depth


assert (Options(3).size, Options(3, depth=4).size) == (6, 12)
assert Options(1).layers is not Options(1).layers
assert replace(Options(1), width=2) == Options(2)


class Point(NamedTuple):
    x: int
    y: int = 5


Pair = namedtuple("Pair", "first second")
assert (Point(1), Point(y=1, x=2).x, Pair(1, 2)._replace(first=0)) == ((1, 5), 2, (0, 2))


class Counting(dict):
    def __setitem__(self, key, value):
        super().__setitem__(key, value + 1)


counting = Counting(a=1)
counting["b"] = 1
assert counting == {"a": 1, "b": 2}


def takes(owner, name):
    try:
        setattr(owner, name, 1)
    except AttributeError:
        return False
    return True


class Slotted:
    __slots__ = ("width",)


class AlsoSlotted(Slotted):
    __slots__ = "depth"


class Open(Slotted):
    pass


@dataclass(slots=True)
class Compact:
    width: int = 3


assert [takes(AlsoSlotted(), name) for name in ("width", "depth", "dep")] == [True, True, False]
assert [takes(owner, "height") for owner in (Slotted(), Open(), Compact())] == [False, True, False]
assert takes(Compact(), "width")


_Private__shared = "mangled"


class Private:
    __slots__ = ("__size",)
    __limit: int = 4

    def __init__(self, __size=1):
        self.__size = __size

    def __doubled(self):
        return [self.__size * factor for factor in (1, 2)]

    def describe(self):
        match self.__doubled():
            case [__first, __second]:
                return __first, __second, self.__limit, __shared, dict(__key=0)  # noqa: C408, F821


class _Heir(Private):
    def __init__(self):
        super().__init__(_Private__size=3)
        self.__size = 5

    class __Inner:
        __depth = 6


assert _Heir().describe() == (3, 6, 4, "mangled", {"__key": 0})
assert (_Heir()._Private__size, _Heir()._Heir__size, _Heir._Heir__Inner._Inner__depth) == (3, 5, 6)
assert not hasattr(_Heir(), "__size")
assert Private._Private__doubled.__name__ == "__doubled"
assert list(Private.__annotations__) == ["_Private__limit"]


class Mode(Enum):
    TRAIN = 1
    __hidden = 2


assert list(Mode) == [Mode.TRAIN]

depth = "global"


def configure(depth, width):
    class Config:
        depth = depth
        size = width

    return Config.depth, Config.size


assert configure(1, 2) == ("global", 2)
assert (chosen := 1 if not depth else 2 if depth else 3) == chosen == 2
assert (either := 0 or 4) == either == 4


class Root:
    def size(self):
        return 1


class Doubling:
    def size(self):
        return 2 * super().size()


class Rebased(Root):
    def size(self, extra=1):
        self.__dict__.update(locals())
        return super().size() + self.extra, sorted(vars(self))


Rebased.__bases__ = (Doubling, *Rebased.__bases__)
assert Rebased().size() == (3, ["__class__", "extra", "self"])
assert Rebased.__bases__ == (Doubling, Root)
assert isinstance(Rebased(), Doubling)
assert not hasattr(Rebased, "__KIND__")
assert [hasattr(value, "__len__") for value in (1, 0.5, None, "", ())] == [False, False, False, True, True]
