"""Reads patterns such as `b (h w) c -> b c h w`."""

from typing import Any

import _native

_PARSED: dict[str, Any] = {}


class EinopsError(RuntimeError):
    pass


class Count:
    """An axis that is written as its size. No two are the same axis."""

    _is_frozen = True

    def __init__(self, size: int) -> None:
        self.size = size

    def __repr__(self) -> str:
        return str(self.size)


def _axis(word: str, text: str, allows_blank: bool) -> Any:
    if all([letter in "0123456789" for letter in word]):
        if int(word) == 0:
            raise EinopsError(f"'{text}' has an axis of size 0")
        return Count(int(word))
    if word == "..." or (word == "_" and allows_blank):
        return word
    for letter in word:
        if ord(letter) > 127:
            _native.give_up("einops axes are modelled only with ASCII names")
        if not ("a" <= letter <= "z" or "A" <= letter <= "Z" or "0" <= letter <= "9" or letter == "_"):
            raise EinopsError(f"'{text}' has the stray character '{letter}'")
    if word[0] in "_0123456789" or word[-1] == "_":
        raise EinopsError(f"'{word}' in '{text}' is not a valid name for an axis")
    return word


def parse(text: str, allows_blank: bool = False) -> Any:
    """A list of axes for each axis of the tensor, or "..." for an ellipsis outside parentheses."""
    key = f"{allows_blank}{text}"
    if key in _PARSED:
        return _PARSED[key]
    groups: Any = []
    is_open = False
    for word in text.replace("(", " ( ").replace(")", " ) ").split(" "):
        if word in ("(", ")"):
            if is_open == (word == "("):
                raise EinopsError(f"the parentheses in '{text}' are nested or do not match")
            is_open = not is_open
            groups += [[]] if is_open else []
        elif word:
            axes = [] if word == "1" else [_axis(word, text, allows_blank)]
            if is_open:
                groups[-1] += axes
            else:
                groups.append(word if word == "..." else axes)
    if is_open:
        raise EinopsError(f"a parenthesis in '{text}' is not closed")
    _PARSED[key] = groups
    return groups


def axes_in(groups: Any) -> Any:
    return [axis for group in groups for axis in ([group] if group == "..." else group)]


def sides(pattern: str) -> Any:
    parts = pattern.split("->")
    if len(parts) != 2:
        raise ValueError(f"the pattern '{pattern}' needs one '->'")
    return parts


def require_distinct(axes: Any, pattern: str) -> None:
    for position, axis in enumerate(axes):
        if axis != "_" and axis in axes[:position]:
            raise EinopsError(f"'{axis}' occurs twice on one side of '{pattern}'")


def spelled_out(groups: Any, spare: int) -> Any:
    """With `spare` axes in place of the ellipsis."""
    names = [f"...{position}" for position in range(spare)]
    result = []
    for group in groups:
        if group == "...":
            result += [[name] for name in names]
        else:
            result.append([name for axis in group for name in (names if axis == "..." else [axis])])
    return result


def spare_axes(groups: Any, shape: Any, pattern: str) -> int:
    """How many axes the ellipsis stands for."""
    has_ellipsis = "..." in groups
    named = len(groups) - has_ellipsis
    if len(shape) < named or (len(shape) > named and not has_ellipsis):
        least = " or more" if has_ellipsis else ""
        raise EinopsError(f"'{pattern}' takes {named} axes{least}, but the tensor has shape {[*shape]}")
    return len(shape) - named
