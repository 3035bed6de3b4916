"""From words to a value of an annotated type."""

import collections.abc
import enum
import pathlib
import types
import typing
from typing import Any

import _native

from . import conf

NoneType = type(None)
_SEQUENCES = {list: list, set: set, frozenset: frozenset, tuple: tuple, collections.abc.Sequence: list}


class _Refused:
    _is_frozen = True


REFUSED = _Refused()


def is_refused(value: Any) -> bool:
    return _native.is_a(value, _Refused)


def unwrapped(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """The type, and the marks on it."""
    if typing.get_origin(hint) is not typing.Annotated:
        return hint, ()
    inner, marks = unwrapped(typing.get_args(hint)[0])
    return inner, (*marks, *typing.get_args(hint)[1:])


def options_of(hint: Any) -> tuple[Any, ...]:
    return typing.get_args(hint) if typing.get_origin(hint) in (typing.Union, types.UnionType) else (hint,)


def _is_fixed_tuple(hint: Any) -> bool:
    return typing.get_origin(hint) is tuple and typing.get_args(hint)[-1:] not in ((), (...,))


def word_count(hint: Any) -> int | None:
    """None for any number."""
    hint = unwrapped(hint)[0]
    if len(options_of(hint)) > 1:
        counts = {word_count(option) for option in options_of(hint)}
        return counts.pop() if len(counts) == 1 else None
    if _is_fixed_tuple(hint):
        parts = [word_count(part) for part in typing.get_args(hint)]
        return None if None in parts else sum([part or 0 for part in parts])
    origin = typing.get_origin(hint) or hint
    return None if origin in _SEQUENCES or origin is dict else 1


def _scalar(hint: Any, word: str, marks: tuple[Any, ...]) -> Any:
    if hint is int or hint is float:
        number = _native.parse_int(word, 10) if hint is int else _native.float(word)
        return REFUSED if number is None else number
    if hint is str or hint is pathlib.Path:
        return word if hint is str else pathlib.Path(word)
    if hint is bool or hint is NoneType:
        choices: Any = (True, False) if hint is bool else (None,)
    elif typing.get_origin(hint) is typing.Literal:
        choices = typing.get_args(hint)
    elif isinstance(hint, type) and issubclass(hint, enum.Enum):
        choices = [*hint]
    else:
        _native.give_up("reading this type from the command line is not modelled")
    for choice in choices:
        is_member = isinstance(choice, enum.Enum)
        if word == str(
            choice if not is_member else choice.value if conf.EnumChoicesFromValues in marks else choice.name
        ):
            return word if isinstance(choice, str) and not is_member else choice
    return REFUSED


def _parts(hints: list[Any], words: list[str], marks: tuple[Any, ...]) -> Any:
    """The types take their turns until the words end."""
    values: list[Any] = []
    while words:
        hint = hints[len(values) % len(hints)]
        count = word_count(hint) or _native.give_up("a sequence of sequences of any length is not modelled")
        values.append(value_of(hint, words[:count], marks))
        words = words[count:]
    return REFUSED if len(values) % len(hints) or any([is_refused(value) for value in values]) else values


def value_of(hint: Any, words: list[str], marks: tuple[Any, ...]) -> Any:
    hint = unwrapped(hint)[0]
    options = options_of(hint)
    if len(options) > 1:
        for option in sorted(options, key=lambda one: one is not NoneType):
            if not is_refused(value := value_of(option, words, marks)):
                return value
        return REFUSED
    if word_count(hint) not in (None, len(words)):
        return REFUSED
    origin, arguments = typing.get_origin(hint) or hint, [part for part in typing.get_args(hint) if part is not ...]
    if origin not in _SEQUENCES and origin is not dict:
        return _scalar(hint, words[0], marks)
    parts = _parts(arguments or [str] * (2 if origin is dict else 1), words, marks)
    if is_refused(parts):
        return parts
    return dict(zip(parts[::2], parts[1::2], strict=True)) if origin is dict else _SEQUENCES[origin](parts)


def hint_for(default: Any) -> Any:
    """Where there is no annotation, or one without the type of the items."""
    if isinstance(default, (list, tuple)) and default and len({type(item) for item in default}) == 1:
        return list[type(default[0])] if isinstance(default, list) else tuple[type(default[0]), ...]  # type: ignore[misc]
    return type(default)
