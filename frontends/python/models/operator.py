from typing import Any

import _native

index = _native.index


def add(a: Any, b: Any) -> Any:
    return a + b


def sub(a: Any, b: Any) -> Any:
    return a - b


def mul(a: Any, b: Any) -> Any:
    return a * b


def matmul(a: Any, b: Any) -> Any:
    return a @ b


def truediv(a: Any, b: Any) -> Any:
    return a / b


def floordiv(a: Any, b: Any) -> Any:
    return a // b


def mod(a: Any, b: Any) -> Any:
    return a % b


def pow(a: Any, b: Any) -> Any:
    return a**b


def and_(a: Any, b: Any) -> Any:
    return a & b


def or_(a: Any, b: Any) -> Any:
    return a | b


def eq(a: Any, b: Any) -> Any:
    return a == b


def ne(a: Any, b: Any) -> Any:
    return a != b


def lt(a: Any, b: Any) -> Any:
    return a < b


def le(a: Any, b: Any) -> Any:
    return a <= b


def gt(a: Any, b: Any) -> Any:
    return a > b


def ge(a: Any, b: Any) -> Any:
    return a >= b


def getitem(a: Any, b: Any) -> Any:
    return a[b]


def neg(a: Any) -> Any:
    return -a


def itemgetter(*keys: Any) -> Any:
    return lambda owner: owner[keys[0]] if len(keys) == 1 else tuple([owner[key] for key in keys])


def attrgetter(*paths: str) -> Any:
    def follow(owner: Any, path: str) -> Any:
        for name in path.split("."):
            owner = getattr(owner, name)
        return owner

    return lambda owner: follow(owner, paths[0]) if len(paths) == 1 else tuple([follow(owner, path) for path in paths])
