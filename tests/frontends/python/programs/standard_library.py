import contextlib
import dataclasses
import functools
import importlib
import inspect
import math
import numbers
import operator
import os.path
import re
import sys
import types
from collections import OrderedDict, deque
from typing import TypedDict


def scaled(a, /, b, *rest, factor=2, **more):
    return (a + b) * factor


@functools.wraps(scaled)
def wrapper(*args, **kwargs):
    return scaled(*args, **kwargs)


class Layer:
    def __init__(self, width, bias=True):
        self.width = width

    def __getattr__(self, name):
        try:
            return object.__getattribute__(self, name)
        except AttributeError:
            return name


parameters = inspect.signature(wrapper).parameters
assert [*parameters] == ["a", "b", "rest", "factor", "more"]
assert [int(parameter.kind) for parameter in parameters.values()] == [0, 1, 2, 3, 4]
assert (parameters["factor"].default, parameters["a"].default) == (2, inspect.Parameter.empty)
assert [*inspect.signature(Layer).parameters] == [*inspect.signature(Layer(1).__init__).parameters] == ["width", "bias"]
assert (wrapper.__name__, wrapper.__module__) == ("scaled", __name__)
assert getattr(wrapper, "absent", 3) == 3
assert isinstance(scaled, types.FunctionType)
assert not isinstance(Layer(1).__init__, (types.FunctionType, type))
assert Layer(1).anything == "anything"
assert "width" in dir(Layer(1))
assert globals()["scaled"] is scaled
assert importlib.import_module("math") is sys.modules["math"] is math
assert functools.partial(functools.partial(scaled, 1), factor=3).func is scaled


@dataclasses.dataclass(frozen=True)
class Stage:
    depth: int
    _: dataclasses.KW_ONLY
    sizes: list = dataclasses.field(default_factory=list)
    note: str = dataclasses.field(default="", compare=False)


assert Stage(1, note="a") == Stage(1)
assert dataclasses.asdict(Stage(2, sizes=[Stage(1)]))["sizes"] == [{"depth": 1, "sizes": [], "note": ""}]
assert dataclasses.is_dataclass(Stage)
for wrong in (lambda: Stage(1, []), lambda: Stage(1, depth=1), lambda: Stage(1, width=1), Stage):
    with contextlib.suppress(TypeError):
        wrong()
        raise AssertionError


class Options(TypedDict, total=False):
    width: int


assert Options(width=1) == {"width": 1}

queue = deque([1, 2], maxlen=3)
queue.extend([3, 4])
queue.appendleft(0)
assert ([*queue], queue[-1], queue.popleft(), len(queue)) == ([0, 2, 3], 3, 0, 2)
ordered = OrderedDict(a=1, b=2, c=3)
ordered.move_to_end("c", last=False)
assert (ordered.popitem(last=False), [*ordered]) == (("c", 3), ["a", "b"])

assert re.split(r"(\d.*)", "e0.25") == ["e", "0.25", ""]
assert re.split(r"\s*,\s*|x*", "a , bxc") == ["", "a", "", "b", "", "c", ""]
assert re.match(r"(?P<name>[a-z_]+?)(\d{1,2})?$", "conv_12").groups() == ("conv_", "12")
assert re.match(r"(?P<name>[^.]+)\.", "blocks.0")["name"] == "blocks"
assert re.match("b", "ab") is None
assert re.search("B(?:c|d)+", "abdcx", re.I).span() == (1, 4)
assert re.fullmatch("a|ab", "ab").group() == "ab"
assert re.findall(r"(\w)=(\d+)", "k=3 s=12") == [("k", "3"), ("s", "12")]
assert re.sub(r"layer(\d)", r"stage.\1", "layer1.layer2", count=1) == "stage.1.layer2"
assert re.compile("[-+]").sub(lambda found: found[0] * 2, "a-b+") == "a--b++"
assert re.escape("a.b_c") == r"a\.b_c"

assert os.path.join("a", "b/", "c") == "a/b/c"
assert [os.path.split(path) for path in ("/a", "a//b", "c")] == [("/", "a"), ("a", "b"), ("", "c")]
assert [os.path.splitext(path) for path in ("a.b/.c", "d.tar.gz")] == [("a.b/.c", ""), ("d.tar", ".gz")]
assert functools.reduce(operator.mul, operator.itemgetter(0, 2)([2, 3, 4])) == 8
assert isinstance(1, numbers.Integral)
assert isinstance(1.5, numbers.Real)
assert not isinstance(1.5, numbers.Integral)
assert (math.comb(6, 2), math.comb(2, 5), math.factorial(4), math.isqrt(48), math.erf(0)) == (15, 0, 24, 6, 0)
assert math.isclose(0.1 + 0.2, 0.3)
assert not math.isfinite(math.inf)
assert ("-7".zfill(4), "ab".rjust(3), "aB".capitalize()) == ("-007", " ab", "Ab")
assert ["a1".isalnum(), "a_".isalnum(), "a1".islower(), "1".isupper()] == [True, False, True, False]

entered = []


@contextlib.contextmanager
def noting(name):
    entered.append(name)
    yield


noting("twice")(noting("inner")(lambda: None))()
assert entered == ["twice", "inner"]

assert sys.version_info >= (3, 12)
assert sys.version_info.major == 3


def variables(a, b=2):
    return locals()


assert variables(1) == {"a": 1, "b": 2}


@dataclasses.dataclass
class Mutable:
    size: int = 1


for members, error in (({"a": Mutable()}, ValueError), ({"a": 1}, TypeError)):
    with contextlib.suppress(error):
        dataclasses.dataclass(type("Wrong", (), {"__annotations__": {"a": "int", "b": "int"}, **members}))
        raise AssertionError


@functools.lru_cache(maxsize=2)
def boxed(item):
    return [item]


first, second = boxed(1), boxed(2)
assert boxed(1) is first
boxed(3)
assert boxed(1) is first
assert boxed(2) is not second


def small_parts():
    import abc
    import functools
    import queue
    import time
    import typing
    import uuid

    waiting = queue.Queue(2)
    waiting.put("a")
    waiting.put("b")
    assert waiting.full()
    assert (waiting.get(), waiting.qsize(), waiting.empty()) == ("a", 1, False)

    class Shape(abc.ABC):
        def scaled(self, factor, by=0):
            return factor + by

        doubled = functools.partialmethod(scaled, 2, by=1)
        area = abc.abstractproperty(lambda self: 0)

        @property
        @abc.abstractmethod
        def sides(self): ...

    refused = 0
    for members in ({"area": 1}, {"sides": 1}, {"area": 1, "sides": 1}):
        try:
            made = abc.ABCMeta("Made", (Shape,), members)()
        except TypeError:
            refused += 1
    assert (refused, made.doubled(), made.doubled(by=5), Shape.doubled(made)) == (2, 3, 7, 3)

    pair = typing.NamedTuple("Pair", [("left", int), ("right", int)])(1, right=2)
    assert (pair.left, pair[1]) == (1, 2)
    made.name = str(uuid.uuid4())
    time.sleep(0)


small_parts()
