"""tyro, which makes options of the fields of a dataclass or the parameters of a function."""

import sys
from typing import Any

import _native
import _usage

from . import conf, extras  # noqa: F401
from ._structures import MISSING, Choice, Leaf, Structure, is_choice_of_structures, spelled
from ._values import options_of, unwrapped


def _is_option(word: str) -> bool:
    return word.startswith("--") or (word.startswith("-") and word[1:2].isalpha())


class _Reader:
    """An option belongs to the last subcommand before it."""

    def __init__(self, words: list[str], leaves: list[Leaf], choices: list[Choice]) -> None:
        self._left, self._choices = words, [*choices]
        self.unknown: list[str] = []
        self._enter(leaves)
        while self._left:
            word = self._left[0]
            if self._is_command(word):
                chosen = self._choices.pop(0).choose(spelled(self._left.pop(0)))
                self._choices[:0] = chosen.choices
                self._enter(chosen.leaves)
            elif _is_option(word):
                self._read_option(self._left.pop(0))
            elif self._positional:
                self._read_words(self._positional.pop(0), [])
            else:
                self.unknown.append(self._left.pop(0))

    def _enter(self, leaves: list[Leaf]) -> None:
        self._positional = [leaf for leaf in leaves if leaf.is_positional]
        named = [leaf for leaf in leaves if not leaf.is_positional]
        self.options = {name: (leaf, value) for leaf in named for name, value in leaf.spellings().items()}

    def _is_command(self, word: str) -> bool:
        return bool(self._choices) and spelled(word) in self._choices[0].commands

    def _read_option(self, word: str) -> None:
        name, equals, text = word.partition("=")
        if spelled(name) not in self.options:
            if word in ("-h", "--help"):
                raise SystemExit(0)
            return self.unknown.append(word)
        leaf, value = self.options[spelled(name)]
        if not leaf.is_switch:
            return self._read_words(leaf, [text] if equals else [])
        if equals:
            _usage.refuse(f"{name} takes no value")
        leaf.value = value
        return None

    def _read_words(self, leaf: Leaf, words: list[str]) -> None:
        count = leaf.count()
        while self._left and not _is_option(self._left[0]):
            if self._is_command(self._left[0]) if count is None else len(words) == count:
                break
            words.append(self._left.pop(0))
        leaf.read(words)


def cli(
    f: Any,
    *,
    args: Any = None,
    default: Any = MISSING,
    return_unknown_args: bool = False,
    config: Any = None,
    prog: str | None = None,
    description: str | None = None,
    use_underscores: bool = False,
    console_outputs: bool = True,
) -> Any:
    target, own = unwrapped(f)
    marks = (*(config or ()), *own)
    if not all([_native.is_known(mark) for mark in marks]):
        _native.give_up("this setting of tyro's is not modelled")
    default = MISSING if _native.is_a(default, type(None)) else default
    is_choice = is_choice_of_structures(target) or isinstance(f, extras.Commands)
    root: Any = (
        Choice(f.options if isinstance(f, extras.Commands) else options_of(target), default, "", marks)
        if is_choice
        else Structure(target, default, "", marks)
    )
    words = sys.argv[1:] if args is None else [*args]
    reader = _Reader(words, [], [root]) if is_choice else _Reader(words, root.leaves, root.choices)
    if reader.unknown and not return_unknown_args:
        word = reader.unknown[0].partition("=")[0]
        _usage.refuse(_usage.with_suggestion(f"the argument {word} is not recognised", word, [*reader.options]))
    return (root.result(), reader.unknown) if return_unknown_args else root.result()
