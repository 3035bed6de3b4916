"""Each cuts a text into the words within which a model finds tokens."""

import re
from typing import Any

from ._parts import Stage, Unfollowed
from ._patterns import Regex, compiled

_PUNCTUATION = r"!-/:-@\[-`{-~"
_WORDS_OF_GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?[a-zA-Z]+| ?[0-9]+| ?[^\sa-zA-Z0-9]+|\s+(?!\S)|\s+"


class PreTokenizer(Stage):
    _is_frozen = True

    def _split(self, word: str, is_first: bool) -> list[str]:
        raise Unfollowed

    def _words(self, words: list[str], starts_text: bool) -> list[str]:
        parts = [self._split(word, starts_text and at == 0) for at, word in enumerate(words)]
        return [word for part in parts for word in part if word]


class Split(PreTokenizer):
    _is_frozen = True

    def __init__(self, pattern: Any, behavior: str, invert: bool = False) -> None:
        self._pattern, self.behavior, self.invert = pattern, behavior.lower().replace("_", ""), invert

    def _split(self, word: str, is_first: bool) -> list[str]:
        # Gaps and matches take turns.
        pieces, end = [], 0
        for match in compiled(self._pattern).finditer(word):
            pieces += [word[end : match.start()], match[0]]
            end = match.end()
        pieces.append(word[end:])
        if self.behavior == "isolated":
            return pieces
        if self.behavior == "removed":
            return pieces[1::2] if self.invert else pieces[::2]
        if self.behavior != "mergedwithprevious" or self.invert:
            raise Unfollowed
        return ["".join(pieces[at : at + 2]) for at in range(0, len(pieces), 2)]


class _Finding(PreTokenizer):
    _is_frozen = True
    _pattern = ""

    def _split(self, word: str, is_first: bool) -> list[str]:
        return re.findall(self._pattern, word)


class BertPreTokenizer(_Finding):
    _is_frozen = True
    _pattern = rf"[{_PUNCTUATION}]|[^\s{_PUNCTUATION}]+"


class Whitespace(_Finding):
    _is_frozen = True
    _pattern = r"\w+|[^\w\s]+"


class WhitespaceSplit(_Finding):
    _is_frozen = True
    _pattern = r"\S+"


class Digits(_Finding):
    _is_frozen = True

    def __init__(self, individual_digits: bool = False) -> None:
        self._pattern = "[0-9]|[^0-9]+" if individual_digits else "[0-9]+|[^0-9]+"


class Punctuation(Split):
    _is_frozen = True

    def __init__(self, behavior: str = "isolated") -> None:
        super().__init__(Regex(f"[{_PUNCTUATION}]"), behavior)


class ByteLevel(PreTokenizer):
    _is_frozen = True

    def __init__(self, add_prefix_space: bool = True, trim_offsets: bool = True, use_regex: bool = True) -> None:
        self.add_prefix_space, self.trim_offsets, self.use_regex = add_prefix_space, trim_offsets, use_regex

    def _split(self, word: str, is_first: bool) -> list[str]:
        if not word.isascii():
            raise Unfollowed
        word = f" {word}" if self.add_prefix_space and not word.startswith(" ") else word
        words = re.findall(_WORDS_OF_GPT2, word) if self.use_regex else [word]
        # A byte that cannot be printed stands 256 places further on.
        return [word.replace(" ", "\u0120").replace("\n", "\u010a").replace("\t", "\u0109") for word in words]


class Metaspace(PreTokenizer):
    _is_frozen = True

    def __init__(
        self, replacement: str = "▁", prepend_scheme: str = "always", split: bool = True, **stored: Any
    ) -> None:
        self.replacement, self.split = replacement, split
        self.prepend_scheme = prepend_scheme if stored.get("add_prefix_space", True) else "never"

    def _split(self, word: str, is_first: bool) -> list[str]:
        mark = self.replacement
        word = word.replace(" ", mark)
        prepends = self.prepend_scheme == "always" or (self.prepend_scheme == "first" and is_first)
        word = mark + word if prepends and not word.startswith(mark) else word
        first, *others = word.split(mark) if self.split else [word]
        return [first, *[mark + other for other in others]]


class Sequence(PreTokenizer):
    _is_frozen = True

    def __init__(self, pre_tokenizers: list[PreTokenizer]) -> None:
        self._stages = tuple(pre_tokenizers)

    def __getitem__(self, index: int) -> PreTokenizer:
        return self._stages[index]

    def _words(self, words: list[str], starts_text: bool) -> list[str]:
        for stage in self._stages:
            words = stage._words(words, starts_text)
        return words
