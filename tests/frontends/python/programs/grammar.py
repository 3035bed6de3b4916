# fmt: off
# ruff: noqa
shape = 2, 3
wider = *[1], *shape[:1], *(4, 5)
assert wider == (1, 2, 4, 5)


def dedented():
    return (shape.
count(2) +
  1)


assert dedented() == 2

µ = ﬁlter_size = 3
assert μ + filter_size == 6 and dict(µ=1) == {"\u03bc": 1}

assert (6 & 3 ^ 1, 6 ^ 3 & 1, -2 ** 2, 2 ** -1 * 4, not 1 == 2, 1 < 2 < 3 != 4) == (3, 7, -4, 2.0, True, True)
assert (first := 1 if shape else 2) == first == 1
assert f"{first=} {first = :>3} {'a'!r:{first + 3}}|{{}}" == "first=1 first =   1 'a' |{}"

type(dedented).__name__
with_comma = 1,
assert with_comma == (1,)


class Point:
    x = 1


type(Point()).y = 2
assert Point.y == 2
match Point():
    case Point(x=1 as found):
        assert found == 1
    case _:
        assert False
