"""A progress bar hands on what it is given."""

from typing import Any


class tqdm:
    def __init__(self, iterable: Any = None, *args: Any, **options: Any) -> None:
        self.iterable = iterable

    def __iter__(self) -> Any:
        return iter(self.iterable)

    def __enter__(self) -> Any:
        return self

    def _ignore(*args: Any, **kwargs: Any) -> None:
        pass

    __exit__ = close = set_description = set_postfix = update = write = _ignore


def trange(*bounds: int, **options: Any) -> tqdm:
    return tqdm(range(*bounds))


class auto:
    tqdm, trange = tqdm, trange
