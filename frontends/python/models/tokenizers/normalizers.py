"""Each gets ASCII text, or what an earlier one has made of it."""

from typing import Any

from ._parts import Stage, Unfollowed
from ._patterns import compiled


class Normalizer(Stage):
    _is_frozen = True


class _OfUnicode(Normalizer):
    _is_frozen = True

    def _apply(self, text: str) -> str:
        return text


NFC = NFD = NFKC = NFKD = StripAccents = _OfUnicode


class Precompiled(Normalizer):
    """SentencePiece's tables leave printable ASCII alone, and differ on other white space."""

    _is_frozen = True

    def _apply(self, text: str) -> str:
        if not text.isprintable():
            raise Unfollowed
        return text


Nmt = Precompiled


class BertNormalizer(Normalizer):
    _is_frozen = True

    def __init__(
        self,
        clean_text: bool = True,
        handle_chinese_chars: bool = True,
        strip_accents: bool | None = None,
        lowercase: bool = True,
    ) -> None:
        self.clean_text, self.handle_chinese_chars = clean_text, handle_chinese_chars
        self.strip_accents, self.lowercase = strip_accents, lowercase

    def _apply(self, text: str) -> str:
        text = text.replace("\n", " ").replace("\t", " ") if self.clean_text else text
        return text.lower() if self.lowercase else text


class Lowercase(Normalizer):
    _is_frozen = True

    def _apply(self, text: str) -> str:
        return text.lower()


class Prepend(Normalizer):
    _is_frozen = True

    def __init__(self, prepend: str = "▁") -> None:
        self.prepend = prepend

    def _apply(self, text: str) -> str:
        return text and self.prepend + text


class Replace(Normalizer):
    _is_frozen = True

    def __init__(self, pattern: Any, content: str) -> None:
        self._pattern, self.content = pattern, content

    def _apply(self, text: str) -> Any:
        return compiled(self._pattern).sub(lambda match: self.content, text)


class Strip(Normalizer):
    _is_frozen = True

    def __init__(self, left: bool = True, right: bool = True, **stored: bool) -> None:
        self.left, self.right = stored.get("strip_left", left), stored.get("strip_right", right)

    def _apply(self, text: str) -> str:
        text = text.lstrip() if self.left else text
        return text.rstrip() if self.right else text


class Sequence(Normalizer):
    _is_frozen = True

    def __init__(self, normalizers: list[Normalizer]) -> None:
        self._stages = tuple(normalizers)

    def _apply(self, text: str) -> str:
        for stage in self._stages:
            text = stage._apply(text)
        return text
