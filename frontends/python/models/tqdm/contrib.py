from typing import Any


def tenumerate(iterable: Any, start: int = 0, **options: Any) -> Any:
    return enumerate(iterable, start)


def tzip(*iterables: Any, **options: Any) -> Any:
    return zip(*iterables, strict=False)


def tmap(function: Any, *iterables: Any, **options: Any) -> Any:
    return map(function, *iterables)
