"""From words to the arguments of one call."""

import re
from inspect import Parameter
from typing import Any

import _native
import _usage

# A quoted text, a number, or else a name.
_TOKEN = re.compile(r"""[rbuRBU]?(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|\.?\d[\w.]*|([^\W\d]\w*)""")
_KEYWORDS = " and as class def del elif else for from global if import in is lambda not or pass return try while with "


def _quoted(token: Any) -> str:
    name = token[1]
    is_kept = name is None or name in ("True", "False", "None") or f" {name} " in _KEYWORDS
    return token[0] if is_kept else f"'{name}'"


def value_of(word: str) -> Any:
    """A literal of Python's, in which a bare name is a text. Anything else is the word itself."""
    has_parts = word.startswith(("[", "(", "{")) or "," in word
    if word[:1].isalpha() and not has_parts and word not in ("True", "False", "None"):
        return word
    try:
        return _native.literal_eval(word)
    except (SyntaxError, ValueError):
        if not has_parts:
            return word
    try:
        return _native.literal_eval(_TOKEN.sub(_quoted, word))
    except (SyntaxError, ValueError):
        return word


def _is_option(word: str) -> bool:
    return word.startswith("--") or (word.startswith("-") and word[1:2].isalpha())


class Call:
    """It has `args` and `kwargs`, unless some parameters are `missing`. `rest` are the words that it does not use."""

    def __init__(self, parameters: list[Parameter], words: list[str], takes_positional: bool) -> None:
        kinds = [parameter.kind for parameter in parameters]
        named = [one for one in parameters if one.kind not in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)]
        self._names, self._takes_any = [parameter.name for parameter in named], Parameter.VAR_KEYWORD in kinds
        self.kwargs: dict[str, Any] = {}
        self.args: list[Any] = []
        self.missing: list[str] = []
        plain, unused = self._read_options(words)
        self.asks_for_help = words[:1] in (["-h"], ["--help"]) and words[0] in unused
        for parameter in named:
            is_required = _native.is_known(parameter.default) and parameter.default is Parameter.empty
            if parameter.kind == Parameter.KEYWORD_ONLY:
                self.missing += [parameter.name] if is_required and parameter.name not in self.kwargs else []
            elif parameter.name in self.kwargs:
                self.args.append(self.kwargs.pop(parameter.name))
            elif plain and takes_positional:
                self.args.append(value_of(plain.pop(0)))
            elif is_required:
                self.missing.append(parameter.name)
            else:
                self.args.append(parameter.default)
        if Parameter.VAR_POSITIONAL in kinds:
            self.args, plain = self.args + [value_of(word) for word in plain], []
        self.rest = plain + unused

    def _parameter_for(self, key: str) -> str | None:
        if key in self._names or self._takes_any:
            return key
        fitting = [name for name in self._names if name[0] == key]
        if len(fitting) > 1:
            _usage.refuse(f"-{key} may stand for any of {fitting}")
        return fitting[0] if fitting else None

    def _read_options(self, words: list[str]) -> tuple[list[str], list[str]]:
        """Gives the words that belong to no option, and the options that fit no parameter."""
        plain, unused, left = [], [], [*words]
        while left:
            word = left.pop(0)
            if not _is_option(word):
                plain.append(word)
                continue
            key, equals, text = word.lstrip("-").partition("=")
            key = key.replace("-", "_")
            following = [left.pop(0)] if not equals and left and not _is_option(left[0]) else []
            is_switch = not equals and not following
            is_negated = is_switch and key.startswith("no") and key not in self._names
            name = self._parameter_for(key[2:] if is_negated else key)
            if name is None:
                unused += [word, *following]
            else:
                self.kwargs[name] = not is_negated if is_switch else value_of(text if equals else following[0])
        return plain, unused
