import abc
import bisect
import collections
import contextlib
import copy
import functools
import heapq
import numbers
import operator
import statistics
import threading
import typing
from collections.abc import Callable, Hashable, Iterable, Mapping, MutableMapping, MutableSequence, Sequence, Sized
from decimal import Decimal
from fractions import Fraction

counts = collections.Counter("abracadabra")
assert (counts.most_common(2), counts["z"], (counts - collections.Counter("aab"))["a"]) == ([("a", 5), ("b", 2)], 0, 3)
chain = collections.ChainMap({}, {"a": 1})
chain["b"] = 2
assert (dict(chain), chain.get("c"), chain.maps[0]) == ({"a": 1, "b": 2}, None, {"b": 2})
assert collections.UserDict(a=1).setdefault("b", 2) + collections.UserList([1, 2]).pop() == 4
ring = collections.deque([1, 2, 3], maxlen=4)
ring.rotate(1)
ring.extendleft([5, 6])
assert (repr(ring), 3 in ring, [*reversed(ring)]) == ("deque([6, 5, 3, 1], maxlen=4)", True, [1, 3, 5, 6])
Size = collections.namedtuple("Size", "height width", defaults=[1])
assert (repr(Size._make([2, 3])), Size._field_defaults) == ("Size(height=2, width=3)", {"width": 1})


class Settings(MutableMapping):
    def __init__(self):
        self.held = {}

    def __getitem__(self, key):
        return self.held[key]

    def __setitem__(self, key, value):
        self.held[key] = value

    def __delitem__(self, key):
        del self.held[key]

    def __iter__(self):
        return iter(self.held)

    def __len__(self):
        return len(self.held)


settings = Settings()
settings.update({"a": 1}, b=2)
assert (settings.pop("a"), "b" in settings, [*settings.items()], settings == {"b": 2}) == (1, True, [("b", 2)], True)
kinds = (Iterable, Sized, Sequence, MutableSequence, Mapping, Callable)
values = ([], "", {}, range(1), ring, iter(()), len, settings, 1, None)
assert ["".join(str(int(isinstance(value, kind))) for kind in kinds) for value in values] == [
    *("111100", "111000", "110010", "111000", "111100", "100000", "000001", "110010", "000000", "000000")
]
assert not isinstance([], Hashable)
with contextlib.suppress(TypeError):
    abc.ABCMeta("Half", (Mapping,), {"__len__": len})()
    raise AssertionError


class Shape(abc.ABC):
    pass


Shape.register(range)
assert (isinstance(range(1), Shape), isinstance([], Shape)) == (True, False)
assert [isinstance(value, numbers.Rational) for value in (1, True, 1.0, Fraction(1, 2))] == [True, True, False, True]
assert str(Decimal("0.1") + Decimal("0.2")) == "0.3"
assert Fraction("3/4") + Fraction(1, 4) == 1
assert (statistics.mean([1, 2, 6]), statistics.median([4, 1, 2, 3]), statistics.mode("aab")) == (3, 2.5, "a")
assert (statistics.fmean([1, 2]), statistics.pvariance([1.0, 3.0])) == (1.5, 1.0)

heap = [5, 1, 4]
heapq.heapify(heap)
heapq.heappush(heap, 2)
assert ([heapq.heappop(heap), heapq.heappop(heap)], heapq.nlargest(2, [1, 7, 3, 9], key=operator.neg)) == (
    [1, 2],
    [1, 3],
)
assert (bisect.bisect_right([10, 20, 20], 20), bisect.bisect_left([10, 20, 20], 20)) == (3, 1)
assert operator.methodcaller("upper")(operator.attrgetter("__name__")(Size)) == "SIZE"


@functools.total_ordering
class Rank:
    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return self.value == other.value

    def __lt__(self, other):
        return self.value < other.value


@functools.singledispatch
def describe(value):
    return "other"


describe.register(int, lambda value: "int")
assert (Rank(2) >= Rank(1), describe(True), describe("")) == (True, "int", "other")
assert sorted([1, 3, 2], key=functools.cmp_to_key(lambda a, b: b - a)) == [3, 2, 1]
boxed = functools.cache(lambda: [])
first = boxed()
boxed.cache_clear()
assert boxed() is not first


class Stateful:
    def __init__(self):
        self.kept, self.dropped = [1], 2

    def __getstate__(self):
        return {"kept": self.kept}


class Shared:
    def __deepcopy__(self, memo):
        return self


original = [Stateful(), Shared(), counts]
copied = copy.deepcopy(original)
assert (vars(copied[0]), copied[0].kept is original[0].kept, copied[1] is original[1]) == ({"kept": [1]}, False, True)
assert copied[2] == counts
assert copy.copy(original[0]).kept is original[0].kept

closed = []
with contextlib.ExitStack() as stack:
    stack.callback(closed.append, "outer")
    stack.enter_context(threading.Lock())
    stack.enter_context(contextlib.suppress(KeyError))
    stack.callback(closed.append, "inner")
    closed.append({}["missing"])
assert closed == ["inner", "outer"]


def raised(action, *arguments):
    try:
        action(*arguments)
    except Exception as error:
        return type(error).__name__


@contextlib.contextmanager
def yielding(count):
    yield from range(count)


def enter(manager):
    with manager:
        pass


assert [raised(enter, yielding(count)) for count in range(3)] == ["RuntimeError", None, "RuntimeError"]
assert (yielding.__name__, functools.wraps(functools.partial(max, 1))(lambda: 1).__name__) == ("yielding", "<lambda>")
assert raised(lambda: [ring.append(item) for item in ring]) == "RuntimeError"
assert (copy.copy(ring).pop(), len(ring), raised(operator.getitem, ring, slice(2))) == (6, 4, "TypeError")
assert repr(collections.OrderedDict(a=collections.defaultdict(list) | {1: 2})) == (
    "OrderedDict({'a': defaultdict(<class 'list'>, {1: 2})})"
)
assert collections.namedtuple("Row", "a def a", rename=True)._fields == ("a", "_1", "_2")
assert raised(collections.namedtuple, "Row", "top-1") == raised(lambda: Size(1)._replace(depth=1)) == "ValueError"
assert raised(lambda: Size(1).depth) == "AttributeError"
assert raised(copy.deepcopy, {"keys": {}.keys()}) == raised(copy.deepcopy, [threading.Lock()]) == "TypeError"


class Monitor:
    is_better = operator.lt

    def __init__(self):
        self.hooks = {self: self.itself}

    def itself(self):
        return self


twin = copy.deepcopy(Monitor())
assert twin.hooks[twin]() is twin
assert twin.is_better(1, 2)


class Searching(typing.Protocol):
    def add(self, items, item): ...


class Named:
    def __init__(self, name):
        self.name = name


class Index(Searching, Named):
    find, add = bisect.bisect, heapq.heappush


index, heap = Index("a"), [2]
index.add(heap, 1)
assert (index.name, index.find(heap, 1), heap) == ("a", 1, [1, 2])
