"""Each is lazy, and keeps its place in plain counters, so that a long loop over one can be skipped ahead."""

import _native

if False:  # Annotations are never evaluated, and `collections` itself needs this module.
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any


class _End:
    """What `next` gives in place of an item."""


_END = _End()


def _iter(iterable: Iterable[Any]) -> Iterator[Any]:
    iterator: Iterator[Any] = _native.call_for_user(iter, iterable)
    return iterator


def _has_ended(item: Any) -> bool:
    return _native.is_a(item, _End)


def _count_of(value: Any, role: str, least: int = 0) -> int:
    count: int = _native.call_for_user(_native.index, value)
    if count < least:
        raise ValueError(f"{role} is {count}, and must be at least {least}")
    return count


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start += step


def repeat[T](object: T, times: int | None = None) -> Iterator[T]:
    return (object for _ in (count() if times is None else range(times)))


def cycle[T](iterable: Iterable[T], /) -> Iterator[T]:
    def items(source: Iterator[T]) -> Iterator[T]:
        saved = []
        for item in source:
            saved.append(item)
            yield item
        for position in count() if saved else ():
            yield saved[position % len(saved)]

    return items(_iter(iterable))


def _flatten[T](iterables: Iterable[Iterable[T]], /) -> Iterator[T]:
    return (item for iterable in _iter(iterables) for item in _iter(iterable))


class chain[T]:
    def __init__(self, *iterables: Iterable[T]) -> None:
        self._items = _flatten(iterables)

    @classmethod
    def from_iterable(cls, iterable: Iterable[Iterable[T]], /) -> Iterator[T]:
        return _flatten(iterable)

    def __iter__(self) -> Iterator[T]:
        return self._items

    def __next__(self) -> Any:
        return _native.call_for_user(next, self._items)


def islice[T](iterable: Iterable[T], /, *bounds: Any) -> Iterator[T]:
    if not 1 <= len(bounds) <= 3:
        raise TypeError("islice() takes a stop, or a start and a stop, and then perhaps a step")
    if any(
        [
            bound is not None and not _native.defines(type(bound), "__index__") and not isinstance(bound, int)
            for bound in bounds
        ]
    ):
        raise ValueError("the bounds of islice() must be integers or None")
    part = slice(*bounds)
    start = _count_of(part.start or 0, "the start")
    stop = None if part.stop is None else max(_count_of(part.stop, "the stop"), start)
    step = 1 if part.step is None else _count_of(part.step, "the step", 1)

    def items(source: Iterator[T]) -> Iterator[T]:
        for _ in range(start):
            if _has_ended(next(source, _END)):
                return
        for offset, item in zip(count() if stop is None else range(stop - start), source, strict=False):
            if offset % step == 0:
                yield item

    return items(_iter(iterable))


def batched[T](iterable: Iterable[T], n: int) -> Iterator[tuple[T, ...]]:
    def batches(source: Iterator[T], size: int) -> Iterator[tuple[T, ...]]:
        while batch := [item for _, item in zip(range(size), source, strict=False)]:
            yield tuple(batch)
            if len(batch) < size:
                return

    return batches(_iter(iterable), _count_of(n, "the size of a batch", 1))


def accumulate(
    iterable: Iterable[Any], func: Callable[[Any, Any], Any] | None = None, *, initial: Any = None
) -> Iterator[Any]:
    def totals(source: Iterator[Any]) -> Iterator[Any]:
        total = next(source, _END) if _native.is_a(initial, type(None)) else initial
        if _has_ended(total):
            return
        yield total
        for item in source:
            total = total + item if func is None else _native.call_for_user(func, total, item)
            yield total

    return totals(_iter(iterable))


def compress[T](data: Iterable[T], selectors: Iterable[Any]) -> Iterator[T]:
    return (item for item, is_kept in zip(_iter(data), _iter(selectors), strict=False) if is_kept)


def filterfalse[T](function: Callable[[T], Any] | None, iterable: Iterable[T], /) -> Iterator[T]:
    return (item for item in _iter(iterable) if not _native.call_for_user(function or bool, item))


def takewhile[T](predicate: Callable[[T], Any], iterable: Iterable[T], /) -> Iterator[T]:
    for item in _iter(iterable):
        if not _native.call_for_user(predicate, item):
            return
        yield item


def dropwhile[T](predicate: Callable[[T], Any], iterable: Iterable[T], /) -> Iterator[T]:
    source = _iter(iterable)
    for item in source:
        if not _native.call_for_user(predicate, item):
            yield item
            break
    yield from source


def starmap[T](function: Callable[..., T], iterable: Iterable[Iterable[Any]], /) -> Iterator[T]:
    return (_native.call_for_user(function, *_iter(row)) for row in _iter(iterable))


def pairwise[T](iterable: Iterable[T], /) -> Iterator[tuple[Any, T]]:
    source = _iter(iterable)
    before = next(source, _END)
    for item in source:
        yield before, item
        before = item


def zip_longest(*iterables: Iterable[Any], fillvalue: Any = None) -> Iterator[tuple[Any, ...]]:
    def rows(sources: list[Iterator[Any]]) -> Iterator[tuple[Any, ...]]:
        while True:
            row = [next(source, _END) for source in sources]
            if all([_has_ended(item) for item in row]):
                return
            yield tuple([fillvalue if _has_ended(item) else item for item in row])

    return rows([_iter(iterable) for iterable in iterables])


def tee[T](iterable: Iterable[T], n: int = 2, /) -> tuple[Iterator[T], ...]:
    source = _iter(iterable)
    seen: list[Any] = []

    def items() -> Iterator[Any]:
        for position in count():
            if position == len(seen):
                seen.append(next(source, _END))
            if _has_ended(seen[position]):
                return
            yield seen[position]

    return tuple([items() for _ in range(_count_of(n, "the number of iterators"))])


class groupby:
    def __init__(self, iterable: Iterable[Any], key: Callable[[Any], Any] | None = None) -> None:
        self._source, self._key_of = _iter(iterable), key
        self._item: Any = _END  # It is read, and not yet given out.
        self._key: Any = None
        self._group: list[Any] = []  # Holds the key of the one group that may still be read.

    def _peek(self) -> bool:
        if _has_ended(self._item):
            self._item = next(self._source, _END)
            if _has_ended(self._item):
                return False
            self._key = self._item if self._key_of is None else _native.call_for_user(self._key_of, self._item)
        return True

    def _members(self, group: list[Any]) -> Iterator[Any]:
        while group is self._group and self._peek() and self._key in group:
            item, self._item = self._item, _END
            yield item

    def __iter__(self) -> "groupby":
        return self

    def __next__(self) -> tuple[Any, Iterator[Any]]:
        last, self._group = self._group, []
        while self._peek():
            if self._key not in last:
                self._group = [self._key]
                return self._key, self._members(self._group)
            self._item = _END
        raise StopIteration


def product(*iterables: Iterable[Any], repeat: int = 1) -> Iterator[tuple[Any, ...]]:
    pools = [one if type(one) is range else _native.call_for_user(tuple, one) for one in iterables]
    pools *= _count_of(repeat, "repeat")
    strides = [1]
    for pool in pools[::-1]:
        strides.insert(0, strides[0] * len(pool))

    def row(position: int) -> tuple[Any, ...]:
        return tuple([pool[position // strides[at + 1] % len(pool)] for at, pool in enumerate(pools)])

    return map(row, range(strides[0]))


def _choices[T](
    pool: tuple[T, ...],
    length: int,
    candidates: Callable[[tuple[int, ...]], Iterable[int]],
    chosen: tuple[int, ...] = (),
) -> Iterator[tuple[T, ...]]:
    """`candidates` gives the positions that may follow those chosen so far."""
    if len(chosen) == length:
        yield tuple([pool[at] for at in chosen])
        return
    for at in candidates(chosen):
        yield from _choices(pool, length, candidates, (*chosen, at))


def permutations[T](iterable: Iterable[T], r: int | None = None) -> Iterator[tuple[T, ...]]:
    pool = _native.call_for_user(tuple, iterable)
    length = len(pool) if r is None else _count_of(r, "r")
    return _choices(pool, length, lambda chosen: [at for at in range(len(pool)) if at not in chosen])


def combinations[T](iterable: Iterable[T], r: int) -> Iterator[tuple[T, ...]]:
    pool, length = _native.call_for_user(tuple, iterable), _count_of(r, "r")
    return _choices(
        pool, length, lambda chosen: range(chosen[-1] + 1 if chosen else 0, len(pool) - length + len(chosen) + 1)
    )


def combinations_with_replacement[T](iterable: Iterable[T], r: int) -> Iterator[tuple[T, ...]]:
    pool = _native.call_for_user(tuple, iterable)
    return _choices(pool, _count_of(r, "r"), lambda chosen: range(chosen[-1] if chosen else 0, len(pool)))
