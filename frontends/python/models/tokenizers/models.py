"""Each finds the ids of a word's tokens."""

import json
from typing import Any

import _native

from ._parts import Unfollowed


class _Merges:
    """A vocabulary's, by its identity, where they were taken out of a large file so that no one copies them."""

    _is_frozen = _shields_items = True


set_aside = _Merges()


def _vocabulary(given: Any) -> Any:
    """A file has a token on each line, unless it is JSON."""
    if not isinstance(given, str):
        return {} if given is None else given
    with open(given, encoding="utf-8") as file:
        if given.endswith(".json"):
            return json.load(file)
        return {line.rstrip(): number for number, line in enumerate(file.read().removesuffix("\n").split("\n"))}


class Model:
    _is_frozen = _shields_items = True
    _vocab: dict[str, int]
    _tokens: tuple[str, ...]
    unk_token: str | None = None

    def token_to_id(self, token: str) -> int | None:
        return self._vocab.get(token)

    def id_to_token(self, id: int) -> str | None:
        if not _native.has_own(self, "_tokens"):
            _native.remember(self, "_tokens", tuple(self._vocab))
        if id < len(self._tokens) and self._vocab[self._tokens[id]] == id:
            return self._tokens[id]
        return next((token for token, at in self._vocab.items() if at == id), None)

    def _size(self) -> int:
        return len(self._vocab)

    def _greatest_id(self) -> int:
        """Ids are nearly always listed in order, and without gaps."""
        last: int = self._vocab[_native.last_key(self._vocab)] if self._vocab else 0
        return last if last == len(self._vocab) - 1 else max(self._vocab.values(), default=0)

    def _unknown(self) -> int:
        if self.unk_token not in self._vocab:
            raise Exception(f"the vocabulary lacks the unknown token {self.unk_token}")
        return self._vocab[self.unk_token]

    def _ids(self, word: str) -> list[int]:
        raise Unfollowed


class WordLevel(Model):
    _is_frozen = _shields_items = True

    def __init__(self, vocab: Any = None, unk_token: str | None = "<unk>") -> None:
        self._vocab, self.unk_token = _vocabulary(vocab), unk_token

    def _ids(self, word: str) -> list[int]:
        return [self._vocab[word] if word in self._vocab else self._unknown()]


class WordPiece(Model):
    _is_frozen = _shields_items = True

    def __init__(
        self,
        vocab: Any = None,
        unk_token: str = "[UNK]",
        max_input_chars_per_word: int = 100,
        continuing_subword_prefix: str = "##",
    ) -> None:
        self._vocab, self.unk_token = _vocabulary(vocab), unk_token
        self.max_input_chars_per_word, self.continuing_subword_prefix = (
            max_input_chars_per_word,
            continuing_subword_prefix,
        )

    def _ids(self, word: str) -> list[int]:
        ids, prefix = [], ""
        if len(word) > self.max_input_chars_per_word:
            return [self._unknown()]
        while word:
            end = next((end for end in range(len(word), 0, -1) if prefix + word[:end] in self._vocab), 0)
            if end == 0:
                return [self._unknown()]
            ids.append(self._vocab[prefix + word[:end]])
            word, prefix = word[end:], self.continuing_subword_prefix
        return ids


class BPE(Model):
    _is_frozen = _shields_items = True

    def __init__(
        self,
        vocab: Any = None,
        merges: Any = None,
        cache_capacity: int | None = None,
        dropout: float | None = None,
        unk_token: str | None = None,
        continuing_subword_prefix: str | None = None,
        end_of_word_suffix: str | None = None,
        fuse_unk: bool | None = None,
        byte_fallback: bool = False,
        ignore_merges: bool = False,
    ) -> None:
        self._vocab = _vocabulary(vocab)
        self._merges = merges or _native.own_attribute(set_aside, str(id(self._vocab)), ())
        self.dropout, self.unk_token, self.ignore_merges = dropout, unk_token, ignore_merges
        self.continuing_subword_prefix, self.end_of_word_suffix = continuing_subword_prefix, end_of_word_suffix

    def _ranks(self) -> dict[str, int]:
        if not _native.has_own(self, "_ranked"):
            merges = self._merges
            if isinstance(merges, str):
                with open(merges, encoding="utf-8") as file:
                    merges = [line for line in file.read().split("\n") if line and not line.startswith("#version")]
            spelled = merges if not merges or isinstance(merges[0], str) else [f"{a} {b}" for a, b in merges]
            _native.remember(self, "_ranked", dict(zip(spelled, range(len(spelled)), strict=False)))
        return _native.own_attribute(self, "_ranked", None)  # type: ignore[no-any-return]

    def _ids(self, word: str) -> list[int]:
        if self.ignore_merges and word in self._vocab:
            return [self._vocab[word]]
        symbols = [*word[:-1], word[-1] + (self.end_of_word_suffix or "")]
        if self.dropout or self.continuing_subword_prefix or any([symbol not in self._vocab for symbol in symbols]):
            raise Unfollowed
        ranks = self._ranks()
        while True:
            pairs = [(f"{symbols[at]} {symbols[at + 1]}", at) for at in range(len(symbols) - 1)]
            known = [(ranks[pair], at) for pair, at in pairs if pair in ranks]
            if not known:
                return [self._vocab[symbol] for symbol in symbols]
            at = min(known)[1]
            symbols[at : at + 2] = [symbols[at] + symbols[at + 1]]


class Unigram(Model):
    _is_frozen = _shields_items = True
    _LONGEST_PIECE = 24

    def __init__(self, vocab: Any = None, unk_id: int | None = None, byte_fallback: bool | None = False) -> None:
        self._scored = vocab or [("<unk>", 0.0)]
        self._vocab = dict(zip([piece for piece, _ in self._scored], range(len(self._scored)), strict=False))

    def _size(self) -> int:
        return len(self._scored)

    def _greatest_id(self) -> int:
        return len(self._scored) - 1

    def _ids(self, word: str) -> list[int]:
        """The likeliest way to spell it."""
        if any([letter not in self._vocab for letter in word]):
            raise Unfollowed
        best: list[tuple[float, list[int]]] = [(0.0, [])]
        for end in range(1, len(word) + 1):
            starts = [
                start for start in range(max(end - self._LONGEST_PIECE, 0), end) if word[start:end] in self._vocab
            ]
            ways = [(best[start], self._vocab[word[start:end]]) for start in starts]
            (score, ids), last = max(ways, key=lambda way: way[0][0] + self._scored[way[1]][1])
            best.append((score + self._scored[last][1], [*ids, last]))
        return best[-1][1]
