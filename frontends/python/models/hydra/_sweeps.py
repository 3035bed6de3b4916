"""The functions of the grammar of overrides, most of which make or change a sweep."""

from typing import Any

import _native

MAX_JOBS = 256
TOO_MANY = f"a sweep of over {MAX_JOBS} jobs is not followed"


class Sweep:
    """`choices` is a list, or None for an interval, or a function that picks from the options of a group."""

    _is_frozen = True

    def __init__(self, choices: Any) -> None:
        self.choices = choices


def _operand(args: Any, *named: Any) -> Any:
    given = [value for value in named if value is not None] or args
    if not given:
        raise ValueError("it needs a value")
    return given[0] if len(given) == 1 else Sweep([*given])


def _cast(convert: Any) -> Any:
    def each(value: Any) -> Any:
        if isinstance(value, Sweep):
            return value if value.choices is None else Sweep(each(value.choices))
        if isinstance(value, dict):
            return {key: each(item) for key, item in value.items()}
        if value is None:
            raise ValueError("null cannot be cast")
        return [each(item) for item in value] if isinstance(value, list) else convert(value)

    return lambda *args, value=None: each(_operand(args, value))


def _to_bool(value: Any) -> bool:
    if isinstance(value, str) and value.lower() not in ("true", "false"):
        raise ValueError(f"'{value}' is neither true nor false")
    return value.lower() == "true" if isinstance(value, str) else bool(value)


def _choice(*args: Any) -> Sweep:
    if not args:
        raise ValueError("it needs a value")
    return Sweep([*args])


def _range(start: Any, stop: Any = None, step: Any = 1) -> Sweep:
    bounds = (0, start, step) if stop is None else (start, stop, step)
    if not all([type(bound) in (int, float) for bound in bounds]) or step == 0:
        raise ValueError("it takes numbers, and a step that is not 0")
    is_whole = all([type(bound) is int for bound in bounds])
    # Hydra counts in decimals, so that 0.1 three times is 0.3.
    at, stop, step = bounds if is_whole else [_native.import_module("decimal").Decimal(str(bound)) for bound in bounds]
    choices: list[Any] = []
    while at < stop if step > 0 else at > stop:
        if len(choices) == MAX_JOBS:
            _native.give_up(TOO_MANY)
        choices.append(at if is_whole else float(at))
        at += step
    return Sweep(choices)


def _tag(*args: Any, sweep: Any = None) -> Any:
    last = sweep if sweep is not None or not args else args[-1]
    if not isinstance(last, Sweep):
        raise ValueError("its last argument must be a sweep")
    return last


def _sort(*args: Any, sweep: Any = None, list: Any = None, reverse: bool = False) -> Any:
    value = _operand(args, list, sweep)
    if isinstance(value, Sweep):
        return Sweep(sorted(value.choices, reverse=reverse))
    return sorted(value, reverse=reverse) if type(value) is type([]) else value


def _shuffle(*args: Any, sweep: Any = None, list: Any = None) -> Any:
    """The order of the jobs makes no difference."""
    value = _operand(args, list, sweep)
    return value if isinstance(value, Sweep) else _native.give_up("a list that Hydra shuffles is not modelled")


def _glob(include: Any, exclude: Any = ()) -> Sweep:
    def matches(name: str, patterns: Any) -> bool:
        match = _native.import_module("fnmatch").fnmatch
        return any([match(name, pattern) for pattern in ([patterns] if isinstance(patterns, str) else patterns)])

    return Sweep(lambda options: [name for name in options if matches(name, include) and not matches(name, exclude)])


FUNCTIONS: dict[str, Any] = {
    "bool": _cast(_to_bool),
    "choice": _choice,
    "float": _cast(float),
    "glob": _glob,
    "int": _cast(int),
    "interval": lambda start, end: Sweep(None),
    "range": _range,
    "shuffle": _shuffle,
    "sort": _sort,
    "str": _cast(lambda value: str(value).lower() if isinstance(value, bool) else str(value)),
    "tag": _tag,
}
