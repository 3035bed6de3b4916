"""Shares out the words of a command among its parameters."""

from typing import Any

import _usage

from ._parameters import Argument, Option
from .exceptions import Exit, UsageError


class Words:
    """`given` has the words by the name of their parameter, in the order of the command. `rest` fit none."""

    def __init__(self, parameters: list[Any], words: list[str], ctx: Any) -> None:
        options = [parameter for parameter in parameters if isinstance(parameter, Option)]
        self._options = {text: option for option in options for text in option.opts + option.secondary_opts}
        self._left, self._ctx = [*words], ctx
        self.given: dict[str, Any] = {}
        self.rest: list[str] = []
        while self._left:
            word = self._left.pop(0)
            is_option = word.startswith("-") and word != "-"
            if is_option and word != "--":
                self._read_option(word)
                continue
            self.rest += [] if is_option else [word]
            if is_option or not ctx.allow_interspersed_args:
                self.rest, self._left = self.rest + self._left, []
        self._read_arguments([parameter for parameter in parameters if isinstance(parameter, Argument)])

    def _read_option(self, word: str) -> None:
        name, equals, text = word.partition("=")
        if name in self._options and len(name) > 2:
            if equals and (self._options[name].is_flag or self._options[name].count):
                raise UsageError(f"{name} takes no value")
            self._left[:0] = [text] if equals else []
            self._store(name)
        elif word.startswith("--") or word[:2] not in self._options:
            self._pass_over(word, name)
        else:
            option, more = self._options[word[:2]], word[2:]
            self._left[:0] = [] if not more else [f"-{more}"] if option.is_flag or option.count else [more]
            self._store(word[:2])

    def _pass_over(self, word: str, name: str) -> None:
        if name in self._ctx.help_option_names:
            raise Exit(0)
        if not self._ctx.ignore_unknown_options:
            raise UsageError(_usage.with_suggestion(f"there is no option {name}", name, [*self._options]))
        self.rest.append(word)

    def _store(self, name: str) -> None:
        option = self._options[name]
        if option.count:
            value = self.given.get(option.name, 0) + 1
        elif option.is_flag:
            value = name in option.opts if option.secondary_opts else option.flag_value
        elif len(self._left) < option.nargs:
            raise UsageError(f"{name} needs {'a value' if option.nargs == 1 else f'{option.nargs} values'}")
        else:
            values, self._left = self._left[: option.nargs], self._left[option.nargs :]
            value = values[0] if option.nargs == 1 else tuple(values)
        self.given[option.name] = [*self.given.get(option.name, ()), value] if option.multiple else value

    def _read_arguments(self, arguments: list[Any]) -> None:
        for place, argument in enumerate(arguments):
            count = argument.nargs
            if count < 0:
                count = max(len(self.rest) - sum([later.nargs for later in arguments[place + 1 :]]), 0)
            values, self.rest = self.rest[:count], self.rest[count:]
            if 0 < len(values) < count:
                raise UsageError(f"{argument.opts[0]} needs {count} values")
            if values:
                self.given[argument.name] = values[0] if argument.nargs == 1 else tuple(values)
