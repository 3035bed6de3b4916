import copy
import functools
import inspect
import sys
import types


def scale(size, factor, offset=0, *rest, exact=True, **more):
    pass


def described(function):
    return [(p.name, p.kind.name, p.default) for p in inspect.signature(function).parameters.values()]


EMPTY = inspect.Parameter.empty
assert described(functools.partial(scale, 1, 2, exact=False)) == [
    ("offset", "POSITIONAL_OR_KEYWORD", 0),
    ("rest", "VAR_POSITIONAL", EMPTY),
    ("exact", "KEYWORD_ONLY", False),
    ("more", "VAR_KEYWORD", EMPTY),
]
assert described(functools.partial(scale, factor=3, other=4)) == [
    ("size", "POSITIONAL_OR_KEYWORD", EMPTY),
    ("factor", "KEYWORD_ONLY", 3),
    ("offset", "KEYWORD_ONLY", 0),
    ("exact", "KEYWORD_ONLY", True),
    ("more", "VAR_KEYWORD", EMPTY),
]
assert [name for name, _ in inspect.getmembers(sys.modules[__name__], inspect.isfunction)] == ["described", "scale"]
assert not inspect.isgenerator([])

type Size = int | tuple[int, int]
width: Size = 3

settings = types.SimpleNamespace(sizes=[1])
saved = copy.deepcopy(vars(settings))
settings.sizes.append(2)
assert (saved, type(vars(settings))) == ({"sizes": [1]}, dict)

odd = range(1, 9, 2)
assert (repr(odd), odd.index(5), odd.count(4), 3.0 in odd, "3" in odd) == ("range(1, 9, 2)", 2, 0, True, False)
