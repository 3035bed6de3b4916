from dataclasses import dataclass
from enum import Enum


@dataclass
class Conv:
    kernel: int
    stride: int = 1


class Norm(Enum):
    BATCH = 1


def kind(value):
    match value:
        case None | True:
            return "flag"
        case 1 | -2 | -1.5 | "a":
            return "literal"
        case Norm.BATCH:
            return "member"
        case []:
            return "empty"
        case [first, *middle, last] if first == last:
            return middle
        case (_, [inner, _]) as whole:
            return inner, len(whole)
        case {"size": int(size), -1: _, **rest}:
            return size, rest
        case Conv(1):
            return "pointwise"
        case Conv(kernel, stride=2 | 4):
            return kernel
        case str() | float():
            return "other scalar"
        case other:
            return [other]


assert [kind(None), kind(True), kind(1), kind(-2), kind(-1.5), kind("a")] == ["flag"] * 2 + ["literal"] * 4
assert kind(Norm.BATCH) == "member"
assert kind(()) == "empty"
assert kind((1, 2, 3, 1)) == [2, 3]
assert kind([1, 1]) == []
assert kind([1]) == [[1]]
assert kind([0, (7, 8)]) == (7, 2)
assert kind({"size": 3, -1: 0, "x": 1}) == (3, {"x": 1})
assert kind({"size": "3", -1: 0}) == [{"size": "3", -1: 0}]
assert kind(Conv(1, 2)) == "pointwise"
assert kind(Conv(3, 4)) == 3
assert kind(Conv(3)) == [Conv(3)]
assert kind("aa") == kind(2.5) == "other scalar"

match 1, 2, 3:
    case a, b:
        raise AssertionError
    case a, *_:
        assert a == 1
match 5:
    case 4:
        raise AssertionError

width = 8
match 4, "x":
    case width, "y":
        raise AssertionError
assert width == 8
