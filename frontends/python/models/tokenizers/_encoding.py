"""The tokens of a text or a pair, as they are cut, framed and padded."""

from typing import Any

import _native

from .processors import PostProcessor


class Tokens:
    """The ids of a known text, or else any `count` of them up to `greatest`."""

    _is_frozen = True

    def __init__(self, known: list[int] | None, count: int = 0, greatest: int = 0) -> None:
        self.known, self.count, self.greatest = known, count if known is None else len(known), greatest

    def kept(self, count: int, is_from_left: bool) -> "Tokens":
        if self.known is not None and _native.is_constant(count):
            return Tokens(self.known[len(self.known) - count :] if is_from_left else self.known[:count])
        return Tokens(None, count, self.greatest if self.known is None else max(self.known, default=0))

    def ids(self) -> Any:
        return _native.any_item([0, self.greatest]) * self.count if self.known is None else self.known


def truncated(texts: list[Tokens], room: int, strategy: str, direction: str) -> list[Tokens]:
    counts = [text.count for text in texts]
    if len(texts) == 1 and strategy != "only_second":
        counts = [min(counts[0], room)]
    elif len(texts) == 2 and strategy == "longest_first":
        # The shorter keeps up to half, and of two equal ones the first counts as that.
        shorter = min(min(counts), room // 2)
        longer = min(max(counts), room - shorter)
        is_first_longer = counts[0] > counts[1]
        first = _native.choose(is_first_longer, longer, shorter)
        counts = [first, shorter + longer - first]
    elif sum(counts) > room:
        cut = int(strategy == "only_second")
        if cut >= len(texts) or sum(counts) - counts[cut] >= room:
            raise Exception("Truncation error: the text that may be cut is too short to respect max_length")
        counts[cut] -= sum(counts) - room
    return [text.kept(count, direction == "left") for text, count in zip(texts, counts, strict=True)]


class Encoding:
    _unmodelled = " char_to_token char_to_word offsets sequence_ids token_to_chars token_to_word word_ids words "
    _token_of: Any

    def __init__(self, texts: list[Tokens], processor: PostProcessor, is_framed: bool, may_overflow: bool) -> None:
        self.ids: list[int] = []
        self.type_ids: list[int] = []
        self.special_tokens_mask: list[int] = []
        for part, kind in processor._pair if len(texts) > 1 else processor._single:
            is_special = isinstance(part, tuple)
            if is_framed or not is_special:
                ids = [*part] if isinstance(part, tuple) else texts[part].ids()
                self.ids = self.ids + ids
                self.type_ids = self.type_ids + [kind] * len(ids)
                self.special_tokens_mask = self.special_tokens_mask + [int(is_special)] * len(ids)
        self.attention_mask, self.n_sequences = [1] * len(self.ids), len(texts)
        self.overflowing = _native.unmodelled("what truncation leaves over") if may_overflow else []

    @property
    def tokens(self) -> list[str]:
        return [self._token_of(number) for number in self.ids]

    def __len__(self) -> int:
        return len(self.ids)

    def pad(
        self, length: int, direction: str = "right", pad_id: int = 0, pad_type_id: int = 0, pad_token: str = "[PAD]"
    ) -> None:
        room = length - len(self)
        count = room if _native.holds(room >= 0) else max(room, 0)
        for name, filler in (
            ("ids", pad_id),
            ("type_ids", pad_type_id),
            ("special_tokens_mask", 1),
            ("attention_mask", 0),
        ):
            own, padding = getattr(self, name), [filler] * count
            setattr(self, name, padding + own if direction == "left" else own + padding)
