import abc
import enum
from enum import Enum, StrEnum, auto


class Registered(type):
    made: tuple = ()

    def __new__(mcs, name, bases, body, label="none"):
        cls = super().__new__(mcs, name, bases, {**body, "label": label})
        Registered.made += (name,)
        return cls

    def __init__(cls, name, bases, body, label="none"):
        super().__init__(name, bases, body)
        cls.calls = 0

    def __call__(cls, *args):
        cls.calls += 1
        return super().__call__(*args)

    def __getitem__(cls, key):
        return cls.label + key

    def describe(cls):
        return cls.__name__


class Base(metaclass=Registered):
    def __init__(self, size):
        self.size = size


class Derived(Base, label="wide"):
    def __init__(self, size):
        super().__init__(2 * size)


assert Registered.made == ("Base", "Derived")
assert Derived(3).size == 6
assert (Base.calls, Derived.calls) == (0, 1)
assert Derived["r"] == "wider"
assert Derived.describe() == "Derived"
assert not hasattr(Derived(1), "describe")
assert type(Derived) is Registered
assert isinstance(Derived, type)
assert Derived.__module__ == __name__

Dynamic = type("Dynamic", (dict,), {"double": lambda self: 2 * len(self)})
assert Dynamic(a=1).double() == 2
assert Dynamic.__name__ == "Dynamic"


class Abstract(metaclass=abc.ABCMeta):
    @abc.abstractmethod
    def size(self): ...


class Concrete(Abstract):
    def size(self):
        return 4


assert Concrete().size() == 4


class Color(Enum):
    RED = auto()
    GREEN = 5
    BLUE = auto()
    DEFAULT = RED

    def next(self):
        return Color(self.value + 1)

    @property
    def short(self):
        return self.name[0]


assert [color.value for color in Color] == [1, 5, 6]
assert Color.DEFAULT is Color.RED is Color["RED"] is Color(1)
assert Color.GREEN.next().short == "B"
assert [*Color.__members__] == ["RED", "GREEN", "BLUE", "DEFAULT"]
assert len(Color) == 3
assert Color.RED != 1
assert Color.RED in Color
assert isinstance(Color.RED, Color)
assert {Color.RED: 1, Color.BLUE: 2}[Color(6)] == 2
assert (str(Color.RED), repr(Color.RED), f"{Color.BLUE}") == ("Color.RED", "<Color.RED: 1>", "Color.BLUE")
for bad, error in ((lambda: Color(2), ValueError), (lambda: Color["PINK"], KeyError)):
    try:
        bad()
        raise AssertionError
    except error:
        pass


class Layout(str, Enum):  # noqa: UP042
    NCHW = "NCHW"
    NHWC = "nhwc"


assert Layout("nhwc") == Layout.NHWC == "nhwc" != Layout.NCHW
assert Layout.NHWC in ("nhwc", "x")
assert Layout.NHWC.upper() == "NHWC"
assert {"nhwc": 1}[Layout.NHWC] == 1
assert str(Layout.NHWC) == "Layout.NHWC"


class Mode(StrEnum):
    SAME = auto()


assert f"{Mode.SAME}" == Mode.SAME == "same"


class Kernel(Enum):
    WIDE = (1, 7)

    def __init__(self, height, width):
        self.area = height * width


assert Kernel.WIDE.area == 7


class Forgiving(enum.EnumMeta):
    def parse(cls, text):
        return cls[text.upper()]


class Side(Enum, metaclass=Forgiving):
    LEFT = 0


assert Side.parse("left") is Side.LEFT
assert Side.LEFT
assert [*reversed(Color)] == [Color.BLUE, Color.GREEN, Color.RED]
try:
    Abstract()
    raise AssertionError
except TypeError:
    pass

try:
    Color.RED = 9
except AttributeError:
    Color.note = "kept"
assert (Color.RED.value, Color.note) == (1, "kept")


class Sized(type):
    size = property(lambda cls: 2)


class Shadowed(metaclass=Sized):
    size = 1


assert (Shadowed.size, Shadowed().size) == (2, 1)
