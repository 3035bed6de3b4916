from typing import Any


def chain(*iterables: Any) -> Any:
    return _flatten(iterables)


def _flatten(iterables: Any) -> Any:
    for iterable in iterables:
        yield from iterable


setattr(chain, "from_iterable", _flatten)  # noqa: B010


def count(start: Any = 0, step: Any = 1) -> Any:
    while True:
        yield start
        start += step


def repeat(value: Any, times: Any = None) -> Any:
    return (value for _ in (count() if times is None else range(times)))


def cycle(iterable: Any) -> Any:
    values = [*iterable]
    while values:
        yield from values


def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Any:
    total = initial
    if total is not None:
        yield total
    for value in iterable:
        total = value if total is None else total + value if func is None else func(total, value)
        yield total


def islice(iterable: Any, *bounds: Any) -> Any:
    part = slice(*bounds)
    start, step = part.start or 0, part.step or 1
    for position, value in zip(count() if part.stop is None else range(max(part.stop, start)), iterable, strict=False):
        if position >= start and (position - start) % step == 0:
            yield value


def pairwise(iterable: Any) -> Any:
    values = [*iterable]
    return zip(values, values[1:], strict=False)


def zip_longest(*iterables: Any, fillvalue: Any = None) -> Any:
    columns = [[*iterable] for iterable in iterables]
    rows = range(max([len(column) for column in columns], default=0))
    return (tuple([column[row] if row < len(column) else fillvalue for column in columns]) for row in rows)


def product(*iterables: Any, repeat: int = 1) -> Any:
    rows: Any = [()]
    for column in [[*iterable] for iterable in iterables] * repeat:
        rows = [(*row, value) for row in rows for value in column]
    return iter(rows)


def _choices(values: Any, length: int, may_follow: Any) -> Any:
    rows: Any = [()]
    for _ in range(length):
        rows = [(*row, at) for row in rows for at in range(len(values)) if may_follow(row, at)]
    return iter([tuple([values[at] for at in row]) for row in rows])


def permutations(iterable: Any, r: Any = None) -> Any:
    values = [*iterable]
    return _choices(values, len(values) if r is None else r, lambda row, at: at not in row)


def combinations(iterable: Any, r: int) -> Any:
    return _choices([*iterable], r, lambda row, at: not row or at > row[-1])
