"""Takes the subject of a `match` apart. Each function gives the parts that the pattern goes on to match, or None."""

from collections.abc import Mapping, Sequence
from typing import Any

_MISSING: Any = (None,)


def items(subject: Any, count: int, star: int) -> Any:
    """`star` is the position of the starred pattern, or else `count`."""
    if isinstance(subject, str) or not isinstance(subject, Sequence):
        return None
    if star == count:
        return [*subject] if len(subject) == count else None
    every, end = [*subject], len(subject) - (count - star - 1)
    return [*every[:star], every[star:end], *every[end:]] if end >= star else None


def values(subject: Any, keys: Any) -> Any:
    if not isinstance(subject, Mapping) or not all([key in subject for key in keys]):
        return None
    return [*[subject[key] for key in keys], {key: subject[key] for key in subject if key not in keys}]


def attributes(subject: Any, cls: Any, names: Any) -> Any:
    """`names` has None for each positional pattern."""
    if not isinstance(subject, cls):
        return None
    found = []
    for position, name in enumerate(names):
        is_whole = name is None and cls in (bool, dict, float, int, list, set, str, tuple)
        found.append(subject if is_whole else getattr(subject, name or cls.__match_args__[position], _MISSING))
        if found[-1] is _MISSING:
            return None
    return found
