import functools


def signature(a, /, b, c=3, *rest, d, e=5, **more):
    return a, b, c, rest, d, e, more


assert signature(1, 2, d=4) == (1, 2, 3, (), 4, 5, {})
assert signature(1, 2, 6, 7, 8, d=4, a=9) == (1, 2, 6, (7, 8), 4, 5, {"a": 9})
assert signature(*[1, 2], **{"d": 0, "z": 1}) == (1, 2, 3, (), 0, 5, {"z": 1})
for args, kwargs in [((1,), {"d": 1}), ((1, 2), {}), ((1, 2), {"b": 1, "d": 1})]:
    try:
        signature(*args, **kwargs)
    except TypeError:
        continue
    raise AssertionError(args)


def counter():
    count = 0

    def step(by=1):
        nonlocal count
        count += by
        return count

    return step


first, second = counter(), counter()
assert (first(), first(2), second()) == (1, 3, 1)

total = 0


def add(amount):
    global total
    total += amount


add(2), add(3)
assert total == 5


def shares_default(item, into=[]):  # noqa: B006
    into.append(item)
    return into


assert shares_default(1) is shares_default(2)
assert [f() for f in [lambda: i for i in range(3)]] == [2, 2, 2]  # noqa: B023
assert [f() for f in [lambda i=i: i for i in range(3)]] == [0, 1, 2]


def unbound():
    try:
        return total  # noqa: F823
    except UnboundLocalError:
        total = 1
    return total


assert unbound() == 1


def doubled(function):
    @functools.wraps(function)
    def wrapper(*args):
        return 2 * function(*args)

    return wrapper


@doubled
@functools.cache
def fibonacci(n):
    return 1 if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


assert (fibonacci(4), fibonacci.__name__) == (56, "fibonacci")
assert functools.partial(signature, 1, d=0)(2, e=1) == (1, 2, 3, (), 0, 1, {})
assert functools.reduce(lambda a, b: a * b, [2, 3, 4], 1) == 24

log = []


def numbers():
    try:
        for n in range(5):
            log.append(n)
            yield n
        yield from "ab"
    finally:
        log.append("end")


lazy = numbers()
assert log == []
assert (next(lazy), next(lazy), log) == (0, 1, [0, 1])
assert list(lazy) == [2, 3, 4, "a", "b"]
assert (log[-1], next(lazy, None)) == ("end", None)
assert next(n * n for n in range(10**9) if n > 3) == 16
assert (size := len(log)) == size == 6
